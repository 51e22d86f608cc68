#include "checks/Check.h"
#include "checks/device/Devices.h"

namespace everyflag {
namespace {

constexpr Exemption CallerMayCount{
    "caller-may-count", "The function is a lambda or is called by another, "
                        "which may have checked the count; each caller that "
                        "was parsed is examined with this function inlined."};
constexpr Exemption ClassCounts{"class-counts",
                                "Another method of the same class asks for the "
                                "device count, and may run first."};
constexpr Exemption FixtureCounts{
    "fixture-counts",
    "The function is a test that a macro defines, and a `SetUp` method asks "
    "for the device count, so the test may be skipped."};
constexpr Exemption ProvokesError{
    "provokes-error", "The number is 32 or more, so it is probably there to "
                      "test the handling of an invalid device."};

/// A selection of a constant that the path has not made sure of.
struct FixedOrdinal {
  int64_t Number;
  Place Written;
  std::vector<Remark> Notes;

  Suspect suspect() const {
    return {Written, "the machine can lack device " + llvm::Twine(Number)};
  }
};

class Ordinals : public ReplayObserver {
public:
  /// In the order of the replay.
  std::vector<FixedOrdinal> Found;
  SymbolTable All;

  void select(Path &P, const Position &Here, const Symbolic &Device) override {
    const Place *Written = All.originOf(Device);
    const int64_t Number = numberOf(Device).value_or(0);
    if (Written && Number >= P.Known.Devices)
      Found.push_back({Number,
                       *Written,
                       {{Here.Outer.Where, &Here.Outer == &Here.At
                                               ? "it is selected here"
                                               : "it is passed on here"},
                        {Here.At.Where, "it is selected here"}}});
  }
};

llvm::StringSet<> classesThatCount(const Program &Code) {
  llvm::StringSet<> Result;
  Code.forEachRelevant([&](const Script &Function) {
    forEachStep(Function.Body, [&](const Step &S) {
      if (!Function.Class.empty() &&
          (S.Api.Does == Role::AskCount || Code.MayCount.contains(S.Name)))
        Result.insert(Function.Class);
    });
  });
  return Result;
}

void analyse(Context &C, DeviceModel &Model) {
  constexpr int64_t MostDevices = 32;
  const Program &Code = Model.Code;
  const llvm::StringSet<> Counting = classesThatCount(Code);
  const auto WhoCounts = [&](const Script &Function) -> const Exemption * {
    if (Code.Called.contains(Function.Key) || Function.Is == Script::Lambda)
      return &CallerMayCount;
    if (Counting.contains(Function.Class))
      return &ClassCounts;
    return looksLikeMacro(C.Subject.Code.Words.name(Function.Name)) &&
                   Code.MayCount.contains("SetUp")
               ? &FixtureCounts
               : nullptr;
  };
  std::set<Place> Reported;
  std::vector<std::pair<Suspect, const Exemption *>> Excused;
  Code.forEachSelecting([&](const Script &Function) {
    const Exemption *Why = WhoCounts(Function);
    if (Why && !C.watchesAnyLine())
      return;
    Ordinals Observer;
    StoppedReplays OfExcused;
    replay(Code, Function, Observer.All, Observer,
           Why ? OfExcused : Model.Stopped);
    for (const FixedOrdinal &Each : Observer.Found) {
      if (Why || Each.Number >= MostDevices) {
        Excused.emplace_back(Each.suspect(), Why ? Why : &ProvokesError);
        continue;
      }
      reportCall(C, Basis::Heuristic, Each.Written,
                 "device " + llvm::Twine(Each.Number) +
                     " is selected with no check that the machine has " +
                     llvm::Twine(Each.Number + 1) + "; ask for the count first",
                 Each.Notes);
      Reported.insert(Each.Written);
      // One check of the count mends the whole function.
      Why = &SameCause;
    }
  });
  // A function that is excused by itself can still be reported through a
  // caller.
  for (const auto &[S, Why] : Excused)
    if (!Reported.contains(S.place()))
      C.drop(S, *Why);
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

Ask for the number of devices, and skip or adapt. The number is followed through
variables, structs, containers, loop bounds, constructors and guards. The check
has to be strong enough: `count >= 2` does not make device 2 safe.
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
    .Exemptions = {&CallerMayCount, &ClassCounts, &FixtureCounts,
                   &ProvokesError},
});

} // namespace
} // namespace everyflag
