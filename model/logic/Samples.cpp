#include "model/logic/Samples.h"

#include <random>

namespace everyflag {

Samples::Column &Samples::column(VariableId Id) {
  if (Id >= Columns.size())
    Columns.resize(L.variableCount());
  Column &C = Columns[Id];
  if (!C.Values.empty())
    return C;
  const Variable &V = L.variable(Id);
  std::minstd_rand Random((Id * 2654435761U) + 1);
  for (unsigned I = 0; I < Count; ++I) {
    // Half of the samples stay near the defaults, where most are valid.
    const bool KeepUsual = I % 2 == 0 && Random() % 8 != 0;
    const int64_t Range = V.Max == Variable::Unbounded ? 4 : V.Max + 1;
    C.Values.push_back(KeepUsual ? V.Usual
                                 : static_cast<int64_t>(Random() / 8) % Range);
  }
  return C;
}

Samples::Mask Samples::maskOf(uint32_t Literal) const {
  const Mask &Plain = Entries[Literal / 2].Holds;
  return Literal % 2 ? ~Plain : Plain;
}

Samples::Mask Samples::satisfying(Cond C) {
  Entries.resize(L.nodeCount());
  L.postorder(
      C.literal() / 2, [&](uint32_t I) { return Entries[I].Epoch >= Epoch; },
      [&](uint32_t I, const Logic::Node &N) {
        Entry &E = Entries[I];
        if (!N.isAtom()) {
          E = {maskOf(N.Left) & maskOf(N.Right), Epoch};
          return;
        }
        Column &Col = column(N.Var);
        Col.Atoms.push_back(I);
        for (unsigned Bit = 0; Bit < Count; ++Bit)
          E.Holds[Bit] = Col.Values[Bit] >= N.Threshold;
        E.Epoch = Forever;
      });
  return maskOf(C.literal());
}

void Samples::add(const Configuration &Values) {
  const unsigned Bit = Epoch++ % Count;
  for (const auto &[Id, Value] : Values) {
    Column &C = column(Id);
    C.Values[Bit] = Value;
    for (const uint32_t Atom : C.Atoms)
      Entries[Atom].Holds[Bit] = Value >= L.node(Atom).Threshold;
  }
}

} // namespace everyflag
