// Each way to answer a question about conditions, against truth tables.

#include "model/logic/Count.h"
#include "model/logic/Pairs.h"
#include "model/logic/Witness.h"
#include "test/unit/RandomFormulas.h"
#include <gmock/gmock.h>
#include <set>

namespace everyflag {
namespace {

TEST_F(RandomFormulas, DependOnJustTheVariablesThatMatter) {
  for (unsigned Round = 0; Round < 100; ++Round) {
    const Formula F = make(Round % 4);
    std::vector<VariableId> Expected;
    for (VariableId Id = 0; Id < L.variableCount(); ++Id) {
      bool Matters = false;
      for (size_t Row = 0; Row < Rows; ++Row) {
        Configuration Other = All[Row];
        Other[Id] = 0;
        Matters |= Evaluator(L, Other)(F.Holds) != F.Table[Row];
      }
      if (Matters)
        Expected.push_back(Id);
    }
    ASSERT_EQ(L.support(F.Holds), Expected);
  }
}

TEST_F(RandomFormulas, KeepTheirMeaningUnderSubstitution) {
  for (unsigned Round = 0; Round < 60; ++Round) {
    const Formula F = make(3);
    const VariableId Id = Round % L.variableCount();
    const Cond Fixed = L.substitute(F.Holds, {{Id, 1}});
    ASSERT_FALSE(llvm::is_contained(L.support(Fixed), Id));
    for (size_t Row = 0; Row < Rows; ++Row)
      if (All[Row][Id] == 1) {
        ASSERT_EQ(Evaluator(L, All[Row])(Fixed), F.Table[Row]);
      }
  }
}

TEST_F(RandomFormulas, AreTheConjunctionOfTheirConjuncts) {
  for (unsigned Round = 0; Round < 100; ++Round) {
    const Formula F = make(3);
    Cond Whole = Always;
    for (const Cond Part : L.conjuncts(F.Holds))
      Whole &= Part;
    ASSERT_EQ(Whole, F.Holds);
  }
}

TEST_F(RandomFormulas, MeetByTheirDiagramsAlone) {
  for (unsigned Round = 0; Round < 200; ++Round) {
    const Formula A = make(2), B = make(3);
    ASSERT_EQ(L.meet(A.Holds, B.Holds), (A.Table & B.Table).any());
  }
}

TEST_F(RandomFormulas, AreRefutedOnlyIfImpossible) {
  Propagator Quick(L);
  unsigned Refuted = 0;
  for (unsigned Round = 0; Round < 300; ++Round) {
    const Formula A = make(2), B = make(2);
    if (Quick.refutes(A.Holds, B.Holds)) {
      ++Refuted;
      ASSERT_TRUE((A.Table & B.Table).none());
    }
  }
  EXPECT_GT(Refuted, 30U);
}

TEST_F(RandomFormulas, AreRefutedUnderALargeConditionOnlyIfImpossible) {
  Propagator Quick(L);
  unsigned Refuted = 0;
  for (unsigned Round = 0; Round < 20; ++Round) {
    Formula Given = make(1);
    // Variables outside the table keep the clauses from being merged.
    for (unsigned Clause = 0; Clause < 50; ++Clause)
      Given.Holds &=
          L.flag("a" + std::to_string(Clause), VariableKind::Unknown) |
          L.flag("b" + std::to_string(Clause), VariableKind::Unknown);
    for (unsigned Question = 0; Question < 30; ++Question)
      if (const Formula A = make(1); Quick.refutesUnder(A.Holds, Given.Holds)) {
        ++Refuted;
        ASSERT_TRUE((A.Table & Given.Table).none());
      }
  }
  EXPECT_GT(Refuted, 20U);
}

TEST_F(RandomFormulas, HoldInASampleThatWasAdded) {
  Samples Pool(L);
  for (size_t Row = 0; Row < Rows; ++Row) {
    const Formula F = make(3);
    Pool.satisfying(F.Holds);
    Pool.add(All[Row]);
    ASSERT_TRUE(Pool.satisfying(F.Table[Row] ? F.Holds : !F.Holds).any());
    ASSERT_EQ(Pool.satisfying(!F.Holds), ~Pool.satisfying(F.Holds));
  }
}

TEST_F(RandomFormulas, AreSimplifiedOnlyWhereTheyAreDecided) {
  Solver S(L);
  for (unsigned Round = 0; Round < 200; ++Round) {
    const Formula F = make(2), Given = make(2);
    if (Given.Table.none())
      continue;
    const Cond Simple = S.simplify(F.Holds, Given.Holds);
    ASSERT_EQ(Simple.isFalse(), (F.Table & Given.Table).none());
    ASSERT_EQ(Simple.isTrue(), (~F.Table & Given.Table).none());
  }
}

TEST_F(RandomFormulas, HaveAnExampleOrACore) {
  Solver S(L);
  for (unsigned Round = 0; Round < 100; ++Round) {
    const std::array Parts{make(2), make(2), make(1)};
    std::vector<size_t> Core;
    const auto Example =
        S.solve({Parts[0].Holds, Parts[1].Holds, Parts[2].Holds}, &Core);
    ASSERT_EQ(Example.has_value(),
              (Parts[0].Table & Parts[1].Table & Parts[2].Table).any());
    std::bitset<Rows> InCore;
    InCore.set();
    for (const size_t Index : Core)
      InCore &= Parts[Index].Table;
    ASSERT_TRUE(Example ? Evaluator(L, *Example)(
                              Parts[0].Holds & Parts[1].Holds & Parts[2].Holds)
                        : InCore.none());
  }
}

TEST_F(RandomFormulas, HaveANearestConfigurationWithNoNeedlessChange) {
  Solver S(L);
  for (size_t Row = 0; Row < Rows; ++Row) {
    const Formula Goal = make(3);
    const auto Near = findNearest(S, Goal.Holds, All[Row]);
    ASSERT_EQ(Near.has_value(), Goal.Table.any());
    for (const auto &[Id, Start] : Near ? All[Row] : Configuration()) {
      Configuration Back = *Near;
      Back[Id] = Start;
      ASSERT_EQ(Evaluator(L, Back)(Goal.Holds), L.valueIn(*Near, Id) == Start);
    }
  }
}

TEST_F(RandomFormulas, HaveEachValidPairCovered) {
  using Pair = std::array<int64_t, 4>;
  const auto Collect = [&](const Configuration &Values, std::set<Pair> &Out) {
    for (VariableId A = 0; A < L.variableCount(); ++A)
      for (VariableId B = 0; B < A; ++B)
        Out.insert({A, L.valueIn(Values, A), B, L.valueIn(Values, B)});
  };
  for (unsigned Round = 0; Round < 20; ++Round) {
    const Formula Valid = make(3);
    std::set<Pair> Expected, Covered;
    for (size_t Row = 0; Row < Rows; ++Row)
      if (Valid.Table[Row])
        Collect(All[Row], Expected);
    Solver S(L);
    Pairs Open(S, Valid.Holds, {0, 1, 2, 3, 4});
    size_t Count = 0;
    while (const auto Next = Open.next()) {
      ASSERT_TRUE(Evaluator(L, *Next)(Valid.Holds));
      ASSERT_LE(++Count, 16U);
      Open.cover(*Next);
      Collect(*Next, Covered);
    }
    ASSERT_EQ(Covered, Expected);
  }
}

TEST(Count, CountsOptionsOnAnyMachineAndBeyond64Bits) {
  Logic L;
  const Cond Gpu = L.flag("GPU", VariableKind::Option),
             Found = L.flag("found", VariableKind::Probe);
  EXPECT_EQ(countConfigurations(L, !Gpu | Found), "2");
  while (L.variableCount() < 71)
    L.flag("O" + std::to_string(L.variableCount()), VariableKind::Option);
  EXPECT_EQ(countConfigurations(L, Always), "1180591620717411303424");
  EXPECT_EQ(countConfigurations(L, Never), "0");
}

TEST(Diagrams, OrderTheThresholdsOfOneVariable) {
  Diagrams D;
  const uint32_t Two = D.atom(0, 2), Five = D.atom(0, 5);
  EXPECT_EQ(D.conjoin(Two, Five), Five);
  EXPECT_EQ(D.conjoin(Diagrams::negate(Two), Five), 0U);
  EXPECT_EQ(D.meet(Two, Diagrams::negate(Five)), true);
}

} // namespace
} // namespace everyflag
