#include "checks/Check.h"
#include "checks/device/Devices.h"
#include "model/device/Extensions.h"
#include "model/device/Habits.h"
#include "model/device/MadeOnce.h"
#include "model/device/Oversights.h"
#include "model/device/Placement.h"

namespace everyflag {
namespace {

constexpr Exemption PeerAccess{
    "peer-access", "The project enables peer access, so a kernel or a queued "
                   "copy may be meant to reach another device."};
constexpr Exemption MayBeSameDevice{
    "may-be-same-device",
    "The two devices are written in unrelated ways, such as a parameter and a "
    "field, so they may be one device."};
constexpr Exemption CallerSelects{
    "caller-selects",
    "The function selects no device for the resource, and its callers do, or "
    "nothing shows that this is its own job."};
constexpr Exemption AdoptsCurrentDevice{
    "adopts-current-device",
    "The function asks which device is current and makes the resource there, "
    "so that device is the intended one."};
constexpr Exemption NotTheHabit{
    "not-the-habit", "Too many of the function's siblings work without "
                     "selecting a device, or only one of them selects, so that "
                     "is left to their callers."};
constexpr Exemption OneDevice{
    "one-device", "The resource is kept in a static, but no loop selects "
                  "devices, so each process probably uses only one."};

const Place &placeToBlame(const Misplacement &M) {
  if (llvm::is_contained({Misplacement::UsedUnderAnother,
                          Misplacement::UsedUnselected,
                          Misplacement::NewThread},
                         M.Is))
    return M.Used;
  // A member's own constructor is right for other uses, so its owner is blamed.
  return M.What.Member.Line ? M.What.Member : M.What.Where;
}

void report(Context &C, const Misplacement &M) {
  const MadeResource &What = M.What;
  const std::string Noun = nameOf(What.Kind).str(), This = "this " + Noun;
  const Remark MadeAt{What.Where, "the " + Noun + " is made here"},
      MadeThrough{What.Through, "it is made through this call"},
      MadeUnder{What.Selected,
                "the device that it is made on is selected here"},
      UsedThrough{M.Through, "the use is reached through this call"};
  const auto Say = [&](const std::string &Message,
                       llvm::ArrayRef<Remark> Notes) {
    reportCall(C, Basis::Heuristic, placeToBlame(M), Message, Notes);
  };
  switch (M.Is) {
  case Misplacement::MadeFirst:
    return Say(This + " is made before its device is selected, so it belongs "
                      "to whichever was current; select first",
               {MadeAt,
                MadeThrough,
                {M.Selected, "the device is selected here"},
                {M.Used, "the " + Noun + " is used here"},
                UsedThrough});
  case Misplacement::OwnerHasDevice:
    return Say(This + " is made on whichever device is current, although its "
                      "owner is given a device; select that first",
               {MadeAt,
                {What.Through, "the owner's constructor makes it here"},
                {M.Selected, "the owner's device is selected only here"}});
  case Misplacement::SiblingSelects:
    return Say(This + " is made on whichever device is current, although "
                      "another constructor selects one for it",
               {MadeAt, {M.Selected, "the other constructor selects here"}});
  case Misplacement::UsedUnderAnother:
    return Say(
        "this uses " +
            std::string(Noun[0] == 'e' || Noun[0] == 'a' ? "an " : "a ") +
            Noun + " of one device while another is current; select its device",
        {MadeAt,
         MadeUnder,
         {M.Selected, "the device is changed here"},
         UsedThrough});
  case Misplacement::UsedUnselected:
    return Say(
        "this uses " +
            std::string(Noun[0] == 'e' || Noun[0] == 'a' ? "an " : "a ") +
            Noun +
            " without selecting its device, which fails unless that is current",
        {MadeAt, MadeUnder, UsedThrough});
  case Misplacement::NewThread:
    return Say("this thread never selects a device, so it works on device 0; a "
               "thread does not inherit one",
               {{M.Selected, "the thread is started here"},
                {What.Where, "the " + Noun + " that it uses is made here"},
                MadeUnder});
  }
}

const Exemption &exemptionFor(Misplacement::Excuse Why) {
  static constexpr std::array Rows{&PeerAccess, &MayBeSameDevice,
                                   &CallerSelects, &AdoptsCurrentDevice};
  static_assert(Rows.size() ==
                static_cast<size_t>(Misplacement::Excuse::AdoptsCurrentDevice) +
                    1);
  return *Rows[static_cast<size_t>(Why)];
}

const Exemption *excuseFor(Context &C, CallGraph &Calls,
                           const Misplacement &M) {
  if (M.Excused)
    return &exemptionFor(*M.Excused);
  if (leadsToOtherProgram(
          C, placeToBlame(M),
          {{M.Selected, ""}, {M.What.Where, ""}, {M.What.Selected, ""}}))
    return &OtherProgram;
  // The replay knows only the callers that were parsed.
  const bool NeedsCaller =
      M.Is == Misplacement::SiblingSelects ||
      (M.Is == Misplacement::UsedUnselected && loopsIn(M.What.Device).empty());
  const Routine *Function =
      NeedsCaller ? Calls.Code.around(M.Function) : nullptr;
  return Function && Calls.isSelectedFor(*Function) ? &CallerSelects : nullptr;
}

/// Gives the places that it has blamed, or named as the way there.
std::set<Place> reportMisplacements(Context &C, DeviceModel &Model) {
  const Tokenizer &Words = C.Subject.Code.Words;
  const PlacementOptions Options{
      .PeerAccess = Words.hasSeen("cudaDeviceEnablePeerAccess") ||
                    Words.hasSeen("hipDeviceEnablePeerAccess"),
      .WithExcused = C.watchesAnyLine()};
  const std::vector<Misplacement> All =
      findMisplacements(Model.Code, Options, Model.Stopped);
  std::set<Place> Causes, Reported, Named;
  for (const Misplacement &M : All)
    // One thread is one cause, however much it does.
    if (!excuseFor(C, callsOf(C, Model), M) &&
        Causes
            .insert(M.Is == Misplacement::NewThread ? M.Selected
                                                    : placeToBlame(M))
            .second) {
      report(C, M);
      Reported.insert(placeToBlame(M));
      Named.insert({placeToBlame(M), M.Function});
    }
  for (const Misplacement &M : All)
    if (!Reported.contains(placeToBlame(M))) {
      const Exemption *Why = excuseFor(C, callsOf(C, Model), M);
      C.drop({placeToBlame(M), M.Is == Misplacement::NewThread
                                   ? "this thread works on the wrong device"
                                   : "this " + nameOf(M.What.Kind).str() +
                                         " belongs to the wrong device"},
             Why ? *Why : SameCause);
    }
  return Named;
}

std::string siblingsOf(const Lapse &L) {
  switch (L.Shares) {
  case Lapse::Class:
    return "other methods of '" + L.Shared + "' select the object's";
  case Lapse::Parameter:
    return "other functions select the device that their '" + L.Shared +
           "' stands for";
  case Lapse::Loop:
    return "other loops over '" + L.Shared + "' select each in turn";
  case Lapse::File:
    break;
  }
  return "the other functions of this file select one first";
}

const Exemption *excuseFor(Context &C, const Lapse &L) {
  static constexpr std::array Rows{&CallerSelects, &AdoptsCurrentDevice,
                                   &NotTheHabit};
  if (L.Excused)
    return Rows[static_cast<size_t>(*L.Excused)];
  return areInOtherPrograms(C, L.Work, L.Example) ? &OtherProgram : nullptr;
}

/// One selection mends a function, so each has one finding at most.
void reportLapses(Context &C, CallGraph &Calls,
                  llvm::DenseSet<const Routine *> &Blamed) {
  const std::vector<Lapse> All = findLapses(Calls);
  llvm::DenseSet<const Routine *> AtFault;
  for (const Lapse &L : All)
    if (!excuseFor(C, L))
      AtFault.insert(L.In);
  std::set<Place> Reported;
  for (const Lapse &L : All)
    if (!excuseFor(C, L) && !AtFault.contains(L.Callee) &&
        Blamed.insert(L.In).second) {
      Reported.insert(L.Work);
      reportCall(C, Basis::Heuristic, L.Work,
                 "'" + L.In->name()->getName() +
                     "' works on whichever device is current, although " +
                     siblingsOf(L),
                 {{L.Origin, "this call depends on the current device"},
                  {L.Example, "a device is selected here"}},
                 {},
                 L.Shares == Lapse::Class || L.Shares == Lapse::Loop
                     ? "it rests only on what other methods or loops do"
                     : "");
    }
  for (const Lapse &L : All)
    if (!Reported.contains(L.Work)) {
      const Exemption *Why = excuseFor(C, L);
      C.drop({L.Work, "a device should be selected first"},
             Why ? *Why : SameCause);
    }
}

void reportKeptResources(Context &C, CallGraph &Calls,
                         llvm::DenseSet<const Routine *> &Blamed) {
  for (const KeptResource &Each : findKeptResources(Calls)) {
    const std::string Noun = nameOf(Each.Kind).str();
    const Suspect S(Each.Declared, "each device needs its own " + Noun);
    if (!selectsEachDevice(Calls))
      C.drop(S, OneDevice);
    else if (!Blamed.insert(Calls.Code.around(Each.Declared)).second)
      C.drop(S, SameCause);
    else
      reportCall(C, Basis::Heuristic, Each.Declared,
                 "'" + Each.Variable->getName() + "' keeps the " + Noun +
                     " of the first call's device for all later calls; keep "
                     "one for each device",
                 {{Each.Made, "the " + Noun + " is made here"}});
  }
}

void reportOversights(Context &C, CallGraph &Calls,
                      llvm::DenseSet<const Routine *> &Blamed) {
  static constexpr std::array<std::pair<const char *, const char *>, 3> Texts{
      {{"this loop over the devices selects none, so each round works on the "
        "same one",
        "the loop starts here"},
       {"this works on whichever device was current, and its own is selected "
        "only afterwards; select first",
        "the device is selected here"},
       {"this gives peer access to whichever device is current; select the one "
        "that was asked about",
        "the device is named here"}}};
  for (const Oversight &Each : findOversights(Calls)) {
    const auto [Message, Note] = Texts[Each.Is];
    if (!Each.CallersSelect && Blamed.insert(Each.In).second)
      reportCall(C, Basis::Heuristic, Each.Work, Message, {{Each.Sign, Note}});
    else
      C.drop({Each.Work, "a device should be selected first"},
             Each.CallersSelect ? CallerSelects : SameCause);
  }
}

void analyse(Context &C, DeviceModel &Model) {
  const bool HasTensors = usesTensors(C.Subject.Code);
  if (!HasTensors && !selectsAnyDevice(C.Subject.Code))
    return;
  CallGraph &Calls = callsOf(C, Model);
  llvm::DenseSet<const Routine *> Blamed;
  for (const Place &Where : reportMisplacements(C, Model))
    Blamed.insert(Calls.Code.around(Where));
  // missing-device-guard answers for these.
  if (HasTensors)
    for (const UnguardedLaunch &Each : findUnguardedLaunches(Calls))
      Blamed.insert(Each.In);
  reportKeptResources(C, Calls, Blamed);
  reportOversights(C, Calls, Blamed);
  if (selectsAnyDevice(C.Subject.Code))
    reportLapses(C, Calls, Blamed);
}

void run(Context &C) { withDeviceModel(C, analyse); }

const Registration Registered({
    .Id = "wrong-device-resource",
    .Finds = "a stream, event, handle or allocation that is made before its "
             "device is selected, or used under another",
    .Details = R"(
A stream, an event, a library handle and device memory belong to the device that
was current when they were made. A launch into another device's stream fails,
and so does an event that is recorded in one. With one GPU nothing goes wrong. A
new thread starts on device 0, whatever its parent had selected.

Select the device before making a resource, and again wherever it is used, in
each thread. The analysis looks inside scope guards, wrappers, constructors and
lambdas, whatever their names. Freeing, destroying, copying and waiting work
under any device, so they do not count as uses. A project that never selects a
device is not examined.

In a library, only the caller knows which device is current. So a function is
also reported if it launches, allocates, synchronises the device or uses the
default stream with none selected, while its siblings do select. Siblings are
the methods of one class, the functions that are given one type, the loops over
one array, or the functions of one file. So is a function that selects only after the
work, one that loops over the devices and selects none, and one that keeps a
stream, event or handle in a static, which serves only the first call's device.
)",
    .Bad = R"(
cudaStreamCreate(&stream);
cudaSetDevice(device);
step<<<grid, block, 0, stream>>>();
)",
    .Good = R"(
cudaSetDevice(device);
cudaStreamCreate(&stream);
step<<<grid, block, 0, stream>>>();
)",
    .Run = run,
    .AsksClang = true,
    .Breaks = Breakage::Running,
    .Exemptions = {&PeerAccess, &MayBeSameDevice, &CallerSelects,
                   &AdoptsCurrentDevice, &NotTheHabit, &OneDevice,
                   &OtherProgram},
});

} // namespace
} // namespace everyflag
