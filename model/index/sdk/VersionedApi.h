// The vendors' names that only some releases have.

#ifndef EVERYFLAG_MODEL_INDEX_SDK_VERSIONEDAPI_H
#define EVERYFLAG_MODEL_INDEX_SDK_VERSIONEDAPI_H

#include "model/index/Project.h"

namespace everyflag {

/// Those in \p File. A field is a guess from its name, which Clang has to
/// confirm.
std::vector<Mention> findVersionedMentions(Project &Subject,
                                           const SourceFile &File);

/// Where the build uses a release of the row's SDK from after it was removed.
Cond whereGone(IndexedBuild &Build, const ApiName &Row);
/// Where it uses one from before it came; never, unless the build states a
/// minimum.
Cond whereNotYet(IndexedBuild &Build, const ApiName &Row);

/// Whether \p C tests a number that may be the SDK's version by another name.
bool hangsOnOtherVersion(IndexedBuild &Build, Cond C);

} // namespace everyflag

#endif
