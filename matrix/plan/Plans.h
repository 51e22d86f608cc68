// Picks the cells to build. A plan depends on the project alone, so every
// machine of a fleet makes the same one.

#ifndef EVERYFLAG_MATRIX_PLAN_PLANS_H
#define EVERYFLAG_MATRIX_PLAN_PLANS_H

#include "matrix/coverage/LineCoverage.h"
#include "matrix/plan/Goals.h"
#include "matrix/plan/Needs.h"

namespace everyflag {

inline constexpr size_t MaxCellsOfAll = 4096;

/// Every valid configuration; or, past MaxCellsOfAll, an error with their
/// count.
llvm::Expected<std::vector<Cell>> planAll(Space &S);

/// \p Start, then cells until each two options have met in each two values.
std::vector<Cell> planPairwise(Space &S, std::vector<Cell> Start);

/// The cells that a maintainer knows, and that others should stay near.
struct Origins {
  /// The defaults, and the nearest to them with each vendor's SDK.
  std::vector<Cell> Plain;
  /// The other trusted configurations that are valid on Linux.
  std::vector<Cell> Trusted;

  std::vector<const Cell *> all() const;
  /// The plain ones, and each trusted one that meets a further goal.
  std::vector<Cell> worthBuilding(Space &S,
                                  llvm::ArrayRef<CellGoal> Goals) const;
};
Origins findOrigins(Space &S, llvm::ArrayRef<TrustedConfiguration> Trusted);

/// \p Start, then cells until each of \p Goals that can hold does so in one. A
/// goal counts only in a cell that needs no more than the goal itself does, so
/// an absent SDK or library costs only the goals that it is needed for. What
/// the plain cells need besides their SDK is taken to be there.
std::vector<Cell> planCover(Space &S, const Needs &Needed,
                            llvm::ArrayRef<CellGoal> Goals,
                            std::vector<Cell> Start, const Origins &Near = {});

/// Few cells that compile the lines which no job of \p Lines does, and which
/// options alone can reach. Those that add the most lines come first.
std::vector<Cell> planGaps(Space &S, const LineCoverage &Lines,
                           const Origins &Near);

} // namespace everyflag

#endif
