// Reaching a limit is listed with its name, and staying within it is not.

#include "test/unit/Scripts.h"
#include <gmock/gmock.h>

namespace everyflag {
namespace {

bool isListed(Fixture F, Limit Id) {
  std::vector<Unchecked> All = F.project().skipped();
  NameIndex &Names = F.project().names();
  for (const SourceFile *File : F.project().Code.all())
    std::ignore = Names.uses(*File);
  llvm::append_range(All, Names.Skipped);
  return llvm::any_of(All, [&](const Unchecked &U) { return U.Reached == Id; });
}

/// The project is within the default, and past \p Low.
void expectListed(Limit Id, uint64_t Low, llvm::function_ref<Fixture()> Make) {
  EXPECT_FALSE(isListed(Make(), Id));
  const TemporaryLimit Lower(Id, Low);
  EXPECT_TRUE(isListed(Make(), Id));
}

TEST(Limits, HaveDistinctNamesAndDefaultsThatCanBeChosen) {
  llvm::StringSet<> Names;
  for (const LimitRow &Row : allLimits()) {
    EXPECT_TRUE(Names.insert(Row.Name).second) << Row.Name.str();
    EXPECT_EQ(limit(Row.Id), Row.Default);
    EXPECT_LE(Row.Default, Row.mostInSettings());
    EXPECT_LE(Row.mostInSettings(), Row.Most);
  }
}

TEST(Limits, AreNamedWithTheirCurrentValue) {
  const TemporaryLimit Lower(Limit::LoopTurns, 7);
  EXPECT_EQ((Unchecked{{}, "cut", Limit::LoopTurns}.text()),
            "cut (--limit=loop-turns=N raises the limit from 7)");
}

TEST(Limits, OnTheWorkToReadABuildPutAllInDoubt) {
  const auto Make = [] {
    return script("foreach(I RANGE 99)\nset(X 1)\nendforeach()");
  };
  expectListed(Limit::BuildSteps, 50, Make);
  const TemporaryLimit Lower(Limit::BuildSteps, 50);
  EXPECT_EQ(Make().unread("a.cpp"), "always");
}

TEST(Limits, OnCMakeValues) {
  expectListed(Limit::Alternatives, 4, [] {
    return script("set(L ${A} ${B})\nstring(LENGTH \"${L}\" N)");
  });
  expectListed(Limit::PropertyDepth, 1, [] {
    return script(
        "set_target_properties(t PROPERTIES P $<TARGET_PROPERTY:Q> Q X)\n"
        "target_compile_definitions(t PRIVATE $<TARGET_PROPERTY:P>)");
  });
}

TEST(Limits, OnMakesGoalsAndRules) {
  expectListed(Limit::MakeGoals, 1,
               [] { return makefile("all:\none: a.o\ntwo: b.o\n"); });
  expectListed(Limit::PatternChain, 1, [] {
    return makefile(
        "all: a.4\n%.4: %.3 ; x\n%.3: %.2 ; x\n%.2: %.cpp ; $(CXX) -c $<\n");
  });
}

TEST(Limits, OnTheSizeOfASource) {
  expectListed(Limit::FileMebibytes, 1,
               [] { return source(std::string(1 << 20, ' ')); });
}

TEST(Limits, OnIncludes) {
  expectListed(Limit::IncludeDepth, 2, [] {
    return source("#include \"x.h\"",
                  {{"x.h", "#include \"y.h\"\n"}, {"y.h", ""}});
  });
  expectListed(Limit::IncludeMacros, 1, [] {
    return source("#define X Y\n#define Y <vector>\n#include X");
  });
  expectListed(Limit::SelfIncludes, 1, [] {
    return source(
        "#if !defined(ONE)\n#define ONE\n#include \"a.cpp\"\n"
        "#elif !defined(TWO)\n#define TWO\n#include \"a.cpp\"\n#endif");
  });
}

TEST(Limits, OnTheTestOfAnIf) {
  const auto Make = [] {
    return source("#if ((A + 2 * B) * (A + 2 * B + 1)) > 2\n#endif");
  };
  expectListed(Limit::ExpansionTokens, 5, Make);
  expectListed(Limit::ValuePairs, 2, Make);
  expectListed(Limit::Nesting, 2, Make);
}

TEST(Limits, OnTheNamesThatMacrosUse) {
  const auto Make = [] {
    return source("#if A\nint x, y;\n#endif\n#define INNER (x + y)\n#define "
                  "OUTER INNER\nint z = OUTER;");
  };
  expectListed(Limit::MacroDepth, 1, Make);
  expectListed(Limit::MacroNames, 1, Make);
}

TEST(Limits, OnBrackets) {
  expectListed(Limit::Nesting, 2,
               [] { return source("void f() {{{{{{ int x; }}}}}}"); });
}

TEST(Limits, OnFollowingIncludesSayWhichWasReached) {
  Fixture F =
      source("#include \"x.h\"\n#include \"y.h\"", {{"x.h", ""}, {"y.h", ""}});
  EXPECT_EQ(F.build().Index.limitReached(), std::nullopt);
  const TemporaryLimit Lower(Limit::HeaderReadings, 2);
  EXPECT_EQ(F.build().Index.limitReached(), Limit::HeaderReadings);
}

} // namespace
} // namespace everyflag
