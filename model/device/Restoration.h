// Finds how each function leaves its caller's device, by comparing the device
// at the end of each path with the one at the start.
//
//   cudaGetDevice(&before);   // Saves
//   cudaSetDevice(device);    // Left
//   if (isEmpty)
//     return;                 // Exit
//   cudaSetDevice(before);    // PutsBack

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
  /// Whether that selection is made by a callee that also works there.
  bool IsLeftByHelper = false;
  /// The key of the function that is called at Left, if any.
  std::string Helper = {};
  /// Whether it uses a device that it selected, as one that is there to select
  /// does not.
  bool UsesDevice = false;
  /// Whether that is device 0, as in code for one GPU.
  bool LeavesDeviceZero = false;
  /// Where it reads the caller's device, and where some path puts that back.
  Place Saves = {}, PutsBack = {};
  /// Whether it never looks at what it saved.
  bool ForgetsSaved = false;
  /// Whether it starts a thread of its own, or each caller that was seen
  /// restores.
  bool IsRestoredByCallers = false;
};

/// Of each function that selects a device.
std::vector<Restoration> findRestorations(const Program &Code,
                                          StoppedReplays &Stopped);

} // namespace everyflag

#endif
