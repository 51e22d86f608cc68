// The conditions that a cover has to meet.

#ifndef EVERYFLAG_MATRIX_PLAN_GOALS_H
#define EVERYFLAG_MATRIX_PLAN_GOALS_H

#include "matrix/plan/Space.h"
#include "model/index/change/AffectedCode.h"

namespace everyflag {

struct CellGoal {
  Cond When;
  /// As in "src/gpu.cpp:12" or "USE_MPI=ON".
  std::string Name = {};
};

/// Each switch on and off, each unit, and both ways of each conditional in
/// the project's own files.
std::vector<CellGoal> allGoals(Space &S, Project &Subject);

/// Each value of each choice. These are best met alone: an architecture that
/// the compiler has dropped would cost a cell all its other goals.
std::vector<CellGoal> choiceGoals(Space &S);

/// The arms that the change affects, and both ways of a changed conditional.
/// Nothing if a build file changed or a source is gone: that can touch any arm.
std::optional<std::vector<CellGoal>> changedGoals(Space &S,
                                                  const AffectedCode &Changed);

} // namespace everyflag

#endif
