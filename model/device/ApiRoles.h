// What each call of the vendors' libraries does with the current device.

#ifndef EVERYFLAG_MODEL_DEVICE_APIROLES_H
#define EVERYFLAG_MODEL_DEVICE_APIROLES_H

#include "llvm/ADT/StringRef.h"

namespace everyflag {

enum class Role : uint8_t {
  /// Not a call of a vendor's.
  None,
  /// It does not depend on the current device.
  Neutral,
  Select,
  /// Writes the current device, or the number of devices, through its argument.
  AskCurrent,
  AskCount,
  /// Makes a resource on the current device, through its first argument.
  Make,
  /// Its arguments are the stream, and then the kernel's own.
  Launch,
  Record,
  /// A library's call, whose first argument is its handle.
  UseHandle,
  /// Any other work, which takes a resource of any device.
  Work,
  /// Starts a thread: the function, and then its arguments.
  Spawn,
};

enum class Resource : uint8_t { Stream, Event, Handle, Memory };

struct ApiRole {
  Role Does = Role::None;
  Resource Makes = Resource::Memory;
};

ApiRole roleOf(llvm::StringRef Function);

/// How a call depends on the current device, the weakest way first.
enum class Reliance : uint8_t {
  /// It works under any device, as freeing does.
  None,
  /// It runs in the current device's default stream, so under another device it
  /// is not ordered with the work that it should wait for.
  Order,
  /// It makes something on the current device, or asks or waits for that one.
  Device,
  Launch,
};

/// Whatever its arguments are.
Reliance relianceOf(llvm::StringRef Function);

/// As in "stream".
llvm::StringRef nameOf(Resource Kind);

} // namespace everyflag

#endif
