// What a setup script can ask the installed PyTorch, and the flags that it
// adds.
//
// PyTorch is built for CUDA, for ROCm or for neither. That is the option
// `torch`, which a user sets by installing one. It has the values `rocm` and
// `cpu` only if the script asks about them, so a project that knows nothing of
// ROCm is not checked there.

#ifndef EVERYFLAG_MODEL_BUILD_PYTHON_TORCH_H
#define EVERYFLAG_MODEL_BUILD_PYTHON_TORCH_H

#include "model/build/python/Library.h"

namespace everyflag::python {

inline constexpr llvm::StringLiteral TorchOption = "torch";

/// Where the option is \p Kind: cuda, rocm or cpu.
Cond torchIs(Reading &R, llvm::StringRef Kind);

Handlers torchValues();
Handlers torchFunctions();

/// Adds the macros that BuildExtension defines for the extension \p Name.
void addTorchMacros(Reading &R, llvm::StringRef Name, bool ForGpu, Flags &Out);
/// Adds the vendors' libraries that are loaded with PyTorch's own.
void addTorchLibraries(Reading &R, Binary &Out);
/// The flags under "nvcc" as the GPU compiler gets them.
Value flagsForGpu(Reading &R, const Value &Given);

} // namespace everyflag::python

#endif
