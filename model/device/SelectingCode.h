// Finds, by their tokens, the functions that take part in selecting a device.

#ifndef EVERYFLAG_MODEL_DEVICE_SELECTINGCODE_H
#define EVERYFLAG_MODEL_DEVICE_SELECTINGCODE_H

#include "model/device/DeviceArms.h"
#include "model/device/Replay.h"

namespace everyflag {

/// Adds to \p Arms those functions, the ones that select first, and notes in
/// \p Code what the tokens say of the rest. Adds none if nothing selects.
void findSelectingArms(Sources &Project, NameIndex &Names,
                       llvm::function_ref<bool(const SourceFile &)> Wanted,
                       DeviceArms &Arms, Program &Code);

} // namespace everyflag

#endif
