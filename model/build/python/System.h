// The build systems of Python packages.

#ifndef EVERYFLAG_MODEL_BUILD_PYTHON_SYSTEM_H
#define EVERYFLAG_MODEL_BUILD_PYTHON_SYSTEM_H

#include "model/build/BuildSystem.h"

namespace everyflag::python {

/// That of a setup.py.
const BuildSystem &setuptools();
/// That of a pyproject.toml which has scikit-build-core run CMake.
const BuildSystem &scikitBuild();

} // namespace everyflag::python

#endif
