// Runs batches of parses side by side, and keeps their results in the cache.

#ifndef EVERYFLAG_MODEL_VERIFY_PARSER_H
#define EVERYFLAG_MODEL_VERIFY_PARSER_H

#include "model/support/Archive.h"
#include "model/support/Progress.h"
#include "model/support/Workers.h"
#include "model/verify/Preambles.h"
#include "llvm/Support/Error.h"
#include <chrono>

namespace everyflag {

class Parser {
public:
  /// \p Jobs is 0 for one on each core.
  Parser(unsigned Jobs, Progress Report, Cache Kept = Cache())
      : Cores(Jobs), Report(std::move(Report)), Kept(std::move(Kept)) {}

  JobSlots Cores;

  using Clock = std::chrono::steady_clock;
  /// \p Prepare is called in order, and no further ahead than needed. Past the
  /// \p Deadline only the cache answers, though a run always gets one parse.
  /// \p Stage is for the progress line. Fails without the standard headers.
  llvm::Expected<std::vector<ParseResult>>
  run(size_t Count, llvm::function_ref<ParseInput(size_t)> Prepare,
      llvm::StringRef Stage,
      Clock::time_point Deadline = Clock::time_point::max());

  size_t parses() const { return Parses; }

private:
  Progress Report;
  Cache Kept;
  Preambles Shared{Kept};
  size_t Parses = 0;
  bool HasMadeProgress = false;
};

} // namespace everyflag

#endif
