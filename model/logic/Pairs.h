// Finds few configurations that between them have every pair of values.
//
// Three switches have eight configurations, but 000, 011, 101 and 110 already
// show each two of them in all four ways. Call next() and cover() in turn.

#ifndef EVERYFLAG_MODEL_LOGIC_PAIRS_H
#define EVERYFLAG_MODEL_LOGIC_PAIRS_H

#include "model/logic/Solver.h"
#include "llvm/ADT/BitVector.h"

namespace everyflag {

class Pairs {
public:
  /// Only configurations in which \p Given holds count.
  Pairs(Solver &S, Cond Given, llvm::ArrayRef<VariableId> Variables);

  void cover(const Configuration &Values);
  /// One with the first pair that is still open, and many others.
  std::optional<Configuration> next();

private:
  struct Choice {
    VariableId Variable;
    int64_t Value;
    Cond Holds;
  };

  std::optional<Configuration> grow(size_t A, size_t B);

  Solver &S;
  Cond Given;
  std::vector<Choice> Choices;
  std::vector<std::vector<size_t>> ByVariable;
  /// For each choice, those that it has yet to meet.
  std::vector<llvm::BitVector> Open;
};

} // namespace everyflag

#endif
