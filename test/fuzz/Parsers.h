// Feeds arbitrary bytes to the parsers, each inside a small project.

#ifndef EVERYFLAG_TEST_FUZZ_PARSERS_H
#define EVERYFLAG_TEST_FUZZ_PARSERS_H

#include "llvm/ADT/StringRef.h"

namespace everyflag {

/// \p Parser is one of those that test/fuzz/run lists. False if it is not.
bool feed(llvm::StringRef Parser, llvm::StringRef Bytes);

} // namespace everyflag

#endif
