add_library(everyflag_matrix STATIC
  plan/All.cpp
  plan/Cover.cpp
  plan/Goals.cpp
  plan/Needs.cpp
  plan/Pairwise.cpp
  plan/Rules.cpp
  plan/Space.cpp
  run/Causes.cpp
  run/CellRun.cpp
  run/Copies.cpp
  run/Diagnosis.cpp
  run/Log.cpp
  run/Probes.cpp
  run/Process.cpp
  run/Runner.cpp
  run/Simulation.cpp
  run/Toolchains.cpp)
target_link_libraries(everyflag_matrix PUBLIC everyflag_index)
