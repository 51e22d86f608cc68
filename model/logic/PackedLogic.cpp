#include "model/logic/PackedLogic.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Sequence.h"

namespace everyflag {

static auto fieldsOf(Logic::Node &N) {
  return std::tie(N.Left, N.Right, N.Var, N.Threshold);
}
/// Its default is a condition, which can be made only after all variables.
static auto fieldsOf(Variable &V) {
  auto &[Name, Kind, Max, Usual, ValueNames, AtDefault] = V;
  return std::tie(Name, Kind, Max, Usual, ValueNames);
}

using NumberedNodes = std::vector<std::pair<uint32_t, Logic::Node>>;

std::string packWithLogic(const Logic &L, const Packer &Data) {
  Packer Defaults;
  std::vector<Variable> Variables;
  for (const VariableId Id : llvm::seq(L.variableCount()))
    Defaults.put(Variables.emplace_back(L.variable(Id)).AtDefault);
  llvm::BitVector Needed(L.nodeCount());
  for (const uint32_t Root :
       llvm::concat<const uint32_t>(Defaults.Literals, Data.Literals))
    L.postorder(
        Root / 2, [&](uint32_t I) { return Needed.test(I); },
        [&](uint32_t I, const Logic::Node &) { Needed.set(I); });
  // Children come first.
  NumberedNodes Nodes;
  for (const uint32_t Index : Needed.set_bits())
    Nodes.emplace_back(Index, L.node(Index));
  return pack(Variables, Nodes) + Defaults.Bytes + Data.Bytes;
}

LogicUnpacker::LogicUnpacker(llvm::StringRef Bytes, Logic &L)
    : Unpacker(Bytes) {
  RestoreCondition = *this;
  auto Variables = next<std::vector<Variable>>();
  for (const auto [Id, V] : llvm::enumerate(Variables)) {
    [[maybe_unused]] const VariableId Now = L.declare(std::move(V));
    EVERYFLAG_INVARIANT(Now == Id, "a variable keeps its number");
  }
  for (const auto &[Index, N] : next<NumberedNodes>()) {
    Made.resize(Index + 1);
    Made[Index] = N.isAtom() ? L.atLeast(N.Var, N.Threshold)
                             : conditionOf(N.Left) & conditionOf(N.Right);
  }
  for (const VariableId Id : llvm::seq<VariableId>(Variables.size()))
    get(L.variable(Id).AtDefault);
}

} // namespace everyflag
