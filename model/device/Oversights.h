// Finds the work for which a function itself shows that a selection is due,
// with no need for siblings.
//
//   for (int i = 0; i < numGpus; ++i)
//     cudaMalloc(&blocks[i], 64);    // EachDevice
//
//   cudaMalloc(&block, 64);          // SelectsLate
//   cudaSetDevice(device);

#ifndef EVERYFLAG_MODEL_DEVICE_OVERSIGHTS_H
#define EVERYFLAG_MODEL_DEVICE_OVERSIGHTS_H

#include "model/device/CallGraph.h"

namespace everyflag {

struct Oversight {
  enum Form : uint8_t {
    /// The work is in a loop over the devices that selects none.
    EachDevice,
    /// The first selection follows the work in its block.
    SelectsLate,
    /// It enables peer access, having asked about a device that is not
    /// selected.
    PeerAccess,
  };

  Form Is;
  const Routine *In;
  /// The work, and the loop, the selection or the question.
  Place Work, Sign;
  /// Whether the callers may have selected the right device.
  bool CallersSelect = false;
};

std::vector<Oversight> findOversights(CallGraph &Calls);

} // namespace everyflag

#endif
