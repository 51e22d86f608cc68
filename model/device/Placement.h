// Finds the resources that are made or used under the wrong device.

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

  Form Is;
  Made What;
  /// Where it is used, and the call that leads there.
  Place Used = {}, Through = {};
  /// The selection in force at the use; or else what shows that one is due.
  Place Selected = {};
};

/// With \p PeerAccess, a kernel may use the memory of any device.
std::vector<Misplacement> findMisplacements(const Program &Code,
                                            bool PeerAccess);

} // namespace everyflag

#endif
