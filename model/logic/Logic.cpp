#include "model/logic/Logic.h"

#include "model/support/Invariant.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace everyflag {

VariableId Logic::declare(Variable V) {
  const std::string Key = static_cast<char>(V.Kind) + V.Name;
  const auto [It, New] = ByName.try_emplace(Key, Variables.size());
  if (New)
    Variables.push_back(std::move(V));
  return It->second;
}

int64_t Logic::valueIn(const Configuration &C, VariableId Id) const {
  const auto It = C.find(Id);
  return It == C.end() ? Variables[Id].Usual : It->second;
}

Cond Logic::flag(llvm::StringRef Name, VariableKind Kind, bool Usual) {
  return atLeast(
      declare({.Name = Name.str(), .Kind = Kind, .Usual = Usual ? 1 : 0}), 1);
}

Cond Logic::atLeast(VariableId Id, int64_t Threshold) {
  EVERYFLAG_INVARIANT(Id < Variables.size(),
                      "a variable is declared before it is tested");
  if (Threshold <= 0)
    return Always;
  if (Threshold > Variables[Id].Max)
    return Never;
  const auto [It, New] = Atoms.try_emplace({Id, Threshold});
  if (New)
    It->second = add({.Var = Id,
                      .Diagram = Canonical.atom(Id, Threshold),
                      .Threshold = Threshold});
  return {this, It->second};
}

uint32_t Logic::add(const Node &N) {
  const auto Fresh = static_cast<uint32_t>(Nodes.size() * 2);
  if (N.Diagram != Diagrams::None) {
    const uint32_t Sign = N.Diagram % 2;
    const auto [It, New] =
        ByDiagram.try_emplace(N.Diagram ^ Sign, Fresh ^ Sign);
    if (!New)
      return It->second ^ Sign;
  }
  EVERYFLAG_INVARIANT(N.isAtom() || std::max(N.Left, N.Right) < Fresh,
                      "a node comes after its children");
  Nodes.push_back(N);
  return Fresh;
}

Cond Logic::equals(VariableId Id, int64_t Value) {
  const Cond From = atLeast(Id, Value);
  return From - atLeast(Id, Value + 1);
}

Cond Logic::atDefault(VariableId Id) {
  const Variable &V = Variables[Id];
  return V.AtDefault ? *V.AtDefault : equals(Id, V.Usual);
}

/// Simplifies `A && B` by looking one level into A.
std::optional<Cond> Logic::absorb(uint32_t A, uint32_t B) {
  const Node N = Nodes[A / 2];
  if (N.isAtom())
    return std::nullopt;
  const Node M = Nodes[B / 2];
  const bool BIsConjunction = !M.isAtom() && B % 2 == 0;
  const auto ImpliedByB = [&](uint32_t X) {
    return X == B || (BIsConjunction && (X == M.Left || X == M.Right));
  };
  const bool Refuted = ImpliedByB(N.Left ^ 1) || ImpliedByB(N.Right ^ 1);
  if (A % 2 == 0) {
    if (Refuted)
      return Never;
    if (N.Left == B || N.Right == B)
      return Cond(this, A);
    return std::nullopt;
  }
  if (Refuted)
    return Cond(this, B);
  for (const auto &[X, Y] : {std::pair(N.Left, N.Right), {N.Right, N.Left}}) {
    if (ImpliedByB(X))
      return conjoin(Y ^ 1, B);
    // !(x && y) && !(x && !y) is !x: the two arms of an `if`, joined again.
    if (!M.isAtom() && B % 2 == 1 &&
        ((M.Left == X && M.Right == (Y ^ 1)) ||
         (M.Right == X && M.Left == (Y ^ 1))))
      return Cond(this, X ^ 1);
  }
  return std::nullopt;
}

/// Simplifies two bounds on one variable.
std::optional<Cond> Logic::mergeAtoms(uint32_t A, uint32_t B) {
  const Node &N = Nodes[A / 2], &M = Nodes[B / 2];
  if (!N.isAtom() || !M.isAtom() || N.Var != M.Var)
    return std::nullopt;
  const auto [Low, High] =
      N.Threshold < M.Threshold ? std::pair(A, B) : std::pair(B, A);
  if (High % 2 == 0)
    return Low % 2 == 0 ? Cond(this, High) : Never;
  if (Low % 2 == 1)
    return Cond(this, Low);
  return std::nullopt;
}

