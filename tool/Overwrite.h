// Changes a file that is the user's.
//
// A new file that is renamed over the old one would have another owner, and
// none of its hard links or access lists. So the file itself is written to, and
// a copy of its old text lies beside it for as long as that takes.

#ifndef EVERYFLAG_TOOL_OVERWRITE_H
#define EVERYFLAG_TOOL_OVERWRITE_H

#include "llvm/Support/Error.h"

namespace everyflag {

/// If it fails, the file is as it was, or the error names the copy. \p Path may
/// also be new, a pipe or a device.
llvm::Error overwrite(const std::string &Path, llvm::StringRef Text);

/// Whether \p Path is where standard output goes, as /dev/stdout is.
bool isStandardOutput(const std::string &Path);

} // namespace everyflag

#endif
