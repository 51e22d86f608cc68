// Reads the configure presets of a CMake project.

#ifndef EVERYFLAG_MODEL_BUILD_CMAKE_PRESETS_H
#define EVERYFLAG_MODEL_BUILD_CMAKE_PRESETS_H

#include "model/build/BuildModel.h"
#include "model/support/Tree.h"

namespace everyflag {

/// The cache variables of each preset in \p Folder's CMakePresets.json and
/// CMakeUserPresets.json, with those that it inherits. Empty without either
/// file.
llvm::Expected<std::map<std::string, Pins>> readPresets(Tree &Files,
                                                        llvm::StringRef Folder);

} // namespace everyflag

#endif
