// The tokens of a source file, before any preprocessing.

#ifndef EVERYFLAG_MODEL_INDEX_TOKEN_H
#define EVERYFLAG_MODEL_INDEX_TOKEN_H

#include "clang/Basic/IdentifierTable.h"
#include "clang/Basic/LangOptions.h"
#include <vector>

namespace everyflag {

namespace tok = clang::tok;

/// Equal spellings are the same pointer.
using Name = const clang::IdentifierInfo *;

struct Token {
  Name Word = nullptr;
  uint32_t Offset = 0;
  tok::TokenKind Kind = tok::eof;
  bool StartsLine = false;
  bool AfterSpace = false;

  llvm::StringRef text() const { return Word ? Word->getName() : ""; }
  template <typename... Kinds> bool is(Kinds... Any) const {
    return ((Kind == Any) || ...);
  }
  /// An identifier or a keyword: the preprocessor does not tell them apart.
  bool isWord() const {
    return Kind == tok::identifier || tok::getKeywordSpelling(Kind) != nullptr;
  }
};

/// Splits text into tokens, and owns their spellings.
class Tokenizer {
public:
  Tokenizer();

  /// \p Text must be followed by a null byte.
  std::vector<Token> split(llvm::StringRef Text);
  Name name(llvm::StringRef Text) { return &Words.get(Text); }
  /// Null if no text has had it.
  Name find(llvm::StringRef Text) const {
    const auto It = Words.find(Text);
    return It == Words.end() ? nullptr : It->second;
  }
  bool hasSeen(llvm::StringRef Text) const { return find(Text); }

private:
  clang::LangOptions Language;
  clang::IdentifierTable Words;
};

/// The words of an identifier in lower case: `isGPUBacked` has three.
std::vector<std::string> wordsOf(llvm::StringRef Identifier);

} // namespace everyflag

#endif
