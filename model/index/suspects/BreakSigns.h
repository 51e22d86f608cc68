// Picks the arms that a plain run compiles: those with the likeliest signs of a
// break (Signs.h).
//
// The code that the default options compile is taken to be right. So a name or
// a call that it has too is no sign, however odd it looks.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_BREAKSIGNS_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_BREAKSIGNS_H

#include "model/index/change/AffectedCode.h"
#include "model/index/suspects/StrayNames.h"

namespace everyflag {

class BreakSigns {
public:
  /// Unless \p TakesAll, it keeps only a few of the signs that tell little.
  BreakSigns(Project &Subject, StrayNames &Strays, bool TakesAll);
  BreakSigns(const BreakSigns &) = delete;
  BreakSigns &operator=(const BreakSigns &) = delete;

  /// The arms that have a sign.
  std::vector<Site> Sites;

private:
  llvm::DenseSet<Name> Names;
};

} // namespace everyflag

#endif
