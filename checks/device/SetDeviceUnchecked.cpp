#include "checks/Check.h"
#include "checks/device/Devices.h"
#include "model/device/DroppedResults.h"

namespace everyflag {
namespace {

constexpr Exemption ChecksLittle{
    "checks-little", "The function drops the results of its other GPU calls "
                     "at least as often as it checks them."};
constexpr Exemption PutsDeviceBack{
    "puts-device-back", "The call is in a destructor, or selects a device that "
                        "was saved, and so was current a moment ago."};
constexpr Exemption KnownDevice{
    "known-device", "The device is number 0, a tensor's, or one of those that "
                    "a loop goes through; or its number is reduced by `%`, or "
                    "the function has asked for the count."};
constexpr Exemption ErrorFetched{
    "error-fetched",
    "The function goes on to fetch the last error, which shows the failure."};

const Exemption *excuseFor(const DroppedResult &Call) {
  if (Call.Restores)
    return &PutsDeviceBack;
  if (Call.IsKnownDevice)
    return &KnownDevice;
  if (Call.ErrorIsFetched)
    return &ErrorFetched;
  return Call.Checked.Line == 0 ? &ChecksLittle : nullptr;
}

void run(Context &C) {
  Sources &Code = C.Subject.Code;
  if (!selectsAnyDevice(Code))
    return;
  for (const SourceFile *File : Code.all().vec()) {
    if (!C.Subject.isWanted(*File) || !C.Subject.isAffected(*File))
      continue;
    for (const DroppedResult &Call :
         findDroppedResults(Code, C.Subject.names(), *File))
      if (const Exemption *Why = excuseFor(Call))
        C.drop({Call.Where, "this result should be checked"}, *Why);
      else
        reportCall(C, Basis::Heuristic, Call.Where,
                   "the result of this selection is dropped, so if it fails "
                   "the work goes to whichever device was current; check it",
                   {{Call.Checked, "this call's result is checked"}},
                   {"dropped results", FewFindings});
  }
}

const Registration Registered({
    .Id = "set-device-unchecked",
    .Finds = "a set-device call whose result is dropped, in a function that "
             "checks its other calls",
    .Details = R"(
If cudaSetDevice or hipSetDevice is given a device that is not there, it returns
an error and leaves the current device as it was. The calls after it succeed, on
the wrong GPU, so checking those does not help.

Check the result like the others. A cast to void counts as dropping it.
)",
    .Bad = R"(
(void)cudaSetDevice(device);
CHECK(cudaMalloc(&block, bytes));
)",
    .Good = R"(
CHECK(cudaSetDevice(device));
CHECK(cudaMalloc(&block, bytes));
)",
    .Run = run,
    .Breaks = Breakage::Running,
    .Exemptions = {&PutsDeviceBack, &KnownDevice, &ErrorFetched, &ChecksLittle},
});

} // namespace
} // namespace everyflag
