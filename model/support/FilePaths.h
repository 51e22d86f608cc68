// Works on the text of paths, and never looks at the disk.

#ifndef EVERYFLAG_MODEL_SUPPORT_FILEPATHS_H
#define EVERYFLAG_MODEL_SUPPORT_FILEPATHS_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace everyflag {

/// Paths in the model are absolute and have no `.` or `..` in them.
std::string joinPath(llvm::StringRef Base, llvm::StringRef Path);
bool isWithin(llvm::StringRef Folder, llvm::StringRef Path);
std::string relativePath(llvm::StringRef From, llvm::StringRef Path);

enum class FileType : uint8_t { Other, C, Cxx, Cuda, Hip, Header };
FileType fileTypeOf(llvm::StringRef Path);

} // namespace everyflag

#endif
