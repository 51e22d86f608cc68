// Turns a build into bytes for the cache, and back.

#ifndef EVERYFLAG_MODEL_BUILD_PACKEDBUILD_H
#define EVERYFLAG_MODEL_BUILD_PACKEDBUILD_H

#include "model/build/BuildModel.h"

namespace everyflag {

/// Leaves out the formulas that were needed only to read it, which are most.
std::string packBuild(const BuildModel &Build);
BuildModel unpackBuild(llvm::StringRef Bytes);

} // namespace everyflag

#endif
