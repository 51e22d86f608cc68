// CMake as a build system.

#ifndef EVERYFLAG_MODEL_BUILD_CMAKE_SYSTEM_H
#define EVERYFLAG_MODEL_BUILD_CMAKE_SYSTEM_H

#include "model/build/BuildSystem.h"

namespace everyflag::cmake {

const BuildSystem &buildSystem();

} // namespace everyflag::cmake

#endif