Cond Logic::conjoin(uint32_t A, uint32_t B) {
  EVERYFLAG_INVARIANT(A / 2 < Nodes.size() && B / 2 < Nodes.size(),
                      "conditions of two builds are never combined");
  if (A > B)
    std::swap(A, B);
  if (A == B)
    return {this, A};
  if ((A ^ 1) == B)
    return Never;
  if (const auto Simple = mergeAtoms(A, B))
    return *Simple;
  if (const auto Simple = absorb(A, B))
    return *Simple;
  if (const auto Simple = absorb(B, A))
    return *Simple;
  const auto [It, New] = Conjunctions.try_emplace({A, B});
  if (New)
    It->second =
        add({.Left = A,
             .Right = B,
             .Diagram = Canonical.conjoin(diagramOf(A), diagramOf(B))});
  return {this, It->second};
}

std::vector<VariableId> Logic::support(Cond C) const {
  llvm::DenseSet<uint32_t> Seen;
  std::vector<VariableId> Result;
  if (const uint32_t D = diagramOf(C.literal()); Canonical.isExact(D))
    Canonical.forEachVariable(D, [&](VariableId Id) { Result.push_back(Id); });
  else
    postorder(
        C.literal() / 2, [&](uint32_t I) { return Seen.contains(I); },
        [&](uint32_t I, const Node &N) {
          Seen.insert(I);
          if (N.isAtom())
            Result.push_back(N.Var);
        });
  llvm::sort(Result);
  Result.erase(llvm::unique(Result), Result.end());
  return Result;
}

bool Logic::mentions(Cond C, VariableKind Kind) const {
  return llvm::any_of(
      support(C), [&](VariableId Id) { return Variables[Id].Kind == Kind; });
}

Cond Logic::substitute(Cond C, const Configuration &Values) {
  return Substitution(*this, Values)(C);
}

Cond Substitution::operator()(Cond C) {
  const auto ImageOf = [&](uint32_t Literal) {
    const Cond Plain = Image.lookup(Literal / 2);
    return Literal % 2 ? !Plain : Plain;
  };
  L.postorder(
      C.literal() / 2, [&](uint32_t I) { return Image.contains(I); },
      [&](uint32_t I, const Logic::Node &N) {
        Cond Result(&L, I * 2);
        if (!N.isAtom())
          Result = ImageOf(N.Left) & ImageOf(N.Right);
        else if (const auto It = Values.find(N.Var); It != Values.end())
          Result = Cond(It->second >= N.Threshold);
        Image[I] = Result;
      });
  return ImageOf(C.literal());
}

std::vector<Cond> Logic::conjuncts(Cond C) {
  std::vector<Cond> Result;
  llvm::DenseSet<uint32_t> Seen{1};
  llvm::SmallVector<uint32_t> Stack{C.literal()};
  while (!Stack.empty()) {
    const uint32_t Literal = Stack.pop_back_val();
    if (!Seen.insert(Literal).second)
      continue;
    const Node &N = Nodes[Literal / 2];
    if (Literal == 0 || Literal % 2 == 1 || N.isAtom())
      Result.emplace_back(this, Literal);
    else
      Stack.append({N.Right, N.Left});
  }
  return Result;
}

bool Evaluator::operator()(Cond C) {
  const auto Holds = [&](uint32_t Literal) {
    return Known.lookup(Literal / 2) != (Literal % 2 == 1);
  };
  L.postorder(
      C.literal() / 2, [&](uint32_t I) { return Known.contains(I); },
      [&](uint32_t I, const Logic::Node &N) {
        const bool Value = N.isAtom() ? L.valueIn(Values, N.Var) >= N.Threshold
                                      : Holds(N.Left) && Holds(N.Right);
        Known[I] = Value;
      });
  return Holds(C.literal());
}

} // namespace everyflag
