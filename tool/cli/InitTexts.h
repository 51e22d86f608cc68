// The files that `init` writes, for the flags that it was given.
//
// The hook and the workflow have to run the check that made the baseline. So
// each flag goes into the settings if they are new and have a key for it, and
// otherwise into both of their commands.

#ifndef EVERYFLAG_TOOL_CLI_INITTEXTS_H
#define EVERYFLAG_TOOL_CLI_INITTEXTS_H

#include "tool/cli/Commands.h"

namespace everyflag {

struct InitTexts {
  std::string SettingsFile, Workflow;
  /// An item of pre-commit's `repos`.
  std::string Hook;
};

/// \p Root is the project's folder in \p Repository.
llvm::Expected<InitTexts> initTextsFor(const Arguments &Args,
                                       const std::string &Repository,
                                       const std::string &Root,
                                       bool HasSettings);

} // namespace everyflag

#endif
