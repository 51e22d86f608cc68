// A pool of configurations, tried all at once before the SAT solver is asked.

#ifndef EVERYFLAG_MODEL_LOGIC_SAMPLES_H
#define EVERYFLAG_MODEL_LOGIC_SAMPLES_H

#include "model/logic/Logic.h"
#include <bitset>

namespace everyflag {

/// Starts with seeded random configurations and replaces them, oldest first,
/// by the solver's answers: the next question is usually near the last one.
class Samples {
public:
  static constexpr unsigned Count = 256;
  using Mask = std::bitset<Count>;

  explicit Samples(const Logic &L) : L(L) {}

  /// Which samples satisfy \p C.
  Mask satisfying(Cond C);
  void add(const Configuration &Values);

private:
  struct Column {
    std::vector<int64_t> Values;
    std::vector<uint32_t> Atoms;
  };
  struct Entry {
    Mask Holds;
    uint32_t Epoch = 0;
  };
  /// Atoms are updated in place, so their entries never go stale.
  static constexpr uint32_t Forever = UINT32_MAX;

  Column &column(VariableId Id);
  Mask maskOf(uint32_t Literal) const;

  const Logic &L;
  std::vector<Column> Columns;
  std::vector<Entry> Entries;
  uint32_t Epoch = 1;
};

} // namespace everyflag

#endif
