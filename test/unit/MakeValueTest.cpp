// Variables and functions, with the values that GNU Make 4.3 gives.

#include "test/unit/Scripts.h"
#include <gtest/gtest.h>

namespace everyflag {
namespace {

TEST(MakeValue, AssignsLateOrAtOnce) {
  EXPECT_EQ(makeValue("V = $(x)\nx := late"), "late");
  EXPECT_EQ(makeValue("x := early\nV := $(x)\nx := late"), "early");
  EXPECT_EQ(makeValue("V := a\nV ?= b"), "a");
  EXPECT_EQ(makeValue("V = a\nV += $(x)\nx := b"), "a b");
  EXPECT_EQ(makeValue("V := a\nV += $(x)\nx := b"), "a");
}

TEST(MakeValue, OverrideOutlastsPlainAssignments) {
  EXPECT_EQ(makeValue("override V := a\nV := b"), "a");
  EXPECT_EQ(makeValue("override V := a\noverride V += b\nV += c"), "a b");
}

TEST(MakeValue, UndefinesAVariable) {
  EXPECT_EQ(makeValue("V := a\nundefine V\nV ?= b"), "b");
}

TEST(MakeValue, ComputesNames) {
  EXPECT_EQ(makeValue("n := x\nx_y := 1\nV := $($(n)_y) ${n} $n"), "1 x x");
  EXPECT_EQ(makeValue("s := a.c b.h\nV := $(s:.c=.o) $(s:%.h=i/%)"),
            "a.o b.h a.c i/b");
}

TEST(MakeValue, ReadsCommentsAndContinuedLines) {
  EXPECT_EQ(makeValue("V := a \\\nb # c"), "a b");
  EXPECT_EQ(makeValue(R"x(V := a\#b)x"), "a#b");
}

TEST(MakeValue, Substitutes) {
  EXPECT_EQ(makeValue("V := $(subst ee,EE,feet on the street)"),
            "fEEt on the strEEt");
  EXPECT_EQ(makeValue("V := $(patsubst %.cu,o/%.o,a.cu b.c)"), "o/a.o b.c");
  EXPECT_EQ(makeValue("c := ,\nV := $(subst $(c), ,a,b)"), "a b");
  EXPECT_EQ(makeValue("V := $(addprefix -I,a b) $(addsuffix .o,c)"),
            "-Ia -Ib c.o");
}

TEST(MakeValue, Filters) {
  EXPECT_EQ(makeValue("V := $(filter %.c %.s,a.c b.s c.h)"), "a.c b.s");
  EXPECT_EQ(makeValue("V := $(filter-out b,a b c)"), "a c");
  EXPECT_EQ(makeValue("V := $(findstring a,b a) $(findstring z,b a)"), "a");
  EXPECT_EQ(makeValue("V := $(sort b a b)"), "a b");
}

TEST(MakeValue, CountsWords) {
  EXPECT_EQ(makeValue("V := $(word 2,a b c) $(words a b c)"), "b 3");
  EXPECT_EQ(makeValue("V := $(wordlist 2,5,a b c)"), "b c");
  EXPECT_EQ(makeValue("V := $(firstword a b) $(lastword a b)"), "a b");
}

TEST(MakeValue, TakesPathsApart) {
  EXPECT_EQ(makeValue("V := $(dir s/a.c b) $(notdir s/a.c b)"), "s/ ./ a.c b");
  EXPECT_EQ(makeValue("V := $(suffix s/a.c s.1/b c) $(basename s/a.c s.1/b)"),
            ".c s/a s.1/b");
  EXPECT_EQ(makeValue("V := $(abspath /a/../b/./c)"), "/b/c");
}

TEST(MakeValue, JoinsWordByWord) {
  EXPECT_EQ(makeValue("V := $(join a b c,.c .o)"), "a.c b.o c");
}

TEST(MakeValue, Decides) {
  EXPECT_EQ(makeValue("V := $(if ,a,b) $(if x,c)"), "b c");
  EXPECT_EQ(makeValue("V := $(or ,a,b) $(and a,b) $(and a,,b)"), "a b");
  EXPECT_EQ(makeValue("ifeq \"a\" 'a'\nV := same\nendif"), "same");
  EXPECT_EQ(
      makeValue("x =\ny = $(x)\nifdef x\nV := x\nelse ifdef y\nV := y\nendif"),
      "y");
}

TEST(MakeValue, CallsAndLoops) {
  EXPECT_EQ(makeValue("f = $(2) $(1)\nV := $(call f,a,b)"), "b a");
  EXPECT_EQ(makeValue("V := $(foreach d,a b,$(d)/x)"), "a/x b/x");
  EXPECT_EQ(
      makeValue(
          "r = $(if $(1),$(call r,$(wordlist 2,9,$(1))) $(firstword $(1)))\n"
          "V := $(call r,a b c)"),
      "c b a");
}

TEST(MakeValue, Evaluates) {
  EXPECT_EQ(makeValue("define d\n"
                      "$(1)_x := $(1)1\n"
                      "V += $$($(1)_x)\n"
                      "endef\n"
                      "$(foreach n,a b,$(eval $(call d,$(n))))"),
            "a1 b1");
}

TEST(MakeValue, DescribesVariables) {
  EXPECT_EQ(makeValue("x := 1\nV := $(origin x) $(origin .y) $(origin CC)"),
            "file undefined default");
  EXPECT_EQ(
      makeValue("x := 1\ny = 2\nV := $(flavor x) $(flavor y) $(flavor .z)"),
      "simple recursive undefined");
}

} // namespace
} // namespace everyflag
