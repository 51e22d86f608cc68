// Tells from the tokens around a name whether it is in a constant expression.

#ifndef EVERYFLAG_MODEL_INDEX_SDK_CONSTANTUSES_H
#define EVERYFLAG_MODEL_INDEX_SDK_CONSTANTUSES_H

#include "model/index/Token.h"
#include "llvm/ADT/ArrayRef.h"

namespace everyflag {

/// True only where the language leaves no doubt: in the value of a `constexpr`
/// variable, the size of a `__shared__` array, a `static_assert`, an
/// `if constexpr`, a launch bound, or as the last argument of a template.
bool hasToBeConstant(llvm::ArrayRef<Token> Tokens, size_t Position);

} // namespace everyflag

#endif
