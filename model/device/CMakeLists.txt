add_library(everyflag_device STATIC
  ApiRoles.cpp
  DeviceArms.cpp
  FlowGraph.cpp
  ObjectPaths.cpp
  PathMemory.cpp
  PathValues.cpp
  Placement.cpp
  Replay.cpp
  Restoration.cpp
  Script.cpp
  ScriptExpressions.cpp
  SelectingCode.cpp
  Selections.cpp
  Summary.cpp
  Vocabulary.cpp
)
target_link_libraries(everyflag_device PUBLIC everyflag_verify)
