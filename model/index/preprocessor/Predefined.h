// What a macro is before the project's first `#define` of it: the compiler's,
// an SDK's, or one that only the user or an unread header could define.

#ifndef EVERYFLAG_MODEL_INDEX_PREPROCESSOR_PREDEFINED_H
#define EVERYFLAG_MODEL_INDEX_PREPROCESSOR_PREDEFINED_H

#include "model/index/preprocessor/Macros.h"
#include "model/packages/Api.h"

namespace everyflag {

struct OutsideMacro {
  Cond When;
  const Macro *Meaning;
};

/// The macro that a compiler, a platform or an SDK is known to define under
/// this name when compiling with \p Command.
std::optional<OutsideMacro> findPredefined(llvm::StringRef Macro,
                                           const Flags &Command, Logic &L,
                                           MacroPool &Pool);
/// The names that findPredefined knows.
llvm::ArrayRef<llvm::StringRef> predefinedNames();

/// The macros that including \p Header defines.
std::vector<std::pair<llvm::StringRef, OutsideMacro>>
macrosOfHeader(const VendorHeader &Header, const Flags &Command, Logic &L,
               MacroPool &Pool);

/// A macro whose presence is a variable of \p Kind, and whose value is another.
OutsideMacro freeMacro(llvm::StringRef Macro, VariableKind Kind, Logic &L,
                       MacroPool &Pool);

/// The macro that a variable of freeMacro stands for.
llvm::StringRef macroOf(const Variable &V);

/// Holds where \p V's compiler reads the file: by \p Command, or because a
/// foreign variable swaps the compiler, as a user of a header can.
Cond compiledBy(Vendor V, const Flags &Command, Logic &L);

/// Where the macros of nccl.h are those of the release 2.Minor.Patch or of an
/// older one.
Cond ncclAtMost(Logic &L, int64_t Minor, int64_t Patch);

} // namespace everyflag

#endif
