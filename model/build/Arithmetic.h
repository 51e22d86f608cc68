// Integer operators as C has them, for CMake's math() and for #if.

#ifndef EVERYFLAG_MODEL_BUILD_ARITHMETIC_H
#define EVERYFLAG_MODEL_BUILD_ARITHMETIC_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace everyflag {

/// How tightly a binary operator binds, from 1 for `||`; 0 for other text.
int precedenceOf(llvm::StringRef Operator);

/// Nothing for a division by zero. Overflow wraps.
std::optional<int64_t> applyOperator(int64_t A, llvm::StringRef Operator,
                                     int64_t B);

/// Nothing unless \p Text is an expression of numbers alone.
std::optional<int64_t> evaluateArithmetic(llvm::StringRef Text);

} // namespace everyflag

#endif
