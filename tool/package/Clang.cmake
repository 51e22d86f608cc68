# The target everyflag_clang, and Clang's own headers where the program looks for them.

add_library(everyflag_clang INTERFACE)
if(EVERYFLAG_STATIC)
  llvm_map_components_to_libnames(llvm_parts support option frontendopenmp frontendhlsl
    frontenddriver windowsdriver targetparser mc mcparser profiledata bitreader plugins)
  # The static Clang libraries of Debian and of conda-forge name the shared LLVM.
  foreach(target IN LISTS CLANG_EXPORTED_TARGETS)
    if(TARGET ${target})
      get_property(links TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
      list(TRANSFORM links REPLACE "^LLVM$" "${llvm_parts}")
      set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES ${links})
    endif()
  endforeach()
  if(EVERYFLAG_CONDA)
    get_property(links TARGET LLVMSupport PROPERTY INTERFACE_LINK_LIBRARIES)
    list(TRANSFORM links REPLACE "^zstd::.*" ${EVERYFLAG_CONDA}/lib/libzstd.a)
    set_property(TARGET LLVMSupport PROPERTY INTERFACE_LINK_LIBRARIES ${links})
  endif()
  target_link_libraries(everyflag_clang INTERFACE clangTooling clangToolingInclusionsStdlib clangAnalysis)
  target_link_options(everyflag_clang INTERFACE LINKER:--gc-sections LINKER:--as-needed)
else()
  target_link_libraries(everyflag_clang INTERFACE clang-cpp LLVM)
endif()

file(REAL_PATH ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include clang_headers)
set(clang_folder ${EVERYFLAG_LIBRARY_FOLDER}/clang)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${clang_folder})
file(CREATE_LINK ${clang_headers} ${PROJECT_BINARY_DIR}/${clang_folder}/include SYMBOLIC)
# conda-forge's omp.h is a link to another package.
install(DIRECTORY ${clang_headers}/ DESTINATION ${clang_folder}/include PATTERN omp.h EXCLUDE)
