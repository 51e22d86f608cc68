add_library(everyflag_device STATIC
  ApiRoles.cpp
  CallGraph.cpp
  DeviceArms.cpp
  DroppedResults.cpp
  Extensions.cpp
  FlowGraph.cpp
  Habits.cpp
  MadeOnce.cpp
  ObjectPaths.cpp
  Oversights.cpp
  PathMemory.cpp
  PathValues.cpp
  Placement.cpp
  Replay.cpp
  Restoration.cpp
  RoutineFlow.cpp
  Routines.cpp
  Script.cpp
  ScriptExpressions.cpp
  SelectingCode.cpp
  Selections.cpp
  Summary.cpp
  Vocabulary.cpp
)
everyflag_embed(everyflag_device TensorTable tensors.tsv)
target_link_libraries(everyflag_device PUBLIC everyflag_verify)
