// Finds where a binary may call a vendor's library that it does not link.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_UNLINKEDLIBRARIES_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_UNLINKEDLIBRARIES_H

#include "model/index/Project.h"

namespace everyflag {

struct LinkSuspect {
  const Binary *Linked;
  /// As api.tsv names it.
  llvm::StringRef Library;
  const Compilation *Unit;
  Cond When;
  /// Whether the unit's own file names a function of the library.
  bool Direct;
  /// A call of the library in the unit, or a macro that expands to one.
  struct {
    const SourceFile *File;
    uint32_t Offset;
  } FirstCall;
};

/// Those of programs first; then by library and binary, the direct ones first.
std::vector<LinkSuspect> findLinkSuspects(Project &Subject,
                                          IndexedBuild &Build);

/// Where \p Library, which is shared and lacks \p Needed, breaks the link of a
/// program; with that program. Null if there is none in \p Within.
std::pair<const Binary *, Cond> programBrokenBy(IndexedBuild &Build,
                                                const Binary &Library,
                                                llvm::StringRef Needed,
                                                Cond Within);

/// Where some program of the project links the shared \p Library.
Cond whereUsed(const BuildModel &Build, const Binary &Library);

} // namespace everyflag

#endif
