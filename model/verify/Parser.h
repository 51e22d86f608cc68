// Runs batches of parses side by side, and keeps their results in the cache.

#ifndef EVERYFLAG_MODEL_VERIFY_PARSER_H
#define EVERYFLAG_MODEL_VERIFY_PARSER_H

#include "model/support/Archive.h"
#include "model/support/Progress.h"
#include "model/support/Workers.h"
#include "model/verify/Preambles.h"
#include "llvm/Support/Error.h"

namespace everyflag {

class Parser {
public:
  /// \p Jobs is 0 for one on each core.
  Parser(unsigned Jobs, Progress Report, Cache Kept = Cache())
      : Cores(Jobs), Report(std::move(Report)), Kept(std::move(Kept)) {}

  JobSlots Cores;

  /// \p Prepare is called in order, and no further ahead than needed. Fails
  /// without the standard headers.
  llvm::Expected<std::vector<ParseResult>>
  run(size_t Count, llvm::function_ref<ParseInput(size_t)> Prepare);

  size_t parses() const { return Parses; }

private:
  Progress Report;
  Cache Kept;
  Preambles Shared{Kept};
  size_t Parses = 0;
};

} // namespace everyflag

#endif
