add_library(everyflag_support STATIC
  Cache.cpp
  FilePaths.cpp
  Installation.cpp
  Interrupt.cpp
  Limits.cpp
  ResultCache.cpp
  StandardHeaders.cpp
  Tree.cpp
  Workers.cpp
)
target_compile_definitions(everyflag_support PRIVATE
  EVERYFLAG_LIBRARY_FOLDER="${EVERYFLAG_LIBRARY_FOLDER}" EVERYFLAG_VERSION="${PROJECT_VERSION}")
target_link_libraries(everyflag_support PUBLIC everyflag_options)
