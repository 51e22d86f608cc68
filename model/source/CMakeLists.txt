add_library(everyflag_source STATIC
  Brackets.cpp
  Confirm.cpp
  Environment.cpp
  Expression.cpp
  Gaps.cpp
  GeneratedSource.cpp
  Includes.cpp
  Macros.cpp
  Names.cpp
  Number.cpp
  Outline.cpp
  Parse.cpp
  Parser.cpp
  Predefined.cpp
  Project.cpp
  Render.cpp
  SourceFile.cpp
  SourceIndex.cpp
  Sources.cpp
  Spelling.cpp
  Stops.cpp
  Token.cpp
  Walker.cpp
  device/Paths.cpp
  device/Plan.cpp
  device/Reach.cpp
  device/Selections.cpp
  device/Summary.cpp
  device/Vocabulary.cpp
)
target_compile_definitions(everyflag_source PRIVATE
  EVERYFLAG_CLANG_RESOURCES="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
target_link_libraries(everyflag_source PUBLIC everyflag_build clang-cpp)
