// The common C++ standard headers, precompiled once for each language. They
// would be most of the time of a parse.

#ifndef EVERYFLAG_MODEL_VERIFY_PREAMBLES_H
#define EVERYFLAG_MODEL_VERIFY_PREAMBLES_H

#include "model/support/Cache.h"
#include "model/verify/Parse.h"

namespace everyflag {

class Preambles {
public:
  explicit Preambles(const Cache &Kept) : Kept(Kept) {}

  /// Readies \p Input for the preamble that it returns, which may be empty.
  llvm::StringRef prepare(ParseInput &Input);

private:
  struct Preamble {
    ParseInput Source;
    Cache::Entry Compiled;
    /// Read when a name is first doubted.
    std::optional<llvm::StringSet<>> Globals;
  };

  const Cache &Kept;
  std::map<std::vector<std::string>, Preamble> ByLanguage;
};

} // namespace everyflag

#endif
