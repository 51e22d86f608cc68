// Finds the builds in a project and reads them.

#ifndef EVERYFLAG_MODEL_BUILD_BUILDS_H
#define EVERYFLAG_MODEL_BUILD_BUILDS_H

#include "model/build/BuildSystem.h"

namespace everyflag {

/// The first place where a file of \p Build has \p Word outside a comment;
/// failing that, its top file.
Place findInBuild(Tree &Files, const BuildModel &Build, llvm::StringRef Word);

/// Reads the build whose top file is \p File.
llvm::Expected<BuildModel> readBuild(Tree &Files, llvm::StringRef File,
                                     const Pins &Pinned);

/// Reads each build file that is \p Wanted and that no other build reads: in
/// the order of buildSystems(), and outer folders first, but a package that is
/// the only build at the root before all. An error in a build at the root is
/// returned; one further down only costs that build, and is added to \p
/// Skipped. With \p OnlyFirst, those after the first may have only their File.
llvm::Expected<std::vector<BuildModel>>
readBuilds(Tree &Files, const Pins &Pinned,
           llvm::function_ref<bool(llvm::StringRef)> Wanted,
           std::vector<Unchecked> &Skipped, bool OnlyFirst = false);

} // namespace everyflag

#endif
