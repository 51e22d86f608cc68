// String and list operations on values, shared by the CMake and Make readers.
//
// Each gives, in every configuration, what the plain operation would give
// there. If X is `a` where A holds, followed by `b`, then:
//
//   length(X)       is "2" where A, and "1" where !A
//   slice(X, 0, 1)  is "a" where A, and "b" where !A

#ifndef EVERYFLAG_MODEL_BUILD_ALGEBRA_H
#define EVERYFLAG_MODEL_BUILD_ALGEBRA_H

#include "model/build/Symbols.h"
#include "model/logic/Solver.h"
#include "model/support/Limits.h"

namespace everyflag {

/// One of the lists that a value can be.
struct Case {
  Cond When;
  std::vector<std::string> Items;
};

/// Results are right where Path holds, and arbitrary elsewhere; that keeps
/// their conditions free of the `if`s around them.
class Algebra {
public:
  /// Past this many alternatives a string is unknown. Lists have no such limit.
  static size_t maxAlternatives() { return limit(Limit::Alternatives); }

  /// \p Separator joins a list into a string.
  Algebra(Logic &L, char Separator)
      : L(L), S(L), Syms(L), Separator(Separator) {}
  virtual ~Algebra() = default;

  Logic &L;
  Solver S;
  Symbols Syms;
  Cond Path = Always;

  Cond simplify(Cond C) { return S.simplify(C, Path); }
  bool possible(Cond C) { return S.possible(C, Path); }
  Value narrow(const Value &V);
  /// \p Then where \p If holds and \p Else elsewhere. Path must imply \p If.
  Value select(Cond If, const Value &Then, const Value &Else);

  /// Every list that \p V can be, or nothing if there are too many.
  std::optional<std::vector<Case>> cases(const Value &V);
  /// Every string that \p V can be, the empty one included: exactly one element
  /// holds in each configuration. One unknown if there are too many.
  Value strings(const Value &V);
  /// Calls \p Fn on each combination of the operands' strings, and returns its
  /// results under their conditions.
  Value apply(llvm::ArrayRef<Value> Operands,
              llvm::function_ref<Value(llvm::ArrayRef<std::string>)> Fn);
  Cond test(llvm::ArrayRef<Value> Operands,
            llvm::function_ref<Cond(llvm::ArrayRef<std::string>)> Fn);

  /// The two as one string: the last element of \p A joins the first of \p B.
  Value concat(const Value &A, const Value &B);
  /// Like concat, but with \p B only where \p When holds. For text with spaces
  /// in it this adds no alternatives. \p B goes in front if \p Prepend.
  Value appendText(const Value &A, const Value &B, Cond When, bool Prepend);
  /// Splits each element at any of \p Separators, dropping empty pieces.
  Value split(const Value &V, llvm::StringRef Separators);

  /// The elements at positions [From, To).
  Value slice(const Value &V, size_t From, size_t To = SIZE_MAX);
  Value last(const Value &V);
  /// The number of elements, as text.
  Value length(const Value &V);
  Value withoutDuplicates(const Value &V);
  /// Whether it never has more than one element.
  bool isExclusive(const Value &V);
  Cond isEmpty(const Value &V);
  Cond equal(const Value &A, const Value &B);
  Cond hasElement(const Value &List, llvm::StringRef Item);

  /// Is told when a value is given up for an unknown.
  virtual void noteTooLarge(Limit /*Reached*/) {}

private:
  struct Ends {
    Value End, Rest;
    Cond Absent;
  };
  Ends splitFirst(const Value &V);
  Ends splitLast(const Value &V);

  std::optional<Value> expandSplices(const Element &E);
  void splitInto(Value &Out, const Element &E, llvm::StringRef Separators);
  Value tooMany();

  char Separator;
  unsigned Overflows = 0;
};

} // namespace everyflag

#endif
