cmake_minimum_required(VERSION 3.25)
set(EVERYFLAG_CONDA "" CACHE PATH "The conda environment to build in, for a program that runs anywhere")
if(EVERYFLAG_CONDA)
  include(tool/package/Conda.cmake)
endif()
project(everyflag VERSION 0.1.0 LANGUAGES C CXX)

option(EVERYFLAG_BUILD_TESTS "Build the unit tests" OFF)
option(EVERYFLAG_WERROR "Treat warnings as errors" OFF)
option(EVERYFLAG_STATIC "Link Clang and LLVM statically" ON)
set(EVERYFLAG_SANITIZE "" CACHE STRING "What -fsanitize= gets, for all but the simulator")
set(EVERYFLAG_SANITIZE_SIMULATOR "" CACHE STRING "What -fsanitize= gets for the simulator")
# Halves the time of a full build, and of clang-tidy.
option(CMAKE_UNITY_BUILD "Compile several sources at once" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
define_property(TARGET PROPERTY UNITY_BUILD_CODE_BEFORE_INCLUDE
  INITIALIZE_FROM_VARIABLE EVERYFLAG_UNITY_BUILD_CODE_BEFORE_INCLUDE)
set(EVERYFLAG_UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Relative to the folder above the program's, in the build and when installed.
set(EVERYFLAG_LIBRARY_FOLDER lib/everyflag)

include(GNUInstallDirs)
find_package(Clang 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(CLI11 REQUIRED CONFIG)
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
find_path(CADICAL_INCLUDE_DIR cadical.hpp REQUIRED)
find_library(CADICAL_LIBRARY cadical REQUIRED)

add_library(everyflag_warnings INTERFACE)
target_compile_options(everyflag_warnings
  INTERFACE -Wall -Wextra $<$<BOOL:${EVERYFLAG_WERROR}>:-Werror>)
# Clang blames us for the deprecated call inside libstdc++ 12's stable_sort.
target_compile_options(everyflag_warnings
  INTERFACE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
# GCC takes `!A & B` on conditions for a slip, and misjudges inlined strings.
target_compile_options(everyflag_warnings INTERFACE
  $<$<CXX_COMPILER_ID:GNU>:-Wno-parentheses -Wno-maybe-uninitialized -Wno-stringop-overflow>)

add_library(everyflag_options INTERFACE)
target_include_directories(everyflag_options INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(everyflag_options SYSTEM
  INTERFACE ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
target_compile_definitions(everyflag_options
  INTERFACE EVERYFLAG_CHECK_INVARIANTS=$<BOOL:${EVERYFLAG_BUILD_TESTS}>)
include(tool/package/Clang.cmake)
include(tool/package/CPython.cmake)
target_link_libraries(everyflag_options INTERFACE everyflag_warnings everyflag_clang)
if(EVERYFLAG_SANITIZE)
  # Without NDEBUG, LLVM's headers would not match its libraries.
  target_compile_options(everyflag_options INTERFACE -fsanitize=${EVERYFLAG_SANITIZE}
    -fno-sanitize-recover=all -DNDEBUG -D_GLIBCXX_ASSERTIONS)
  target_link_options(everyflag_options INTERFACE -fsanitize=${EVERYFLAG_SANITIZE})
endif()

# Parsing these takes longer than compiling most of our sources.
file(CONFIGURE OUTPUT common.cpp CONTENT "")
add_library(everyflag_common OBJECT ${PROJECT_BINARY_DIR}/common.cpp)
target_link_libraries(everyflag_common PRIVATE everyflag_options)
# A package update can change the date of a header and leave Ninja unaware.
set(undated_pch "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
target_compile_options(everyflag_common PRIVATE ${undated_pch})
target_precompile_headers(everyflag_common PRIVATE
  <deque> <map> <set>
  <clang/Basic/IdentifierTable.h> <clang/Basic/LangOptions.h>
  <llvm/ADT/BitVector.h> <llvm/ADT/MapVector.h> <llvm/ADT/SetVector.h>
  <llvm/ADT/StringExtras.h> <llvm/ADT/StringSet.h>
  <llvm/Support/Error.h> <llvm/Support/JSON.h> <llvm/Support/MemoryBuffer.h>
  <llvm/Support/Path.h> <llvm/Support/Regex.h>)

# Defines `const char SYMBOL[]` in a source of TARGET, with the text of FILE.
function(everyflag_embed target symbol file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  string(REPLACE "@PROJECT_VERSION@" ${PROJECT_VERSION} text "${text}")
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT
    "namespace everyflag { extern const char @symbol@[] = R\"embed(@text@)embed\"; } // namespace everyflag\n")
  target_sources(${target} PRIVATE ${source})
endfunction()

set(model_parts support logic packages build index verify device)
foreach(part ${model_parts})
  add_subdirectory(model/${part})
endforeach()
add_subdirectory(checks)
add_subdirectory(matrix)
add_subdirectory(matrix/simulator)
add_subdirectory(tool)
# toml++ 3.3 lets the compiler assume what a file with a line such as `[.]` makes false.
set_property(SOURCE model/build/python/ScikitBuild.cpp tool/SettingsFile.cpp
  DIRECTORY model/build tool APPEND PROPERTY COMPILE_OPTIONS "-D__builtin_assume(x)=void()")
if(EVERYFLAG_BUILD_TESTS)
  add_subdirectory(test/fuzz)
  add_subdirectory(test/oracle)
  add_subdirectory(test/unit)
endif()

foreach(part ${model_parts} checks matrix)
  target_precompile_headers(everyflag_${part} REUSE_FROM everyflag_common)
endforeach()
target_precompile_headers(everyflag REUSE_FROM everyflag_common)
