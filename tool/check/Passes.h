// Runs the checks side by side, and times each pass.

#ifndef EVERYFLAG_TOOL_CHECK_PASSES_H
#define EVERYFLAG_TOOL_CHECK_PASSES_H

#include "checks/Context.h"
#include "tool/Terminal.h"

namespace everyflag {

class Passes {
public:
  ProgressLine Line;

  /// Ends the pass before it.
  void begin(llvm::StringRef Pass);
  /// The checks that ask Clang run in one process and the others in a second,
  /// both from the same state, so the number of jobs changes no result.
  CheckResults runChecks(Context &Start, Parser &Clang,
                         llvm::ArrayRef<const Check *> Checks);
  void printTimes() const;

private:
  llvm::MapVector<std::string, double, llvm::StringMap<unsigned>> Times;
  llvm::StringRef Current;
  double Started = 0;
  size_t Parses = 0;
};

} // namespace everyflag

#endif
