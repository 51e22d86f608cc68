// A position in a file, and a position that a run could not check.

#ifndef EVERYFLAG_MODEL_SUPPORT_PLACE_H
#define EVERYFLAG_MODEL_SUPPORT_PLACE_H

#include "model/support/Limits.h"
#include <optional>
#include <string>
#include <tuple>

namespace everyflag {

/// Line 0 means the whole file.
struct Place {
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;
  auto operator<=>(const Place &) const = default;
};

inline auto fieldsOf(Place &P) { return std::tie(P.File, P.Line, P.Column); }

/// Something that could not be read, and why.
struct Unchecked {
  Place Where;
  std::string Reason;
  /// The limit that is the cause, if one is.
  std::optional<Limit> Reached = std::nullopt;

  /// The reason, with the way to lift its limit.
  std::string text() const {
    return Reached ? Reason + howToLift(*Reached) : Reason;
  }
  auto operator<=>(const Unchecked &) const = default;
};

inline auto fieldsOf(Unchecked &U) {
  return std::tie(U.Where, U.Reason, U.Reached);
}

} // namespace everyflag

#endif
