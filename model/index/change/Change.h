// What differs between two revisions of a project, line by line.

#ifndef EVERYFLAG_MODEL_INDEX_CHANGE_CHANGE_H
#define EVERYFLAG_MODEL_INDEX_CHANGE_CHANGE_H

#include "llvm/ADT/STLExtras.h"
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace everyflag {

/// Some lines of the old text that gave way to some of the new. Where a count
/// is 0, its line is the one after the gap.
struct Hunk {
  unsigned OldLine, OldCount, NewLine, NewCount;
};

struct FileChange {
  /// Nothing if the file is new.
  std::optional<std::string> OldText;
  bool IsDeleted = false;
  /// In the order of their lines.
  std::vector<Hunk> Hunks;

  /// Where a line of the new text stood in the old one; nothing if it changed.
  std::optional<unsigned> oldLineOf(unsigned Line) const {
    if (!OldText)
      return std::nullopt;
    unsigned Old = Line;
    for (const Hunk &H : Hunks) {
      if (Line < H.NewLine)
        break;
      if (Line < H.NewLine + H.NewCount)
        return std::nullopt;
      Old += H.OldCount - H.NewCount;
    }
    return Old;
  }
};

/// By absolute path. A renamed file is one that is deleted and one that is new.
using Change = std::map<std::string, FileChange>;

} // namespace everyflag

#endif
