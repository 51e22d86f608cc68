// Counts the valid configurations without listing them.

#ifndef EVERYFLAG_MODEL_LOGIC_COUNT_H
#define EVERYFLAG_MODEL_LOGIC_COUNT_H

#include "model/logic/Logic.h"

namespace everyflag {

inline constexpr unsigned MaxCountingSplits = 3000;

/// In decimal, how many assignments to the options make \p Valid true on some
/// machine. Nothing if that takes more than MaxCountingSplits case splits.
std::optional<std::string> countConfigurations(Logic &L, Cond Valid);

} // namespace everyflag

#endif
