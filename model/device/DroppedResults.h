// Finds the set-device calls whose result nobody looks at.
//
//   (void)cudaSetDevice(device);                    // dropped
//   if (cudaMalloc(&block, bytes) != cudaSuccess)   // checked

#ifndef EVERYFLAG_MODEL_DEVICE_DROPPEDRESULTS_H
#define EVERYFLAG_MODEL_DEVICE_DROPPEDRESULTS_H

#include "model/index/Names.h"

namespace everyflag {

struct DroppedResult {
  Place Where;
  /// Another call of the function whose result is used; empty unless most are.
  Place Checked = {};
  /// Whether it puts back a device that was current.
  bool Restores = false;
  /// Whether the device is 0, a tensor's, one of a loop's, or within a count
  /// that was asked for.
  bool IsKnownDevice = false;
  /// Whether the last error is fetched afterwards.
  bool ErrorIsFetched = false;
};

std::vector<DroppedResult> findDroppedResults(const Sources &Project,
                                              NameIndex &Names,
                                              const SourceFile &File);

} // namespace everyflag

#endif
