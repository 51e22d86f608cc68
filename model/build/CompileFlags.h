// Reads the words of a compile command.

#ifndef EVERYFLAG_MODEL_BUILD_COMPILEFLAGS_H
#define EVERYFLAG_MODEL_BUILD_COMPILEFLAGS_H

#include "model/build/Reading.h"

namespace everyflag {

/// Adds to \p Out what \p Words say, with paths taken from \p Folder. Returns
/// the words that are neither flags nor their arguments.
Value readFlags(Reading &R, const Value &Words, llvm::StringRef Folder,
                Flags &Out);

/// Adds a unit for each source that a command of a compiler, run in \p Folder,
/// compiles. \p Unread could have changed the words.
void readCompileCommand(Reading &R, llvm::StringRef Target,
                        llvm::StringRef Folder, const Value &Program,
                        const Value &Arguments,
                        llvm::ArrayRef<Uncertainty> Unread = {});

/// \p Text is as after `-D`.
void addDefinition(Reading &R, Cond When, llvm::StringRef Text, Flags &Out);
void addIncludeFolder(Reading &R, Cond When, llvm::StringRef Path,
                      llvm::StringRef Base, Flags &Out);
/// Notes where \p Program, the name of a compiler, is one for GPUs.
void noteCompiler(Cond When, llvm::StringRef Program, Flags &Out);

/// \p Word as the shell passes it on.
std::string withoutShellQuotes(llvm::StringRef Word);

} // namespace everyflag

#endif
