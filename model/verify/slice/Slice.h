// Picks the declarations of a unit that a parse needs, so that Clang can be
// spared the rest.
//
// A question about one function needs the declarations of the names that the
// function spells, then those of the names that these spell, and so on. Every
// declaration of such a name is kept, whatever its scope, so each lookup finds
// what it would find in the whole unit. In a large unit that is a small part.
//
// Names that no kept code spells are looked up too: operators, constructors,
// and what the precompiled standard templates ask of their arguments. The
// declarations of those are kept with their class.

#ifndef EVERYFLAG_MODEL_VERIFY_SLICE_SLICE_H
#define EVERYFLAG_MODEL_VERIFY_SLICE_SLICE_H

#include "model/verify/Parse.h"
#include "clang/Lex/Token.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace everyflag {

struct Slice {
  std::vector<clang::Token> Kept;
  /// The names of the functions whose bodies are not needed.
  llvm::DenseSet<clang::SourceLocation> WithoutBody;
  LeftOutText LeftOut;
};

/// \p Tokens are all that \p Lexer made of \p Input. The first is always kept.
/// Nothing if they cannot be cut into declarations.
std::optional<Slice> sliceOf(llvm::ArrayRef<clang::Token> Tokens,
                             const ParseInput &Input,
                             clang::Preprocessor &Lexer);

} // namespace everyflag

#endif
