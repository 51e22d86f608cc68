// Advice on linking a vendor's library in CMake, and the edit that does it.

#ifndef EVERYFLAG_MODEL_BUILD_CMAKE_LINKFIX_H
#define EVERYFLAG_MODEL_BUILD_CMAKE_LINKFIX_H

#include "model/build/BuildSystem.h"

namespace everyflag::cmake {

/// These are BuildSystem's whereLinkable and addLink.
Cond whereImported(const BuildModel &Build, llvm::StringRef Item);
std::optional<Insertion> linkAfterTarget(Tree &Files, const BuildModel &Build,
                                         const Binary &Linked,
                                         llvm::StringRef Item,
                                         llvm::StringRef Rest);

} // namespace everyflag::cmake

#endif
