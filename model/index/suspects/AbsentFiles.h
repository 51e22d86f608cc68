// Tells a file of the project that is missing from one that a tool makes, or
// that belongs to another project. Only its name can say which it is.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_ABSENTFILES_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_ABSENTFILES_H

#include "model/index/Project.h"

namespace everyflag {

/// Whether a build step may write a file with this name: the build files name
/// it more than \p Listings times, the tree has a file that it could be made
/// from, or it is called as generated files are.
bool mayBeGenerated(Project &Subject, const BuildModel &Build,
                    llvm::StringRef Path, unsigned Listings);

/// Whether the `#include` of \p Spelling in \p File looks like one of the
/// project's own: it is in quotes, and its first word is the name of a file in
/// the folder where it would be, as with `log_format.h` beside `log.cpp`.
bool looksLikeOwnHeader(Project &Subject, const SourceFile &File,
                        const Directive &Include, llvm::StringRef Spelling);

} // namespace everyflag

#endif
