#include "checks/Check.h"
#include "checks/device/Devices.h"
#include "model/device/Restoration.h"
#include "model/device/Vocabulary.h"

namespace everyflag {
namespace {

constexpr Exemption EntryPoint{
    "entry-point",
    "The function is `main`, which has no caller, or a lambda, which is "
    "usually a thread's body or part of the function around it."};
constexpr Exemption OwnThread{
    "own-thread", "The function runs only in a thread or a forked child that "
                  "is started for it, so the current device is its own."};
constexpr Exemption CallersSelect{
    "callers-select", "Each caller has selected a device before the call, so "
                      "that is probably the one that the function selects."};
constexpr Exemption InternalHelper{
    "internal-helper", "The function is `static`, so the functions that call "
                       "it are examined in its place."};
constexpr Exemption CalleeAnswers{
    "callee-answers", "The device is left by a function that others can call "
                      "too, which is examined by itself."};
constexpr Exemption PassedAsValue{
    "passed-as-value",
    "The function is handed to other code, as a thread's body or a job is, so "
    "the current device may be its own."};
constexpr Exemption OnlySelects{"only-selects",
                                "The function does no work on the device that "
                                "it selects, so selecting is its job."};
constexpr Exemption KeepsSavedDevice{
    "keeps-saved-device", "The function reads the current device and uses or "
                          "stores the answer, so other code may restore it."};
constexpr Exemption CallersRestore{
    "callers-restore", "The function is a thread's own, or every caller that "
                       "was parsed restores the device."};
constexpr Exemption DeviceZero{
    "device-zero",
    "The device that it leaves is number 0, as in code for a single GPU."};
constexpr Exemption NamedToSelect{
    "named-to-select", "Its name has a word such as init, setup, select or "
                       "test, so its caller expects the device to change."};
constexpr Exemption NotTheHabit{
    "not-the-habit", "Most functions that select a device in its class, or "
                     "else in its file or the project, do not restore it "
                     "either, so callers there do not rely on that."};

/// As in `launch(job, work)`, where `work` is not called.
bool isPassedAsValue(CallGraph &Calls, const Routine &Function) {
  return llvm::any_of(Calls.Code.callersOf(Function),
                      [](const Caller &Site) { return !Site.IsCall; });
}

class Examiner {
public:
  Examiner(Context &C, DeviceModel &Model)
      : C(C), Model(Model), All(findRestorations(Model.Code, Model.Stopped)) {}

  void run() {
    // A helper that is reported mends its callers.
    for (const bool ByHelper : {false, true})
      for (const Restoration &Own : All)
        if (Own.Left.Line != 0 && Own.IsLeftByHelper == ByHelper)
          examine(Own);
  }

private:
  CallGraph &calls() { return callsOf(C, Model); }
  const Routine *routineOf(const Restoration &Of) {
    return calls().Code.around(Of.Function->Where);
  }

  /// The work may be in a function that was not parsed.
  bool usesDevice(const Restoration &Of) {
    const Routine *Tokens = Of.UsesDevice ? nullptr : routineOf(Of);
    return Of.UsesDevice ||
           (Tokens && llvm::any_of(calls().eventsOf(*Tokens).Work,
                                   [&](const DeviceWork &Work) {
                                     return Of.Left <
                                            Tokens->place(Work.Position);
                                   }));
  }

  /// Why it is this function's job to leave a device selected; null if it is
  /// not.
  const Exemption *whyMeantToLeave(const Restoration &Of) {
    if (Of.Function->Is == Script::Lambda || Of.Function->Name == "main")
      return &EntryPoint;
    if (!usesDevice(Of))
      return &OnlySelects;
    const Routine *Tokens = routineOf(Of);
    return Tokens && calls().runsApart(*Tokens) ? &OwnThread : nullptr;
  }

  bool leaves(const Restoration &Of) {
    const auto [It, New] = Leaving.try_emplace(&Of);
    if (New)
      It->second =
          Of.Left.Line != 0 && !Of.IsLeftByHelper && !whyMeantToLeave(Of);
    return It->second;
  }

  /// Why a function that makes no attempt to restore need not do as others do.
  const Exemption *whyHabitDoesNotApply(const Restoration &Of) {
    if (Of.Saves.Line != 0)
      return &KeepsSavedDevice;
    if (Of.IsRestoredByCallers)
      return &CallersRestore;
    if (Of.LeavesDeviceZero)
      return &DeviceZero;
    if (namesSetUp(Of.Function->Name))
      return &NamedToSelect;
    const Routine *Tokens = routineOf(Of);
    if (!Tokens)
      return nullptr;
    if (isPassedAsValue(calls(), *Tokens))
      return &PassedAsValue;
    if (calls().isSelectedFor(*Tokens))
      return &CallersSelect;
    return Of.Function->Class.empty() && Tokens->isMarked("static") &&
                   !calls().Code.callersOf(*Tokens).empty()
               ? &InternalHelper
               : nullptr;
  }

