#include "model/logic/Count.h"
#include "model/logic/Describe.h"
#include "model/logic/Witness.h"
#include "test/unit/RandomFormulas.h"
#include <gmock/gmock.h>

namespace everyflag {
namespace {

TEST_F(RandomFormulas, AreEqualJustWhenTheyMeanTheSame) {
  std::vector<Formula> Made;
  for (unsigned Round = 0; Round < 300; ++Round) {
    const Formula F = make(Round % 5);
    for (size_t Row = 0; Row < Rows; ++Row)
      ASSERT_EQ(Evaluator(L, All[Row])(F.Holds), F.Table[Row]);
    for (const Formula &Other : Made)
      ASSERT_EQ(F.Holds == Other.Holds, F.Table == Other.Table);
    Made.push_back(F);
  }
}

TEST_F(RandomFormulas, AreSolvedAndCounted) {
  for (unsigned Round = 0; Round < 200; ++Round) {
    const Formula Background = make(3), A = make(3), B = make(2);
    Solver S(L, Background.Holds);
    ASSERT_EQ(S.possible(A.Holds, B.Holds),
              (Background.Table & A.Table & B.Table).any());
    ASSERT_EQ(countConfigurations(L, A.Holds), std::to_string(A.Table.count()));
  }
}

TEST_F(RandomFormulas, HaveWitnessesWithTheFewestSettings) {
  for (unsigned Round = 0; Round < 200; ++Round) {
    const Formula Valid = make(2), Goal = make(3);
    size_t Fewest = SIZE_MAX;
    for (size_t Row = 0; Row < Rows; ++Row)
      if (Valid.Table[Row] && Goal.Table[Row])
        Fewest = std::min<size_t>(
            Fewest, llvm::count_if(All[Row], [](const auto &Entry) {
              return Entry.second != 0;
            }));
    Solver S(L, Valid.Holds);
    const std::optional<Witness> Found = findWitness(S, Goal.Holds);
    ASSERT_EQ(Found ? Found->Settings.size() : SIZE_MAX, Fewest);
    ASSERT_TRUE(!Found ||
                Evaluator(L, Found->Values)(Valid.Holds & Goal.Holds));
  }
}

TEST(Solver, DecidesFormulasThatHaveNoSmallDiagram) {
  Logic L;
  std::vector<Cond> Left, Right;
  for (std::vector<Cond> *Side : {&Left, &Right})
    while (Side->size() < 24)
      Side->push_back(L.flag("V" + std::to_string(L.variableCount()),
                             VariableKind::Option));
  Cond Forwards = Never, Backwards = Never;
  for (size_t I = 0; I < Left.size(); ++I) {
    Forwards |= Left[I] & Right[I];
    Backwards |= Left.rbegin()[I] & Right.rbegin()[I];
  }
  ASSERT_FALSE(L.meet(Forwards, !Backwards).has_value());
  Solver S(L);
  EXPECT_TRUE(S.implies(Forwards, Backwards));
  EXPECT_FALSE(S.implies(Forwards, Left[0]));
}

TEST(Witness, PrefersOptionsToAnUnusualMachine) {
  Logic L;
  const Cond A = L.flag("A", VariableKind::Option),
             B = L.flag("B", VariableKind::Option);
  const Cond Windows = L.flag("Windows", VariableKind::Platform),
             Unread = L.flag("unread", VariableKind::Unknown);
  Solver S(L);
  EXPECT_EQ(findWitness(S, Windows | (A & B))->Settings.size(), 2U);
  EXPECT_TRUE(findWitness(S, Windows)->Exotic);
  EXPECT_FALSE(findWitness(S, A - Unread)->Certain);
  EXPECT_TRUE(findWitness(S, A | Unread)->Certain);
}

TEST(Describe, WritesWhatAPersonWould) {
  Logic L;
  const Cond A = L.flag("A", VariableKind::Option),
             B = L.flag("B", VariableKind::Option),
             C = L.flag("C", VariableKind::Option);
  const VariableId Gpu = L.declare({.Name = "GPU",
                                    .Kind = VariableKind::Option,
                                    .Max = 2,
                                    .ValueNames = {"none", "cuda", "hip"}});
  Solver S(L);
  EXPECT_EQ(describe(S, (A & B) | (A & C)), "A && (B || C)");
  EXPECT_EQ(describe(S, (A & B) | (A - B)), "A");
  EXPECT_EQ(describe(S, L.equals(Gpu, 1) | L.equals(Gpu, 2)), "GPU!=none");
  EXPECT_EQ(describe(S, A & B, A), "B");
  EXPECT_EQ(describe(S, A - A), "never");
}

} // namespace
} // namespace everyflag
