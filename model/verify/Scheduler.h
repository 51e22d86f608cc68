// Packs questions into as few parses as will show them all, the likeliest
// first.
//
// A parse is of one unit in one configuration. It can take every question about
// that unit whose condition can hold together with those that it has already,
// whichever check asked. The checks and the builds take turns, so that none
// uses up the parses before the others get their first. Better odds come first.

#ifndef EVERYFLAG_MODEL_VERIFY_SCHEDULER_H
#define EVERYFLAG_MODEL_VERIFY_SCHEDULER_H

#include "model/verify/Question.h"

namespace everyflag {

struct PlannedParse {
  IndexedBuild *Build;
  const Compilation *Unit;
  Configuration Values;
  /// Indices of the questions that it is to decide.
  std::vector<size_t> Questions;
  /// As in ParseInput.
  bool KeepsAll = false;
};

class Scheduler {
public:
  explicit Scheduler(llvm::ArrayRef<Question> Questions);

  /// Up to \p Count parses for questions that have had none. At most one parse
  /// is made for the sake of each cause, since its answer may settle the rest.
  std::vector<PlannedParse> next(size_t Count);
  /// Gives up the waiting questions that have \p Cause, and returns them.
  std::vector<size_t> withdraw(const std::string &Cause);
  std::vector<size_t> waiting() const;

private:
  PlannedParse packAround(size_t Seed);

  llvm::ArrayRef<Question> Questions;
  /// Each question's condition, on the usual machine if it can hold there.
  std::vector<Cond> Goals;
  llvm::BitVector IsWaiting;
  /// For each asker and build, its questions: those that show on the usual
  /// machine first, and otherwise as they were asked.
  using Queues = std::vector<std::deque<size_t>>;
  /// By their odds.
  std::array<Queues, 3> Tiers;
  size_t Turn = 0;
  llvm::DenseMap<const Compilation *, std::vector<size_t>> ByUnit;
  llvm::StringMap<std::vector<size_t>> ByCause;
};

} // namespace everyflag

#endif
