// Decides what CMake code that is not read could have changed.
//
// In principle it could change anything, and then no error would be left in a
// project with one unknown command. So it is taken to keep to the conventions:
//
//   acme_add_docs(manual)      docs, packaging or printing: changes no target
//   acme_add_library(x x.cpp)  makes x, and so changes those that link x
//   add_subdirectory(absent)   makes targets of any name
//   acme_tune(app)             changes the target that it is given
//   acme_use_pool()            changes all targets of this folder and below
//
// Each holds only in the configurations that get to the command.

#ifndef EVERYFLAG_MODEL_BUILD_CMAKE_UNREADCODE_H
#define EVERYFLAG_MODEL_BUILD_CMAKE_UNREADCODE_H

#include "model/build/cmake/Interpreter.h"

namespace everyflag::cmake {

/// A command that neither CMake nor the project defines.
void skipCommand(Interpreter &I, llvm::StringRef Name, Operands Args);
/// An include() of a file that is not in the project.
void skipModule(Interpreter &I, llvm::StringRef Name);
/// A file with a syntax error. If every configuration gets to it, the reading
/// fails.
void skipBrokenFile(Interpreter &I, const Place &Where, llvm::StringRef Error);
/// A download or an absent subdirectory, which runs in a folder of its own.
void skipDependency(Interpreter &I, llvm::StringRef Name, bool IsThirdParty,
                    const llvm::Twine &Reason);
/// Commands of the project that are at hand, and not run.
void skipBlock(Interpreter &I, llvm::ArrayRef<Command> Commands,
               const llvm::Twine &Reason,
               std::optional<Limit> Reached = std::nullopt);
/// The body of a routine or a loop that only sets variables.
void skipCostly(Interpreter &I, const Command &Block, Operands Args);
/// Whether the command, apart from those inside it, changes only variables.
bool isForVariables(const Command &C);

/// The unread code that may have made a target called \p Item, and the facts
/// that it then touches for those who link it.
Uncertainties makersOf(const Interpreter &I, llvm::StringRef Item);

} // namespace everyflag::cmake

#endif
