// Where a build has a release of an SDK that refuses a row of the tables.

#ifndef EVERYFLAG_MODEL_INDEX_SDK_VERSIONEDAPI_H
#define EVERYFLAG_MODEL_INDEX_SDK_VERSIONEDAPI_H

#include "model/index/Project.h"

namespace everyflag {

/// Where the build takes the row's library from the row's vendor.
Cond whereInUse(IndexedBuild &Build, const ApiName &Row);

/// Where the release of the row's SDK is from after it was removed.
Cond whereGone(IndexedBuild &Build, const ApiName &Row);
/// Where it is from before it came; never, unless the build states a minimum.
/// For NCCL, which has releases of its own, it is \p Guard that has to.
Cond whereNotYet(IndexedBuild &Build, const ApiName &Row, Cond Guard);

/// Whether the build files get a copy of the row's library that need not be the
/// SDK's, as projects do for CCCL.
bool mayBringOwnCopy(IndexedBuild &Build, const ApiName &Row);

/// Holds where the unknown macros that choose the back end have the values that
/// they have in \p Example. Those are named after \p Owner's SDK, or decide
/// whether \p Unit includes it.
Cond backEndAsIn(IndexedBuild &Build, const Compilation &Unit, Vendor Owner,
                 Cond Fault, const Configuration &Example);

/// Whether \p Guard holds in \p Example, within \p Given, only for some values
/// of what may be the release of the row's library by another name: a number,
/// or one of the vendor's macros. With \p TrustsCompilers, a compiler's own
/// macros are not such.
bool hangsOnOtherVersion(IndexedBuild &Build, const ApiName &Row, Cond Guard,
                         const Configuration &Example, Cond Given,
                         bool TrustsCompilers);

} // namespace everyflag

#endif
