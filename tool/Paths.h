// Paths as the user gives and reads them, and the project that one belongs to.

#ifndef EVERYFLAG_TOOL_PATHS_H
#define EVERYFLAG_TOOL_PATHS_H

#include "model/build/BuildModel.h"
#include "llvm/Support/Error.h"

namespace everyflag {

inline constexpr llvm::StringLiteral SettingsName = "everyflag.toml";

const std::string &workingFolder();
/// \p Path relative to the working folder; empty stays empty.
std::string shown(llvm::StringRef Path);
std::string shown(const Place &Where);

/// \p Text with words in place of the names that everyflag makes up for itself.
std::string withoutInternalNames(llvm::StringRef Text);

/// The absolute path with links resolved, or an error that names the cause.
llvm::Expected<std::string> resolvePath(llvm::StringRef Path);

/// The nearest folder at or above \p Path that has a `project()`, a Makefile or
/// a `.git`; failing that, the folder of \p Path. For a file, the outermost in
/// the same repository, since any of the builds there may compile it. A folder
/// with settings comes first in both cases.
std::string findRoot(llvm::StringRef Path);

} // namespace everyflag

#endif
