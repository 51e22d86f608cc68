#include "model/logic/Count.h"

#include "model/logic/Solver.h"
#include "llvm/ADT/DynamicAPInt.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/raw_ostream.h"
#include <map>

namespace everyflag {
namespace {

using Number = llvm::DynamicAPInt;

class Counter {
public:
  explicit Counter(Logic &L) : L(L), S(L) {}

  bool exhausted() const { return Splits > MaxCountingSplits; }

  /// Counts over \p Options, which include all that \p C mentions. Conjuncts
  /// that share no variable are counted apart.
  Number count(Cond C, llvm::ArrayRef<VariableId> Options) {
    if (exhausted() || !S.possible(C))
      return Number(0);
    const std::vector<Cond> Parts = L.conjuncts(C);
    llvm::IntEqClasses Classes(L.variableCount());
    llvm::DenseMap<VariableId, unsigned> Mentions;
    std::vector<VariableId> Anchors;
    for (const Cond Part : Parts) {
      const std::vector<VariableId> Ids = L.support(Part);
      Anchors.push_back(Ids.front());
      for (const VariableId Id : Ids) {
        Classes.join(Ids.front(), Id);
        ++Mentions[Id];
      }
    }
    std::map<unsigned, Group> Groups;
    for (const auto [Part, Anchor] : llvm::zip(Parts, Anchors))
      Groups[Classes.findLeader(Anchor)].Holds &= Part;
    Number Total(1);
    for (const VariableId Id : Options) {
      if (Mentions.contains(Id))
        Groups[Classes.findLeader(Id)].Options.push_back(Id);
      else
        Total *= L.variable(Id).Max + 1;
    }
    for (auto &[Leader, G] : Groups) {
      llvm::stable_sort(G.Options, [&](VariableId A, VariableId B) {
        return Mentions[A] > Mentions[B];
      });
      Total *= split(G);
    }
    return Total;
  }

private:
  struct Group {
    Cond Holds = Always;
    std::vector<VariableId> Options;
  };

  Number split(const Group &G) {
    if (G.Options.empty())
      return Number(1);
    if (const auto It = Known.find(G.Holds.literal()); It != Known.end())
      return It->second;
    ++Splits;
    const VariableId Id = G.Options.front();
    Number Sum(0);
    for (int64_t Value = 0; Value <= L.variable(Id).Max; ++Value)
      Sum += count(L.substitute(G.Holds, {{Id, Value}}),
                   llvm::ArrayRef(G.Options).drop_front());
    return Known[G.Holds.literal()] = Sum;
  }

  Logic &L;
  Solver S;
  std::map<uint32_t, Number> Known;
  unsigned Splits = 0;
};

} // namespace

std::optional<std::string> countConfigurations(Logic &L, Cond Valid) {
  std::vector<VariableId> Options;
  for (const VariableId Id : llvm::seq(L.variableCount()))
    if (L.variable(Id).Kind == VariableKind::Option)
      Options.push_back(Id);
  Counter C(L);
  const Number Total = C.count(Valid, Options);
  if (C.exhausted())
    return std::nullopt;
  std::string Text;
  llvm::raw_string_ostream(Text) << Total;
  return Text;
}

} // namespace everyflag
