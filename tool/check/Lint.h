// Runs the checks on a project.

#ifndef EVERYFLAG_TOOL_CHECK_LINT_H
#define EVERYFLAG_TOOL_CHECK_LINT_H

#include "tool/Workspace.h"
#include "tool/check/Passes.h"
#include "tool/check/Report.h"

namespace everyflag {

class Linter {
public:
  explicit Linter(const Arguments &Args);

  /// Reads the builds of \p Space, unless the cache has the result.
  llvm::Expected<Report> run(Workspace &Space, const Arguments &Args);
  /// Runs anew, and also records what became of the suspects on \p Line.
  /// \p Inspect sees the index before the checks do, and may end the run.
  llvm::Expected<Report>
  trace(Workspace &Space, const Arguments &Args, const Place &Line,
        llvm::function_ref<llvm::Error(Project &)> Inspect);
  /// Clears the progress line.
  void finish(bool WithTimes);

private:
  Passes Steps;
  Cache Kept;
  Parser Clang;
  /// Whether the last run gave a parse up.
  bool GaveUpParse = false;
};

} // namespace everyflag

#endif
