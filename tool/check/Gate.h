// Keeps a run that checked little or nothing from passing `--min-checked`.

#ifndef EVERYFLAG_TOOL_CHECK_GATE_H
#define EVERYFLAG_TOOL_CHECK_GATE_H

#include "tool/Workspace.h"
#include "tool/check/Report.h"

namespace everyflag {

class Project;

/// Names in \p R each file and folder that could not be read. Nobody knows how
/// many arms it has, so it counts as one that is not read.
void countUnread(Workspace &Space, Project &Subject, Report &R);

/// Why the run fails the gate; empty if it passes.
std::string shortfallOf(const Workspace &Space, const Arguments &Args,
                        const Coverage &Done, bool HasChecks);

} // namespace everyflag

#endif
