add_library(everyflag_verify STATIC
  Confirm.cpp
  Parse.cpp
  ParsePlan.cpp
  Parser.cpp
  Preambles.cpp
  Render.cpp
  ast/SdkReferences.cpp
  ast/Symbols.cpp
  ast/UnusedNames.cpp
)
target_link_libraries(everyflag_verify PUBLIC everyflag_index)
