// Packs suspects into as few parses as will show them all.

#ifndef EVERYFLAG_MODEL_VERIFY_PARSEPLAN_H
#define EVERYFLAG_MODEL_VERIFY_PARSEPLAN_H

#include "model/index/Project.h"

namespace everyflag {

/// Where a suspect shows in a unit.
struct Suspicion {
  const Compilation *Unit;
  Cond When;
};

/// One parse, with the indices of the suspects that it can decide.
struct Trial {
  const Compilation *Unit;
  Configuration Values;
  std::vector<size_t> Suspects;
};

struct Trials {
  /// For each check and build.
  static constexpr size_t Max = 60;
  /// Of the project's text in all those parses together.
  static constexpr size_t MaxBytes = size_t{32} << 20;

  std::vector<Trial> Planned;
  /// The suspects that would need more parses than that.
  std::vector<size_t> LeftOpen;
};

/// Suspects of one unit share a configuration where they can. Those that show
/// on the usual machine come first, and those that never show are dropped.
Trials planParses(IndexedBuild &Build, llvm::ArrayRef<Suspicion> Suspects);

} // namespace everyflag

#endif
