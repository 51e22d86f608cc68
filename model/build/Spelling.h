// Finds names in the text of build files and scripts.

#ifndef EVERYFLAG_MODEL_BUILD_SPELLING_H
#define EVERYFLAG_MODEL_BUILD_SPELLING_H

#include "model/support/Place.h"
#include "model/support/Tree.h"

namespace everyflag {

/// Empty if the file cannot be read.
llvm::StringRef textOf(Tree &Files, llvm::StringRef Path);
/// Where \p Name stands in \p Text as a whole word; \p Name may follow a `-D`.
std::vector<size_t> placesOf(llvm::StringRef Text, llvm::StringRef Name);
/// The part of its line that is before \p At.
llvm::StringRef leadUpTo(llvm::StringRef Text, size_t At);
Place placeAt(llvm::StringRef Path, llvm::StringRef Text, size_t At);

/// The place of \p Name in the command that starts at \p Where, and the text of
/// that command, which may go on for several lines. Nothing if it has the name
/// only through a variable.
std::optional<std::pair<Place, llvm::StringRef>>
findInCommand(Tree &Files, Place Where, llvm::StringRef Name);

} // namespace everyflag

#endif