  /// Another function that restores, if that is the habit of the class, or else
  /// of the file, or else of the project.
  const Restoration *habitAround(const Restoration &Own) {
    const Script &Mine = *Own.Function;
    for (int Circle = Mine.Class.empty() ? 1 : 0;
         Circle < (Own.IsLeftByHelper ? 2 : 3); ++Circle) {
      const Restoration *Example = nullptr;
      int Balance = 0, Others = 0;
      for (const Restoration &Each : All) {
        const Script &Theirs = *Each.Function;
        // What `main` does with the device is no promise to any caller.
        if (Theirs.Name == "main" ||
            (Circle == 0 && Theirs.Class != Mine.Class) ||
            (Circle == 1 && Theirs.Where.File != Mine.Where.File) ||
            (Circle == 2 && areInOtherPrograms(C, Mine.Where, Theirs.Where)))
          continue;
        Example = Each.Restores && !Example ? &Each : Example;
        Balance += Each.Restores ? 1 : -leaves(Each);
        Others += &Each != &Own && (Each.Restores || leaves(Each));
      }
      if (Others > 0)
        return Balance >= 0 ? Example : nullptr;
    }
    return nullptr;
  }

  void report(const Restoration &Own, const llvm::Twine &Message,
              llvm::ArrayRef<Remark> Notes) {
    Blamed.insert(Own.Function->Key);
    reportCall(C, Basis::Heuristic, Own.Left,
               "'" + Own.Function->Name + "' " + Message, Notes);
  }

  void examine(const Restoration &Own) {
    const bool Tries = Own.PutsBack.Line != 0 || Own.ForgetsSaved;
    if (!Tries && llvm::none_of(All, [](const Restoration &Each) {
          return Each.Restores;
        }))
      return;
    const Suspect S(Own.Left, "'" + Own.Function->Name +
                                  "' should restore its caller's device");
    if (const Exemption *Why = whyMeantToLeave(Own))
      return C.drop(S, *Why);
    const Remark Returns{Own.Exit, "it returns here"},
        Saves{Own.Saves, "the caller's device is saved here"};
    if (Own.IsLeftByHelper && !isInternal(Own.Helper))
      C.drop(S, Blamed.contains(Own.Helper) ? SameCause : CalleeAnswers);
    else if (Own.PutsBack.Line != 0 && !Own.IsLeftByHelper)
      report(Own,
             "can return with this device still selected; restore the "
             "caller's on every path",
             {Saves, Returns, {Own.PutsBack, "it is restored here"}});
    else if (Own.ForgetsSaved)
      report(Own, "saves the caller's device and never restores it", {Saves});
    else if (const Exemption *Why = whyHabitDoesNotApply(Own))
      C.drop(S, *Why);
    else if (const Restoration *Example = habitAround(Own))
      report(Own,
             "leaves this device selected for its caller, although other "
             "code restores it",
             {{Example->Function->Where,
               "'" + Example->Function->Name + "' restores it"}});
    else
      C.drop(S, NotTheHabit);
  }

  /// Whether the function with \p Key leaves it to its callers to restore.
  bool isInternal(const std::string &Key) {
    const Script *Helper = Model.Code.find(Key);
    if (!Helper || Blamed.contains(Key) || Helper->Is != Script::Plain)
      return false;
    const Routine *Tokens = calls().Code.around(Helper->Where);
    return namesSetUp(Helper->Name) || (Tokens && Tokens->isMarked("static"));
  }

  Context &C;
  DeviceModel &Model;
  std::vector<Restoration> All;
  std::map<const Restoration *, bool> Leaving;
  llvm::StringSet<> Blamed;
};

void analyse(Context &C, DeviceModel &Model) { Examiner(C, Model).run(); }

void run(Context &C) { withDeviceModel(C, analyse); }

const Registration Registered({
    .Id = "set-device-not-restored",
    .Finds =
        "the caller's device left changed, in code that elsewhere restores it",
    .Details = R"(
The current device is state of the thread. A function that changes it makes its
caller's next allocation or launch go to another GPU, and with one GPU nobody
notices.

Restore it on every path, best with a scope guard. A function is reported if it
restores on some paths only, if it saves the device and never restores it, or if
it does not restore although the code around it does. Every GPU call is assumed
to succeed, so a return after a failed one does not count, nor does the way out
of a macro such as CHECK or TRY.
)",
    .Bad = R"(
cudaGetDevice(&before);
cudaSetDevice(device);
if (isEmpty())
  return;
cudaSetDevice(before);
)",
    .Good = R"(
DeviceGuard guard(device);
if (isEmpty())
  return;
)",
    .Run = run,
    .AsksClang = true,
    .Breaks = Breakage::Running,
    .Exemptions = {&EntryPoint, &OwnThread, &CallersSelect, &InternalHelper,
                   &CalleeAnswers, &PassedAsValue, &OnlySelects,
                   &KeepsSavedDevice, &CallersRestore, &DeviceZero,
                   &NamedToSelect, &NotTheHabit},
});

} // namespace
} // namespace everyflag
