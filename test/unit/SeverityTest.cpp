#include "checks/Severity.h"
#include "checks/Triage.h"

#include <gmock/gmock.h>

namespace everyflag {
namespace {

using testing::HasSubstr;

TEST(Severity, AProofIsAnError) {
  EXPECT_EQ(rate({Basis::Clang}).Level, Severity::Error);
  EXPECT_EQ(rate({Basis::Conditions}).Level, Severity::Error);
}

TEST(Severity, AHeuristicIsAWarning) {
  EXPECT_EQ(rate({Basis::Heuristic}).Level, Severity::Warning);
}

TEST(Severity, AdviceIsANoteWhateverElseHolds) {
  EXPECT_EQ(rate({Basis::Advice}).Level, Severity::Note);
  EXPECT_EQ(
      rate({.From = Basis::Advice, .IsBuilt = false, .Caveat = "x"}).Level,
      Severity::Note);
}

TEST(Severity, EachDoubtAloneMakesAWarningAndIsNamed) {
  const std::pair<Grounds, const char *> Cases[] = {
      {{.From = Basis::Clang, .IsBuilt = false}, "no target builds"},
      {{.From = Basis::Clang, .IsCertain = false}, "defined by hand"},
      {{.From = Basis::Clang, .OnUsualMachine = false}, "unusual platform"},
      {{.From = Basis::Clang,
        .Unread = {{{}, "Docs is absent", Facts::Macros}}},
       "Docs is absent"},
      {{.From = Basis::Clang, .Caveat = "it is in an archive"}, "archive"}};
  for (const auto &[Of, Reason] : Cases) {
    EXPECT_EQ(rate(Of).Level, Severity::Warning) << Reason;
    EXPECT_THAT(rate(Of).Because, HasSubstr(Reason));
  }
}

TEST(Uncertainty, TouchesOnlyItsFactsAndOnlyWhereItHolds) {
  Logic L;
  const Cond Docs = L.flag("DOCS", VariableKind::Option),
             Net = L.flag("NET", VariableKind::Option);
  const Uncertainties All{{{}, "a module", Facts::Macros, Docs},
                          {{}, "a package", Facts::Links, Net}};
  EXPECT_EQ(whereTouched(All, Facts::CompileCommand), Docs);
  EXPECT_EQ(whereTouched(All, Facts::Macros | Facts::Links), Docs | Net);
  EXPECT_TRUE(whereTouched(All, Facts::Sources).isFalse());
}

TEST(Nolint, CoversItsOwnLineTheNextOneOrABlock) {
  constexpr llvm::StringLiteral Text = "a // NOLINT(guard-*)\n"
                                       "// NOLINTNEXTLINE\n"
                                       "b\n"
                                       "// NOLINTBEGIN(removed-api)\n"
                                       "c\n"
                                       "// NOLINTEND(removed-api)\n"
                                       "d\n";
  EXPECT_TRUE(isSuppressed(Text, 1, "guard-bad-value"));
  EXPECT_FALSE(isSuppressed(Text, 1, "removed-api"));
  EXPECT_TRUE(isSuppressed(Text, 3, "removed-api"));
  EXPECT_TRUE(isSuppressed(Text, 5, "removed-api"));
  EXPECT_FALSE(isSuppressed(Text, 5, "guard-bad-value"));
  EXPECT_FALSE(isSuppressed(Text, 7, "removed-api"));
}

} // namespace
} // namespace everyflag
