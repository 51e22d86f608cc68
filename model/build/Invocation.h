// A configuration as the user would pass it to the project's build system.

#ifndef EVERYFLAG_MODEL_BUILD_INVOCATION_H
#define EVERYFLAG_MODEL_BUILD_INVOCATION_H

#include "model/build/BuildModel.h"

namespace everyflag {

using Settings = std::vector<std::pair<std::string, std::string>>;

/// The pins, and the options that are not at their defaults in \p Values.
Settings settingsOf(const BuildModel &Build, const Configuration &Values);

/// Removes the varied macros from \p Passed, and returns the environment that
/// hands them to the compilers.
Settings takeMacros(const BuildModel &Build, Settings &Passed);

struct Invocation {
  const BuildSystem *System = nullptr;
  std::string File;
  Settings Passed;
  /// The target to build, or empty for all.
  std::string Target;
  /// For a compilation database.
  RecordedCommand Recorded = {};
  Settings Environment = {};

  /// A POSIX shell command that builds it when run in \p Folder.
  std::string command(llvm::StringRef Folder) const;

  /// The parts of such a command. The top file's folder, seen from \p Folder;
  /// the environment, with a space behind each variable; and the options but
  /// for the goal, with a space before each.
  std::string sourceFrom(llvm::StringRef Folder) const;
  std::string environmentWords() const;
  std::string optionWords() const;
};

/// Builds \p Target, which is a unit's.
Invocation invocationOf(const BuildModel &Build, Settings Passed,
                        const std::string &Target);

/// \p Word as one word of a POSIX shell.
std::string shellQuote(llvm::StringRef Word);

} // namespace everyflag

#endif
