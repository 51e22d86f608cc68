// Finds the names that only some arms of a file read.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_UNREADNAMES_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_UNREADNAMES_H

#include "model/index/Project.h"

namespace everyflag {

/// A local, a parameter, or a name that is private to a source file.
struct UnreadName {
  struct Read {
    const Token *At;
    uint32_t Arm;
    /// The macro definitions that would drop it as an argument.
    Declarers DroppedBy;
    bool InAssert = false;
  };

  const SourceFile *File;
  const Token *At;
  uint32_t Arm;
  /// GCC's name for the warning.
  llvm::StringRef Warning;
  std::vector<Read> Reads = {};
  /// Whether the tokens leave Clang nothing to decide.
  bool IsPlain = false;

  /// Where \p V declares it and compiles none of the reads; never if it
  /// compiles none in any configuration.
  Cond whereUnread(IndexedBuild &Build, const Visit &V) const;
};

std::vector<UnreadName> findUnreadNames(const SourceFile &File,
                                        NameIndex &Names);

} // namespace everyflag

#endif
