# These are loaded into users' programs, so they link nothing of ours or of LLVM's.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${EVERYFLAG_LIBRARY_FOLDER})
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The calls that are simulated override weak ones in another object.
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_INSTALL_RPATH $ORIGIN)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
include_directories(${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
link_libraries(everyflag_warnings)
if(EVERYFLAG_CONDA)
  # The program's own C++ library may be older than the one that these are built with.
  add_link_options(-static-libstdc++ LINKER:--exclude-libs,ALL LINKER:--gc-sections)
endif()

add_library(everyflag-redirect MODULE Redirect.cpp)
# Every process of a simulated command loads it, so it brings no C++ library along.
target_link_options(everyflag-redirect PRIVATE -Wl,--as-needed)
set_target_properties(everyflag-redirect PROPERTIES LINK_LIBRARIES everyflag_warnings)

if(EVERYFLAG_SANITIZE_SIMULATOR)
  add_compile_options(-g -fsanitize=${EVERYFLAG_SANITIZE_SIMULATOR})
  add_link_options(-fsanitize=${EVERYFLAG_SANITIZE_SIMULATOR})
endif()

add_library(everyflag-simulator SHARED
  core/Attributes.cpp
  core/Call.cpp
  core/Copies.cpp
  core/Kernels.cpp
  core/Machine.cpp
  core/Memory.cpp
  core/Origin.cpp
  core/Pools.cpp
  core/Queue.cpp
  core/Report.cpp
  core/Streams.cpp
  core/Virtual.cpp)
# Its state has to outlive a program's dlclose.
target_link_options(everyflag-simulator PRIVATE -Wl,-z,nodelete)
# Its instances of the standard templates and the program's may use different allocators, so neither
# may replace the other.
file(CONFIGURE OUTPUT core.map CONTENT "{ global: *everyflag*; local: *; };")
target_link_options(everyflag-simulator PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/core.map)

set(CMAKE_CXX_VISIBILITY_PRESET hidden)
add_library(everyflag_errors OBJECT front/Errors.cpp)
add_library(everyflag_runtime_calls OBJECT
  front/Devices.cpp front/Launches.cpp front/Memory.cpp front/Streams.cpp)
add_library(everyflag_driver_calls OBJECT front/DriverMemory.cpp)
add_library(everyflag_hip_calls OBJECT front/Hip.cpp)

set(table ${PROJECT_SOURCE_DIR}/model/packages/api.tsv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})

# Lists the functions of LIBRARY in the vendor table, each with every suffix.
function(list_functions library)
  file(STRINGS ${table} rows REGEX "^${library}\tfunction\t(cu|hip)")
  list(TRANSFORM rows REPLACE "^[a-z]+\tfunction\t([^\t]+)\t\t(CUresult|[a-z]+Error_t).*" "\\1 true")
  list(TRANSFORM rows REPLACE "^[a-z]+\tfunction\t([^\t]+).*" "\\1 false")
  list(FILTER rows EXCLUDE REGEX "_(spt|ptds|ptsz) ")
  list(REMOVE_DUPLICATES rows)
  foreach(suffix "" ${ARGN})
    list(TRANSFORM rows REPLACE "(.+) (.+)" "LACKS(\\1, ${suffix}, \\2)\n" OUTPUT_VARIABLE lines)
    string(APPEND text ${lines})
  endforeach()
  file(CONFIGURE OUTPUT ${library}.inc CONTENT "${text}")
endfunction()
list_functions(cudart _ptds _ptsz)
list_functions(cuda _ptds _ptsz)
list_functions(hip _spt)

# Makes libNAME.so.MAJOR, whose version script is SYMBOLS.
function(add_front name major api library symbols)
  set(target ${name}${major})
  add_library(${target} SHARED front/Self.cpp front/Lacking.cpp)
  target_compile_definitions(${target} PRIVATE
    EVERYFLAG_API=${api} EVERYFLAG_MAJOR=${major} EVERYFLAG_LACKING="${library}.inc")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.${major})
  file(CONFIGURE OUTPUT ${target}.map CONTENT "${symbols}")
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
  target_link_libraries(${target} PRIVATE everyflag-simulator everyflag_errors ${ARGN})
  install(TARGETS ${target} DESTINATION ${EVERYFLAG_LIBRARY_FOLDER})
endfunction()

foreach(major 12 13)
  add_front(cudart ${major} Runtime cudart
    "libcudart.so.${major} { global: cuda*; __cuda*; local: *; };" everyflag_runtime_calls)
  target_sources(cudart${major} PRIVATE front/Cuda.cpp)
endforeach()

add_front(cuda 1 Driver cuda "{ global: cu*; local: *; };" everyflag_driver_calls)
target_sources(cuda1 PRIVATE front/Driver.cpp)

# A symbol with no version answers for any, as long as the library defines that version.
set(versions "hip_4.2 { local: cu*; __cu*; _Z*; };")
foreach(version 4.3 4.4 4.5 5.0 5.1 5.2 5.3 5.5 5.6 6.0 6.1 6.2 6.3 6.4)
  string(APPEND versions " hip_${version} {};")
endforeach()
foreach(major 5 6)
  add_front(amdhip64 ${major} Hip hip "${versions}"
    everyflag_runtime_calls everyflag_driver_calls everyflag_hip_calls)
endforeach()

install(TARGETS everyflag-redirect everyflag-simulator DESTINATION ${EVERYFLAG_LIBRARY_FOLDER})
