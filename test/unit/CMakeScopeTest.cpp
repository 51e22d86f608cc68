// Variables, scopes and control flow, with the values that CMake 3.25 gives.

#include "test/unit/Scripts.h"
#include <gtest/gtest.h>

namespace everyflag {
namespace {

TEST(CMakeScope, ExpandsReferences) {
  EXPECT_EQ(cmakeValue("set(N X)\nset(X_Y 1)\nset(V ${${N}_Y})"), "1");
  EXPECT_EQ(cmakeValue("set(X 1)\nset(V [[${X}]] \"\\${X}\")"), "${X};${X}");
  EXPECT_EQ(cmakeValue("set(V a #[[b]] c) # d"), "a;c");
}

TEST(CMakeScope, AFunctionHasItsOwnVariables) {
  EXPECT_EQ(cmakeValue("set(V 1)\nfunction(f)\nset(V 2)\nendfunction()\nf()"),
            "1");
  EXPECT_EQ(cmakeValue("function(f)\n"
                       "set(X 2 PARENT_SCOPE)\n"
                       "set(V \"<${X}>\" PARENT_SCOPE)\n"
                       "endfunction()\n"
                       "f()"),
            "<>");
  EXPECT_EQ(cmakeValue("function(f)\n"
                       "set(V 3)\n"
                       "return(PROPAGATE V)\n"
                       "endfunction()\n"
                       "f()"),
            "3");
}

TEST(CMakeScope, AMacroRunsInItsCaller) {
  EXPECT_EQ(cmakeValue("macro(m)\nset(V 2)\nendmacro()\nm()"), "2");
  EXPECT_EQ(cmakeValue("macro(m x)\n"
                       "if(DEFINED x)\n"
                       "set(V variable)\n"
                       "else()\n"
                       "set(V ${x})\n"
                       "endif()\n"
                       "endmacro()\n"
                       "m(text)"),
            "text");
}

TEST(CMakeScope, BindsArguments) {
  EXPECT_EQ(cmakeValue("function(f a)\n"
                       "set(V ${ARGC} ${ARGV1} ${ARGN} PARENT_SCOPE)\n"
                       "endfunction()\n"
                       "f(x y z)"),
            "3;y;y;z");
  EXPECT_EQ(cmakeValue("function(f a b)\n"
                       "set(V ${b} PARENT_SCOPE)\n"
                       "endfunction()\n"
                       "f(\"x;y\" z)"),
            "z");
}

TEST(CMakeScope, ParsesKeywordArguments) {
  EXPECT_EQ(
      cmakeValue(
          "cmake_parse_arguments(P \"ON;OFF\" ONE MANY ON x ONE a MANY b c)\n"
          "set(V ${P_ON} ${P_OFF} ${P_ONE} ${P_MANY} ${P_UNPARSED_ARGUMENTS})"),
      "TRUE;FALSE;a;b;c;x");
}

TEST(CMakeScope, ANormalVariableHidesTheCache) {
  EXPECT_EQ(cmakeValue("set(V cached CACHE INTERNAL \"\")\nset(V normal)"),
            "normal");
  EXPECT_EQ(
      cmakeValue("set(V cached CACHE INTERNAL \"\")\nset(V normal)\nunset(V)"),
      "cached");
  EXPECT_EQ(cmakeValue("set(ENV{E} 1)\nset(V $ENV{E})"), "1");
}

TEST(CMakeScope, ABlockIsAScope) {
  EXPECT_EQ(cmakeValue("set(V 1)\nblock()\nset(V 2)\nendblock()"), "1");
  EXPECT_EQ(cmakeValue("block(PROPAGATE V)\nset(V 2)\nendblock()"), "2");
}

TEST(CMakeScope, LoopsOverRangesAndLists) {
  EXPECT_EQ(cmakeValue("foreach(i RANGE 2)\nlist(APPEND V ${i})\nendforeach()"),
            "0;1;2");
  EXPECT_EQ(
      cmakeValue("foreach(i RANGE 1 7 3)\nlist(APPEND V ${i})\nendforeach()"),
      "1;4;7");
  EXPECT_EQ(cmakeValue("foreach(i RANGE 3 1 -1)\n"
                       "list(APPEND V ${i})\n"
                       "endforeach()"),
            "3;2;1");
  EXPECT_EQ(cmakeValue("set(L a b)\n"
                       "foreach(i IN LISTS L ITEMS c)\n"
                       "list(APPEND V ${i})\n"
                       "endforeach()"),
            "a;b;c");
}

TEST(CMakeScope, LoopsOverSeveralListsAtOnce) {
  EXPECT_EQ(cmakeValue("set(K a b)\n"
                       "set(L 1 2 3)\n"
                       "foreach(k l IN ZIP_LISTS K L)\n"
                       "list(APPEND V ${k}${l})\n"
                       "endforeach()"),
            "a1;b2;3");
  EXPECT_EQ(cmakeValue("set(K a b)\n"
                       "set(L 1 2)\n"
                       "foreach(p IN ZIP_LISTS K L)\n"
                       "list(APPEND V ${p_1}${p_0})\n"
                       "endforeach()"),
            "1a;2b");
}

TEST(CMakeScope, LeavesLoops) {
  EXPECT_EQ(cmakeValue("foreach(i 1 2 3 4)\n"
                       "if(i EQUAL 2)\n"
                       "continue()\n"
                       "elseif(i EQUAL 4)\n"
                       "break()\n"
                       "endif()\n"
                       "list(APPEND V ${i})\n"
                       "endforeach()"),
            "1;3");
  EXPECT_EQ(cmakeValue("set(V 1)\n"
                       "while(V LESS 20)\n"
                       "math(EXPR V \"${V} * 3\")\n"
                       "endwhile()"),
            "27");
}

TEST(CMakeScope, CallsByName) {
  EXPECT_EQ(cmakeValue("set(C set)\ncmake_language(CALL ${C} V 1)"), "1");
  EXPECT_EQ(cmakeValue(R"x(cmake_language(EVAL CODE "set(V" " 2)"))x"), "2");
}

TEST(CMakeScope, AnOverriddenFunctionGetsAnUnderscore) {
  EXPECT_EQ(cmakeValue("function(f)\n"
                       "set(V old PARENT_SCOPE)\n"
                       "endfunction()\n"
                       "macro(f)\n"
                       "_f()\n"
                       "list(APPEND V new)\n"
                       "endmacro()\n"
                       "f()"),
            "old;new");
}

} // namespace
} // namespace everyflag
