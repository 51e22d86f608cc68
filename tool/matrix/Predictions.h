// Sets what the real builds did beside what `check` says of the same project.

#ifndef EVERYFLAG_TOOL_MATRIX_PREDICTIONS_H
#define EVERYFLAG_TOOL_MATRIX_PREDICTIONS_H

#include "matrix/run/Result.h"
#include "tool/check/Report.h"
#include "tool/cli/Commands.h"

namespace everyflag {

/// What `check` finds in \p Paths of the project at \p Root, with no baseline.
llvm::Expected<std::vector<Reported>> findingsIn(const std::string &Root,
                                                 std::vector<std::string> Paths,
                                                 const Arguments &Args);

/// Names the finding for each of \p Cells that failed before its tests. What
/// the usual checks miss is looked for with `--deep`, in the files of the
/// errors.
llvm::Error addPredictions(llvm::MutableArrayRef<CellResult> Cells,
                           const std::string &Root, const Arguments &Args);

} // namespace everyflag

#endif
