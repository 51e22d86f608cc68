// GNU Make as a build system.

#ifndef EVERYFLAG_MODEL_BUILD_MAKE_SYSTEM_H
#define EVERYFLAG_MODEL_BUILD_MAKE_SYSTEM_H

#include "model/build/BuildSystem.h"

namespace everyflag::make {

const BuildSystem &buildSystem();

} // namespace everyflag::make

#endif
