#include "checks/Check.h"
#include "checks/device/Devices.h"
#include "model/device/Restoration.h"

namespace everyflag {
namespace {

constexpr Exemption EntryPoint{
    "entry-point",
    "The function is `main`, which has no caller, or a lambda, which is "
    "usually a thread's body or part of the function around it."};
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

/// As `initDevice` and `selectGpu` are.
bool isNamedToSelect(llvm::StringRef Name) {
  return llvm::any_of(wordsOf(Name), [](llvm::StringRef Word) {
    return Word.starts_with("init") ||
           llvm::is_contained({"main", "setup", "select", "use", "bind",
                               "choose", "pick", "activate", "active",
                               "current", "switch", "test"},
                              Word);
  });
}

/// Why it is this function's job to leave a device selected; null if it is not.
const Exemption *whyMeantToLeave(const Restoration &Of) {
  if (Of.Function->Is == Script::Lambda || Of.Function->Name == "main")
    return &EntryPoint;
  return Of.UsesDevice ? nullptr : &OnlySelects;
}

bool leaves(const Restoration &Of) {
  return Of.Left.Line != 0 && !whyMeantToLeave(Of);
}

/// Why a function that makes no attempt to restore need not do as others do.
const Exemption *whyHabitDoesNotApply(const Restoration &Of) {
  if (Of.Saves.Line != 0)
    return &KeepsSavedDevice;
  if (Of.IsRestoredByCallers)
    return &CallersRestore;
  if (Of.LeavesDeviceZero)
    return &DeviceZero;
  return isNamedToSelect(Of.Function->Name) ? &NamedToSelect : nullptr;
}

/// Another function that restores, if that is the habit of the class, or else
/// of the file, or else of the project.
const Restoration *habitAround(const Restoration &Own,
                               llvm::ArrayRef<Restoration> All) {
  const Script &Mine = *Own.Function;
  for (int Circle = Mine.Class.empty() ? 1 : 0; Circle < 3; ++Circle) {
    const Restoration *Example = nullptr;
    int Balance = 0, Others = 0;
    for (const Restoration &Each : All) {
      const Script &Theirs = *Each.Function;
      if ((Circle == 0 && Theirs.Class != Mine.Class) ||
          (Circle == 1 && Theirs.Where.File != Mine.Where.File))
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

/// As in `launch(job, work)`, where `work` is not called.
bool isPassedAsValue(const Sources &Code, Name Function) {
  return llvm::any_of(Code.all(), [&](const SourceFile *File) {
    for (uint32_t P = 1; P < File->Code.size(); ++P)
      if (File->Code[P].Word == Function &&
          File->Code[P - 1].is(tok::l_paren, tok::comma, tok::amp) &&
          File->token(P + 1).is(tok::r_paren, tok::comma))
        return true;
    return false;
  });
}

void examine(Context &C, const Restoration &Own,
             llvm::ArrayRef<Restoration> All) {
  const bool Tries = Own.PutsBack.Line != 0 || Own.ForgetsSaved;
  if (!Tries &&
      llvm::none_of(All, [](const Restoration &Each) { return Each.Restores; }))
    return;
  const std::string Name = "'" + Own.Function->Name + "'";
  const Suspect S(Own.Left, Name + " should restore its caller's device");
  if (const Exemption *Why = whyMeantToLeave(Own))
    return C.drop(S, *Why);
  const Remark Returns{Own.Exit, "it returns here"},
      Saves{Own.Saves, "the caller's device is saved here"};
  if (Own.PutsBack.Line != 0)
    reportCall(C, Basis::Heuristic, Own.Left,
               Name + " can return with this device still selected; restore "
                      "the caller's on every path",
               {Saves, Returns, {Own.PutsBack, "it is restored here"}});
  else if (Own.ForgetsSaved)
    reportCall(C, Basis::Heuristic, Own.Left,
               Name + " saves the caller's device and never restores it",
               {Saves});
  else if (const Exemption *Why = whyHabitDoesNotApply(Own))
    C.drop(S, *Why);
  else if (Own.Function->Class.empty() &&
           isPassedAsValue(C.Subject.Code,
                           C.Subject.Code.Words.name(Own.Function->Name)))
    C.drop(S, PassedAsValue);
  else if (const Restoration *Example = habitAround(Own, All))
    reportCall(C, Basis::Heuristic, Own.Left,
               Name + " leaves this device selected for its caller, although "
                      "other code restores it",
               {{Example->Function->Where,
                 "'" + Example->Function->Name + "' restores it"}});
  else
    C.drop(S, NotTheHabit);
}

void analyse(Context &C, DeviceModel &Model) {
  const std::vector<Restoration> All =
      findRestorations(Model.Code, Model.Stopped);
  for (const Restoration &Own : All)
    if (Own.Left.Line != 0)
      examine(C, Own, All);
}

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
to succeed, so a return after a failed one does not count.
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
    .Exemptions = {&EntryPoint, &PassedAsValue, &OnlySelects, &KeepsSavedDevice,
                   &CallersRestore, &DeviceZero, &NamedToSelect, &NotTheHabit},
});

} // namespace
} // namespace everyflag
