// The variables that build files and sources both ask about, each under its own
// spelling: platform, compiler and SDK versions.

#ifndef EVERYFLAG_MODEL_BUILD_MACHINE_H
#define EVERYFLAG_MODEL_BUILD_MACHINE_H

#include "model/logic/Logic.h"
#include "model/packages/Api.h"

namespace everyflag {

/// Holds where the platform is \p Name: Linux, Windows or Darwin.
Cond platformIs(Logic &L, llvm::StringRef Name);
/// \p Name is one of processorNames().
Cond processorIs(Logic &L, llvm::StringRef Name);
/// \p Name is CMake's id for the host compiler.
Cond compilerIs(Logic &L, llvm::StringRef Name);
Cond devicePass(Logic &L);
/// The variable for whether the user names hipcc or nvcc_wrapper as CMake's
/// CXX.
inline constexpr llvm::StringLiteral CxxDriver = "CXX";

llvm::ArrayRef<const char *> platformNames();
llvm::ArrayRef<const char *> processorNames();
llvm::ArrayRef<const char *> compilerNames();

/// A variable that indexes releases(V).
VariableId sdkVersion(Logic &L, Vendor V);

/// Which compilers run on which platforms.
Cond machineExists(Logic &L);

} // namespace everyflag

#endif
