// Tells from a command's flags where a warning stops the build.

#ifndef EVERYFLAG_MODEL_BUILD_WARNINGS_H
#define EVERYFLAG_MODEL_BUILD_WARNINGS_H

#include "model/build/BuildModel.h"

namespace everyflag {

/// A warning for which GCC complains of all the code that Clang does.
struct CommonWarning {
  /// As after `-W`, for GCC; and for Clang, if that is another.
  llvm::StringRef Name;
  /// The least that turns it on in GCC, for C++ and for C.
  enum Level : uint8_t { Default, All, Extra, OnRequest } InCxx, InC = InCxx;
  llvm::StringRef ClangName = Name;
};
llvm::ArrayRef<CommonWarning> commonWarnings();

/// \p Warning is GCC's name for one of those, as in `unused-variable`.
Cond whereFatal(const Flags &Command, llvm::StringRef Warning);

} // namespace everyflag

#endif
