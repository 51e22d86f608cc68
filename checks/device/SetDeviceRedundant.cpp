#include "checks/Check.h"
#include "checks/device/Devices.h"

namespace everyflag {
namespace {

constexpr Exemption DiffersByConfiguration{
    "differs-by-configuration",
    "The function's body differs between configurations, so another one may "
    "need the call."};
constexpr Exemption InsideGuard{
    "inside-guard", "The call that changes nothing is inside a scope guard or "
                    "a nested helper, which has more to do and other callers."};
constexpr Exemption RestoresDevice{
    "restores-device", "The call puts back a device that was saved, which is "
                       "right whether or not any work follows."};

class Selecting : public ReplayObserver {
public:
  struct Verdict {
    /// On some path it changes the device, and on some path the device is used.
    bool Changes = false, Used = false;
    /// Whether it is made inside a guard or a helper, and whether it puts the
    /// caller's device back.
    bool IsIndirect = false, Restores = false;
    Place Earlier, Later;
  };

  /// By the function's own steps that do nothing but select.
  llvm::MapVector<const Step *, Verdict> Steps;

  void select(Path &P, const Position &Here, const Symbolic &Device) override {
    if (P.SelectedBy && !P.Used && P.SelectedBy != &Here.Outer)
      Steps[P.SelectedBy].Later = Here.Outer.Where;
    Verdict &Own = Steps[&Here.Outer];
    const bool IsPlain =
        &Here.At == &Here.Outer ||
        (Here.In.Is == Script::Plain && Here.Outer.Callee == Here.In.Key);
    Own.IsIndirect |= !IsPlain;
    Own.Restores |= Device == EntryDevice || Here.Outer.Is != Step::Call;
    Own.Changes |= !P.IsDeviceCertain || !P.OnlySelected ||
                   P.SelectedBy == &Here.Outer ||
                   !P.Known.areSame(P.Device, Device);
    Own.Earlier = P.SelectedBy ? P.SelectedBy->Where : Place();
  }

  void work(Path &P, const Position &Here, llvm::ArrayRef<Symbolic>) override {
    const Role Does = Here.At.Api.Does;
    if (Does == Role::Neutral || Does == Role::AskCount)
      return;
    escape(P);
    if (P.SelectedBy == &Here.Outer)
      Steps[P.SelectedBy].Changes = true;
  }

  void escape(Path &P) override {
    if (P.SelectedBy)
      Steps[P.SelectedBy].Used = true;
  }
};

void examine(Context &C, const Program &Code, const Script &Function,
             const Step &At, const Selecting::Verdict &Is) {
  const bool IsOverruled = Is.Later.Line != 0 && Is.Later != At.Where;
  const bool Repeats = !Is.Changes,
             IsUnused = !Is.Used && (IsOverruled || Function.Name == "main");
  if (!Repeats && !IsUnused)
    return;
  const Suspect S(At.Where, "this selection is needless");
  if (Code.ByKey.at(Function.Key).size() > 1)
    C.drop(S, DiffersByConfiguration);
  else if (Repeats && !Is.IsIndirect)
    reportCall(C, Basis::Advice, At.Where,
               "this selects the device that is current already",
               {{Is.Earlier, "it is selected here"}});
  else if (IsUnused && !Is.Restores)
    reportCall(C, Basis::Advice, At.Where,
               "no device work follows this selection",
               {{IsOverruled ? Is.Later : Place(),
                 "the device is changed again here"}});
  else
    C.drop(S, Repeats ? InsideGuard : RestoresDevice);
}

void analyse(Context &C, DeviceModel &Model) {
  const Program &Code = Model.Code;
  Code.forEachSelecting([&](const Script &Function) {
    SymbolTable All;
    Selecting Observer;
    for (Path &End : replay(Code, Function, All, Observer, Model.Stopped))
      if (Function.Name != "main")
        Observer.escape(End);
    // A path that was given up may need the call.
    if (!Model.Stopped.contains(&Function))
      for (const auto &[At, Is] : Observer.Steps)
        examine(C, Code, Function, *At, Is);
  });
}

void run(Context &C) {
  if (C.showsNotes())
    withDeviceModel(C, analyse);
}

const Registration Registered({
    .Id = "set-device-redundant",
    .Finds = "a set-device call that changes nothing, or that no device work "
             "follows",
    .Details = R"(
A needless selection hides the ones that matter. Since CUDA 12 it also starts a
context on that device, which takes time and memory, and it fails on a machine
with no GPU.

Remove it. A call is reported only if it is needless on every path. A function
whose body was not parsed is assumed to use the device, and perhaps to change
it. This is advice, shown with --pedantic.
)",
    .Bad = R"(
hipSetDevice(device);
hipMemGetInfo(&spare, &total);
hipSetDevice(device);
hipMalloc(&block, bytes);
)",
    .Good = R"(
hipSetDevice(device);
hipMemGetInfo(&spare, &total);
hipMalloc(&block, bytes);
)",
    .Run = run,
    .AsksClang = true,
    .Breaks = Breakage::Running,
    .Exemptions = {&DiffersByConfiguration, &InsideGuard, &RestoresDevice},
});

} // namespace
} // namespace everyflag
