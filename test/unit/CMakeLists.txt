find_package(GTest REQUIRED CONFIG)

add_executable(unit-tests
  CMakeDeferTest.cpp
  CMakeTest.cpp
  Fixture.cpp
  LogTest.cpp
  LogicTest.cpp
  MakeTest.cpp
  OutlineTest.cpp
  PlanTest.cpp
  PreprocessorTest.cpp
  Scripts.cpp
  UnreadTest.cpp
  VendorTest.cpp)
target_link_libraries(unit-tests PRIVATE everyflag_matrix everyflag_device GTest::gmock_main)
target_precompile_headers(unit-tests PRIVATE <gmock/gmock.h>)
target_compile_options(unit-tests PRIVATE ${undated_pch})
