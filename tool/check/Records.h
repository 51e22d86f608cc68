// Findings and reports in a form that a pipe or the cache can carry.

#ifndef EVERYFLAG_TOOL_CHECK_RECORDS_H
#define EVERYFLAG_TOOL_CHECK_RECORDS_H

#include "model/build/BuildSystem.h"
#include "model/support/Archive.h"
#include "tool/check/Report.h"

namespace everyflag {

inline auto fieldsOf(Remark &R) { return std::tie(R.Where, R.Message); }
inline auto fieldsOf(Edit &E) {
  return std::tie(E.File, E.Offset, E.Length, E.Text);
}
inline auto fieldsOf(Invocation &I) {
  return std::tie(I.System, I.File, I.Passed, I.Target, I.Recorded.Folder,
                  I.Recorded.Words, I.Environment);
}
inline auto fieldsOf(Standing &S) {
  return std::tie(S.Distance, S.SeenIn, S.BackEnds, S.NeedsUntriedFlags,
                  S.IsOutsideBuild, S.LongShot, S.NeedsOnlyOptions);
}
inline auto fieldsOf(SharedCause &C) { return std::tie(C.Key, C.ShownApart); }
inline auto fieldsOf(Finding &F) {
  return std::tie(F.Check, F.Level, F.Because, F.Doubt, F.Where, F.Length,
                  F.Message, F.Notes, F.Fix, F.Build, F.Condition, F.Witness,
                  F.Reproduce, F.Near, F.RestsOn, F.Subject, F.Anchor, F.Covers,
                  F.Alongside, F.Shares);
}
inline auto fieldsOf(FindingKey &M) {
  return std::tie(M.File, M.Check, M.Subject, M.Code);
}
inline auto fieldsOf(Reported &F) {
  return std::tie(static_cast<Finding &>(F), F.Line, F.Command, F.Known);
}
inline auto fieldsOf(CheckResults &R) {
  return std::tie(R.Findings, R.Skipped, R.Dismissed, R.Verified, R.LeftOpen,
                  R.OpenArms, R.Compiled, R.Failure, R.GaveUpParse);
}
inline auto fieldsOf(Coverage &C) {
  return std::tie(C.TotalArms, C.ReadArms, C.CompiledArms, C.OpenArms,
                  C.VerifiedSuspects, C.OpenSuspects);
}
inline auto fieldsOf(Report &R) {
  return std::tie(R.Findings, R.Skipped, R.Done);
}

} // namespace everyflag

#endif
