find_package(GTest REQUIRED CONFIG)

add_executable(unit-tests
  CMakeTest.cpp
  Fixture.cpp
  LogicTest.cpp
  MakeTest.cpp
  OutlineTest.cpp
  PreprocessorTest.cpp
  VendorTest.cpp)
target_link_libraries(unit-tests PRIVATE everyflag_source GTest::gmock_main)
target_precompile_headers(unit-tests PRIVATE <gmock/gmock.h>)
