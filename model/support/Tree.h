// The files of a project. Nothing outside its root is ever read through it.

#ifndef EVERYFLAG_MODEL_SUPPORT_TREE_H
#define EVERYFLAG_MODEL_SUPPORT_TREE_H

#include "model/support/FilePaths.h"
#include "model/support/Place.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <string>
#include <vector>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace everyflag {

class Tree {
public:
  Tree(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk, std::string Root);
  ~Tree();
  Tree(const Tree &) = delete;
  Tree &operator=(const Tree &) = delete;

  const std::string &root() const { return Root; }
  /// Every file, sorted, but for those in hidden folders and build folders.
  const std::vector<std::string> &files() const { return Files; }

  /// The hidden files at the root that CI services read, and those in such
  /// folders as .github. Sorted.
  const std::vector<std::string> &ciFiles() const { return CiFiles; }

  /// The folders that could not be listed, and the links that lead out of the
  /// tree to a folder or in place of a source. Sorted.
  const std::vector<Unchecked> &unreachable() const { return Unreachable; }

  /// The file's one name, with links resolved; empty if there is no such file
  /// in the tree.
  llvm::StringRef locate(llvm::StringRef Path);
  bool isFolder(llvm::StringRef Path);
  /// The text, without a byte-order mark. It ends in a null byte and lives as
  /// long as the tree.
  llvm::Expected<llvm::StringRef> read(llvm::StringRef Path);
  /// The limit that keeps the file from being read, if one does.
  std::optional<Limit> limitOn(llvm::StringRef Path);

  /// Files and folders that match. `*` stops at a slash; if \p Recursive, the
  /// last component is matched in all folders below. If the pattern names a
  /// folder that is not listed, it matches the sources there.
  std::vector<std::string> glob(llvm::StringRef Pattern, bool Recursive) const;

  /// Whether this is other people's code: a submodule, in a folder with a name
  /// such as third_party, or marked.
  bool isVendored(llvm::StringRef Path) const;
  void markVendored(llvm::StringRef Path) { Marked.insert(Path); }
  bool inAbsentSubmodule(llvm::StringRef Path) const;

  /// A hash of the name and kind of all that is in the listed folders.
  uint64_t shape() const { return Shape; }
  /// The paths so far whose state shape() does not decide: the files that were
  /// read, and what was looked for behind a link or in a folder that is not
  /// listed.
  std::vector<std::string> consulted() const;
  /// Adds those of another process, or of an earlier run.
  void noteConsulted(llvm::ArrayRef<std::string> Paths) {
    Consulted.insert_range(Paths);
  }
  /// A hash of what is at \p Path. That does not count as reading it.
  uint64_t stateOf(llvm::StringRef Path);

private:
  void list(const std::string &Folder);
  void listCiFiles();
  bool holdsOnlyOutput(const std::string &Folder) const;
  void noteBrokenLink(const std::string &Link);
  bool isUnlisted(llvm::StringRef Path) const;
  /// Sorted. There are none if a link leads \p Folder out of the tree.
  std::vector<std::string> sourcesBelow(llvm::StringRef Folder) const;
  llvm::Expected<llvm::StringRef> textOf(llvm::StringRef Path);

  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk;
  std::string Root;
  std::vector<std::string> Files, Folders, CiFiles, Submodules;
  /// Hidden entries, links and build folders.
  llvm::StringSet<> Unlisted;
  std::vector<Unchecked> Unreachable;
  mutable llvm::StringSet<> Consulted;
  llvm::StringSet<> Marked;
  uint64_t Shape = 0;
  llvm::StringMap<std::string> Located;
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> Buffers;
};

} // namespace everyflag

#endif
