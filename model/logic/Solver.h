// Answers whether conditions can hold, within a fixed background condition.
//
//   Solver S(L, Build.Valid);
//   S.possible(Used, !Declared);   // does a valid configuration have both?
//
// A question goes to the decision diagrams, to sample configurations and to
// unit propagation first. Only what those leave open needs a SAT search.

#ifndef EVERYFLAG_MODEL_LOGIC_SOLVER_H
#define EVERYFLAG_MODEL_LOGIC_SOLVER_H

#include "model/logic/Logic.h"
#include "model/logic/Propagator.h"
#include "model/logic/Samples.h"
#include <memory>

namespace everyflag {

class Solver {
public:
  explicit Solver(Logic &L, Cond Background = Always);
  ~Solver();
  Solver(const Solver &) = delete;
  Solver &operator=(const Solver &) = delete;

  Logic &logic() const { return L; }
  Cond background() const { return Background; }

  /// While set, a question that only a SAT search could refute counts as
  /// possible. For callers that ask merely to keep formulas small.
  bool SkipsSearch = false;
  /// It also skips the search once its effort has passed this.
  uint64_t SearchUntilEffort = UINT64_MAX;
  /// A measure of the work done so far that is the same on every machine.
  uint64_t effort() const { return Effort; }
  /// The same with the work of the questions that needed no search.
  uint64_t wholeEffort() const { return Effort + (Quick.work() / 32); }

  /// A question that takes more than Limit::SolverConflicts counts as possible,
  /// and solve() has no example for it. Logic::Undecided counts those.
  bool possible(Cond A, Cond B = Always);
  bool implies(Cond A, Cond B) { return !possible(A, !B); }
  /// A constant if \p Given decides \p C, and otherwise \p C.
  Cond simplify(Cond C, Cond Given = Always);

  /// A configuration that satisfies all of \p Assumptions. If there is none,
  /// \p Core receives the indices of some that cannot hold together.
  std::optional<Configuration> solve(llvm::ArrayRef<Cond> Assumptions,
                                     std::vector<size_t> *Core = nullptr);

private:
  class Clauses;
  /// A question by its two literals, and the answer.
  struct Recent {
    std::pair<uint32_t, uint32_t> Key{0, 0};
    bool IsPossible = false, IsCertain = false;
  };
  Recent decide(Cond A, Cond B, std::pair<uint32_t, uint32_t> Key,
                bool MaySearch);

  Logic &L;
  Cond Background;
  Samples Pool;
  Propagator Quick;
  std::unique_ptr<Clauses> Sat;
  bool GaveUp = false;
  uint64_t Effort = 0;
  /// Those that may have taken a search, and the latest of all by their hash.
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, bool> Answers;
  std::vector<Recent> Latest;
};

} // namespace everyflag

#endif
