// Finds the options, and the -D settings of scripts, presets and CI jobs, that
// no CMake code reads.
//
// A script may configure other projects too, and pass -D to a compiler. So its
// setting counts only if it is plainly meant for this build:
//
//   cmake -DDEMO_GPU=ON                    the options are DEMO_CUDA, DEMO_MPI
//   cmake -DUSE_GPU=ON -DUSE_MPI=ON -DUSE_LOG=ON    the other two are options

#ifndef EVERYFLAG_MODEL_BUILD_CMAKE_IDLESETTINGS_H
#define EVERYFLAG_MODEL_BUILD_CMAKE_IDLESETTINGS_H

#include "model/build/BuildSystem.h"

namespace everyflag::cmake {

std::vector<IdleSetting> findIdleSettings(Tree &Files, const BuildModel &Build);

} // namespace everyflag::cmake

#endif
