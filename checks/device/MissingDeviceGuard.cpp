#include "checks/Check.h"
#include "checks/device/Devices.h"
#include "model/device/Extensions.h"

namespace everyflag {
namespace {

constexpr Exemption PythonSelects{
    "python-selects", "A Python function of the project selects a device, and "
                      "calls the entry point itself or through a few others."};
constexpr Exemption BackwardPass{
    "backward-pass", "The entry point is named for a backward pass, and the "
                     "autograd engine selects the device for those."};
constexpr Exemption ChecksDevice{
    "checks-device", "A function on the way compares a device with the current "
                     "one, so it probably refuses a tensor of another."};

const Exemption &exemptionFor(UnguardedLaunch::Excuse Why) {
  static constexpr std::array Rows{&PythonSelects, &BackwardPass,
                                   &ChecksDevice};
  return *Rows[static_cast<size_t>(Why)];
}

void run(Context &C) {
  if (!usesTensors(C.Subject.Code))
    return;
  CallGraph Calls(
      C.Subject.Code, C.Subject.names(),
      [&](const SourceFile &File) { return C.Subject.isWanted(File); });
  for (const UnguardedLaunch &Each : findUnguardedLaunches(Calls)) {
    const std::string Name = "'" + Each.In->name()->getName().str() + "'";
    if (Each.Excused)
      C.drop({Each.Work, Name + " needs a device guard"},
             exemptionFor(*Each.Excused));
    else
      reportCall(C, Basis::Heuristic, Each.Work,
                 Name + " launches on a tensor's memory under whichever device "
                        "is current; select the tensor's device with a guard",
                 {{Each.Launch, "the kernel is launched here"},
                  {Each.Binding, "Python reaches it through this binding"}},
                 {"guards in " + Each.Work.File, FewFindings});
  }
}

const Registration Registered({
    .Id = "missing-device-guard",
    .Finds = "an entry point of a PyTorch extension that launches on a "
             "tensor's memory under whichever device is current",
    .Details = R"(
PyTorch selects a tensor's device for its own operators, but not for those of an
extension. A kernel runs on the current device, which is 0 unless the user has
changed it. With a tensor on `cuda:1`, the launch ends in an illegal memory
access, or races with the work that is queued on that device.

Put a guard before the launch, and before asking for the current stream. Calls
are followed by name from each `def`, `impl` or `op` that binds a function. A
guard or a set-device call anywhere on the way is enough. The methods of a bound
class are not examined, because its objects may have a device of their own.
Nor are tests, examples and benchmarks.
)",
    .Bad = R"(
void scale(at::Tensor x) {
  step<<<grid, block>>>(x.data_ptr<float>());
}
)",
    .Good = R"(
void scale(at::Tensor x) {
  const c10::cuda::CUDAGuard guard(x.device());
  step<<<grid, block>>>(x.data_ptr<float>());
}
)",
    .Run = run,
    .Breaks = Breakage::Running,
    .Exemptions = {&PythonSelects, &BackwardPass, &ChecksDevice},
});

} // namespace
} // namespace everyflag
