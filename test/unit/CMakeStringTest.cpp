// string(), math() and paths, with the values that CMake 3.25 gives.

#include "test/unit/Scripts.h"
#include <gtest/gtest.h>

namespace everyflag {
namespace {

TEST(CMakeString, Joins) {
  EXPECT_EQ(cmakeValue("set(V b)\nstring(APPEND V c d)\nstring(PREPEND V a)"),
            "abcd");
  EXPECT_EQ(cmakeValue("string(CONCAT V a \"b c\" d)"), "ab cd");
  EXPECT_EQ(cmakeValue("string(JOIN - V a b c)"), "a-b-c");
  EXPECT_EQ(cmakeValue("string(REPEAT ab 3 V)"), "ababab");
}

TEST(CMakeString, Replaces) {
  EXPECT_EQ(cmakeValue(R"x(string(REPLACE "." "_" V 1.2.3))x"), "1_2_3");
  EXPECT_EQ(cmakeValue(R"x(string(REPLACE " " ";" V "a b c"))x"), "a;b;c");
  EXPECT_EQ(cmakeValue(R"x(string(REPLACE ";" " " V "a;b"))x"), "a b");
  EXPECT_EQ(cmakeValue("string(REPLACE ab \"\" V abcab)"), "c");
}

TEST(CMakeString, MatchesRegularExpressions) {
  EXPECT_EQ(cmakeValue(R"x(string(REGEX MATCH "[0-9]+" V "sm_80 sm_90"))x"),
            "80");
  EXPECT_EQ(cmakeValue(R"x(string(REGEX MATCHALL "[0-9]+" V "sm_80 sm_90"))x"),
            "80;90");
  EXPECT_EQ(
      cmakeValue(
          R"x(string(REGEX REPLACE "([a-z]+)-([0-9]+)" "\\2:\\1" V "gcc-12"))x"),
      "12:gcc");
  EXPECT_EQ(cmakeValue("string(REGEX MATCH \"v([0-9]+)[.]([0-9]+)\" X v12.4)\n"
                       "set(V ${CMAKE_MATCH_2})"),
            "4");
}

TEST(CMakeString, KeepsTheWholeMatch) {
  EXPECT_EQ(cmakeValue("string(REGEX MATCH \"gfx[0-9]+\" X \"a gfx908 b\")\n"
                       "set(V ${CMAKE_MATCH_0})"),
            "gfx908");
  EXPECT_EQ(cmakeValue("if(sm_80 MATCHES \"[0-9]+\")\n"
                       "set(V ${CMAKE_MATCH_0})\n"
                       "endif()"),
            "80");
}

TEST(CMakeString, CutsAndMeasures) {
  EXPECT_EQ(cmakeValue("string(SUBSTRING abcdef 2 3 V)"), "cde");
  EXPECT_EQ(cmakeValue("string(SUBSTRING abcdef 4 -1 V)"), "ef");
  EXPECT_EQ(cmakeValue("string(LENGTH \"a;b\" V)"), "3");
  EXPECT_EQ(cmakeValue("string(FIND abcabc b V REVERSE)"), "4");
  EXPECT_EQ(cmakeValue("string(FIND abc z V)"), "-1");
  EXPECT_EQ(cmakeValue("string(STRIP \"  a b \" V)"), "a b");
}

TEST(CMakeString, StripsGeneratorExpressions) {
  EXPECT_EQ(
      cmakeValue("string(GENEX_STRIP \"a;$<$<CONFIG:Debug>:b>;c$<1:d>\" V)"),
      "a;c");
}

TEST(CMakeString, ChangesSpelling) {
  EXPECT_EQ(cmakeValue("string(TOUPPER \"cuda-12\" V)"), "CUDA-12");
  EXPECT_EQ(cmakeValue("string(MAKE_C_IDENTIFIER \"3d.lib\" V)"), "_3d_lib");
  EXPECT_EQ(cmakeValue("string(MD5 V abc)"),
            "900150983cd24fb0d6963f7d28e17f72");
  EXPECT_EQ(cmakeValue("string(COMPARE LESS a b V)"), "1");
}

TEST(CMakeString, Configures) {
  EXPECT_EQ(cmakeValue("set(X 1)\nstring(CONFIGURE \"@X@ \\${X}\" V)"), "1 1");
  EXPECT_EQ(cmakeValue("set(X 1)\nstring(CONFIGURE \"@X@ \\${X}\" V @ONLY)"),
            "1 ${X}");
}

TEST(CMakeString, Calculates) {
  EXPECT_EQ(cmakeValue("math(EXPR V \"2 + 3 * 4 - 7 / 2\")"), "11");
  EXPECT_EQ(cmakeValue("math(EXPR V \"(1 << 4) | 0x3 & ~1\")"), "18");
  EXPECT_EQ(cmakeValue("math(EXPR V \"-7 % 3\")"), "-1");
  EXPECT_EQ(cmakeValue("math(EXPR V \"255\" OUTPUT_FORMAT HEXADECIMAL)"),
            "0xff");
}

TEST(CMakeString, TakesPathsApart) {
  EXPECT_EQ(cmakeValue("get_filename_component(V a/b.tar.gz NAME_WE)"), "b");
  EXPECT_EQ(cmakeValue("get_filename_component(V a/b.tar.gz LAST_EXT)"), ".gz");
  EXPECT_EQ(cmakeValue("get_filename_component(V /a/b/c.h DIRECTORY)"), "/a/b");
  EXPECT_EQ(cmakeValue("get_filename_component(V ../x ABSOLUTE BASE_DIR /a/b)"),
            "/a/x");
  EXPECT_EQ(cmakeValue("file(RELATIVE_PATH V /a/b /a/c/d.h)"), "../c/d.h");
  EXPECT_EQ(cmakeValue("set(P a/b.cu)\ncmake_path(GET P STEM V)"), "b");
  EXPECT_EQ(cmakeValue("set(V a)\ncmake_path(APPEND V b c)"), "a/b/c");
}

} // namespace
} // namespace everyflag
