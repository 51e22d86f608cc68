// The grammar of the shell, as far as build scripts use it.

#ifndef EVERYFLAG_MODEL_BUILD_CI_SCRIPT_H
#define EVERYFLAG_MODEL_BUILD_CI_SCRIPT_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace everyflag::ci {

struct Statement {
  enum Form : uint8_t {
    Simple,   ///< Words.
    Sequence, ///< Parts, in order.
    Subshell, ///< One part.
    And,      ///< Two parts.
    Or,       ///< Two parts.
    Not,      ///< One part.
    If,       ///< Parts are test, body, test, body and so on, then any `else`.
    Case,     ///< One word. Each part is a Sequence with patterns for words.
    For,      ///< Words are the variable and its items; one part.
    While,    ///< The test and the body.
    Function, ///< One word and one part.
  };
  Form Kind = Sequence;
  /// As written, with their quotes.
  std::vector<std::string> Words = {};
  std::vector<Statement> Parts = {};
  /// The word after `>` or `>>`.
  std::string Output = {};
};

/// It never fails: what makes no sense is passed over.
Statement parseScript(llvm::StringRef Text);

/// The length of the quoted string, `${...}` or `$(...)` that \p Text starts
/// with; 1 if it starts with none.
size_t lengthOfPiece(llvm::StringRef Text);

} // namespace everyflag::ci

#endif
