#include "checks/Check.h"
#include "checks/device/Devices.h"

namespace everyflag {
namespace {

class Ordinals : public ReplayObserver {
public:
  Ordinals(Context &C, const SymbolTable &All) : C(C), All(All) {}

  void select(Path &P, const Position &Here, const Symbolic &Device) override {
    // A larger number is there to provoke an error.
    constexpr int64_t MostDevices = 32;
    const Place *Written = All.originOf(Device);
    const int64_t Number = numberOf(Device).value_or(0);
    if (!Written || Number < P.Known.Devices || Number >= MostDevices ||
        std::exchange(Reported, true))
      return;
    reportCall(
        C, Basis::Heuristic, *Written,
        "device " + llvm::Twine(Number) +
            " is selected with no check that the machine has " +
            llvm::Twine(Number + 1) + "; ask for the count first",
        {{Here.Outer.Where, &Here.Outer == &Here.At ? "it is selected here"
                                                    : "it is passed on here"},
         {Here.At.Where, "it is selected here"}});
  }

private:
  Context &C;
  const SymbolTable &All;
  bool Reported = false;
};

void analyse(Context &C, const DeviceModel &Model) {
  const Program &Code = Model.Code;
  llvm::StringSet<> CountingClasses;
  Code.forEachRelevant([&](const Script &Function) {
    forEachStep(Function.Body, [&](const Step &S) {
      if (!Function.Class.empty() &&
          (S.Api.Does == Role::AskCount || Code.MayCount.contains(S.Name)))
        CountingClasses.insert(Function.Class);
    });
  });
  Code.forEachSelecting([&](const Script &Function) {
    // Whoever calls a function may have counted, as a test's fixture may.
    if (Code.Called.contains(Function.Key) || Function.Is == Script::Lambda ||
        CountingClasses.contains(Function.Class) ||
        (looksLikeMacro(C.Subject.Code.Words.name(Function.Name)) &&
         Code.MayCount.contains("SetUp")))
      return;
    SymbolTable All;
    Ordinals Observer(C, All);
    bool Exhausted = false;
    replay(Code, Function, All, Observer, Exhausted);
  });
}

void run(Context &C) { withDeviceModel(C, analyse); }

const Registration Registered({
    .Id = "set-device-fixed-ordinal",
    .Finds = "a constant device number above 0, with no check of the count on "
             "the way",
    .Details = R"(
Code that names device 1 or 2 works on its author's machine, and fails with
"invalid device ordinal" on one with fewer GPUs, or where a job scheduler shows
each process only its own.

Ask for the number of devices, and skip or adapt. The number is followed
through variables, structs, containers, loop bounds, constructors and guards.
A check of the count has to allow for that many devices.
)",
    .Bad = R"(
cudaSetDevice(1);
)",
    .Good = R"(
cudaGetDeviceCount(&count);
if (count < 2)
  return skip();
cudaSetDevice(1);
)",
    .Run = run,
    .AsksClang = true,
    .Breaks = Breakage::Running,
});

} // namespace
} // namespace everyflag
