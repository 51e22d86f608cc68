#include "checks/Severity.h"

namespace everyflag {

Rating rate(const Grounds &Of) {
  if (Of.From == Basis::Advice)
    return {Severity::Note, "it breaks nothing"};
  if (!Of.Caveat.empty())
    return {Severity::Warning, Of.Caveat};
  if (Of.From == Basis::Heuristic)
    return {Severity::Warning, "it rests on a heuristic"};
  if (!Of.IsBuilt)
    return {Severity::Warning, "no target builds this file"};
  if (!Of.IsCertain)
    return {Severity::Warning,
            "it needs a macro that is defined by hand, or a value that is not "
            "known"};
  if (!Of.OnUsualMachine)
    return {Severity::Warning,
            "it needs an unusual platform, compiler or version"};
  if (!Of.Unread.empty())
    return {Severity::Warning, Of.Unread.front().Reason};
  return {Severity::Error, Of.From == Basis::Clang
                               ? "Clang confirms it"
                               : "the build files and the #ifs prove it"};
}

} // namespace everyflag
