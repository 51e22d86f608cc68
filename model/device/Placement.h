// Finds the resources that are made or used under the wrong device.
//
//   cudaStreamCreate(&stream);    // belongs to the device that was current
//   cudaSetDevice(device);
//   step<<<1, 1, 0, stream>>>();  // used under another: MadeFirst
//
// Every function is replayed twice. The first round learns the project's
// conventions, such as that a class makes its `stream` on its `device`. The
// second compares, at each use, the resource's device with the current one.

#ifndef EVERYFLAG_MODEL_DEVICE_PLACEMENT_H
#define EVERYFLAG_MODEL_DEVICE_PLACEMENT_H

#include "model/device/Replay.h"

namespace everyflag {

struct Misplacement {
  enum Form : uint8_t {
    /// Made, then a device is selected, and then it is used.
    MadeFirst,
    /// A constructor is told its device, and makes it without selecting that.
    OwnerHasDevice,
    /// Another constructor selects a device for the same member.
    SiblingSelects,
    UsedUnderAnother,
    /// Used with none selected, although it was made under a selection.
    UsedUnselected,
    /// Work in a thread that never selects.
    NewThread,
  };

  /// Why it may be no fault. wrong-device-resource has an exemption for each.
  enum class Excuse : uint8_t {
    PeerAccess,
    MayBeSameDevice,
    CallerSelects,
    AdoptsCurrentDevice
  };

  Form Is;
  MadeResource What;
  /// Where it is used, and the call that leads there.
  Place Used = {}, Through = {};
  /// The selection in force at the use; or else what shows that one is due.
  Place Selected = {};
  std::optional<Excuse> Excused = std::nullopt;
  /// The function whose replay shows it.
  Place Function = {};
};

struct PlacementOptions {
  /// Whether a kernel may use the memory of any device.
  bool PeerAccess = false;
  /// Whether to keep those that have an excuse, which takes longer.
  bool WithExcused = false;
};

std::vector<Misplacement> findMisplacements(const Program &Code,
                                            PlacementOptions Options,
                                            StoppedReplays &Stopped);

} // namespace everyflag

#endif
