// States what the code relies on. It stands in for `assert`, which NDEBUG turns
// off: LLVM's headers need that macro to match its libraries.

#ifndef EVERYFLAG_MODEL_SUPPORT_INVARIANT_H
#define EVERYFLAG_MODEL_SUPPORT_INVARIANT_H

#include "llvm/Support/ErrorHandling.h"

namespace everyflag {

/// A build for the tests stops at an invariant that does not hold.
inline constexpr bool ChecksInvariants = EVERYFLAG_CHECK_INVARIANTS != 0;

/// \p Holds must have no effects, since a release does not evaluate it.
#define EVERYFLAG_INVARIANT(Holds, Text)                                       \
  (!::everyflag::ChecksInvariants || (Holds)                                   \
       ? static_cast<void>(0)                                                  \
       : llvm::report_fatal_error("broken invariant in " __FILE__ ": " Text))

} // namespace everyflag

#endif
