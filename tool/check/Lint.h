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

  /// Whether Ctrl-C makes a run return what it has found, and not end the
  /// program.
  bool StopsOnInterrupt = false;

  /// Reads the builds of \p Space, unless the cache has the result.
  llvm::Expected<Report> run(Workspace &Space, const Arguments &Args);
  /// What a run does besides checking all that \p Space asks about.
  struct Extras {
    /// It records what becomes of the suspects on this line.
    Place Watched = {};
    /// Is called once the builds are read. False ends the run with no findings.
    llvm::function_ref<bool()> IsNeeded = nullptr;
    /// Is called before the checks run, and may end the run.
    llvm::function_ref<llvm::Error(Context &)> Prepare = nullptr;
  };
  /// Never takes its result from the cache.
  llvm::Expected<Report> runAnew(Workspace &Space, const Arguments &Args,
                                 const Extras &More);
  const Cache &cache() const { return Kept; }
  /// Indexes the sources of \p Space, whose builds have been read.
  std::unique_ptr<Project> index(Workspace &Space);

  /// Clears the progress line.
  void finish(bool WithTimes);

private:
  Passes Steps;
  Parser::Clock::time_point Started = Parser::Clock::now();
  Cache Kept;
  Parser Clang;
  /// Whether the last run gave a parse up.
  bool GaveUpParse = false;
};

} // namespace everyflag

#endif
