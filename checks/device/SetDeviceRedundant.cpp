#include "checks/Check.h"
#include "checks/device/Devices.h"

namespace everyflag {
namespace {

class Selecting : public ReplayObserver {
public:
  struct Verdict {
    /// On some path it changes the device, and on some path the device is used.
    bool Changes = false, Used = false;
    Place Earlier, Later;
  };

  /// By the function's own steps that do nothing but select.
  llvm::MapVector<const Step *, Verdict> Steps;

  void select(Path &P, const Position &Here, const Symbolic &Device) override {
    if (P.SelectedBy && !P.Used && P.SelectedBy != &Here.Outer)
      Steps[P.SelectedBy].Later = Here.Outer.Where;
    Verdict &Own = Steps[&Here.Outer];
    // A guard is also there to restore, and a restore is for the caller.
    const bool IsPlain =
        &Here.At == &Here.Outer ||
        (Here.In.Is == Script::Plain && Here.Outer.Callee == Here.In.Key);
    Own.Used |= Device == EntryDevice || Here.Outer.Is != Step::Call;
    Own.Changes |= !IsPlain || !P.StillSure || !P.OnlySelected ||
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

void analyse(Context &C, const DeviceModel &Model) {
  const Program &Code = Model.Code;
  Code.forEachSelecting([&](const Script &Function) {
    SymbolTable All;
    Selecting Observer;
    bool Exhausted = false;
    for (Path &End : replay(Code, Function, All, Observer, Exhausted))
      if (Function.Name != "main")
        Observer.escape(End);
    // Another configuration may need the call.
    if (Exhausted || Code.ByKey.at(Function.Key).size() > 1)
      return;
    for (const auto &[At, Is] : Observer.Steps)
      if (!Is.Changes)
        reportCall(C, Basis::Advice, At->Where,
                   "this selects the device that is current already",
                   {{Is.Earlier, "it is selected here"}});
      else if (!Is.Used && Is.Later.Line != 0 && Is.Later != At->Where)
        reportCall(C, Basis::Advice, At->Where,
                   "no device work follows this selection",
                   {{Is.Later, "the device is changed again here"}});
      else if (!Is.Used && Function.Name == "main")
        reportCall(C, Basis::Advice, At->Where,
                   "no device work follows this selection", {});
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

Remove it. A call is reported only if it is needless on every path, and nothing
that everyflag cannot see runs in between. This is advice, shown with
--pedantic.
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
});

} // namespace
} // namespace everyflag
