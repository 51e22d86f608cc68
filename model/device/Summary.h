// What functions do with device numbers, as plain data that outlives the AST
// and can be joined across files. Unlike a Script, it keeps no order of events:
// only which calls there are, and which value can flow into which.
//
//   void fill(Buffer &b) {
//     if (b.type != MEM_CPU)
//       hipSetDevice(b.index);
//   }
//
// This gives one Call. Its argument has the path `$0.index`, the slot
// `Buffer::index` and the kind `$0.type`, which is not MEM_CPU at that call.

#ifndef EVERYFLAG_MODEL_DEVICE_SUMMARY_H
#define EVERYFLAG_MODEL_DEVICE_SUMMARY_H

#include "model/build/BuildModel.h"
#include "model/device/Vocabulary.h"
#include <set>

namespace clang {
class ASTContext;
} // namespace clang

namespace everyflag {

/// A "kind" is a variable that tells host from device, as valuesOfKind has it.
/// A "path" spells an object within one function, as in `job.inputs[i].unit`,
/// with `$0` for the first parameter and `this` for the receiver. A "slot"
/// names a variable, field, parameter or result everywhere.
struct Operand {
  /// As the source spells it.
  std::string Text;
  /// Empty if the expression is not a path.
  std::string Path, Slot;
  /// The slots whose values reach it without being reduced.
  std::vector<std::string> Sources;
  /// For an index, the path of the kind that says what it counts.
  std::string Kind;
  /// That kind's host enumerators.
  std::vector<std::string> HostKinds;
  /// For a constant kind, its enumerator.
  std::string Enumerator;
  /// A libnuma call that is given the same path on every way to this call, or
  /// on every way from it.
  std::optional<Place> AsNumaNode;
};

/// The values of a kind with which a call is known to be reachable.
struct KindsAtCall {
  std::vector<std::string> Hosts;
  bool AnyDevice = false;
};

struct Call {
  Place Where;
  std::string Caller, Callee;
  /// The receiver, then the arguments.
  Operand Receiver;
  std::vector<Operand> Arguments;
  /// By path, the kinds that the function tests. Others can have any value.
  std::map<std::string, KindsAtCall> Kinds;
  /// Whether the caller is a template that is made for each kind, or its
  /// specialisation for a device.
  bool IsForDevices = false;
};

struct DeviceSummary {
  struct Origin {
    Seed What;
    Place Where;
  };
  /// Two expressions that are compared, by their sources.
  struct Comparison {
    std::vector<std::string> Left, Right;
  };

  std::vector<Call> Calls;
  /// From each slot, the slots that it flows into.
  std::map<std::string, std::set<std::string>> Flows;
  std::map<std::string, Origin> Seeds;
  /// Slots that are somewhere brought into range by `%`.
  std::set<std::string> Reduced;
  std::vector<Comparison> Comparisons;
  /// For the slot of an index, a use that only host kinds reach.
  std::map<std::string, Place> HostUses;

  void merge(DeviceSummary Other);
};

/// Summarises the functions that have a body and are not in system headers.
DeviceSummary summarise(clang::ASTContext &Context);

} // namespace everyflag

#endif
