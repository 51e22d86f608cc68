// The marks that an edit leaves in the arms that its author did not build, as
// the tokens of one file show them: a name that nothing declares any more, or
// only a header that is not included; a call with another number of arguments
// than any declaration takes; and a member that is restated in another form.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_SIGNS_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_SIGNS_H

#include "model/index/suspects/StrayNames.h"

namespace everyflag {

/// A name, and the count of its arguments or one of the following.
using Sign = std::pair<Name, uint32_t>;
inline constexpr uint32_t NameIsUndeclared = NoIndex - 2,
                          NameIsOutOfSight = NoIndex - 3,
                          NameHasOtherForm = NoIndex - 4;

/// \p IsTelling works out whether more than its being odd says that the name is
/// the project's own.
using SignReceiver = llvm::function_ref<void(
    Sign, uint32_t Arm, llvm::function_ref<bool()> IsTelling)>;
void forEachSign(Project &Subject, StrayNames &Strays, const SourceFile &File,
                 SignReceiver Receive);

} // namespace everyflag

#endif
