// What the device checks share: one round of parses, and how they report.

#ifndef EVERYFLAG_CHECKS_DEVICE_DEVICES_H
#define EVERYFLAG_CHECKS_DEVICE_DEVICES_H

#include "checks/Context.h"
#include "model/device/Replay.h"
#include "model/device/Summary.h"

namespace everyflag {

inline constexpr llvm::StringLiteral DeviceWork = "the device model";

struct DeviceModel {
  DeviceSummary Indices;
  Program Code;
};

/// Parses the project's device code, the first time that it is asked.
const DeviceModel &deviceModel(Context &C);

/// Reports at a call, for each build that compiles it. Notes with no place, or
/// on a line that was named before, are left out.
void reportCall(Context &C, Severity Level, const Place &Where,
                const llvm::Twine &Message, llvm::ArrayRef<Remark> Notes);

} // namespace everyflag

#endif
