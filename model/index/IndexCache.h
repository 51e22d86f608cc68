// Keeps the index of all builds from one run to the next.
//
// The index rests on the builds and on the sources' directives, and not on the
// code between those. So most edits leave it as it is.

#ifndef EVERYFLAG_MODEL_INDEX_INDEXCACHE_H
#define EVERYFLAG_MODEL_INDEX_INDEXCACHE_H

#include "model/index/Sources.h"
#include "model/support/Cache.h"

namespace everyflag {

/// What following the includes of all builds comes to.
struct PackedWalk {
  /// For each build, its SourceIndex; empty for one that is left out.
  std::vector<std::string> Indexes;
  /// The files that were asked for on the way, in order.
  std::vector<std::string> Loaded;
  std::vector<Unchecked> Skipped;
  /// Files of which more than the directives count.
  std::vector<std::string> ReadWhole;
};

struct IndexCache {
  const Cache &Kept;
  /// Stands for the builds, and for the settings.
  std::string KeyOfBuilds;

  /// \p Walk runs in a child process, unless an earlier run's result still
  /// holds. So \p Code gets to the same state with the cache as without it.
  /// Nothing if that process failed.
  std::optional<PackedWalk>
  obtain(Sources &Code, llvm::function_ref<bool(const SourceFile &)> Wanted,
         llvm::function_ref<PackedWalk()> Walk) const;
};

} // namespace everyflag

#endif
