// Leaves one finding for each cause.

#ifndef EVERYFLAG_CHECKS_TRIAGE_H
#define EVERYFLAG_CHECKS_TRIAGE_H

#include "checks/Exemptions.h"
#include "checks/Finding.h"
#include "model/support/Tree.h"

namespace everyflag {

/// Whether a NOLINT comment in \p Text, with clang-tidy's rules, covers \p Line
/// for \p Check. Ids of other tools' checks are ignored.
bool isSuppressed(llvm::StringRef Text, unsigned Line, llvm::StringRef Check);

/// Drops the findings that a comment suppresses, that repeat another build's,
/// or that only follow from another. The rest are in the order of their places.
std::vector<Finding>
triage(std::vector<Finding> Findings, Tree &Files,
       llvm::function_ref<void(const Finding &, const Exemption &)> Dropped);

} // namespace everyflag

#endif
