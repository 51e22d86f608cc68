// Finds where a unit may use a function or a variable whose definition is off.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_UNDEFINEDSYMBOLS_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_UNDEFINEDSYMBOLS_H

#include "model/index/change/AffectedCode.h"
#include "model/index/suspects/LinkDefinitions.h"

namespace everyflag {

/// Why a definition serves in no configuration.
enum class Loss : uint8_t {
  None,
  NotBuilt,        ///< No target builds its file.
  Removed,         ///< It is in the old revision only.
  OtherParameters, ///< Its declaration has others.
};

/// One definition as one unit compiles it.
struct Provider {
  Defined What;
  /// Null for one that is lost.
  const Route *Way;
  Loss Lost = Loss::None;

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
  const Declarer *Declared;
};

/// At most a few for each symbol, those in programs first. Parameters are often
/// only spelt otherwise in a definition, so they are compared for the names
/// that \p Changed has, which may be null, or for all if \p IsThorough.
std::vector<UndefinedSuspect> findUndefinedSuspects(Project &Subject,
                                                    IndexedBuild &Build,
                                                    const AffectedCode *Changed,
                                                    bool IsThorough);

/// The units that, in \p Values, may define the suspect's symbol in a way that
/// its providers do not show: with other spellings, or through a macro.
std::vector<const Compilation *> otherDefiners(Project &Subject,
                                               IndexedBuild &Build,
                                               const UndefinedSuspect &S,
                                               const Configuration &Values);

} // namespace everyflag

#endif
