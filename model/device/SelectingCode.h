// Finds, by their tokens, the functions that take part in selecting a device,
// so that only their files need a parse.
//
//   void activate(int id) { cudaSetDevice(id); }   // selects
//   void work() { activate(1); }                   // selects, through a
//   wrapper void log() { puts("done"); }                   // is not needed
//
// In a small project every function is taken.

#ifndef EVERYFLAG_MODEL_DEVICE_SELECTINGCODE_H
#define EVERYFLAG_MODEL_DEVICE_SELECTINGCODE_H

#include "model/device/DeviceArms.h"
#include "model/device/Replay.h"

namespace everyflag {

/// Adds to \p Sites those functions, the ones that select first, and notes in
/// \p Code what the tokens say of the rest. Adds none if nothing selects.
void findSelectingSites(Sources &Project, NameIndex &Names,
                        llvm::function_ref<bool(const SourceFile &)> Wanted,
                        DeviceSites &Sites, Program &Code);

} // namespace everyflag

#endif
