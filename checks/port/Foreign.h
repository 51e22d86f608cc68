// Finds one vendor's names in code that is built for the other.

#ifndef EVERYFLAG_CHECKS_PORT_FOREIGN_H
#define EVERYFLAG_CHECKS_PORT_FOREIGN_H

#include "checks/Context.h"

namespace everyflag {

/// Where \p Unit is built for the other vendor than \p Owner.
Cond foreignTo(IndexedBuild &Build, const Compilation &Unit, Vendor Owner);
/// Spares nearly all arms the look at each of their units.
bool mayBeForeign(IndexedBuild &Build, const SourceFile &File, uint32_t Arm,
                  Vendor Owner);

/// Whether the project ports itself with macros such as `#define hipFree
/// cudaFree`.
bool portsByAliases(const Sources &Code);

/// Asks Clang whether the \p Wanted names of \p File are undeclared in the
/// other vendor's build, and calls \p Report for the first that is.
void verifyForeignNames(
    Context &C, IndexedBuild &Build, const SourceFile &File,
    llvm::function_ref<bool(const Mention &)> Wanted,
    const std::function<void(const Mention &, Evidence)> &Report);

Suspect foreignSuspect(const SourceFile &File, const Mention &M);

} // namespace everyflag

#endif
