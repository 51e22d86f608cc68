// What build code that is not read puts in doubt, and what it leaves alone.

#include "model/build/PackedBuild.h"
#include "test/unit/Scripts.h"
#include <gmock/gmock.h>

using testing::Contains;
using testing::HasSubstr;

namespace everyflag {
namespace {

TEST(Unread, ACommandTouchesItsFolderWhereItRuns) {
  Fixture F = script("if(A)\nsome_setup()\nendif()");
  EXPECT_EQ(F.unread("a.cpp"), "A");
  EXPECT_EQ(F.unreadLinks("t"), "A");
  EXPECT_EQ(F.unread("a.cpp", Facts::SourceText), "never");
  EXPECT_THAT(F.skipped(), Contains(HasSubstr("some_setup() is not known")));
}

TEST(Unread, AFolderPassesItsDoubtsToLaterChildrenOnly) {
  Fixture F = script("add_subdirectory(early)\nsome_setup()\n"
                     "add_subdirectory(late)",
                     {{"early/CMakeLists.txt", "add_library(e e.cpp)"},
                      {"early/e.cpp", ""},
                      {"late/CMakeLists.txt", "add_library(l l.cpp)"},
                      {"late/l.cpp", ""}});
  EXPECT_EQ(F.unread("early/e.cpp"), "never");
  EXPECT_EQ(F.unread("late/l.cpp"), "always");
}

TEST(Unread, AChildFolderLeavesItsParentAlone) {
  Fixture F =
      script("add_subdirectory(sub)", {{"sub/CMakeLists.txt", "some_setup()"}});
  EXPECT_EQ(F.unread("a.cpp"), "never");
  EXPECT_EQ(F.unreadLinks("t"), "never");
}

TEST(Unread, ACommandThatNamesATargetTouchesItAndItsUsers) {
  Fixture F = script("add_executable(u b.cpp)\nif(A)\nsome_tuning(t)\nendif()\n"
                     "if(B)\ntarget_link_libraries(u t)\nendif()");
  EXPECT_EQ(F.unread("a.cpp"), "A");
  EXPECT_EQ(F.unread("b.cpp"), "A && B");
  EXPECT_EQ(F.unreadLinks("u"), "A && B");
}

TEST(Unread, ChoresTouchNothingButAreListed) {
  for (const std::string Code :
       {"some_add_docs(t)", "some_install(TARGETS t)", "some_print_summary()",
        "catch_discover_tests(t)", "include(SomeCreatePackage)",
        "some_export_targets(t)"}) {
    Fixture F = script(Code);
    EXPECT_EQ(F.unread("a.cpp", Facts::BuildCode), "never") << Code;
    EXPECT_EQ(F.unreadLinks("t"), "never") << Code;
    EXPECT_EQ(F.build().Model.Unread.size(), 1U) << Code;
  }
}

TEST(Unread, AWordForFlagsOutweighsOneForAChore) {
  EXPECT_EQ(script("some_version_definitions()").unread("a.cpp"), "always");
  EXPECT_EQ(script("include(SomeCheckCompilerFlags)").unread("a.cpp"),
            "always");
}

TEST(Unread, AnInstallHelperMayAddItsIncludeFolder) {
  Fixture F = script("some_install_targets(TARGETS t INCLUDE include)");
  EXPECT_EQ(F.unread("a.cpp", Facts::IncludeFolders), "always");
  EXPECT_EQ(F.unread("a.cpp", Facts::Macros), "never");
}

TEST(Unread, StandardAndOptionalModulesAreNoDoubt) {
  Fixture F = script("include(GNUInstallDirs)\ninclude(CheckIncludeFile)\n"
                     "include(Local.cmake OPTIONAL)");
  EXPECT_TRUE(F.build().Model.Unread.empty());
}

TEST(Unread, AMissingModuleTouchesItsFolderWhereItIsIncluded) {
  Fixture F = script("target_link_libraries(t plain)\n"
                     "if(A)\ninclude(SiteSettings)\nendif()");
  EXPECT_EQ(F.unread("a.cpp"), "A");
  EXPECT_EQ(F.unreadLinks("t"), "A");
}

TEST(Unread, AMissingModuleMaySetATemplatesVariableOnlyWhereItRuns) {
  Fixture F =
      script("if(A)\ninclude(SiteSettings)\nendif()\n"
             "configure_file(c.h.in ${PROJECT_SOURCE_DIR}/c.h)",
             {{"c.h.in", "#cmakedefine FAST\n"},
              {"a.cpp", "#include \"c.h\"\n#ifdef FAST\nint x;\n#endif"}});
  EXPECT_THAT(F.compiled("int x"), testing::StartsWith("A && "));
}

TEST(Unread, AnUnknownMakerOfATargetTouchesOnlyThoseThatLinkIt) {
  Fixture F =
      script("some_add_library(made x.cpp)\nsome_link_libraries(made z)\n"
             "target_link_libraries(t other)\n"
             "add_executable(u b.cpp)\ntarget_link_libraries(u made)");
  EXPECT_EQ(F.unread("a.cpp"), "never");
  EXPECT_EQ(F.unreadLinks("t"), "never");
  EXPECT_EQ(F.unread("b.cpp"), "always");
  EXPECT_EQ(F.unreadLinks("u"), "always");
}

TEST(Unread, AnAbsentFolderMayMakeTheNamesOnALinkLine) {
  Fixture F =
      script("if(A)\nadd_subdirectory(pool)\nendif()\n"
             "target_link_libraries(t plain)\n"
             "add_executable(u b.cpp)\ntarget_link_libraries(u pool::pool)");
  EXPECT_EQ(F.unreadLinks("t"), "A");
  EXPECT_EQ(F.unread("a.cpp"), "never");
  EXPECT_EQ(F.unread("b.cpp"), "A");
}

TEST(Unread, AnAbsentThirdPartyTouchesOnlyLinkLines) {
  Fixture F = script("add_subdirectory(third_party/pool)\n"
                     "target_link_libraries(t pool)");
  EXPECT_EQ(F.unreadLinks("t"), "always");
  EXPECT_EQ(F.unread("a.cpp"), "never");
}

TEST(Unread, ADownloadedTestLibraryTouchesNothing) {
  Fixture F = script("FetchContent_MakeAvailable(googletest)\n"
                     "target_link_libraries(t gtest_main plain)");
  EXPECT_EQ(F.unreadLinks("t"), "never");
  EXPECT_EQ(F.unread("a.cpp"), "never");
}

TEST(Unread, ALoopThatIsCutShortTouchesWhatItsBodyCan) {
  Fixture F = script("while(A)\nadd_definitions(-DX)\nendwhile()");
  EXPECT_EQ(F.unread("a.cpp", Facts::Macros), "A");
  EXPECT_EQ(F.unreadLinks("t"), "never");
  EXPECT_EQ(script("while(A)\nmessage(STATUS x)\nendwhile()")
                .unread("a.cpp", Facts::BuildCode),
            "never");
}

TEST(Unread, AnAbsentSourceTouchesOnlyTheSources) {
  Fixture F = script("if(A)\ntarget_sources(t PRIVATE made.cpp)\nendif()");
  EXPECT_EQ(F.unread("a.cpp", Facts::Sources), "A");
  EXPECT_EQ(F.unread("a.cpp"), "never");
}

TEST(Unread, HipifyThatIsNotFollowedTouchesTheSourceText) {
  Fixture F = script("if(B)\nexecute_process(COMMAND hipify-perl -inplace "
                     "a.cpp)\nendif()");
  EXPECT_EQ(F.unread("a.cpp", Facts::SourceText), "B");
  EXPECT_THAT(F.skipped(), Contains(HasSubstr("hipify runs in a way")));
}

TEST(Unread, AMissingMakefileTouchesTheCommandsOfItsMake) {
  Fixture F = makefile("A ?= 0\nifeq ($(A),1)\ninclude site.mk\nendif\n"
                       "app: a.cpp\n\t$(CXX) $< -o $@\n");
  EXPECT_EQ(F.unread("a.cpp"), "A=1");
  EXPECT_EQ(F.unreadLinks("app"), "A=1");
}

TEST(Unread, AMissingMakefileLeavesTheMakeAboveAlone) {
  Fixture F = makefile(
      "app: a.cpp\n\t$(MAKE) -C sub\n\t$(CXX) $< -o $@\n",
      {{"sub/Makefile", "include site.mk\ns.o: s.cpp\n"}, {"sub/s.cpp", ""}});
  EXPECT_EQ(F.unread("sub/s.cpp"), "always");
  EXPECT_EQ(F.unread("a.cpp"), "never");
}

TEST(Unread, OptionalMakefilesAndHeaderListsAreNoDoubt) {
  Fixture F = makefile("a.o: a.cpp\n-include local.mk\ninclude a.d\n");
  EXPECT_EQ(F.built("a.cpp"), "always");
  EXPECT_TRUE(F.build().Model.Unread.empty());
}

TEST(Unread, KeepsItsPlaceAndReasonInTheCache) {
  Fixture F = script("if(A)\nsome_setup()\nendif()");
  const BuildModel Copy = unpackBuild(packBuild(F.build().Model));
  const Uncertainties All =
      unreadFor(Copy, Facts::Macros, Copy.Units.front().Command.get());
  ASSERT_EQ(All.size(), 1U);
  EXPECT_EQ(All[0].Where, (Place{"/p/CMakeLists.txt", 6}));
  EXPECT_THAT(All[0].Reason, HasSubstr("some_setup()"));
  EXPECT_EQ(All[0].When,
            Copy.Conditions->atLeast(Copy.Options[0].Variables[0], 1));
  EXPECT_EQ(Copy.System, F.build().Model.System);
}

} // namespace
} // namespace everyflag
