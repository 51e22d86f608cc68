find_package(GTest REQUIRED CONFIG)

add_executable(unit-tests
  AlgebraTest.cpp
  BruteForceTest.cpp
  BuildSystemTest.cpp
  CMakeConditionTest.cpp
  CMakeDeferTest.cpp
  CMakeListTest.cpp
  CMakeScopeTest.cpp
  CMakeStringTest.cpp
  CMakeTargetTest.cpp
  CMakeTest.cpp
  Fixture.cpp
  IndexTest.cpp
  LimitsTest.cpp
  LogTest.cpp
  LogicTest.cpp
  MakeTest.cpp
  MakeValueTest.cpp
  OutlineTest.cpp
  PlanTest.cpp
  PreprocessorTest.cpp
  ParseTest.cpp
  PythonTest.cpp
  RandomDirectivesTest.cpp
  SchedulerTest.cpp
  Scripts.cpp
  SeverityTest.cpp
  SliceTest.cpp
  SourceFileTest.cpp
  SupportTest.cpp
  UnreadTest.cpp
  VendorTest.cpp)
target_link_libraries(unit-tests PRIVATE everyflag_checks everyflag_matrix GTest::gmock_main)
target_precompile_headers(unit-tests PRIVATE <gmock/gmock.h>)
target_compile_options(unit-tests PRIVATE ${undated_pch})
