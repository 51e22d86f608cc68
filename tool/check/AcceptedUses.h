// The places that an accepted finding stands for.
//
//   pool.h     #if USE_POOL / int pooled; / #endif
//   old.cpp    int count() { return pooled; }       reported, and accepted
//   new.cpp    int twice() { return 2 * pooled; }   written later
//
// One cause gives one finding, at its first use, so the entry for old.cpp would
// hide new.cpp too. To prevent that, an entry records the lines that had the
// name when it was written. If there is another such line now, the check runs
// again with the accepted uses taken out of the way. So a new use is reported
// only if the check itself proves it.

#ifndef EVERYFLAG_TOOL_CHECK_ACCEPTEDUSES_H
#define EVERYFLAG_TOOL_CHECK_ACCEPTEDUSES_H

#include "tool/check/Lint.h"

namespace everyflag {

struct AcceptedUses {
  std::vector<std::string> Names;
  /// By file, a hash of each line that has one of the names. Empty for a
  /// finding that stands for one place.
  std::map<std::string, std::multiset<std::string>> Lines;

  bool hasNameOf(const Reported &F) const;
  bool hasLineOf(const Reported &F) const;
  auto operator<=>(const AcceptedUses &) const = default;
};

/// One for each of \p Findings.
std::vector<AcceptedUses> usesOf(Workspace &Space,
                                 llvm::ArrayRef<const Reported *> Findings);

/// A finding that the baseline hides, with what its entry records.
using HiddenFinding = std::pair<const Reported *, const AcceptedUses *>;

/// The findings on the lines that \p Hidden do not record.
llvm::Expected<Report> checkNewUses(Linter &Lint, Workspace &Space,
                                    const Arguments &Args,
                                    llvm::ArrayRef<HiddenFinding> Hidden);

} // namespace everyflag

#endif
