#include "test/unit/Scripts.h"
#include <gmock/gmock.h>

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

namespace everyflag {
namespace {

TEST(Make, ConditionalsAndFlavours) {
  EXPECT_EQ(when("A ?= 0\nifeq ($(A),1)\nF = -DX\nendif"), "A=1");
  EXPECT_EQ(when("ifdef A\nelse ifdef B\nF += -DX\nendif"), "A=\"\" && B=1");
  EXPECT_EQ(when("F = $(G)\nG := -DX"), "always");
  EXPECT_EQ(when("G := -DY\nF := $(G)\nG := -DX"), "never");
  EXPECT_EQ(when("a.o: F = -DX"), "always");
}

/// Where a source that includes c.h, as \p Code writes it, sees X as true.
std::string written(const std::string &Code) {
  return makefile("A ?= 0\na.o: a.cpp c.h\n" + Code,
                  {{"c.in", "#define X @A@\n"},
                   {"a.cpp", "#include \"c.h\"\n#if X\nmarker\n#endif\n"}})
      .compiled("marker");
}

TEST(Make, FollowsWrittenHeaders) {
  EXPECT_EQ(written("c.h:\n\t@echo \"#define X $(A)\" > $@"), "A=1");
  EXPECT_EQ(written("c.h:\n\tprintf '#define Y 1\\n#define X $(A)\\n' >$@"),
            "A=1");
  EXPECT_EQ(written("c.h: c.in\n\tcat $< | sed -e 's/@A@/$(A)/' > t; mv t $@"),
            "A=1");
  EXPECT_EQ(
      written("H := \\#\nt := $(shell echo '/* */' > c.h)\nifeq ($(A),1)\n"
              "t := $(shell echo '$(H)define X 1' >> c.h)\nendif"),
      "A=1");
}

TEST(Make, LeavesAHeaderUnknownIfAnyWriterIs) {
  for (const char *Rest :
       {"./more >> $@", "test -e x && echo '#define X 1' >> $@",
        "echo \"#define X $$N\" >> $@"})
    EXPECT_NE(written(std::string("c.h:\n\techo '#undef X' > $@\n\t") + Rest),
              "never");
}

TEST(Make, Functions) {
  EXPECT_EQ(when("F = $(addprefix -D,$(patsubst %.h,%,$(notdir dir/X.h)))"),
            "always");
  EXPECT_EQ(when("A ?= 0\nF = $(foreach n,Y X,$(if $(filter 1,$(A)),-D$(n)))"),
            "A=1");
  EXPECT_EQ(when("define add\nF += -D$(1)\nendef\nifdef A\n$(eval $(call "
                 "add,X))\nendif"),
            "A=1");
  EXPECT_EQ(when("W ?= zip\nup = $(eval R := $$(subst z,Z,$(1)))$(R)\nF = $(if "
                 "$(findstring pool,$(call up,$(W))),-DX)"),
            "W:pool");
}

TEST(Make, Options) {
  EXPECT_THAT(makefile("A ?= 0\nF = $(if $(filter 0,$(A)),,-DX)\nall: "
                       "a.cpp\n\tc++ $(F) $<\n")
                  .options(),
              ElementsAre("A=0|1"));
  EXPECT_THAT(makefile("W ?=\nifneq ($(findstring a,$(W))$(findstring "
                       "b,$(W)),)\nendif\nSDK_HOME ?= /opt\n")
                  .options(),
              ElementsAre("W=a+b"));
  EXPECT_EQ(makefile("A ?= 0\nifeq ($(A),1)\n$(error no)\nendif\n").refused(),
            "A=1");
}

TEST(Make, RulesAndGoals) {
  Fixture F =
      makefile("all: a.o\ngpu: b.o\n%.o: %.cpp\n\tnvcc -x cu -c $< -o $@\n");
  EXPECT_EQ(F.built("a.cpp"), "MAKECMDGOALS=\"\"");
  EXPECT_EQ(F.usesNvcc("b.cpp"), "MAKECMDGOALS=gpu");
  EXPECT_EQ(makefile("CPPFLAGS = -DX\nall: a.o\n").defines("a.cpp", "X=1"),
            "always");
}

TEST(Make, IncludesAndRecursion) {
  EXPECT_EQ(
      makefile("include x.mk\nall: a.o\n", {{"x.mk", "CXXFLAGS += -DX\n"}})
          .defines("a.cpp", "X=1"),
      "always");
  EXPECT_EQ(makefile("all:\n\t$(MAKE) -C sub F=-DX\n",
                     {{"sub/Makefile", "all:\n\tc++ $(F) ../b.cpp\n"}})
                .defines("b.cpp", "X=1"),
            "always");
}

TEST(Make, SaysWhatItCannotRead) {
  EXPECT_THAT(
      makefile("all:\n\t$(MAKE) -C notes\n", {{"notes", "no makefile\n"}})
          .skipped(),
      Contains(HasSubstr("is not read")));
  EXPECT_THAT(when("ifeq ($(shell which zip),)\nF = -DX\nendif"),
              HasSubstr("$(shell which zip)"));
  EXPECT_THAT(makefile("A = 1\nB := $(A\n").Failure, HasSubstr("Makefile:2: "));
  EXPECT_THAT(makefile("A = $(A)\nB := $(A)\n").skipped(),
              Contains(HasSubstr("refers to itself")));
}

} // namespace
} // namespace everyflag
