// Works out what pre-commit wants checked, for `check --hook`.
//
// It passes a list of files, and gives no sign of `--all-files`. So revisions
// are compared only where that list is the staged set, or where it names a
// range in PRE_COMMIT_FROM_REF. Any other list is checked as it is.

#ifndef EVERYFLAG_TOOL_CLI_HOOK_H
#define EVERYFLAG_TOOL_CLI_HOOK_H

#include "tool/cli/Commands.h"

namespace everyflag {

/// \p Args with `--staged` or `--since`, and the changed projects for its
/// paths, if that is what the hook is run for. It has no paths if there is
/// nothing to check.
llvm::Expected<Arguments> argumentsOfHook(Arguments Args);

} // namespace everyflag

#endif
