// Asks git what has changed. It never changes the repository or its index.

#ifndef EVERYFLAG_TOOL_CHANGES_H
#define EVERYFLAG_TOOL_CHANGES_H

#include "model/index/change/Change.h"
#include "tool/EditedDisk.h"
#include "llvm/Support/Error.h"

namespace everyflag {

/// Two revisions of the files under one folder.
struct Revisions {
  Change Edit;
  /// What turns the work tree into each.
  DiskEdits Old, New;
};

/// From \p Revision to the work tree, with the files that git does not track
/// yet.
llvm::Expected<Revisions> changesSince(const std::string &Root,
                                       const std::string &Revision);
/// From HEAD to the index.
llvm::Expected<Revisions> stagedChanges(const std::string &Root);

/// The files under \p Root that are staged or, given a \p Revision, that differ
/// from it; each with whether it is deleted.
llvm::Expected<std::map<std::string, bool>>
changedFiles(const std::string &Root, const std::string &Revision = "");

/// The commit at which HEAD left the history of \p Revision.
llvm::Expected<std::string> forkPoint(const std::string &Root,
                                      const std::string &Revision);

} // namespace everyflag

#endif
