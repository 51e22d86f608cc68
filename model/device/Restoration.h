// Finds how each function leaves its caller's device.

#ifndef EVERYFLAG_MODEL_DEVICE_RESTORATION_H
#define EVERYFLAG_MODEL_DEVICE_RESTORATION_H

#include "model/device/Replay.h"

namespace everyflag {

struct Restoration {
  const Script *Function;
  /// Whether it selects a device and, on every path, puts the caller's back.
  bool Restores = false;
  /// Its own selection that some path leaves in force, and where that path
  /// ends.
  Place Left = {}, Exit = {};
  /// Whether it uses a device that it selected, as one that is there to select
  /// does not.
  bool Works = false;
  /// Whether that is device 0, as in code for one GPU.
  bool LeavesFirst = false;
  /// Where it reads the caller's device, and where some path puts that back.
  Place Saves = {}, PutsBack = {};
  /// Whether it never looks at what it saved.
  bool ForgetsSaved = false;
  /// Whether it starts a thread of its own, or each caller that was seen
  /// restores.
  bool IsCovered = false;
};

/// Of each function that selects a device.
std::vector<Restoration> findRestorations(const Program &Code);

} // namespace everyflag

#endif
