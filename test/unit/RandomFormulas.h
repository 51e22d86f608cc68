// Formulas with their truth tables, to hold the logic to brute force.

#ifndef EVERYFLAG_TEST_UNIT_RANDOMFORMULAS_H
#define EVERYFLAG_TEST_UNIT_RANDOMFORMULAS_H

#include "model/logic/Logic.h"
#include <bitset>
#include <gtest/gtest.h>
#include <random>

namespace everyflag {

/// Three switches and two choices of three, with a truth table for each
/// formula.
class RandomFormulas : public testing::Test {
protected:
  static constexpr size_t Rows = 72, TableVariables = 5;
  struct Formula {
    Cond Holds;
    std::bitset<Rows> Table;
  };

  void SetUp() override {
    All.emplace_back();
    for (const int64_t Max : {1, 1, 1, 2, 2}) {
      const VariableId Id =
          L.declare({.Name = "V" + std::to_string(L.variableCount()),
                     .Kind = VariableKind::Option,
                     .Max = Max});
      for (const Configuration &Start : std::exchange(All, {}))
        for (int64_t Value = 0; Value <= Max; ++Value)
          All.emplace_back(Start)[Id] = Value;
    }
  }

  Formula make(unsigned Depth) {
    if (Depth > 0) {
      const Formula A = make(Depth - 1), B = make(Depth - 1);
      return Random() % 2 ? Formula{A.Holds & B.Holds, A.Table & B.Table}
                          : Formula{A.Holds | !B.Holds, A.Table | ~B.Table};
    }
    const VariableId Id = Random() % TableVariables;
    const int64_t Value = Random() % 3;
    Formula Leaf{L.equals(Id, Value), {}};
    for (size_t Row = 0; Row < Rows; ++Row)
      Leaf.Table[Row] = All[Row][Id] == Value;
    return Leaf;
  }

  Logic L;
  std::vector<Configuration> All;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the test must repeat.
  std::minstd_rand Random{1};
};

} // namespace everyflag

#endif
