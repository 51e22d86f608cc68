# Takes every library from the conda environment, and none from the system that builds. This has
# to come before project(), which looks at the compiler's folders.

list(PREPEND CMAKE_PREFIX_PATH ${EVERYFLAG_CONDA})
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
set(CMAKE_FIND_USE_CMAKE_ENVIRONMENT_PATH OFF)
set(ZLIB_USE_STATIC_LIBS ON)
file(GLOB conda_sysroot ${EVERYFLAG_CONDA}/*-conda-linux-gnu/sysroot)

# Clang's settings there would write the environment's path into every binary.
foreach(language C CXX)
  set(CMAKE_${language}_FLAGS_INIT "--no-default-config --sysroot=${conda_sysroot}")
endforeach()
add_link_options(-fuse-ld=lld)
# Before glibc 2.34, these are libraries of their own.
link_libraries(pthread dl)
set(CMAKE_BUILD_RPATH ${EVERYFLAG_CONDA}/lib)
