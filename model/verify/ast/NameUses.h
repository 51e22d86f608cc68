// Follows some names through a parse, to tell what Clang made of each.
//
// That Clang reports no error at a name proves nothing: after an error
// elsewhere it may have thrown the whole statement, or the whole class, away.
// Only a name that is found in the tree, or that the preprocessor is seen to
// drop, is sound.

#ifndef EVERYFLAG_MODEL_VERIFY_AST_NAMEUSES_H
#define EVERYFLAG_MODEL_VERIFY_AST_NAMEUSES_H

#include "model/verify/Parse.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace everyflag {

class NameWatcher {
public:
  /// Has to be made before the parse starts, and to live until finish().
  NameWatcher(const ParseInput &Input, clang::Preprocessor &Lexer);

  std::map<WatchedName, NameFate> finish(clang::ASTContext &Tree);

private:
  class MacroObserver;
  class TreeWalk;
  using Fates = std::map<WatchedName, NameFate>;

  /// The entries of one file, from \p Offset on.
  llvm::iterator_range<Fates::iterator> entriesFrom(clang::FileID File,
                                                    uint32_t Offset);
  /// Null unless the token \p Word at \p At is watched.
  NameFate *fateOf(const clang::IdentifierInfo *Word, clang::SourceLocation At);

  const ParseInput &Input;
  const clang::SourceManager &Sources;
  llvm::DenseSet<const clang::IdentifierInfo *> Words;
  /// Empty for a file in which nothing is watched.
  llvm::DenseMap<clang::FileID, std::string> Paths;
  Fates Found;
  /// The watched tokens that got to the parser.
  llvm::DenseMap<clang::SourceLocation, NameFate *> Parsed;
};

} // namespace everyflag

#endif
