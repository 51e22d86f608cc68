// Finds the code that works on a device without selecting it, among siblings
// that do select.
//
//   void Pool::grow() { Guard on(device); cudaMalloc(&block, 64); }
//   void Pool::fill() { Guard on(device); step<<<1, 1>>>(block); }
//   void Pool::drain() { cudaDeviceSynchronize(); }     // the lapse
//
// A library cannot know which device its caller has current. So nothing but its
// own habit shows that selecting is a function's job.

#ifndef EVERYFLAG_MODEL_DEVICE_HABITS_H
#define EVERYFLAG_MODEL_DEVICE_HABITS_H

#include "model/device/CallGraph.h"

namespace everyflag {

struct Lapse {
  /// What the siblings have in common.
  enum Bond : uint8_t {
    Class,
    /// A folder, and a parameter's type, or for a number its name.
    Parameter,
    /// They are loops whose counter indexes one array, or that have one bound
    /// or range.
    Loop,
    File,
  };
  enum class Excuse : uint8_t { CallerSelects, AdoptsCurrentDevice, NoHabit };

  Bond Shares;
  /// The class, type, array or bound.
  std::string Shared;
  /// Where the work is, and the function that is called for it, if any.
  const Routine *In, *Callee;
  /// The work in it, the vendor's call that it comes to, and the selection of a
  /// sibling.
  Place Work, Origin, Example;
  std::optional<Excuse> Excused = std::nullopt;
};

/// One piece of work can be in several, which differ in their bond.
std::vector<Lapse> findLapses(CallGraph &Calls);

/// Whether a loop selects devices, so that one process uses several.
bool selectsEachDevice(const CallGraph &Calls);

} // namespace everyflag

#endif
