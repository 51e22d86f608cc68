add_library(everyflag_build STATIC
  Algebra.cpp
  Arithmetic.cpp
  Assumptions.cpp
  BuildChange.cpp
  BuildSystem.cpp
  Builds.cpp
  CompileFlags.cpp
  Generated.cpp
  Hipify.cpp
  Invocation.cpp
  Linking.cpp
  Machine.cpp
  Options.cpp
  PackedBuild.cpp
  Reading.cpp
  SdkMove.cpp
  Spelling.cpp
  Symbols.cpp
  Unread.cpp
  Warnings.cpp
  cmake/Commands.cpp
  cmake/Condition.cpp
  cmake/Deferred.cpp
  cmake/Expansion.cpp
  cmake/FileCommands.cpp
  cmake/Generate.cpp
  cmake/GeneratorExpression.cpp
  cmake/IdleSettings.cpp
  cmake/ImportedTargets.cpp
  cmake/Interpreter.cpp
  cmake/LinkFix.cpp
  cmake/Links.cpp
  cmake/ListCommands.cpp
  cmake/PackageConfig.cpp
  cmake/Packages.cpp
  cmake/Presets.cpp
  cmake/ProbeCommands.cpp
  cmake/ProjectCommands.cpp
  cmake/PropertyCommands.cpp
  cmake/Regex.cpp
  cmake/Scopes.cpp
  cmake/StringCommands.cpp
  cmake/Syntax.cpp
  cmake/System.cpp
  cmake/TargetCommands.cpp
  cmake/TemplateCommands.cpp
  cmake/Translation.cpp
  cmake/UnreadCode.cpp
  cmake/VariableCommands.cpp
  database/Database.cpp
  make/Expansion.cpp
  make/Functions.cpp
  make/Goals.cpp
  make/Links.cpp
  make/Reader.cpp
  make/Recipes.cpp
  make/Shell.cpp
  make/System.cpp
  make/Variables.cpp
  make/Writes.cpp
  python/Builtins.cpp
  python/Calls.cpp
  python/Expressions.cpp
  python/Extensions.cpp
  python/Files.cpp
  python/Host.cpp
  python/Imports.cpp
  python/Library.cpp
  python/Methods.cpp
  python/Objects.cpp
  python/Operators.cpp
  python/Pip.cpp
  python/ScikitBuild.cpp
  python/Setuptools.cpp
  python/Statements.cpp
  python/Syntax.cpp
  python/Torch.cpp
  python/TorchHipify.cpp
)
everyflag_embed(everyflag_build BltModule cmake/blt.cmake)
target_link_libraries(everyflag_build PUBLIC everyflag_logic everyflag_packages)
target_include_directories(everyflag_build SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
target_link_libraries(everyflag_build PRIVATE everyflag_cpython)
# The macros of these libraries' headers stay out of other sources.
set_source_files_properties(python/ScikitBuild.cpp python/Syntax.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
