// The disk as it would be with some files changed: by a fix that is being
// tried, or as git has them in the index or in a commit. Nothing is written.

#ifndef EVERYFLAG_TOOL_EDITEDDISK_H
#define EVERYFLAG_TOOL_EDITEDDISK_H

#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include <map>
#include <set>
#include <string>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace everyflag {

/// The whole text of each file, by its path.
using Texts = std::map<std::string, std::string>;

struct DiskEdits {
  /// These need not be on the disk, nor need their folders.
  Texts Written = {};
  std::set<std::string> Hidden = {};
};

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> editedDisk(DiskEdits Edits);

} // namespace everyflag

#endif
