// The limits that the settings and the command line choose.

#ifndef EVERYFLAG_TOOL_LIMITCHOICES_H
#define EVERYFLAG_TOOL_LIMITCHOICES_H

#include "model/support/Limits.h"
#include "tool/cli/Commands.h"
#include "llvm/Support/raw_ostream.h"
#include <map>

namespace everyflag {

using LimitValues = std::map<Limit, uint64_t>;

/// Fails with a "did you mean".
llvm::Expected<const LimitRow *> limitNamed(llvm::StringRef Name);

/// Sets all limits for one project: the defaults, then \p OfSettings, then the
/// command line.
llvm::Error applyLimits(const LimitValues &OfSettings, const Arguments &Args);

/// A line for each limit, with tabs: its name, its default, the most that the
/// settings and the command line can choose, and what it counts.
void printLimits(llvm::raw_ostream &Out);

} // namespace everyflag

#endif
