// Finds where the arms of one file do not fit together: brackets that do not
// balance, and names that are declared twice.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_CLASHES_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_CLASHES_H

#include "model/index/Outline.h"
#include "model/index/Visit.h"

namespace everyflag {

class BracketBalance {
public:
  explicit BracketBalance(const SourceFile &File);

  /// The arms whose own brackets do not balance, each with its surplus.
  std::vector<std::pair<uint32_t, int64_t>> UnbalancedArms;

  /// Where they do not sum to zero. Nothing past Limit::BracketSums.
  std::optional<Cond> whereOff(const Visit &V) const;
  /// The first bracket that has no partner where \p Holds evaluates.
  const Token *stray(const Visit &V, Evaluator &Holds) const;

private:
  const SourceFile &File;
};

struct Redeclaration {
  const Token *First, *Second;
};

/// The pairs of declarations in different arms that one scope cannot hold.
std::vector<Redeclaration> findRedeclarations(const SourceFile &File,
                                              const Outline &Shape);

} // namespace everyflag

#endif
