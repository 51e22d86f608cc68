add_library(everyflag_verify STATIC
  Claims.cpp
  CompileError.cpp
  CompiledCode.cpp
  ForeignNames.cpp
  Parse.cpp
  Parser.cpp
  Preambles.cpp
  Render.cpp
  Scheduler.cpp
  SymbolSource.cpp
  Verifier.cpp
  ast/NameUses.cpp
  ast/SdkReferences.cpp
  ast/StandInTypes.cpp
  ast/Symbols.cpp
  ast/UnusedNames.cpp
  errors/ErrorSearch.cpp
  errors/Goals.cpp
  errors/OldRevision.cpp
  errors/Trust.cpp
  slice/Pieces.cpp
  slice/Slice.cpp
)
target_link_libraries(everyflag_verify PUBLIC everyflag_index)
