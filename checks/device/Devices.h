// What the device checks share: one round of parses, and how they report.

#ifndef EVERYFLAG_CHECKS_DEVICE_DEVICES_H
#define EVERYFLAG_CHECKS_DEVICE_DEVICES_H

#include "checks/Context.h"
#include "model/device/CallGraph.h"
#include "model/device/Replay.h"
#include "model/device/Summary.h"

namespace everyflag {

struct DeviceModel {
  DeviceSummary Indices;
  Program Code;
  /// Each check's replays add to it. The first StoppedListed of them are listed
  /// under `unchecked` already.
  StoppedReplays Stopped;
  size_t StoppedListed = 0;
  /// See callsOf().
  std::optional<CallGraph> Calls;
};

/// For the checks that join what they know across files.
inline constexpr Exemption OtherProgram{
    "other-program", "What speaks against the call is in another program, "
                     "which only shares a name or a header with this one."};

/// What the tokens show of all functions, parsed or not. It is made when it is
/// first asked for.
CallGraph &callsOf(Context &C, DeviceModel &Model);

/// Whether only programs are built from both places, and none from the two.
bool areInOtherPrograms(Context &C, const Place &One, const Place &Other);
bool leadsToOtherProgram(Context &C, const Place &Where,
                         llvm::ArrayRef<Remark> Notes);

/// Calls \p Then once the project's device code is parsed, which happens once
/// for all the device checks. A function whose replay stopped at a limit is
/// then left open, unless an earlier check left it open.
void withDeviceModel(Context &C, void (*Then)(Context &, DeviceModel &));

/// Reports at a call, for each build that compiles it. Notes with no place, or
/// on a line that was named before, are left out.
void reportCall(Context &C, Basis From, const Place &Where,
                const llvm::Twine &Message, llvm::ArrayRef<Remark> Notes,
                const SharedCause &Shares = {}, llvm::StringRef LongShot = "");

} // namespace everyflag

#endif
