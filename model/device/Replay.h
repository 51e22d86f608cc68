// Runs a Script on symbols instead of values, and tells an observer of each
// selection and each use of a device. Calls of other scripts are followed.
//
//   cudaSetDevice(device);
//   if (isEmpty)
//     return;                // one path ends with `device` current
//   cudaSetDevice(before);   // and the other with `before`
//
// A branch forks the path, and paths that agree on the current device are
// joined again, so there are few. The function that a replay starts from is
// called the function in hand. Each device check is an observer.

#ifndef EVERYFLAG_MODEL_DEVICE_REPLAY_H
#define EVERYFLAG_MODEL_DEVICE_REPLAY_H

#include "model/device/PathValues.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"

namespace everyflag {

struct Path {
  enum Flow : uint8_t { Running, Returned, Broke, Continued, Jumped };

  explicit Path(SymbolTable &All) : Known(All) {}

  PathValues Known;
  Symbolic Device = EntryDevice.str();
  /// The step of the function in hand that selected it, itself or by a call.
  const Step *SelectedBy = nullptr;
  /// Whether that step did nothing but select, and nothing unknown came after.
  bool OnlySelected = false, IsDeviceCertain = false;
  /// Whether anything has used the device since then, or since any selection.
  bool Used = false, UsedAny = false;
  /// In a new thread: where it is started, the device there, and its first
  /// work.
  const Step *Spawn = nullptr, *FirstWork = nullptr;
  Symbolic SpawnDevice;

  /// Whether a macro that checks for errors has found one.
  bool HasFailed = false;

  Flow State = Running;
  /// What it returns, or the label that it jumps to.
  Symbolic ResultOrLabel;
  Place LeftAt;
};

/// Where in a replay a step is.
struct Position {
  const Step &At;
  /// The step of the function in hand that leads to it, which may be itself.
  const Step &Outer;
  /// The function that it is in.
  const Script &In;
  /// The innermost member that a constructor is making, if any.
  const Place &Member;
};

class ReplayObserver {
public:
  virtual ~ReplayObserver() = default;
  /// Before the path takes on \p Device.
  virtual void select(Path &, const Position &, const Symbolic &) {}
  /// Any call of a vendor's that is no selection.
  virtual void work(Path &, const Position &, llvm::ArrayRef<Symbolic>) {}
  /// A call that is followed.
  virtual void enter(Path &, const Script &) {}
  /// Something that is not seen may depend on the device.
  virtual void escape(Path &) {}
};

/// The scripts of a project, and what its tokens say of the functions that were
/// not parsed.
struct Program : Scripts {
  /// Names of functions and classes that may select a device, or count them.
  llvm::StringSet<> MaySelect, MayCount;
  /// For a function that launches a kernel in a stream, which parameter that
  /// is.
  llvm::StringMap<unsigned> Launchers;
  /// The keys of the scripts that reach a vendor's call, of those that reach a
  /// selection, and of those that are called.
  llvm::StringSet<> Relevant, Selecting, Called;

  /// Fills in the last three, once all scripts are there.
  void link();
  void forEachRelevant(llvm::function_ref<void(const Script &)> Visit) const;
  void forEachSelecting(llvm::function_ref<void(const Script &)> Visit) const;
};

/// The functions of which some paths were given up, each with the limit that
/// its replay reached first.
using StoppedReplays = llvm::MapVector<const Script *, Limit>;

/// The paths that return. If it reaches a limit, it adds \p Function to
/// \p Stopped.
std::vector<Path> replay(const Program &Code, const Script &Function,
                         SymbolTable &All, ReplayObserver &Observer,
                         StoppedReplays &Stopped);

} // namespace everyflag

#endif
