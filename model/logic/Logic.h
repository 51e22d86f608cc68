// Conditions: shared formulas over options, probes and what could not be read.
//
// A condition says in which configurations something is so:
//
//   Cond Cuda = L.flag("USE_CUDA", VariableKind::Option);
//   Cond New = L.atLeast(CudaVersion, 12);
//   Cond Built = Cuda & !New;
//
// Each test is `variable >= threshold`, which covers switches, choices and
// versions alike. A Cond is only a number in its build's Logic, so it is cheap
// to copy, and means nothing in another build's.

#ifndef EVERYFLAG_MODEL_LOGIC_LOGIC_H
#define EVERYFLAG_MODEL_LOGIC_LOGIC_H

#include "model/logic/Diagrams.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

namespace everyflag {

class Logic;

/// A formula. Formulas that are built alike are one node, and so are small ones
/// that mean the same. Whether others do is a question for a Solver.
class Cond {
public:
  constexpr Cond() = default;
  constexpr explicit Cond(bool Value) : Literal(Value ? 1 : 0) {}
  Cond(Logic *Owner, uint32_t Literal) : Owner(Owner), Literal(Literal) {}

  bool isTrue() const { return Literal == 1; }
  bool isFalse() const { return Literal == 0; }
  /// Twice the node's index, plus one if negated. Node 0 is `false`.
  uint32_t literal() const { return Literal; }

  Cond operator!() const { return {Owner, Literal ^ 1}; }
  Cond operator&(Cond Other) const;
  Cond operator|(Cond Other) const { return !(!*this & !Other); }
  Cond &operator&=(Cond Other) { return *this = *this & Other; }
  Cond &operator|=(Cond Other) { return *this = *this | Other; }
  /// This and not \p Other.
  Cond operator-(Cond Other) const { return *this & !Other; }
  bool operator==(Cond Other) const { return Literal == Other.Literal; }

private:
  Logic *Owner = nullptr;
  uint32_t Literal = 0;
};

inline constexpr Cond Always{true};
inline constexpr Cond Never{false};

inline Cond choose(Cond If, Cond Then, Cond Else) {
  return Then == Else ? Then : (If & Then) | (Else - If);
}

/// Who decides a variable. A witness gives up usual values from the last kind
/// to the first.
enum class VariableKind : uint8_t {
  Foreign,  ///< A compiler that none of the project's own builds uses.
  Switch,   ///< A macro that only the user or an absent header could define.
  Platform, ///< The operating system, the processor and the compiler.
  Version,  ///< The version of an SDK, a compiler or a library.
  Probe,    ///< Anything else that the machine decides.
  Unknown,  ///< The result of something that could not be read.
  Option,   ///< What the user passes to the build.
  Pass,     ///< Host or device; a GPU compiler runs both.
};

using VariableId = uint32_t;

/// An integer in [0, Max]. Booleans have Max 1; choices name their values.
struct Variable {
  static constexpr int64_t Unbounded = int64_t{1} << 40;

  std::string Name;
  VariableKind Kind = VariableKind::Unknown;
  int64_t Max = 1;
  int64_t Usual = 0;
  std::vector<std::string> ValueNames = {};
  /// For options: holds where the user need not pass the option. Its default
  /// can depend on other variables.
  std::optional<Cond> AtDefault = std::nullopt;
};

/// A value for each variable. Those that it does not name have their usual one.
using Configuration = llvm::DenseMap<VariableId, int64_t>;

/// Owns the variables and the graph of and-nodes that conditions share. Every
/// leaf is `variable >= threshold`.
class Logic {
public:
  struct Node {
    uint32_t Left = 0, Right = 0;
    VariableId Var = 0;
    uint32_t Diagram = 0;
    int64_t Threshold = 0;
    bool isAtom() const { return Threshold > 0; }
  };

  /// How many questions its solvers have given up on.
  unsigned Undecided = 0;

  Logic() = default;
  Logic(const Logic &) = delete;
  Logic &operator=(const Logic &) = delete;

