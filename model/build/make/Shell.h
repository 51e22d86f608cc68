// Splits a line for the shell into its commands, and follows those that write a
// file with echo, printf, cat, sed, cp or mv.

#ifndef EVERYFLAG_MODEL_BUILD_MAKE_SHELL_H
#define EVERYFLAG_MODEL_BUILD_MAKE_SHELL_H

#include "model/build/Reading.h"

namespace everyflag::make {

struct ShellCommand {
  /// As the program gets them, without quotes or redirections.
  Value Words;
  /// The file after `>` or `>>`.
  Value Output;
  bool Appends = false;
  /// Whether it reads what the command before it prints.
  bool Piped = false;
  /// Whether the shell decides if it runs, or a part of its words.
  bool Dynamic = false;
  bool OpensSubshell = false, ClosesSubshell = false;
};

/// `for Variable in Items; do Body; done`
struct ShellLoop {
  std::string Variable;
  Value Items;
  llvm::ArrayRef<ShellCommand> Body;

  /// The body with \p Item in place of the variable.
  std::vector<ShellCommand> roundFor(llvm::StringRef Item) const;
};

/// Takes the loop that \p Commands start with off them, if there is one.
std::optional<ShellLoop> takeLoop(llvm::ArrayRef<ShellCommand> &Commands);

/// \p Line is split at every space, those inside quotes too.
std::vector<ShellCommand> splitCommands(Reading &R, const Value &Line);

/// Adds what \p Commands write to the model's generated files. A file that any
/// other command writes to is left out, since it would be known only in part.
void followWrites(Reading &R, llvm::StringRef Folder,
                  llvm::ArrayRef<ShellCommand> Commands);

} // namespace everyflag::make

#endif
