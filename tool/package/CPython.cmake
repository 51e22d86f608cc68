# The target everyflag_cpython, of which only the parser is used.

find_path(CPYTHON_INCLUDE_DIR Python.h PATH_SUFFIXES python3.11 python3.12 python3.13 REQUIRED)
cmake_path(GET CPYTHON_INCLUDE_DIR FILENAME cpython)
string(REPLACE python "" cpython_version ${cpython})

add_library(everyflag_cpython INTERFACE)
target_include_directories(everyflag_cpython SYSTEM INTERFACE ${CPYTHON_INCLUDE_DIR})
if(EVERYFLAG_CONDA)
  # The other archive there holds GCC's intermediate code, which only GCC can link.
  find_library(CPYTHON_ARCHIVE lib${cpython}.nolto.a REQUIRED)
  # It is built with glibc 2.17, which has this empty function for the linker to warn about.
  file(CONFIGURE OUTPUT old_glibc.c
    CONTENT "void warn(void) __asm__(\"__warn_memset_zero_len\");\nvoid warn(void) {}\n")
  add_library(everyflag_old_glibc STATIC ${PROJECT_BINARY_DIR}/old_glibc.c)
  target_link_libraries(everyflag_cpython
    INTERFACE ${CPYTHON_ARCHIVE} everyflag_old_glibc pthread dl util m)
elseif(EVERYFLAG_STATIC)
  find_library(CPYTHON_ARCHIVE lib${cpython}-pic.a REQUIRED
    PATHS /usr/lib/${cpython}/config-${cpython_version}-${CMAKE_LIBRARY_ARCHITECTURE})
  # Debian builds the modules that need these into the archive.
  find_library(EXPAT_ARCHIVE libexpat.a REQUIRED)
  target_link_libraries(everyflag_cpython INTERFACE ${CPYTHON_ARCHIVE} ${EXPAT_ARCHIVE} z m)
else()
  find_library(CPYTHON_LIBRARY ${cpython} REQUIRED)
  target_link_libraries(everyflag_cpython INTERFACE ${CPYTHON_LIBRARY})
endif()
