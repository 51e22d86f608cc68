// What is known of the variables on one path through a function.
//
// The replay seldom knows a device's number, but it can tell whether two are
// the same. Each value is a symbol, and assignment copies the symbol:
//
//   cudaGetDevice(&before);   // `before` holds "entry"
//   cudaSetDevice(device);    // the current device is "v1", the parameter
//   cudaSetDevice(before);    // it is "entry" again, so it is restored

#ifndef EVERYFLAG_MODEL_DEVICE_PATHVALUES_H
#define EVERYFLAG_MODEL_DEVICE_PATHVALUES_H

#include "model/device/PathMemory.h"
#include "model/device/Script.h"
#include <deque>

namespace everyflag {

/// A value is text. What a variable held at the start is spelt as its address,
/// so equal texts are equal values.
///
///   #2          a number; #2'7 also names the place that it is written at
///   v3.f1[#2]   a variable, a field, an element
///   {4}         the counter of a loop, in any one iteration
///   i5          input: it may be anything, but it is not a saved device
///   ?5          a value that nothing is known about
///   o6, r7, c8  an object, a resource, a closure
using Symbolic = std::string;

/// The device that was current at the start, that of a new thread, and the
/// number of devices.
inline constexpr llvm::StringLiteral EntryDevice = "entry",
                                     ThreadDevice = "thread",
                                     DeviceCount = "count";

std::optional<int64_t> numberOf(llvm::StringRef Value);
inline bool isOpaque(llvm::StringRef Value) { return Value.contains('?'); }
/// The loop counters in \p Value, in order and once each.
std::vector<std::string> loopsIn(llvm::StringRef Value);

/// A stream, event, handle or allocation.
struct MadeResource {
  Resource Kind;
  Symbolic Device;
  /// The vendor's call, the call that leads to it from the function in hand,
  /// and where the device was selected.
  Place Where, Through, Selected;
  /// The member that it was made for, if a constructor did.
  Place Member = {};
  /// Whether it is only known from what the constructor of its owner does.
  bool Presumed = false;
};

/// What all paths through one function share.
class SymbolTable {
public:
  Symbolic fresh(char Kind = '?') { return Kind + std::to_string(++Count); }
  Symbolic freshLoop() { return "{" + std::to_string(++Count) + "}"; }
  /// A short name for \p Slot, which starts with \p Kind.
  Symbolic intern(char Kind, const std::string &Slot);
  const std::string &slotOf(llvm::StringRef Short) const;
  Symbolic number(int64_t Value, const Place &Where);
  /// Where the number is written; null if that is not known.
  const Place *originOf(llvm::StringRef Number) const;

  std::map<Symbolic, MadeResource> Resources;
  /// The key of the function, and its `this`.
  std::map<Symbolic, std::pair<std::string, Symbolic>> Closures;

private:
  unsigned Count = 0;
  llvm::StringMap<unsigned> Numbers;
  std::vector<std::string> Slots;
  std::deque<Place> Origins;
};

class PathValues {
public:
  explicit PathValues(SymbolTable &All) : All(&All) {}

  Symbolic This = "this";
  /// How many devices the path has made sure of.
  int64_t Devices = 1;

  Symbolic of(const ScriptExpression &T);
  Symbolic addressOf(const ScriptExpression &T);
  Symbolic load(const Symbolic &Address);
  /// Follows \p Value to the object that it stands for.
  Symbolic settle(Symbolic Value);
  void store(const Symbolic &Address, const Symbolic &Value);
  /// For a store that may or may not happen.
  void mayStore(const Symbolic &Address, const Symbolic &Value);
  void drop(const std::string &Variable) {
    Held.erase(All->intern('v', Variable));
  }
  /// \p Loop is the counter of the innermost loop that is not unrolled, if any.
  void append(const Symbolic &Container, const Symbolic &Value,
              const Symbolic &Loop);
  std::vector<std::pair<std::string, Symbolic>>
  fieldsOf(const Symbolic &Object) const {
    return Held.fieldsOf(Object);
  }

  /// Narrows to where \p Test is \p Holds. False if it cannot be.
  bool assume(const ScriptExpression &Test, bool Holds);
  bool areSame(const Symbolic &A, const Symbolic &B) const;
  /// Keeps what is so on both paths.
  void join(const PathValues &Other);

private:
  Symbolic operate(const std::string &Operator, const Symbolic &Left,
                   const Symbolic &Right);
  Symbolic atOtherIndex(const Symbolic &Value, const Symbolic &Old,
                        const Symbolic &New, unsigned Depth);

  Symbolic either(const Symbolic &A, const Symbolic &B);
  void noteCountTest(llvm::StringRef Operator, Symbolic Left, Symbolic Right,
                     bool Holds);

  SymbolTable *All;
  PathMemory Held;
  /// For an array that a loop fills, the counter that stands for any index.
  std::map<Symbolic, Symbolic> FilledBy;
  std::map<Symbolic, bool> Facts;
};

} // namespace everyflag

#endif
