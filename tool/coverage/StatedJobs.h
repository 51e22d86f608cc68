// The configurations that `--from` names, for CI that cannot be read.

#ifndef EVERYFLAG_TOOL_COVERAGE_STATEDJOBS_H
#define EVERYFLAG_TOOL_COVERAGE_STATEDJOBS_H

#include "tool/Workspace.h"

namespace everyflag {

/// The jobs of the settings, and one for each preset and CMake cache of \p
/// Given. A compilation database is added to the builds of \p Space instead.
llvm::Expected<std::vector<ci::Job>>
readStatedJobs(Workspace &Space, llvm::ArrayRef<std::string> Given);

} // namespace everyflag

#endif
