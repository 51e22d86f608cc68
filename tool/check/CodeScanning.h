// What GitHub needs to know about a place, beyond what a finding has.

#ifndef EVERYFLAG_TOOL_CHECK_CODESCANNING_H
#define EVERYFLAG_TOOL_CHECK_CODESCANNING_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace everyflag {

/// The folder that GitHub takes paths to start from: the checkout in a job of
/// its own, and elsewhere the working folder.
const std::string &checkoutFolder();

/// The `primaryLocationLineHash` of each line of \p Text, which is the only
/// fingerprint that code scanning reads. GitHub's upload action computes it
/// too, and warns if ours differs.
std::vector<std::string> lineHashesOf(llvm::StringRef Text);

} // namespace everyflag

#endif
