// Finds where two objects of one program or library may define the same symbol.
//
// Two back ends define the same functions on purpose, and a build that accepts
// both at once is another fault. So of two definitions, one has to be there
// wherever the other is: the shared code has it, and a back end too.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_DUPLICATESYMBOLS_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_DUPLICATESYMBOLS_H

#include "model/index/suspects/UndefinedSymbols.h"

namespace everyflag {

struct DuplicateSuspect {
  /// The one that fewer configurations have comes second. In a header they are
  /// one definition, as two units compile it.
  Provider First, Second;
  const Binary *In;
  Cond When;
};

/// At most one for each symbol, and only in files that are affected.
std::vector<DuplicateSuspect> findDuplicateSuspects(Project &Subject,
                                                    IndexedBuild &Build);

} // namespace everyflag

#endif
