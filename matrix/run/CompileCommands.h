// The commands with which a configured cell would compile its sources.

#ifndef EVERYFLAG_MATRIX_RUN_COMPILECOMMANDS_H
#define EVERYFLAG_MATRIX_RUN_COMPILECOMMANDS_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace everyflag {

struct UnitCommand {
  /// Both are absolute.
  std::string File, Folder;
  /// The compiler and its flags, without sources, outputs and what is linked.
  std::vector<std::string> Words;

  /// The command that only checks the file, and writes nothing.
  std::vector<std::string> syntaxOnly() const;
};

/// From the compile_commands.json in \p Folder; none if there is no such file.
std::vector<UnitCommand> commandsInDatabase(const std::string &Folder);

/// From what `make -n -w` printed in \p Folder; none if a compiler's command
/// needs a shell to be understood.
std::vector<UnitCommand> commandsInDryRun(llvm::StringRef Output,
                                          const std::string &Folder);

} // namespace everyflag

#endif
