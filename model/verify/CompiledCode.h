// Keeps track of the code that Clang has parsed whole, for the summary and for
// `why`. A parse skips most declarations and bodies, and an arm with one of
// those in it does not count.

#ifndef EVERYFLAG_MODEL_VERIFY_COMPILEDCODE_H
#define EVERYFLAG_MODEL_VERIFY_COMPILEDCODE_H

#include "model/index/Project.h"
#include "model/verify/Parse.h"

namespace everyflag {

/// An arm in a form that can go to another process: a file's path, and the
/// arm's number.
using ArmId = std::pair<std::string, uint32_t>;

struct CompiledCode {
  std::set<ArmId> Arms;
  /// Whether the place that `why` asks about is among it.
  bool HasWatchedPlace = false;

  void merge(CompiledCode Other) {
    Arms.merge(Other.Arms);
    HasWatchedPlace |= Other.HasWatchedPlace;
  }
};
inline auto fieldsOf(CompiledCode &C) {
  return std::tie(C.Arms, C.HasWatchedPlace);
}

/// What \p Parse compiled, which is of \p Unit as \p Holds has it.
CompiledCode compiledBy(const ParseResult &Parse, Project &Subject,
                        const Compilation &Unit, Evaluator &Holds,
                        const Place &Watched);

} // namespace everyflag

#endif
