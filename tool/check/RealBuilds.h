// `check --verify`: tries findings with the project's own build tools, in a
// copy of the project.
//
// A finding is reproduced if its witness fails at its line, or fails while the
// default options build. It is refuted, and dropped, if it says that the build
// fails and its witness builds. Anything else is not buildable here.

#ifndef EVERYFLAG_TOOL_CHECK_REALBUILDS_H
#define EVERYFLAG_TOOL_CHECK_REALBUILDS_H

#include "model/index/Project.h"
#include "tool/SettingsFile.h"
#include "tool/Terminal.h"
#include "tool/check/Report.h"
#include "tool/cli/Commands.h"

namespace everyflag {

llvm::Error tryWithRealTools(Report &Found, Project &Subject,
                             const ProjectSettings &Saved,
                             const Arguments &Args, ProgressLine &Line);

} // namespace everyflag

#endif
