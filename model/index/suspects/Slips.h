// Tells a typing error in a name from another name that is spelt much like it.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_SLIPS_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_SLIPS_H

#include "llvm/ADT/StringSet.h"

namespace everyflag {

/// Shorter names are one edit apart by chance.
inline constexpr size_t ShortestMisspelt = 6;

/// One letter added, dropped, changed, or swapped with the next.
bool isOneEditApart(llvm::StringRef A, llvm::StringRef B, bool OrDigit = false);
/// In lower case, and without underscores.
std::string lettersOf(llvm::StringRef Word);

/// \p Vocabulary has the words that the known names are made of, in lower case.
/// A build has few names, so less is needed to take a word for one of them.
bool isSlipFor(llvm::StringRef Word, llvm::StringRef Meant,
               const llvm::StringSet<> &Vocabulary, bool IsFromBuild);

} // namespace everyflag

#endif
