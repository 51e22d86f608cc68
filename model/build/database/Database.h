// Reads a compile_commands.json as a build whose options are macros.

#ifndef EVERYFLAG_MODEL_BUILD_DATABASE_DATABASE_H
#define EVERYFLAG_MODEL_BUILD_DATABASE_DATABASE_H

#include "model/build/Assumptions.h"
#include "model/build/BuildSystem.h"

namespace everyflag {

namespace database {
const BuildSystem &buildSystem();
} // namespace database

/// A macro's default is the value that the commands give it.
llvm::Expected<BuildModel> readDatabase(Tree &Files, llvm::StringRef File,
                                        const VariedMacros &Varied,
                                        const Pins &Pinned);

} // namespace everyflag

#endif
