// Lets a build be checked for a release of an SDK that its files refuse.
//
//   if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
//     message(FATAL_ERROR "CUDA 13 is not supported")
//
// Such a build compiles nothing with CUDA 13, and so nothing would break. To
// learn what would, its files are shown the newest release that they accept,
// and only the sources see the one that was asked for.

#ifndef EVERYFLAG_MODEL_BUILD_SDKMOVE_H
#define EVERYFLAG_MODEL_BUILD_SDKMOVE_H

#include "model/build/BuildModel.h"
#include "model/packages/Api.h"

namespace everyflag {

/// Does that, if \p Build never uses \p V's SDK at the release \p Wanted, an
/// index into releases(V), but does at an older one.
void liftRefusal(BuildModel &Build, Vendor V, int64_t Wanted);

/// The constraint that liftRefusal() got round; null if there was none.
const Constraint *liftedRefusal(const BuildModel &Build, Vendor V);

} // namespace everyflag

#endif
