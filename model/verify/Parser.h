// Runs batches of parses side by side, and keeps their results in the cache.

#ifndef EVERYFLAG_MODEL_VERIFY_PARSER_H
#define EVERYFLAG_MODEL_VERIFY_PARSER_H

#include "model/support/Archive.h"
#include "model/support/Progress.h"
#include "model/support/Workers.h"
#include "model/verify/Preambles.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/TypeName.h"

namespace everyflag {

/// A function from Clang's tree to plain data.
struct Extractor {
  llvm::StringRef Name;
  std::string (*Run)(clang::ASTContext &) = nullptr;

  template <auto Function> static Extractor of() {
    return {llvm::getTypeName<
                std::integral_constant<decltype(Function), Function>>(),
            [](clang::ASTContext &Tree) { return pack(Function(Tree)); }};
  }
};

class Parser {
public:
  static constexpr unsigned DefaultSeconds = 60;

  /// \p Jobs is 0 for one on each core.
  Parser(unsigned Jobs, Progress Report, Cache Kept = Cache())
      : Cores(Jobs), Report(std::move(Report)), Kept(std::move(Kept)) {}

  JobSlots Cores;
  /// The CPU time for one parse.
  unsigned Seconds = DefaultSeconds;

  /// \p Prepare is called in order, and no further ahead than needed. Fails
  /// without the standard headers.
  llvm::Expected<std::vector<ParseResult>>
  run(size_t Count, llvm::function_ref<ParseInput(size_t)> Prepare,
      Extractor Extract = {});

  size_t parses() const { return Parses; }

private:
  Progress Report;
  Cache Kept;
  Preambles Shared{Kept};
  size_t Parses = 0;
};

} // namespace everyflag

#endif
