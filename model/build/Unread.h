// Tells what was not read of a build, and where that could change a fact.

#ifndef EVERYFLAG_MODEL_BUILD_UNREAD_H
#define EVERYFLAG_MODEL_BUILD_UNREAD_H

#include "model/build/BuildModel.h"
#include "model/logic/Uncertainty.h"

namespace everyflag {

/// Those that touch any of \p Needed: of the build as a whole, of \p Command
/// and of \p Linked. Either of these may be null.
Uncertainties unreadFor(const BuildModel &Build, Facts Needed,
                        const Flags *Command = nullptr,
                        const Binary *Linked = nullptr);

/// Where one of those holds.
Cond whereUnread(const BuildModel &Build, Facts Needed,
                 const Flags *Command = nullptr,
                 const Binary *Linked = nullptr);

/// Those of the build as a whole, and of the package config of \p Import.
Uncertainties unreadFor(const BuildModel &Build, const UnfoundImport &Import);

} // namespace everyflag

#endif
