// The `${{ ... }}` expressions of GitHub's workflows.

#ifndef EVERYFLAG_MODEL_BUILD_CI_GITHUBEXPRESSION_H
#define EVERYFLAG_MODEL_BUILD_CI_GITHUBEXPRESSION_H

#include "model/build/ci/Yaml.h"

namespace everyflag::ci {

/// \p Contexts is a map with keys such as `matrix` and `env`. What rests on any
/// other context is NotKnown.
std::string substitute(llvm::StringRef Text, const Yaml &Contexts);

/// Whether the `if:` of a job or a step may hold.
bool mayHold(llvm::StringRef Condition, const Yaml &Contexts);

} // namespace everyflag::ci

#endif
