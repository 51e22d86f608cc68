#include "model/verify/Scheduler.h"
#include "model/verify/Claims.h"
#include "test/unit/Fixture.h"

#include <gmock/gmock.h>

namespace everyflag {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Scheduling : public testing::Test {
protected:
  Cond option(llvm::StringRef Word) {
    return Demo.build().Index.logic().flag(Word, VariableKind::Option);
  }

  void ask(size_t Unit, Cond When, llvm::StringRef Asker = "check",
           std::string Cause = "") {
    Questions.push_back({.Build = &Demo.build(),
                         .Unit = &Demo.build().Index.compilations()[Unit],
                         .Sought = definedSymbol("f", "f"),
                         .When = When,
                         .Cause = std::move(Cause),
                         .Asker = Asker});
  }

  /// The questions of each parse.
  static std::vector<std::vector<size_t>> next(Scheduler &Queue, size_t Count) {
    std::vector<std::vector<size_t>> Result;
    for (const PlannedParse &Parse : Queue.next(Count))
      Result.push_back(Parse.Questions);
    return Result;
  }

  Fixture Demo{{{"CMakeLists.txt", "project(demo CXX)\n"
                                   "option(A \"\" OFF)\n"
                                   "option(B \"\" OFF)\n"
                                   "add_library(demo one.cpp two.cpp)\n"},
                {"one.cpp", ""},
                {"two.cpp", ""}}};
  std::vector<Question> Questions;
};

TEST_F(Scheduling, QuestionsOfSeveralChecksShareAParse) {
  ask(0, option("A"), "first");
  ask(0, option("B"), "second");
  Scheduler Queue(Questions);
  const std::vector<PlannedParse> Plan = Queue.next(10);
  ASSERT_EQ(Plan.size(), 1U);
  EXPECT_THAT(Plan[0].Questions, ElementsAre(0, 1));
  EXPECT_TRUE(Evaluator(Demo.build().Index.logic(),
                        Plan[0].Values)(option("A") & option("B")));
}

TEST_F(Scheduling, OtherUnitsAndContraryConditionsGetTheirOwn) {
  ask(0, option("A"));
  ask(0, !option("A"));
  ask(1, option("A"));
  Scheduler Queue(Questions);
  EXPECT_THAT(next(Queue, 10),
              ElementsAre(ElementsAre(0), ElementsAre(1), ElementsAre(2)));
}

TEST_F(Scheduling, ChecksTakeTurns) {
  ask(0, option("A"), "busy");
  ask(0, !option("A"), "busy");
  ask(1, Always, "modest");
  Scheduler Queue(Questions);
  EXPECT_THAT(next(Queue, 2), ElementsAre(ElementsAre(0), ElementsAre(2)));
  EXPECT_THAT(Queue.waiting(), ElementsAre(1));
}

TEST_F(Scheduling, TheUsualMachineComesFirst) {
  ask(0, Demo.build().Index.logic().flag("BY_HAND", VariableKind::Switch));
  ask(1, option("A"));
  Scheduler Queue(Questions);
  EXPECT_THAT(next(Queue, 1), ElementsAre(ElementsAre(1)));
}

TEST_F(Scheduling, LongShotsWaitForAllOthersButRideAlong) {
  ask(0, Always, "first");
  ask(1, option("A"), "first");
  Questions[0].Chance = Questions[1].Chance = Odds::Long;
  ask(1, Always, "second");
  Scheduler Queue(Questions);
  EXPECT_THAT(next(Queue, 10), ElementsAre(ElementsAre(2, 1)));
  EXPECT_THAT(next(Queue, 10), ElementsAre(ElementsAre(0)));
}

TEST_F(Scheduling, OneCauseIsAskedInTurn) {
  ask(0, Always, "check", "pool");
  ask(1, Always, "check", "pool");
  Scheduler Queue(Questions);
  EXPECT_THAT(next(Queue, 10), ElementsAre(ElementsAre(0)));
  EXPECT_THAT(Queue.withdraw("pool"), ElementsAre(1));
  EXPECT_THAT(next(Queue, 10), IsEmpty());
}

TEST_F(Scheduling, AWholeParseIsNotShared) {
  ask(0, Always);
  ask(0, Always);
  Questions.back().Sought = wholeParse([](ParseInput &) {});
  Scheduler Queue(Questions);
  EXPECT_THAT(next(Queue, 10), ElementsAre(ElementsAre(0), ElementsAre(1)));
}

} // namespace
} // namespace everyflag
