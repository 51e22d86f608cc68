// Keeps a result for as long as all that was read for it stays the same.
//
// The tree notes each file that is read. A result is stored with a hash of
// each, so an edit to main.cpp keeps the builds' models and drops the findings.
// A new or deleted file drops both, since a glob could have seen it.

#ifndef EVERYFLAG_MODEL_SUPPORT_RESULTCACHE_H
#define EVERYFLAG_MODEL_SUPPORT_RESULTCACHE_H

#include "model/support/Cache.h"
#include "model/support/Tree.h"

namespace everyflag {

class ResultCache {
public:
  /// \p Key has all that the result depends on besides the tree and the limits.
  /// With an empty one nothing is kept.
  ResultCache(const Cache &Kept, Tree &Files, const std::string &Key);

  std::optional<std::string> load() const;
  void store(llvm::StringRef Result) const;

private:
  const Cache &Kept;
  Tree &Files;
  std::string Key;
};

} // namespace everyflag

#endif
