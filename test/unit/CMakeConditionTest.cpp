// if(), with the answers that CMake 3.25 gives.

#include "test/unit/Scripts.h"
#include <gtest/gtest.h>

namespace everyflag {
namespace {

TEST(CMakeCondition, KnowsItsConstants) {
  EXPECT_EQ(when("", "yes"), "always");
  EXPECT_EQ(when("", "2"), "always");
  EXPECT_EQ(when("", "0.0"), "never");
  EXPECT_EQ(when("", "Ignore"), "never");
  EXPECT_EQ(when("", "\"text\""), "never");
}

TEST(CMakeCondition, ReadsVariables) {
  EXPECT_EQ(when("set(x off)", "x"), "never");
  EXPECT_EQ(when("set(x text)", "x"), "always");
  EXPECT_EQ(when("set(x text)", "\"x\""), "never");
  EXPECT_EQ(when("set(x y)\nset(y 0)", "${x}"), "always");
  EXPECT_EQ(when("set(x \"\")", "DEFINED x"), "always");
}

TEST(CMakeCondition, ComparesNumbers) {
  EXPECT_EQ(when("", "10 GREATER 9"), "always");
  EXPECT_EQ(when("", "1.5 LESS 2"), "always");
  EXPECT_EQ(when("", "010 EQUAL 10"), "always");
  EXPECT_EQ(when("", "abc LESS 1"), "never");
}

TEST(CMakeCondition, ComparesStrings) {
  EXPECT_EQ(when("", "10 STRLESS 9"), "always");
  EXPECT_EQ(when("set(x a)", "x STREQUAL \"a\""), "always");
  EXPECT_EQ(when("set(x a)", R"x("x" STREQUAL "a")x"), "never");
  EXPECT_EQ(when("", R"x("hip" MATCHES "^(cuda|hip)$")x"), "always");
  EXPECT_EQ(when("set(l a b)", "\"b\" IN_LIST l"), "always");
}

TEST(CMakeCondition, ComparesVersions) {
  EXPECT_EQ(when("", "12 VERSION_EQUAL 12.0.0"), "always");
  EXPECT_EQ(when("", "11.10 VERSION_LESS 11.2"), "never");
  EXPECT_EQ(when("", "12.4.1 VERSION_GREATER_EQUAL 12.4"), "always");
}

TEST(CMakeCondition, TakesAndAndOrFromLeftToRight) {
  EXPECT_EQ(when("", "1 OR 0 AND 0"), "never");
  EXPECT_EQ(when("", "1 OR (0 AND 0)"), "always");
  EXPECT_EQ(when("", "NOT 0 AND 0"), "never");
  EXPECT_EQ(when("", "NOT 1 EQUAL 2"), "always");
}

TEST(CMakeCondition, AsksAboutCommands) {
  EXPECT_EQ(when("function(f)\nendfunction()", "COMMAND f"), "always");
  EXPECT_EQ(when("", "COMMAND add_library"), "always");
  EXPECT_EQ(when("", "COMMAND no_such_thing"), "never");
  EXPECT_EQ(when("", "IS_ABSOLUTE a/b"), "never");
}

} // namespace
} // namespace everyflag
