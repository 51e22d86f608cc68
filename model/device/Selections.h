// The calls that select a device, with what is known of their index across
// functions and files. It joins the summaries of Summary.h.
//
//   int localRank() { return atoi(getenv("LOCAL_RANK")); }   // a.cpp
//   cudaSetDevice(localRank() + 1);                          // b.cpp
//
// The rank flows from getenv through the result to the call, and origin() gives
// the place of the getenv. It stops at a `%`, which brings it into range.

#ifndef EVERYFLAG_MODEL_DEVICE_SELECTIONS_H
#define EVERYFLAG_MODEL_DEVICE_SELECTIONS_H

#include "model/device/Summary.h"

namespace everyflag {

/// A set-device call, or a call of a function that passes an argument to one.
struct Selection {
  const Call *At;
  const Operand *Index;
};

class Selections {
public:
  /// Says whether the callers of the function around a place, which were not
  /// parsed, may test a kind.
  using CallerTest = std::function<bool(const Place &)>;

  Selections(const DeviceSummary &Summary, CallerTest CallersTest);

  llvm::ArrayRef<Selection> all() const { return All; }

  /// A host value that the index's kind can have at the call, given the tests
  /// in its function and in the callers that were seen.
  /// With \p TrustNames, there is none in a function or a container
  /// that is named or specialised for devices, or whose callers seem to test.
  std::optional<std::string> hostKindAt(const Selection &S,
                                        bool TrustNames) const;
  /// Whether the function's own tests let only host kinds get to the call.
  static bool isInHostArm(const Selection &S);
  /// The selections with the same index that no host kind reaches, one for each
  /// function. The index may be passed to them as an argument.
  std::vector<const Selection *> guardedTwins(const Selection &S) const;
  /// A use of the index that only host kinds reach.
  std::optional<Place> hostUse(const Selection &S) const;

  /// Where a number of this sort, which reaches the index unreduced, is made.
  /// Of the selections that one number reaches, only the nearest has an answer.
  std::optional<Place> origin(const Selection &S, Seed What) const;
  /// Whether such a number reaches the index, here or after a nearer selection.
  bool isReachedBy(const Selection &S, Seed What) const {
    return taintOf(S, What) != nullptr;
  }
  /// Whether the device count is anywhere compared with a rank or their number.
  bool checksRanksAgainstDevices() const;

private:
  void spread(const std::string &Start, const DeviceSummary::Origin &From);
  bool canBe(const Call &At, const std::string &Kind, const std::string &Host,
             bool TrustNames, unsigned Depth) const;
  struct Taint {
    Place From;
    /// Lower for a slot that is fewer steps from there.
    size_t Order;
  };
  const Taint *origin(llvm::ArrayRef<std::string> Slots, Seed What) const;
  const Taint *taintOf(const Selection &S, Seed What) const;

  const DeviceSummary &Summary;
  CallerTest CallersTest;
  std::vector<Selection> All;
  std::multimap<std::string, const Call *> Callers;
  std::map<std::pair<Seed, std::string>, Taint> Tainted;
};

/// The function's own name, from the key that a Call has for it.
llvm::StringRef functionName(llvm::StringRef Key);

} // namespace everyflag

#endif
