// Works out in which units and configurations some arms have to be compiled.
//
// One configuration that compiles an arm is not enough, since the names in it
// can mean other things in others. For
//
//   void flush(Stream &s) { s.wait(); }
//
// there is a goal for each arm that declares `Stream` or `wait`, and one for
// where that arm is off. There is also one for each vendor and for each pass of
// a GPU compiler. The Scheduler then packs a unit's goals into a few
// configurations.

#ifndef EVERYFLAG_MODEL_VERIFY_ERRORS_GOALS_H
#define EVERYFLAG_MODEL_VERIFY_ERRORS_GOALS_H

#include "model/index/change/AffectedCode.h"

namespace everyflag {

struct Goal {
  const Site *For;
  const Compilation *Unit;
  Cond When;
  /// Whether the unit's own functions are needed, to instantiate a template.
  bool Instantiates = false;
};

struct GoalList {
  std::vector<Goal> All;
  /// The arms that only units have whose config header is not read. All of such
  /// a unit's features would seem off.
  std::vector<const Site *> WithUnreadConfig;
};

/// The usual platform, with no macro defined by hand and the unknowns as they
/// usually are. The compiler is of its usual version, like the Clang that
/// parses.
Cond usualConfigurations(IndexedBuild &Build);

/// In the order of \p Sites, and only in units that are in focus. A header's
/// arm gets as few units as will show it to each kind of compiler. An arm that
/// no usual configuration has gets one goal within \p Farthest, after the rest.
/// \p WithWarnings adds the configurations in which warnings are errors.
GoalList goalsFor(Project &Subject, IndexedBuild &Build,
                  llvm::ArrayRef<Site> Sites, Cond Farthest, bool WithWarnings);

} // namespace everyflag

#endif
