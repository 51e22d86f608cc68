// Finds the streams, events and handles that a function keeps in a static.
//
//   cudaEvent_t marker() {
//     static Event event;   // of the device that is current at the first call
//     return event.get();
//   }

#ifndef EVERYFLAG_MODEL_DEVICE_MADEONCE_H
#define EVERYFLAG_MODEL_DEVICE_MADEONCE_H

#include "model/device/CallGraph.h"

namespace everyflag {

struct KeptResource {
  Resource Kind;
  Name Variable;
  Place Declared, Made;
};

/// Those that are made on whichever device is current, and not one for each.
std::vector<KeptResource> findKeptResources(CallGraph &Calls);

} // namespace everyflag

#endif
