// Finds the plain contradictions in a condition without the SAT solver.

#ifndef EVERYFLAG_MODEL_LOGIC_PROPAGATOR_H
#define EVERYFLAG_MODEL_LOGIC_PROPAGATOR_H

#include "model/logic/Logic.h"

namespace everyflag {

/// Unit propagation on the formula itself. Most impossible conditions are a
/// path condition that meets its own negation a few levels down.
class Propagator {
public:
  explicit Propagator(const Logic &L) : L(L) {}

  /// True only if `A && B` is impossible; false says nothing.
  bool refutes(Cond A, Cond B);
  /// The same for many \p A under one large \p Given, whose consequences it
  /// keeps from one call to the next. It finds fewer contradictions.
  bool refutesUnder(Cond A, Cond Given);
  /// How many literals it has looked at.
  uint64_t work() const { return Work; }

private:
  enum class Truth : uint8_t { False, True, Open };
  struct Range {
    int64_t Low = 0, High = Variable::Unbounded;
  };

  void clear();
  bool assume(uint32_t Root);
  bool isAssumed(uint32_t Literal) const {
    return Stamps[Literal] == Round || Stamps[Literal] == GivenRound;
  }
  Range rangeOf(VariableId Id) const;
  /// Draws what follows from Open. False on a contradiction.
  bool sweep();
  Truth truthOf(uint32_t Literal, unsigned Depth) const;

  const Logic &L;
  /// A literal is assumed while its stamp equals Round.
  std::vector<uint32_t> Stamps;
  uint32_t Round = 0;
  uint64_t Work = 0;
  llvm::SmallDenseMap<VariableId, Range, 32> Ranges;
  /// Conjunctions that are assumed false.
  std::vector<uint32_t> Open;
  /// The large condition whose consequences are kept, the stamp of those, and
  /// the ranges that it leaves.
  Cond Kept = Never;
  uint32_t GivenRound = 0;
  llvm::SmallDenseMap<VariableId, Range, 32> GivenRanges;
};

} // namespace everyflag

#endif
