# What is installed beside the program, and the .deb and the tarball that hold it all.

install(TARGETS everyflag)

function(everyflag_describe form destination)
  cmake_path(GET destination FILENAME name)
  cmake_path(GET destination PARENT_PATH folder)
  add_custom_command(TARGET everyflag POST_BUILD
    COMMAND everyflag describe ${form} > ${CMAKE_CURRENT_BINARY_DIR}/described.${form})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/described.${form} DESTINATION ${folder} RENAME ${name})
endfunction()
everyflag_describe(man ${CMAKE_INSTALL_MANDIR}/man1/everyflag.1)
everyflag_describe(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions/everyflag)
everyflag_describe(zsh ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions/_everyflag)
everyflag_describe(fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/everyflag.fish)

install(FILES ../README.md TYPE DOC)
install(FILES ../LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY ../docs TYPE DOC)
if(EVERYFLAG_CONDA)
  include(${CMAKE_CURRENT_LIST_DIR}/Bundle.cmake)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.28), libgcc-s1 | libgcc1")
  string(REPLACE x86_64 amd64 architecture ${CMAKE_SYSTEM_PROCESSOR})
  string(REPLACE aarch64 arm64 CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${architecture})
else()
  # The terms of the code that is linked in.
  foreach(package llvm-22-dev libcadical-dev libcli11-dev libtomlplusplus-dev libpython3.11-dev
      libexpat1-dev)
    install(FILES /usr/share/doc/${package}/copyright
      DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses RENAME ${package} OPTIONAL)
  endforeach()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libstdc++-12-dev | libstdc++-dev")
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME everyflag-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The everyflag project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "linter for the build configurations of CUDA and HIP projects")
set(CPACK_PACKAGE_DESCRIPTION "Reads CMake, Make and setup.py files and every #if arm, and names the
flags that break. It also builds a matrix of configurations, and simulates GPUs.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, make, cmake, ninja-build, ccache")
include(CPack)
