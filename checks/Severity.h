// The one place that decides how severe a finding is. A check says what its
// finding rests on, and never picks a severity.
//
// An error needs all of these:
//  - Clang confirmed the fault, or the conditions of the preprocessor prove it.
//  - A target builds the code.
//  - A person could configure its witness: the usual machine, the current SDKs,
//    and no macro that is defined by hand.
//  - Nothing that was left unread touches the facts that it rests on.

#ifndef EVERYFLAG_CHECKS_SEVERITY_H
#define EVERYFLAG_CHECKS_SEVERITY_H

#include "model/logic/Uncertainty.h"
#include <array>

namespace everyflag {

enum class Severity : uint8_t {
  Note,    ///< Advice.
  Warning, ///< Likely; it rests on a heuristic or an unknown.
  Error,   ///< Proved.
};

inline llvm::StringRef nameOf(Severity Level) {
  static constexpr std::array Names{"note", "warning", "error"};
  return Names[static_cast<size_t>(Level)];
}

/// How a check knows of a fault.
enum class Basis : uint8_t {
  Advice,     ///< Nothing breaks, but the code could be better.
  Heuristic,  ///< Code like this is mostly wrong.
  Conditions, ///< It follows from the build files and the `#if`s.
  Clang,      ///< The Verifier confirmed it.
};

struct Grounds {
  Basis From = Basis::Heuristic;
  bool IsBuilt = true;
  /// Whether it holds whatever the unknown values are, with no macro defined
  /// by hand.
  bool IsCertain = true;
  bool OnUsualMachine = true;
  /// Those that hold in the witness, and touch what the finding rests on.
  Uncertainties Unread = {};
  /// A clause that says why the build may succeed all the same; or empty.
  std::string Caveat = {};
};

struct Rating {
  Severity Level;
  /// A clause for `why`, as in "no target builds this file".
  std::string Because;
};

Rating rate(const Grounds &Of);

} // namespace everyflag

#endif
