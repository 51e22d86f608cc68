// Source text that stands in for the CUDA and HIP SDKs in a Clang parse.

#ifndef EVERYFLAG_MODEL_PACKAGES_DECLARATIONS_H
#define EVERYFLAG_MODEL_PACKAGES_DECLARATIONS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace everyflag {

/// A header that declares those names of \p Library that are \p Wanted, with
/// the types they need. Functions accept any arguments, which spares the table
/// the overloads and defaults that differ between releases.
std::string declareLibrary(llvm::StringRef Library,
                           llvm::function_ref<bool(llvm::StringRef)> Wanted);

/// What every library's header starts with: attributes, vector types, and in
/// CUDA mode the built-in variables and what a kernel launch calls.
llvm::StringRef declareLanguage();

/// The standard headers that some release of an SDK includes, with spaces
/// between them. Code may use those without including them itself.
llvm::StringRef standardHeadersOfSdks();

} // namespace everyflag

#endif
