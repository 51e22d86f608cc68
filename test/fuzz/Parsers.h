// Feeds arbitrary bytes to the parsers, each inside a small project.

#ifndef EVERYFLAG_TEST_FUZZ_PARSERS_H
#define EVERYFLAG_TEST_FUZZ_PARSERS_H

#include "llvm/ADT/StringRef.h"

namespace everyflag {

/// \p Parser is `cmake`, `make`, `python`, `condition` or `template`. False if
/// it is none of them.
bool feed(llvm::StringRef Parser, llvm::StringRef Bytes);

} // namespace everyflag

#endif
