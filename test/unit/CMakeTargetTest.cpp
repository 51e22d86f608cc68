// What reaches a compile command or a link line, as cmake-buildsystem(7) and
// cmake-generator-expressions(7) describe it.

#include "test/unit/Scripts.h"
#include <gmock/gmock.h>

namespace everyflag {
namespace {

/// Where \p Expression, as a definition of `t`, gives X.
std::string givesX(const std::string &Expression,
                   const std::string &Before = "") {
  return script(Before + "\ntarget_compile_definitions(t PRIVATE \"" +
                Expression + "\")")
      .defines("a.cpp", "X=1");
}

TEST(CMakeExpression, CombinesConditions) {
  EXPECT_EQ(givesX("$<$<AND:$<BOOL:${A}>,$<NOT:$<BOOL:${B}>>>:X>"), "A && !B");
  EXPECT_EQ(givesX("$<$<OR:$<BOOL:${A}>,0>:X>"), "A");
  EXPECT_EQ(givesX("$<IF:$<BOOL:${A}>,Y,X>"), "!A");
}

TEST(CMakeExpression, Compares) {
  EXPECT_EQ(givesX("$<$<STREQUAL:${A},ON>:X>"), "A");
  EXPECT_EQ(givesX("$<$<VERSION_LESS:1.9,1.10>:X>"), "always");
  EXPECT_EQ(givesX("$<$<IN_LIST:c,${L}>:X>", "set(L a b)"), "never");
}

TEST(CMakeExpression, AppliesToEachElementOfAList) {
  EXPECT_EQ(givesX("$<$<BOOL:${A}>:W;X;Y>"), "A");
}

TEST(CMakeExpression, KnowsTheLanguageAndThePlatform) {
  EXPECT_EQ(givesX("$<$<COMPILE_LANGUAGE:C,CXX>:X>"), "always");
  EXPECT_EQ(givesX("$<$<COMPILE_LANGUAGE:CUDA>:X>"), "never");
  EXPECT_EQ(givesX("$<$<PLATFORM_ID:Windows>:X>"), "platform=Windows");
}

TEST(CMakeExpression, TellsTheBuildFromTheInstallation) {
  EXPECT_EQ(givesX("$<BUILD_INTERFACE:X>"), "always");
  EXPECT_EQ(givesX("$<INSTALL_INTERFACE:X>"), "never");
}

TEST(CMakeExpression, ReadsTargets) {
  EXPECT_EQ(givesX("$<TARGET_PROPERTY:NOTE>",
                   "if(B)\nset_property(TARGET t PROPERTY NOTE X)\nendif()"),
            "B");
  EXPECT_EQ(
      givesX("$<$<TARGET_EXISTS:u>:X>", "if(A)\nadd_library(u b.cpp)\nendif()"),
      "A");
}

TEST(CMakeTarget, PassesOnOnlyItsInterface) {
  Fixture F =
      script("add_executable(u b.cpp)\ntarget_link_libraries(u t)\n"
             "target_compile_definitions(t PRIVATE OWN INTERFACE THEIRS)");
  EXPECT_EQ(F.defines("a.cpp", "OWN=1"), "always");
  EXPECT_EQ(F.defines("a.cpp", "THEIRS=1"), "never");
  EXPECT_EQ(F.defines("b.cpp", "OWN=1"), "never");
  EXPECT_EQ(F.defines("b.cpp", "THEIRS=1"), "always");
}

TEST(CMakeTarget, TakesAFoldersDefinitionsButNotItsLaterOptions) {
  Fixture F = script("add_compile_definitions(X)\nadd_compile_options(-DY)");
  EXPECT_EQ(F.defines("a.cpp", "X=1"), "always");
  EXPECT_EQ(F.defines("a.cpp", "Y=1"), "never");
}

TEST(CMakeLink, AnArchiveLeavesItsPrivateLibrariesToItsUsers) {
  Fixture F = script("set(BUILD_SHARED_LIBS ${A})\nadd_library(l a.cpp)\n"
                     "target_link_libraries(l PRIVATE CUDA::cuda_driver)\n"
                     "add_executable(u b.cpp)\ntarget_link_libraries(u l)");
  EXPECT_EQ(F.links("u", "cuda"), "!A");
  EXPECT_EQ(F.links("u", "cudart"), "never");
}

TEST(CMakeLink, FollowsAliasesAndInterfaces) {
  Fixture F =
      script("add_library(i INTERFACE)\nadd_library(p::i ALIAS i)\n"
             "target_link_libraries(i INTERFACE $<$<BOOL:${A}>:CUDA::nvml>)\n"
             "target_link_libraries(t p::i)");
  EXPECT_EQ(F.links("t", "nvml"), "A");
  EXPECT_EQ(F.unreadLinks("t"), "never");
}

TEST(CMakeLink, AddsTheRuntimeOfEachLanguage) {
  Fixture F = script("enable_language(CUDA)\nadd_executable(u b.cpp)\n"
                     "if(A)\ntarget_sources(u PRIVATE k.cu)\nendif()\n"
                     "if(B)\nset_property(TARGET u PROPERTY "
                     "CUDA_RUNTIME_LIBRARY None)\nendif()",
                     {{"k.cu", ""}});
  EXPECT_EQ(F.links("u", "cudart"), "A && !B");
}

TEST(CMakeLink, AnotherPackagesTargetMayBringAnything) {
  Fixture F = script("target_link_libraries(t Threads::Threads m)\n"
                     "if(A)\ntarget_link_libraries(t Other::other)\nendif()");
  EXPECT_EQ(F.unreadLinks("t"), "A");
}

} // namespace
} // namespace everyflag
