// Recognises other projects' code that lies among the project's own.
//
// A file is a copy if .gitattributes says so, or if all of this holds:
//  - Its licence or its copyright holder is not that of most other files.
//  - It has macros with a prefix that the project's own files hardly define.
//  - It includes none of the project's own headers.
// The files beside it that have the same notice are copies too.

#ifndef EVERYFLAG_MODEL_INDEX_COPIEDCODE_H
#define EVERYFLAG_MODEL_INDEX_COPIEDCODE_H

#include "model/index/Sources.h"

namespace everyflag {

/// Marks those files as vendored, and lists them in Sources::Copied.
void markCopiedCode(Sources &Code);

} // namespace everyflag

#endif
