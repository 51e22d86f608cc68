// Turns the extensions that a script passes to setup() into units and binaries.

#ifndef EVERYFLAG_MODEL_BUILD_PYTHON_EXTENSIONS_H
#define EVERYFLAG_MODEL_BUILD_PYTHON_EXTENSIONS_H

#include "model/build/python/Interpreter.h"

namespace everyflag::python {

/// Whether \p Name is setup(), or makes an extension.
bool isSetupFunction(llvm::StringRef Name);
Term callSetupFunction(Interpreter &I, const Atom &Callee,
                       const Arguments &Args);

} // namespace everyflag::python

#endif
