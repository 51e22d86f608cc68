// cmake_language(DEFER), as CMake's manual describes it.

#include "test/unit/Scripts.h"
#include <gmock/gmock.h>

namespace everyflag {
namespace {

/// Defines X=<the argument> for `t` at the end of a folder.
std::string deferDefine(const std::string &Options, const std::string &Text) {
  return "cmake_language(DEFER " + Options +
         " CALL target_compile_definitions t PRIVATE X=" + Text + ")\n";
}

TEST(CMakeDefer, RunsWhereItWasScheduled) {
  Fixture F = script("if(A)\n" + deferDefine("", "1") + "endif()");
  EXPECT_EQ(F.defines("a.cpp", "X=1"), "A");
  EXPECT_TRUE(F.build().Model.Unread.empty());
}

TEST(CMakeDefer, ExpandsArgumentsWhenItRuns) {
  Fixture F = script("set(V 1)\n" + deferDefine("", "${V}") + "set(V 2)");
  EXPECT_EQ(F.defines("a.cpp", "X=2"), "always");
  EXPECT_EQ(F.defines("a.cpp", "X=1"), "never");
}

TEST(CMakeDefer, KeepsAMacrosArgumentsButNotAFunctions) {
  const std::string Body = "(m V)\n" + deferDefine("", "a${V}");
  EXPECT_EQ(
      script("macro" + Body + "endmacro()\nm(1)").defines("a.cpp", "X=a1"),
      "always");
  EXPECT_EQ(script("function" + Body + "endfunction()\nm(1)\nset(V 2)")
                .defines("a.cpp", "X=a2"),
            "always");
}

TEST(CMakeDefer, RunsAfterAReturn) {
  EXPECT_EQ(script(deferDefine("", "1") + "if(A)\nreturn()\nendif()\n" +
                   deferDefine("", "2"))
                .defines("a.cpp", "X=1"),
            "always");
}

TEST(CMakeDefer, WaitsForTheFolderThatItNames) {
  const auto With = [](const std::string &Options) {
    return script("set(V 1)\nadd_subdirectory(sub)\nset(V 2)",
                  {{"sub/CMakeLists.txt", deferDefine(Options, "${V}")}});
  };
  EXPECT_EQ(With("").defines("a.cpp", "X=1"), "always");
  EXPECT_EQ(With("DIRECTORY ..").defines("a.cpp", "X=2"), "always");
  EXPECT_EQ(With("DIRECTORY ${CMAKE_BINARY_DIR}").defines("a.cpp", "X=2"),
            "always");
  EXPECT_EQ(With("DIRECTORY other").unread("a.cpp"), "always");
}

TEST(CMakeDefer, CanBeCancelled) {
  EXPECT_EQ(script(deferDefine("ID_VAR id", "1") +
                   "if(A)\ncmake_language(DEFER CANCEL_CALL ${id})\nendif()")
                .defines("a.cpp", "X=1"),
            "!A");
}

TEST(CMakeDefer, ListsWhatIsScheduled) {
  const std::string Code = "if(A)\ncmake_language(DEFER ID one CALL message "
                           "hello)\nendif()\n";
  EXPECT_EQ(
      when(Code + "cmake_language(DEFER GET_CALL_IDS L)", "one IN_LIST L"),
      "A");
  EXPECT_EQ(when(Code + "cmake_language(DEFER GET_CALL one L)",
                 "L STREQUAL \"message;hello\""),
            "A");
}

TEST(CMakeDefer, ADeferredCallMayDeferAnother) {
  EXPECT_EQ(script("function(f)\n" + deferDefine("", "${V}") +
                   "endfunction()\ncmake_language(DEFER CALL f)\n"
                   "cmake_language(DEFER CALL set V 3)")
                .defines("a.cpp", "X=3"),
            "always");
}

} // namespace
} // namespace everyflag
