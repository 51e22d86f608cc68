// The value of a preprocessor expression in all configurations at once.
//
// If N is 4 where A holds and undefined elsewhere, `N + 1` has two terms: 5
// where A, and 1 where !A.

#ifndef EVERYFLAG_MODEL_INDEX_PREPROCESSOR_NUMBER_H
#define EVERYFLAG_MODEL_INDEX_PREPROCESSOR_NUMBER_H

#include "model/logic/Solver.h"

namespace everyflag {

/// Where When holds, the value is the variable if there is one, else Constant.
struct Term {
  Cond When;
  int64_t Constant = 0;
  std::optional<VariableId> Var = std::nullopt;
};

/// The terms' conditions exclude each other. Where none holds the value is 0.
using Number = llvm::SmallVector<Term, 2>;

inline Number constant(int64_t Value) { return {{Always, Value}}; }
inline Number oneIf(Cond C) { return {{C, 1}}; }

/// A value that is not known. The same name gives the same value.
Number opaque(Logic &L, llvm::StringRef Label, VariableKind Kind,
              int64_t Usual);

Cond isNonzero(Logic &L, const Number &N);
/// Adds to \p To the terms of \p From, each only where \p When holds.
void addTerms(Number &To, const Number &From, Cond When);
/// \p Operator is one of C's binary operators.
Number combine(Solver &S, const Number &A, llvm::StringRef Operator,
               const Number &B);

} // namespace everyflag

#endif
