// Tells what was not read of a build, and where that could change a fact.
//
// An uncertainty is kept with the smallest thing that it can change:
//
//   acme_tune(app)         app's compile commands and link line, and those of
//                          the targets that link app
//   acme_use_pool()        those of all targets in this folder and below
//   add_library(x gen.cu)  the whole build's sources, if gen.cu is absent
//
// The conditions of a command's or a binary's own uncertainties are right only
// where that command runs or that binary is built.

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

/// What the report lists for \p Build, whether or not it touches any fact.
std::vector<Unchecked> listedAsUnchecked(const BuildModel &Build);

} // namespace everyflag

#endif
