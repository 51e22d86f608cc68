// Picks the configuration that is easiest for a person to reproduce.

#ifndef EVERYFLAG_MODEL_LOGIC_WITNESS_H
#define EVERYFLAG_MODEL_LOGIC_WITNESS_H

#include "model/logic/Solver.h"

namespace everyflag {

struct Witness {
  Configuration Values;
  /// The options that the user has to pass.
  std::vector<VariableId> Settings;
  /// Whether the goal holds whatever the unknowns are, with no macro defined
  /// by hand.
  bool Certain = false;
  /// Whether it needs an unusual platform, compiler or version.
  bool Exotic = false;
};

/// A configuration in which \p Goal holds. In order, it prefers the usual
/// platform and current SDKs, settings that work whatever the probes say, and
/// the fewest settings.
std::optional<Witness> findWitness(Solver &S, Cond Goal);
/// The same, but outside \p Avoided if that costs neither certainty nor the
/// usual machine.
std::optional<Witness> findWitness(Solver &S, Cond Goal, Cond Avoided);

/// A configuration in which \p Goal holds and which cannot be brought closer to
/// \p Origin by changing any one variable back.
std::optional<Configuration> findNearest(Solver &S, Cond Goal,
                                         const Configuration &Origin);

/// Adds to \p Hard a maximal subset of \p Wishes, dropping later ones first.
/// Returns the indices of those dropped. \p Hard must be satisfiable.
std::vector<size_t> grantWishes(Solver &S, std::vector<Cond> &Hard,
                                llvm::ArrayRef<Cond> Wishes);

/// Holds where each variable of \p Kind has its usual value.
Cond usualValues(Logic &L, VariableKind Kind);

} // namespace everyflag

#endif
