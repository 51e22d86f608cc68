// Tells which of the vendors' libraries the words of a link command bring.

#ifndef EVERYFLAG_MODEL_BUILD_LINKING_H
#define EVERYFLAG_MODEL_BUILD_LINKING_H

#include "model/build/Reading.h"

namespace everyflag {

/// \p Item is a flag, a library's name or path, or another package's target.
/// True if it is a plain name that says nothing, as that of a library or of a
/// target that was not seen.
bool addLinkItem(Reading &R, Cond When, llvm::StringRef Item, Binary &Out);
/// Adds what \p Program links by itself when it is the linker.
void addLinker(Reading &R, Cond When, llvm::StringRef Program, Binary &Out);

/// Where \p B is linked with \p Library, which is named as in api.tsv.
Cond links(const Binary &B, llvm::StringRef Library);

} // namespace everyflag

#endif
