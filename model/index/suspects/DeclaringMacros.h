// A macro that stands among declarations may declare the names that it is
// given, as `MOCK_METHOD(int, load, ())` does. If it comes from a header that
// is not read, or rests on one, Clang cannot see that either.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_DECLARINGMACROS_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_DECLARINGMACROS_H

#include "model/index/Outline.h"

namespace everyflag {

/// Whether \p File gives \p Word to such a macro, in an arm that \p IsOn.
bool mayBeDeclaredByMacro(const SourceFile &File, const Outline &Shape,
                          Name Word, llvm::function_ref<bool(uint32_t)> IsOn);

} // namespace everyflag

#endif
