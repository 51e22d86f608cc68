// What a check reports.

#ifndef EVERYFLAG_CHECKS_FINDING_H
#define EVERYFLAG_CHECKS_FINDING_H

#include "checks/Severity.h"
#include "model/build/Invocation.h"
#include <set>

namespace everyflag {

struct Remark {
  Place Where;
  std::string Message;
};

/// Offsets leave a byte-order mark out, and a line break in Text stands for the
/// file's own.
struct Edit {
  std::string File;
  uint32_t Offset = 0, Length = 0;
  std::string Text;
  auto operator<=>(const Edit &) const = default;
};

/// How the fault lies to the configurations that somebody builds every day.
struct Standing {
  /// The fewest options to change in one of those, to get it.
  unsigned Distance = 0;
  /// One that has it, as in "the CI job gpu"; empty if none does.
  std::string SeenIn;
  /// Two back ends that it needs together, as in "USE_CUDA and USE_HIP", if
  /// none of those has both.
  std::string BackEnds;
  /// Whether it needs a `-Werror` that none of those has.
  bool NeedsUntriedFlags = false;
  /// Whether the build has sources, and this file is not among them.
  bool IsOutsideBuild = false;
  /// A clause that says why findings like it are seldom worth reading in code
  /// that nobody has just changed; or empty.
  std::string LongShot;
  /// Whether it shows with its witness on any machine that can build that.
  bool NeedsOnlyOptions = false;
};

/// What findings have in common if one decision mends them all. A report shows
/// the first of them, and names the others in its notes.
struct SharedCause {
  /// Empty if the finding stands alone.
  std::string Key;
  /// How many are still shown one by one.
  unsigned ShownApart = 1;
};

/// As many findings as somebody can have overlooked, or will read one by one.
inline constexpr unsigned FewFindings = 3;

struct Finding {
  std::string Check;
  Severity Level = Severity::Warning;
  /// Why it has that severity.
  std::string Because;
  Place Where;
  /// How many bytes to underline.
  unsigned Length = 1;
  std::string Message;
  std::vector<Remark> Notes;
  /// What was not read and keeps it from being an error. It is shown as the
  /// last note, and has no say in what is suppressed or asked about.
  std::optional<Remark> Doubt;
  /// Only where the repair is certain.
  std::optional<Edit> Fix;

  /// The top build file; empty if the project has none.
  std::string Build;
  std::string Condition = "always";
  Settings Witness;
  std::optional<Invocation> Reproduce;
  Standing Near;

  /// The conditionals that decide it. A finding on one of them is its cause.
  std::vector<std::pair<std::string, unsigned>> RestsOn;
  /// Tells apart findings of one check at one place.
  std::string Subject;
  /// Where its cause is, if that gives one finding however many places show it.
  std::optional<Place> Anchor;
  /// A file in which it is the cause of all findings of later checks.
  std::string Covers;
  /// Files in which a fault that needs no other settings is its cause.
  std::set<std::string> Alongside;
  SharedCause Shares;
};

} // namespace everyflag

#endif
