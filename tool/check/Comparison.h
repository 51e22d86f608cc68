// Reports what a change causes, and nothing that was there before.
//
// The new revision is checked where the change can reach, and the code that it
// affects is compiled. Only if that finds something is the old revision read,
// to take away the findings that it has too.

#ifndef EVERYFLAG_TOOL_CHECK_COMPARISON_H
#define EVERYFLAG_TOOL_CHECK_COMPARISON_H

#include "tool/Changes.h"
#include "tool/check/Lint.h"

namespace everyflag {

/// \p New was surveyed with the edits of the new revision.
llvm::Expected<Report> checkChange(Linter &Lint, Workspace &New,
                                   const Revisions &Both,
                                   const Arguments &Args);

} // namespace everyflag

#endif
