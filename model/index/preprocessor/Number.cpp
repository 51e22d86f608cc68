#include "model/index/preprocessor/Number.h"

#include "model/build/Arithmetic.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using llvm::StringRef;

namespace everyflag {

Number opaque(Logic &L, StringRef Label, VariableKind Kind, int64_t Usual) {
  return {{Always, 0,
           L.declare(
               {.Name = Label.str(),
                .Kind = Kind,
                .Max = Variable::Unbounded,
                .Usual = std::clamp<int64_t>(Usual, 0, Variable::Unbounded)})}};
}

Cond isNonzero(Logic &L, const Number &N) {
  Cond Result = Never;
  for (const Term &T : N)
    Result |= T.When & (T.Var ? L.atLeast(*T.Var, 1) : Cond(T.Constant != 0));
  return Result;
}

void addTerms(Number &To, const Number &From, Cond When) {
  for (const Term &T : From) {
    auto *Same = llvm::find_if(To, [&](const Term &Old) {
      return Old.Constant == T.Constant && Old.Var == T.Var;
    });
    if (Same != To.end())
      Same->When |= T.When & When;
    else if (const Cond Both = T.When & When; !Both.isFalse())
      To.push_back({Both, T.Constant, T.Var});
  }
}

static Number withZero(Number N) {
  Cond Covered = Never;
  for (const Term &T : N)
    Covered |= T.When;
  addTerms(N, constant(0), !Covered);
  return N;
}

static std::optional<Cond> compare(Logic &L, VariableId Id, StringRef Operator,
                                   int64_t Bound) {
  Bound = std::clamp<int64_t>(Bound, -1, Variable::Unbounded + 1);
  if (Operator == ">=" || Operator == "<")
    return Operator == "<" ? !L.atLeast(Id, Bound) : L.atLeast(Id, Bound);
  if (Operator == ">" || Operator == "<=")
    return Operator == ">" ? L.atLeast(Id, Bound + 1)
                           : !L.atLeast(Id, Bound + 1);
  if (Operator == "==" || Operator == "!=")
    return Operator == "==" ? L.equals(Id, Bound) : !L.equals(Id, Bound);
  return std::nullopt;
}

static StringRef mirrored(StringRef Operator) {
  return llvm::StringSwitch<StringRef>(Operator)
      .Case("<", ">")
      .Case(">", "<")
      .Case("<=", ">=")
      .Case(">=", "<=")
      .Default(Operator);
}

/// A new variable, named after the expression, that is tied to its operands
/// only by its usual value.
static Number derive(Logic &L, const Term &A, StringRef Operator,
                     const Term &B) {
  const auto Label = [&](const Term &T) {
    return T.Var ? L.variable(*T.Var).Name : std::to_string(T.Constant);
  };
  const auto Usual = [&](const Term &T) {
    return T.Var ? L.variable(*T.Var).Usual : T.Constant;
  };
  const auto IsVersion = [&](const Term &T) {
    return !T.Var || L.variable(*T.Var).Kind == VariableKind::Version;
  };
  return opaque(L, "(" + Label(A) + " " + Operator.str() + " " + Label(B) + ")",
                IsVersion(A) && IsVersion(B) ? VariableKind::Version
                                             : VariableKind::Unknown,
                applyOperator(Usual(A), Operator, Usual(B)).value_or(0));
}

static Number combine(Logic &L, const Term &A, StringRef Operator,
                      const Term &B) {
  if (!A.Var && !B.Var)
    return constant(
        applyOperator(A.Constant, Operator, B.Constant).value_or(0));
  std::optional<Cond> Compared;
  if (A.Var && !B.Var)
    Compared = compare(L, *A.Var, Operator, B.Constant);
  else if (B.Var && !A.Var)
    Compared = compare(L, *B.Var, mirrored(Operator), A.Constant);
  return Compared ? oneIf(*Compared) : derive(L, A, Operator, B);
}

Number combine(Solver &S, const Number &A, StringRef Operator,
               const Number &B) {
  Logic &L = S.logic();
  if (Operator == "&&")
    return oneIf(isNonzero(L, A) & isNonzero(L, B));
  if (Operator == "||")
    return oneIf(isNonzero(L, A) | isNonzero(L, B));
  const Number Left = withZero(A), Right = withZero(B);
  const bool Crossed = Left.size() > 1 && Right.size() > 1;
  Number Result;
  for (const Term &X : Left)
    for (const Term &Y : Right)
      if (!Crossed || S.possible(X.When, Y.When))
        addTerms(Result, combine(L, X, Operator, Y), X.When & Y.When);

  return Result;
}

} // namespace everyflag
