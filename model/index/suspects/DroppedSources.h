// Finds the sources that a build has most likely dropped by mistake.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_DROPPEDSOURCES_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_DROPPEDSOURCES_H

#include "model/index/Project.h"

namespace everyflag {

/// Those that stand among the build's own, and that no build file names.
std::vector<const SourceFile *> droppedSources(Project &Subject,
                                               const IndexedBuild &Build);

} // namespace everyflag

#endif
