#include "checks/Check.h"
#include "checks/device/Devices.h"
#include "model/device/Restoration.h"

namespace everyflag {
namespace {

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

bool leaves(const Restoration &Of) {
  return Of.Left.Line != 0 && Of.Works && Of.Function->Is != Script::Lambda &&
         Of.Function->Name != "main";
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

void analyse(Context &C, const DeviceModel &Model) {
  const std::vector<Restoration> All = findRestorations(Model.Code);
  for (const Restoration &Own : All) {
    if (!leaves(Own))
      continue;
    const std::string Name = "'" + Own.Function->Name + "'";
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
    else if (const Restoration *Example =
                 Own.Saves.Line || Own.IsCovered || Own.LeavesFirst ||
                         isNamedToSelect(Own.Function->Name)
                     ? nullptr
                     : habitAround(Own, All))
      reportCall(C, Basis::Heuristic, Own.Left,
                 Name + " leaves this device selected for its caller, although "
                        "other code restores it",
                 {{Example->Function->Where,
                   "'" + Example->Function->Name + "' restores it"}});
  }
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

Restore it on every path, best with a guard. A function is reported if it
restores on some paths only, if it saves the device and never restores it, or if
at least half of the code around it restores. main, a thread's own function, a
function whose job is to select, and a path on which a GPU call has failed are
left alone.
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
});

} // namespace
} // namespace everyflag
