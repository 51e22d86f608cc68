target_sources(everyflag PRIVATE
  CheckCommand.cpp
  CoverageCommand.cpp
  ExplainCommand.cpp
  Hook.cpp
  InitCommand.cpp
  InitTexts.cpp
  Manual.cpp
  MatrixCommand.cpp
  MergeCommand.cpp
  OptionsCommand.cpp
  SimulateCommand.cpp
  WhyCommand.cpp)

# A library of their own makes them one batch, in which CLI11 is parsed once.
add_library(everyflag_flags OBJECT
  CheckFlags.cpp
  CommandLine.cpp
  Flags.cpp
  InitFlags.cpp
  MatrixFlags.cpp
  SimulateFlags.cpp)
target_compile_definitions(everyflag_flags PRIVATE EVERYFLAG_VERSION="${PROJECT_VERSION}")
target_link_libraries(everyflag_flags PRIVATE everyflag_options CLI11::CLI11)
target_link_libraries(everyflag PRIVATE everyflag_flags)
