add_executable(everyflag
  JsonReport.cpp
  Main.cpp
  Terminal.cpp
  TextReport.cpp
  Workspace.cpp
  cli/CheckCommand.cpp
  cli/CommandLine.cpp
  cli/ExplainCommand.cpp
  cli/OptionsCommand.cpp
  cli/WhyCommand.cpp)
target_compile_definitions(everyflag PRIVATE EVERYFLAG_VERSION="${PROJECT_VERSION}")
target_link_libraries(everyflag PRIVATE everyflag_checks CLI11::CLI11)
install(TARGETS everyflag)
