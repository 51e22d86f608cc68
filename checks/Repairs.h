// The edits that mend findings. Each gives nothing where it is not certain.

#ifndef EVERYFLAG_CHECKS_REPAIRS_H
#define EVERYFLAG_CHECKS_REPAIRS_H

#include "checks/Finding.h"
#include "model/index/Project.h"

namespace everyflag {

/// From the first token to the last. A generated file cannot be edited.
std::optional<Edit> replaceTokens(const SourceFile &File, const Token &First,
                                  const Token &Last, std::string Text);

/// Turns `#ifdef X` and `defined(X)` into a test of the value.
std::optional<Edit> testValue(const SourceFile &File, const MacroTest &Test);
/// The reverse, where the value is only taken as true or false.
std::optional<Edit> testDefined(const SourceFile &File, const MacroTest &Test);

/// Includes \p Header above \p Test, spelt as other files do.
std::optional<Edit> includeAbove(IndexedBuild &Build, const SourceFile &File,
                                 const MacroTest &Test,
                                 const SourceFile &Header);

/// Links \p Item to \p Linked in all configurations.
std::optional<Edit> linkTo(Tree &Files, const BuildModel &Build,
                           const Binary &Linked, llvm::StringRef Item);

} // namespace everyflag

#endif
