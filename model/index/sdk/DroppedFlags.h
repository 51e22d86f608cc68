// Finds the architectures and flags that a build gives nvcc unasked, and that a
// release which it accepts has dropped.

#ifndef EVERYFLAG_MODEL_INDEX_SDK_DROPPEDFLAGS_H
#define EVERYFLAG_MODEL_INDEX_SDK_DROPPEDFLAGS_H

#include "model/index/Project.h"

namespace everyflag {

struct DroppedFlag {
  const ApiName *Row;
  const Compilation *Unit;
  /// Where the unit is given it with such a release.
  Cond When;
};

/// One for each row. It leaves out what the user has to ask for, and what hangs
/// on a probe, which may have asked nvcc for its release.
std::vector<DroppedFlag> findDroppedFlags(Project &Subject,
                                          IndexedBuild &Build);

/// The line of the build files that most likely passes \p Row.
Place findFlag(Tree &Files, const BuildModel &Build, const ApiName &Row);

} // namespace everyflag

#endif
