// Operations on conditional lists, against the same on each plain list.

#include "model/build/Algebra.h"
#include "llvm/ADT/StringExtras.h"
#include <gmock/gmock.h>
#include <random>

namespace everyflag {
namespace {

/// Lists of a, b and c under three switches.
class RandomLists : public testing::Test {
protected:
  using Plain = std::vector<std::string>;

  Value make() {
    Value Result;
    for (size_t Count = Random() % 5; Count > 0; --Count) {
      const Cond Switch = Switches[Random() % Switches.size()];
      const std::array Choices{Always, Switch, !Switch, Switch & Switches[0]};
      Result.push_back(
          {Choices[Random() % Choices.size()],
           std::string(1, static_cast<char>('a' + (Random() % 3)))});
    }
    return Result;
  }

  Plain at(const Value &V) {
    Plain Result;
    for (const Element &E : V)
      if (holds(E.When))
        Result.push_back(E.Text);
    return Result;
  }
  std::string textAt(const Value &V) { return llvm::join(at(V), ";"); }
  bool holds(Cond C) { return Evaluator(L, Current)(C); }

  /// Runs \p Check on pairs of lists, in each configuration.
  void forAll(llvm::function_ref<void(const Value &, const Value &)> Check) {
    for (unsigned Round = 0; Round < 60 && !HasFailure(); ++Round) {
      const Value X = make(), Y = make();
      for (unsigned Bits = 0; Bits < 8; ++Bits) {
        Current = {{0, Bits % 2}, {1, Bits / 2 % 2}, {2, Bits / 4}};
        Check(X, Y);
      }
    }
  }

  Logic L;
  const std::array<Cond, 3> Switches{L.flag("A", VariableKind::Option),
                                     L.flag("B", VariableKind::Option),
                                     L.flag("C", VariableKind::Option)};
  Algebra A{L, ';'};
  Configuration Current;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the test must repeat.
  std::minstd_rand Random{2};
};

TEST_F(RandomLists, AreJoinedIntoOneString) {
  forAll([&](const Value &X, const Value &) {
    EXPECT_EQ(at(A.strings(X)), Plain{textAt(X)});
  });
}

TEST_F(RandomLists, AreConcatenatedAsText) {
  forAll([&](const Value &X, const Value &Y) {
    EXPECT_EQ(textAt(A.concat(X, Y)), textAt(X) + textAt(Y));
  });
}

TEST_F(RandomLists, AreSliced) {
  forAll([&](const Value &X, const Value &) {
    const Plain Whole = at(X);
    const llvm::ArrayRef<std::string> Tail =
        llvm::ArrayRef(Whole).drop_front(Whole.empty() ? 0 : 1);
    EXPECT_EQ(at(A.slice(X, 1)), Tail.vec());
    EXPECT_EQ(at(A.slice(X, 1, 3)), Tail.take_front(2).vec());
    EXPECT_EQ(at(A.last(X)), llvm::ArrayRef(Whole).take_back().vec());
  });
}

TEST_F(RandomLists, AreCounted) {
  forAll([&](const Value &X, const Value &) {
    EXPECT_EQ(textAt(A.length(X)), std::to_string(at(X).size()));
    EXPECT_EQ(holds(A.isEmpty(X)), at(X).empty());
  });
}

TEST_F(RandomLists, LoseTheirLaterDuplicates) {
  forAll([&](const Value &X, const Value &) {
    Plain Firsts;
    for (const std::string &Item : at(X))
      if (!llvm::is_contained(Firsts, Item))
        Firsts.push_back(Item);
    EXPECT_EQ(at(A.withoutDuplicates(X)), Firsts);
  });
}

TEST_F(RandomLists, AreComparedAndSearched) {
  forAll([&](const Value &X, const Value &Y) {
    EXPECT_EQ(holds(A.equal(X, Y)), at(X) == at(Y));
    EXPECT_EQ(holds(A.hasElement(X, "b")), llvm::is_contained(at(X), "b"));
  });
}

TEST_F(RandomLists, AreAssignedUnderACondition) {
  A.Path = Switches[1];
  forAll([&](const Value &X, const Value &Y) {
    EXPECT_EQ(at(A.select(Switches[1], X, Y)), at(holds(Switches[1]) ? X : Y));
  });
}

TEST_F(RandomLists, FallIntoCasesThatExcludeEachOther) {
  forAll([&](const Value &X, const Value &) {
    std::vector<Plain> Holding;
    for (const Case &C : A.cases(X).value_or(std::vector<Case>()))
      if (holds(C.When))
        Holding.push_back(C.Items);
    EXPECT_THAT(Holding, testing::ElementsAre(at(X)));
  });
}

TEST_F(RandomLists, TakeConditionalFlagsWithoutGrowing) {
  Value Text = literal("-O2");
  for (const auto [Index, Switch] : llvm::enumerate(Switches))
    Text = A.appendText(Text, literal(" -D" + std::to_string(Index)), Switch,
                        false);
  EXPECT_EQ(Text.size(), 1U);
  Current = {{0, 1}, {1, 0}, {2, 1}};
  EXPECT_EQ(at(A.split(Text, " ")), (Plain{"-O2", "-D0", "-D2"}));
}

TEST(Symbols, GiveTheSameAnswerToTheSameQuestion) {
  Logic L;
  Symbols Syms(L);
  const std::string Arch = Syms.probe("arch");
  EXPECT_EQ(Syms.probe("arch"), Arch);
  EXPECT_EQ(Syms.equal("sm_" + Arch, "sm_80"), Syms.equal(Arch, "80"));
  EXPECT_EQ(Syms.equal(Arch, "80") & Syms.equal(Arch, "90"), Never);
  EXPECT_FALSE(Syms.equal(Arch, "80").isFalse());
}

TEST(Symbols, LetThePlainTextAroundThemDecide) {
  Logic L;
  Symbols Syms(L);
  const std::string Text = "lib/" + Syms.unknown("name") + ".so";
  EXPECT_EQ(Syms.equal(Text, "bin/a.so"), Never);
  EXPECT_EQ(Syms.contains(Text, ".so"), Always);
  EXPECT_EQ(Syms.isSet(Text), Always);
  EXPECT_EQ(Syms.display(Syms.edit(
                Text, [](llvm::StringRef Plain) { return Plain.upper(); })),
            "LIB/<name>.SO");
}

TEST(Symbols, MakeAnUnknownOfAnythingThatRestsOnOne) {
  Logic L;
  Symbols Syms(L);
  const std::string Probe = Syms.probe("p"), Unknown = Syms.unknown("u");
  EXPECT_FALSE(L.mentions(Syms.isSet(Syms.derived("f", {Probe})),
                          VariableKind::Unknown));
  EXPECT_TRUE(L.mentions(Syms.isSet(Syms.derived("f", {Probe, Unknown})),
                         VariableKind::Unknown));
}

TEST(Symbols, KeepVersionsInOrder) {
  Logic L;
  Symbols Syms(L);
  const std::string Version = Syms.probe("version");
  EXPECT_EQ(Syms.atLeast(Version, 12, true) - Syms.atLeast(Version, 11, true),
            Never);
  EXPECT_FALSE(
      (Syms.atLeast(Version, 11, true) - Syms.atLeast(Version, 12, true))
          .isFalse());
}

} // namespace
} // namespace everyflag
