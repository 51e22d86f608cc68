add_executable(everyflag
  Changes.cpp
  LimitChoices.cpp
  EditedDisk.cpp
  Main.cpp
  Paths.cpp
  SettingsFile.cpp
  Terminal.cpp
  Workspace.cpp
  check/Annotations.cpp
  check/Baseline.cpp
  check/Comparison.cpp
  check/Diff.cpp
  check/Fixer.cpp
  check/Json.cpp
  check/Lint.cpp
  check/Passes.cpp
  check/RealBuilds.cpp
  check/Report.cpp
  check/Sarif.cpp
  check/Text.cpp
  cli/CheckCommand.cpp
  cli/CommandLine.cpp
  cli/ExplainCommand.cpp
  cli/Hook.cpp
  cli/InitCommand.cpp
  cli/Manual.cpp
  cli/MatrixCommand.cpp
  cli/MergeCommand.cpp
  cli/OptionsCommand.cpp
  cli/SimulateCommand.cpp
  cli/WhyCommand.cpp
  matrix/Fleet.cpp
  matrix/Html.cpp
  matrix/Json.cpp
  matrix/Junit.cpp
  matrix/MatrixReport.cpp
  matrix/OutFolder.cpp
  matrix/Planner.cpp
  matrix/Text.cpp)
everyflag_embed(everyflag PageStyle matrix/page.css)
everyflag_embed(everyflag SettingsTemplate templates/settings.toml)
everyflag_embed(everyflag HookTemplate templates/hook.yaml)
everyflag_embed(everyflag WorkflowTemplate templates/workflow.yml)
set(EVERYFLAG_REPOSITORY "" CACHE STRING "OWNER/NAME on GitHub, for the workflow that init writes")
target_compile_definitions(everyflag PRIVATE
  EVERYFLAG_VERSION="${PROJECT_VERSION}" EVERYFLAG_REPOSITORY="${EVERYFLAG_REPOSITORY}")
target_include_directories(everyflag SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
target_link_libraries(everyflag PRIVATE everyflag_checks everyflag_matrix CLI11::CLI11)
add_dependencies(everyflag everyflag-redirect cuda1 cudart12 cudart13 amdhip645 amdhip646)
include(package/Package.cmake)
