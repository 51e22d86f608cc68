// All that the device checks take from one parse, in a form that the cache can
// keep.

#ifndef EVERYFLAG_MODEL_DEVICE_RECORDS_H
#define EVERYFLAG_MODEL_DEVICE_RECORDS_H

#include "model/device/Script.h"
#include "model/device/Summary.h"

namespace everyflag {

inline std::pair<DeviceSummary, Scripts>
deviceRecords(clang::ASTContext &Tree) {
  return {summarise(Tree), writeScripts(Tree)};
}

inline auto fieldsOf(Operand &O) {
  return std::tie(O.Text, O.Path, O.Slot, O.Sources, O.Kind, O.HostKinds,
                  O.Enumerator, O.AsNumaNode);
}
inline auto fieldsOf(KindsAtCall &K) { return std::tie(K.Hosts, K.AnyDevice); }
inline auto fieldsOf(Call &C) {
  return std::tie(C.Where, C.Caller, C.Callee, C.Receiver, C.Arguments, C.Kinds,
                  C.IsForDevices);
}
inline auto fieldsOf(DeviceSummary::Origin &O) {
  return std::tie(O.What, O.Where);
}
inline auto fieldsOf(DeviceSummary::Comparison &C) {
  return std::tie(C.Left, C.Right);
}
inline auto fieldsOf(DeviceSummary &S) {
  return std::tie(S.Calls, S.Flows, S.Seeds, S.Reduced, S.Comparisons,
                  S.HostUses);
}
inline auto fieldsOf(ScriptExpression &P) {
  return std::tie(P.Is, P.Text, P.Parts, P.Where);
}
inline auto fieldsOf(Step &S) {
  return std::tie(S.Is, S.Where, S.Operands, S.Name, S.Callee, S.Api.Does,
                  S.Api.Makes, S.IsHarmless, S.Member, S.Body, S.Otherwise,
                  S.IsFailure);
}
inline auto fieldsOf(Script &S) {
  return std::tie(S.Key, S.Name, S.Class, S.Where, S.Is, S.Parameters, S.Locals,
                  S.Body, S.Size);
}
inline auto fieldsOf(Scripts &S) { return std::tie(S.ByKey, S.NestedFields); }

} // namespace everyflag

#endif
