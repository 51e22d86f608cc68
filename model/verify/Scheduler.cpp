#include "model/verify/Scheduler.h"

#include "model/support/Invariant.h"

namespace everyflag {

Scheduler::Scheduler(llvm::ArrayRef<Question> Questions)
    : Questions(Questions), IsWaiting(Questions.size(), true) {
  llvm::BitVector IsUsual(Questions.size(), true);
  for (const auto [Index, Q] : llvm::enumerate(Questions)) {
    EVERYFLAG_INVARIANT(Q.Example || !Q.When.isFalse(),
                        "a question has a configuration to be asked in");
    if (!Q.When.isFalse())
      IsUsual[Index] = Q.Build->compiling().possible(Q.When, Q.Build->plain());
    Goals.push_back(IsUsual[Index] ? Q.When & Q.Build->plain() : Q.When);
    if (!Q.Cause.empty())
      ByCause[Q.Cause].push_back(Index);
  }
  for (const Odds Chance : {Odds::Good, Odds::Fair, Odds::Long}) {
    llvm::MapVector<std::pair<llvm::StringRef, const IndexedBuild *>,
                    std::deque<size_t>>
        ByAsker;
    for (const bool Usual : {true, false})
      for (const auto [Index, Q] : llvm::enumerate(Questions))
        if (Q.Chance == Chance && IsUsual[Index] == Usual) {
          ByAsker[{Q.Asker, Q.Build}].push_back(Index);
          ByUnit[Q.Unit].push_back(Index);
        }
    for (auto &Entry : ByAsker)
      Tiers[static_cast<size_t>(Chance)].push_back(std::move(Entry.second));
  }
}

PlannedParse Scheduler::packAround(size_t Seed) {
  const Question &First = Questions[Seed];
  PlannedParse Parse{First.Build, First.Unit, Configuration(), {Seed}};
  IsWaiting.reset(Seed);
  if (First.When.isFalse()) {
    Parse.Values = First.Example->Values;
    return Parse;
  }
  Solver &S = First.Build->compiling();
  Cond Goal = Goals[Seed];
  for (const size_t Other : ByUnit[First.Unit])
    if (IsWaiting[Other] && First.Sought->sharesParses() &&
        Questions[Other].Sought->sharesParses() &&
        S.possible(Goal, Goals[Other])) {
      Goal &= Goals[Other];
      Parse.Questions.push_back(Other);
      IsWaiting.reset(Other);
    }
  if (std::optional<Witness> Example = findWitness(S, Goal))
    Parse.Values = std::move(Example->Values);
  return Parse;
}

std::vector<PlannedParse> Scheduler::next(size_t Count) {
  std::vector<PlannedParse> Result;
  llvm::StringSet<> Busy;
  const auto HasWaiting = [&](const std::deque<size_t> &Queue) {
    return llvm::any_of(Queue, [&](size_t Index) { return IsWaiting[Index]; });
  };
  Queues &Tier =
      *std::find_if(Tiers.begin(), Tiers.end() - 1, [&](const Queues &Each) {
        return llvm::any_of(Each, HasWaiting);
      });
  for (size_t Passed = 0; Result.size() < Count && Passed < Tier.size();) {
    std::deque<size_t> &Queue = Tier[Turn++ % Tier.size()];
    while (!Queue.empty() && !IsWaiting[Queue.front()])
      Queue.pop_front();
    const auto Seed = llvm::find_if(Queue, [&](size_t Index) {
      return IsWaiting[Index] && !Busy.contains(Questions[Index].Cause);
    });
    Passed = Seed == Queue.end() ? Passed + 1 : 0;
    if (Seed == Queue.end())
      continue;
    Result.push_back(packAround(*Seed));
    for (const size_t Index : Result.back().Questions)
      if (!Questions[Index].Cause.empty())
        Busy.insert(Questions[Index].Cause);
  }
  return Result;
}

std::vector<size_t> Scheduler::withdraw(const std::string &Cause) {
  std::vector<size_t> Result;
  for (const size_t Index : ByCause.lookup(Cause))
    if (IsWaiting[Index]) {
      IsWaiting.reset(Index);
      Result.push_back(Index);
    }
  return Result;
}

std::vector<size_t> Scheduler::waiting() const {
  return {IsWaiting.set_bits_begin(), IsWaiting.set_bits_end()};
}

} // namespace everyflag
