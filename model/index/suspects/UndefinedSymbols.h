// Finds where a unit may use a function or a variable whose definition is off.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_UNDEFINEDSYMBOLS_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_UNDEFINEDSYMBOLS_H

#include "model/index/Project.h"
#include "model/index/suspects/LinkDefinitions.h"

namespace everyflag {

/// One definition as one unit compiles it.
struct Provider {
  Defined What;
  /// Null for a file that the build has lost.
  const Route *Way;

  Cond when() const {
    return Way ? Way->When & Way->In->Arms[What.Arm] : Never;
  }
};

struct UndefinedSuspect {
  /// All that have its name, owner and form.
  std::vector<Provider> Providers;
  const Route *Way;
  const Token *Use;
  /// Null if no program or shared library has the unit; then no unit of the
  /// build has the definition.
  const Binary *Linked;
  Cond When;
};

/// At most a few for each symbol, those in programs first.
std::vector<UndefinedSuspect> findUndefinedSuspects(Project &Subject,
                                                    IndexedBuild &Build);

/// The units that, in \p Values, may define the suspect's symbol in a way that
/// its providers do not show: with other spellings, or through a macro.
std::vector<const Compilation *> otherDefiners(Project &Subject,
                                               IndexedBuild &Build,
                                               const UndefinedSuspect &S,
                                               const Configuration &Values);

} // namespace everyflag

#endif
