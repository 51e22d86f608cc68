add_library(everyflag_logic STATIC
  Count.cpp
  Describe.cpp
  Diagrams.cpp
  Logic.cpp
  PackedLogic.cpp
  Pairs.cpp
  Propagator.cpp
  Samples.cpp
  Solver.cpp
  Witness.cpp)
target_include_directories(everyflag_logic SYSTEM PRIVATE ${CADICAL_INCLUDE_DIR})
target_link_libraries(everyflag_logic
  PUBLIC everyflag_support
  PRIVATE ${CADICAL_LIBRARY})
