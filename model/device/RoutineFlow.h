// What the tokens of one routine show of its loops, and of where a value comes
// from.
//
//   for (Job &job : jobs) {        // a loop with the counter `job`
//     const int id = job.device;
//     cudaSetDevice(id);           // its inputs are `id` and `job`
//   }

#ifndef EVERYFLAG_MODEL_DEVICE_ROUTINEFLOW_H
#define EVERYFLAG_MODEL_DEVICE_ROUTINEFLOW_H

#include "model/device/Routines.h"

namespace everyflag {

struct Inputs {
  llvm::SetVector<const Declaration *> Variables;
  /// Whether there is a name that is neither a parameter nor a local.
  bool UsesOuter = false;
};

/// What the tokens between two positions are worked out from, through the first
/// values of locals.
Inputs inputsOf(const Routine &In, uint32_t Begin, uint32_t End);

/// A `for` that declares its counter, or its element.
struct CountedLoop {
  const Declaration *Counter;
  /// The last name in its test, or in its range. It may be null.
  Name Bound;
  bool IsOverRange;
  /// Its body.
  uint32_t Begin, End;

  bool contains(uint32_t Position) const {
    return Begin <= Position && Position < End;
  }
};

/// Outer ones come first.
std::vector<CountedLoop> loopsOf(const Routine &In);

} // namespace everyflag

#endif
