// Where a cell is built, and how its log names those places. The copies are
// gone by the time that somebody reads the log.

#ifndef EVERYFLAG_MATRIX_RUN_FOLDERS_H
#define EVERYFLAG_MATRIX_RUN_FOLDERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace everyflag {

struct Folders {
  /// The user's folder, and the copy of it.
  std::string Original, Copy;
  /// Of the top build file in the copy; and where the build runs.
  std::string Source, Binary;
  /// What messages give paths relative to.
  std::string Shown;
};

/// \p Text with the user's folder in place of the copy, and `$d` in place of
/// the build folder.
std::string withoutCopies(llvm::StringRef Text, const Folders &In);

/// The command \p Words as one to paste into a shell in which `d` is an empty
/// folder. It leaves out the words that name something in \p Helpers.
std::string pasteable(llvm::ArrayRef<std::string> Words, const Folders &In,
                      llvm::StringRef Helpers);

} // namespace everyflag

#endif
