// list(), with the values that CMake 3.25 gives.

#include "test/unit/Scripts.h"
#include <gtest/gtest.h>

namespace everyflag {
namespace {

TEST(CMakeList, AddsElements) {
  EXPECT_EQ(cmakeValue("set(V b)\nlist(APPEND V c d)\nlist(PREPEND V a)"),
            "a;b;c;d");
  EXPECT_EQ(cmakeValue("set(V a d)\nlist(INSERT V 1 b c)"), "a;b;c;d");
  EXPECT_EQ(cmakeValue("set(V a d)\nlist(INSERT V -1 b c)"), "a;b;c;d");
}

TEST(CMakeList, RemovesElements) {
  EXPECT_EQ(cmakeValue("set(V a b a c)\nlist(REMOVE_ITEM V a c)"), "b");
  EXPECT_EQ(cmakeValue("set(V a b c)\nlist(REMOVE_AT V -1)"), "a;b");
  EXPECT_EQ(cmakeValue("set(V a b c d)\nlist(REMOVE_AT V 0 -2)"), "b;d");
  EXPECT_EQ(cmakeValue("set(V b a b c a)\nlist(REMOVE_DUPLICATES V)"), "b;a;c");
  EXPECT_EQ(cmakeValue("set(V a.c b.cu c.h)\n"
                       "list(FILTER V EXCLUDE REGEX \"[.]cu?$\")"),
            "c.h");
}

TEST(CMakeList, PopsFromEitherEnd) {
  EXPECT_EQ(cmakeValue("set(L a b c)\n"
                       "list(POP_FRONT L X Y)\n"
                       "set(V ${Y} ${X} ${L})"),
            "b;a;c");
  EXPECT_EQ(cmakeValue("set(L a b c)\nlist(POP_BACK L X)\nset(V ${X} ${L})"),
            "c;a;b");
}

TEST(CMakeList, AnswersQuestions) {
  EXPECT_EQ(cmakeValue("set(L a b c)\nlist(GET L 0 -1 V)"), "a;c");
  EXPECT_EQ(cmakeValue("set(L a b c)\nlist(FIND L c V)"), "2");
  EXPECT_EQ(cmakeValue("set(L a b c)\nlist(FIND L z V)"), "-1");
  EXPECT_EQ(cmakeValue("set(L \"a;;b\")\nlist(LENGTH L V)"), "3");
  EXPECT_EQ(cmakeValue("set(L a b c d)\nlist(SUBLIST L 1 2 V)"), "b;c");
  EXPECT_EQ(cmakeValue("set(L a b c)\nlist(JOIN L \", \" V)"), "a, b, c");
}

TEST(CMakeList, Orders) {
  EXPECT_EQ(cmakeValue("set(V c a B)\nlist(SORT V)"), "B;a;c");
  EXPECT_EQ(cmakeValue("set(V c a B)\nlist(SORT V CASE INSENSITIVE)"), "a;B;c");
  EXPECT_EQ(cmakeValue("set(V 60 100 75)\nlist(SORT V COMPARE NATURAL)"),
            "60;75;100");
  EXPECT_EQ(cmakeValue("set(V 8.0 10.1 9.2)\n"
                       "list(SORT V COMPARE NATURAL ORDER DESCENDING)"),
            "10.1;9.2;8.0");
  EXPECT_EQ(
      cmakeValue("set(V z/a.c y/b.c)\nlist(SORT V COMPARE FILE_BASENAME)"),
      "z/a.c;y/b.c");
  EXPECT_EQ(cmakeValue("set(V a b c)\nlist(REVERSE V)"), "c;b;a");
}

TEST(CMakeList, Transforms) {
  EXPECT_EQ(cmakeValue("set(V a b)\nlist(TRANSFORM V PREPEND src/)"),
            "src/a;src/b");
  EXPECT_EQ(
      cmakeValue("set(L a b)\nlist(TRANSFORM L TOUPPER OUTPUT_VARIABLE V)"),
      "A;B");
  EXPECT_EQ(cmakeValue("set(V a.cu b.c)\n"
                       R"x(list(TRANSFORM V REPLACE "[.]cu$" ".hip"))x"),
            "a.hip;b.c");
}

TEST(CMakeList, TransformsOnlyWhatIsSelected) {
  EXPECT_EQ(cmakeValue("set(V a.cu b.c)\n"
                       "list(TRANSFORM V PREPEND gpu/ REGEX \"cu$\")"),
            "gpu/a.cu;b.c");
  EXPECT_EQ(cmakeValue("set(V a b c)\nlist(TRANSFORM V TOUPPER AT 0 -1)"),
            "A;b;C");
  EXPECT_EQ(cmakeValue("set(V a b c d)\nlist(TRANSFORM V APPEND x FOR 1 3 2)"),
            "a;bx;c;dx");
}

TEST(CMakeList, SplitsArguments) {
  EXPECT_EQ(cmakeValue("set(V \"-a -b\")\nseparate_arguments(V)"), "-a;-b");
  EXPECT_EQ(cmakeValue("separate_arguments(V UNIX_COMMAND \"-a -b\")"),
            "-a;-b");
}

} // namespace
} // namespace everyflag
