#include "checks/Check.h"
#include "checks/device/Devices.h"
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

void analyse(Context &C, DeviceModel &Model) {
  const Tokenizer &Words = C.Subject.Code.Words;
  const PlacementOptions Options{
      .PeerAccess = Words.hasSeen("cudaDeviceEnablePeerAccess") ||
                    Words.hasSeen("hipDeviceEnablePeerAccess"),
      .WithExcused = C.watchesAnyLine()};
  const std::vector<Misplacement> All =
      findMisplacements(Model.Code, Options, Model.Stopped);
  std::set<Place> Causes, Reported;
  for (const Misplacement &M : All)
    // One thread is one cause, however much it does.
    if (!M.Excused &&
        Causes
            .insert(M.Is == Misplacement::NewThread ? M.Selected
                                                    : placeToBlame(M))
            .second) {
      report(C, M);
      Reported.insert(placeToBlame(M));
    }
  for (const Misplacement &M : All)
    if (!Reported.contains(placeToBlame(M)))
      C.drop({placeToBlame(M), M.Is == Misplacement::NewThread
                                   ? "this thread works on the wrong device"
                                   : "this " + nameOf(M.What.Kind).str() +
                                         " belongs to the wrong device"},
             M.Excused ? exemptionFor(*M.Excused) : SameCause);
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
                   &AdoptsCurrentDevice},
});

} // namespace
} // namespace everyflag
