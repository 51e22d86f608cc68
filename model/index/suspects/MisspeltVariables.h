// Finds the variables of a build that are a slip for another one, or that a
// change has renamed in some places and not in this one.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_MISSPELTVARIABLES_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_MISSPELTVARIABLES_H

#include "model/build/BuildModel.h"
#include "model/index/change/Change.h"
#include "model/support/Tree.h"

namespace everyflag {

struct MisspeltVariable {
  llvm::StringRef Name, Meant;
  /// With the column of the name.
  LoneVariable Use;
};

/// \p Edit may be null.
std::vector<MisspeltVariable>
findMisspeltVariables(Tree &Files, const BuildModel &Build, const Change *Edit);

/// Whether some text suggests that it is meant as it is spelt: a script or a
/// document passes it, or build code that is not reached sets or reads it.
bool isKnownElsewhere(Tree &Files, const MisspeltVariable &Suspect);

} // namespace everyflag

#endif