  /// Adds \p V, or returns the variable that already has its name and kind.
  VariableId declare(Variable V);
  Variable &variable(VariableId Id) { return Variables[Id]; }
  const Variable &variable(VariableId Id) const { return Variables[Id]; }
  VariableId variableCount() const { return Variables.size(); }
  int64_t valueIn(const Configuration &C, VariableId Id) const;

  Cond flag(llvm::StringRef Name, VariableKind Kind, bool Usual = false);
  Cond atLeast(VariableId Id, int64_t Threshold);
  Cond equals(VariableId Id, int64_t Value);
  Cond atDefault(VariableId Id);
  Cond conjoin(uint32_t A, uint32_t B);
  /// Whether both can hold, if that is plain without a solver.
  std::optional<bool> meet(Cond A, Cond B) {
    return Canonical.meet(diagramOf(A.literal()), diagramOf(B.literal()));
  }

  const Node &node(uint32_t Index) const { return Nodes[Index]; }
  uint32_t nodeCount() const { return Nodes.size(); }

  /// The variables that \p C depends on, in ascending order; for a large
  /// formula, those that it mentions.
  std::vector<VariableId> support(Cond C) const;
  bool mentions(Cond C, VariableKind Kind) const;
  /// \p C with the variables that \p Values names replaced by their values.
  Cond substitute(Cond C, const Configuration &Values);
  /// Splits \p C at its outermost conjunctions.
  std::vector<Cond> conjuncts(Cond C);

  /// Calls \p Visit, children first, on each node under \p Root that is not
  /// \p Done; a visit must make its node done. Formulas are too deep to
  /// recurse.
  template <typename DoneFn, typename VisitFn>
  void postorder(uint32_t Root, DoneFn Done, VisitFn Visit) const {
    llvm::SmallVector<uint32_t, 32> Stack{Root};
    while (!Stack.empty()) {
      const uint32_t Index = Stack.back();
      if (Index == 0 || Done(Index)) {
        Stack.pop_back();
        continue;
      }
      const Node N = Nodes[Index];
      const size_t Depth = Stack.size();
      if (!N.isAtom())
        for (const uint32_t Child : {N.Left / 2, N.Right / 2})
          if (!Done(Child))
            Stack.push_back(Child);
      if (Stack.size() == Depth) {
        Visit(Index, N);
        Stack.pop_back();
      }
    }
  }

private:
  uint32_t diagramOf(uint32_t Literal) const {
    const uint32_t Plain = Nodes[Literal / 2].Diagram;
    return Literal % 2 ? Diagrams::negate(Plain) : Plain;
  }
  /// The literal for \p N, which is an older one if that means the same.
  uint32_t add(const Node &N);
  std::optional<Cond> absorb(uint32_t A, uint32_t B);
  std::optional<Cond> mergeAtoms(uint32_t A, uint32_t B);

  std::deque<Variable> Variables;
  llvm::StringMap<VariableId> ByName;
  std::vector<Node> Nodes{Node{}};
  Diagrams Canonical;
  /// For each diagram that is not negated, its literal.
  llvm::DenseMap<uint32_t, uint32_t> ByDiagram{{0, 0}};
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> Conjunctions;
  llvm::DenseMap<std::pair<VariableId, int64_t>, uint32_t> Atoms;
};

inline Cond Cond::operator&(Cond Other) const {
  if (isFalse() || Other.isTrue())
    return *this;
  if (isTrue() || Other.isFalse())
    return Other;
  return Owner->conjoin(Literal, Other.Literal);
}

/// Like Logic::substitute, for many conditions that share nodes. The values
/// have to outlive it.
class Substitution {
public:
  Substitution(Logic &L, const Configuration &Values) : L(L), Values(Values) {}
  Cond operator()(Cond C);

private:
  Logic &L;
  const Configuration &Values;
  llvm::DenseMap<uint32_t, Cond> Image{{0, Never}};
};

/// Evaluates conditions under one configuration, each node once.
class Evaluator {
public:
  Evaluator(const Logic &L, Configuration Values)
      : L(L), Values(std::move(Values)) {}
  bool operator()(Cond C);

private:
  const Logic &L;
  Configuration Values;
  llvm::DenseMap<uint32_t, bool> Known;
};

} // namespace everyflag

#endif
