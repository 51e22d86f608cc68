#include "checks/Check.h"
#include "checks/device/Devices.h"
#include "model/device/Placement.h"

namespace everyflag {
namespace {

void report(Context &C, const Misplacement &M) {
  const Made &What = M.What;
  const std::string Noun = nameOf(What.Kind).str(), This = "this " + Noun;
  const Remark MadeAt{What.Where, "the " + Noun + " is made here"},
      MadeThrough{What.Through, "it is made through this call"},
      MadeUnder{What.Selected,
                "the device that it is made on is selected here"},
      UsedThrough{M.Through, "the use is reached through this call"};
  const auto Say = [&](const Place &Where, const std::string &Message,
                       llvm::ArrayRef<Remark> Notes) {
    reportCall(C, Basis::Heuristic, Where, Message, Notes);
  };
  // A member's own constructor is right for other uses, so its owner is blamed.
  const Place &Maker = What.Member.Line ? What.Member : What.Where;
  switch (M.Is) {
  case Misplacement::MadeFirst:
    return Say(Maker,
               This + " is made before its device is selected, so it belongs "
                      "to whichever was current; select first",
               {MadeAt,
                MadeThrough,
                {M.Selected, "the device is selected here"},
                {M.Used, "the " + Noun + " is used here"},
                UsedThrough});
  case Misplacement::OwnerHasDevice:
    return Say(Maker,
               This + " is made on whichever device is current, although its "
                      "owner is given a device; select that first",
               {MadeAt,
                {What.Through, "the owner's constructor makes it here"},
                {M.Selected, "the owner's device is selected only here"}});
  case Misplacement::SiblingSelects:
    return Say(Maker,
               This + " is made on whichever device is current, although "
                      "another constructor selects one for it",
               {MadeAt, {M.Selected, "the other constructor selects here"}});
  case Misplacement::UsedUnderAnother:
    return Say(
        M.Used,
        "this uses " +
            std::string(Noun[0] == 'e' || Noun[0] == 'a' ? "an " : "a ") +
            Noun + " of one device while another is current; select its device",
        {MadeAt,
         MadeUnder,
         {M.Selected, "the device is changed here"},
         UsedThrough});
  case Misplacement::UsedUnselected:
    return Say(
        M.Used,
        "this uses " +
            std::string(Noun[0] == 'e' || Noun[0] == 'a' ? "an " : "a ") +
            Noun +
            " without selecting its device, which fails unless that is current",
        {MadeAt, MadeUnder, UsedThrough});
  case Misplacement::NewThread:
    return Say(M.Used,
               "this thread never selects a device, so it works on device 0; a "
               "thread does not inherit one",
               {{M.Selected, "the thread is started here"},
                {What.Where, "the " + Noun + " that it uses is made here"},
                MadeUnder});
  }
}

void analyse(Context &C, const DeviceModel &Model) {
  const Tokenizer &Words = C.Subject.Code.Words;
  const bool PeerAccess = Words.hasSeen("cudaDeviceEnablePeerAccess") ||
                          Words.hasSeen("hipDeviceEnablePeerAccess");
  std::set<Place> Blamed;
  for (const Misplacement &M : findMisplacements(Model.Code, PeerAccess)) {
    // One resource, or one thread, is one cause.
    const Place &Cause = M.Is == Misplacement::NewThread ? M.Selected
                         : M.What.Member.Line            ? M.What.Member
                                                         : M.What.Where;
    const bool IsUse = M.Is == Misplacement::UsedUnderAnother ||
                       M.Is == Misplacement::UsedUnselected;
    if (Blamed.insert(IsUse ? M.Used : Cause).second)
      report(C, M);
  }
}

void run(Context &C) { withDeviceModel(C, analyse); }

const Registration Registered({
    .Id = "wrong-device-resource",
    .Finds = "a stream, event, handle or allocation that is made before its "
             "device is selected, or used under another",
    .Details = R"(
A stream, an event, a library handle and device memory belong to the device
that was current when they were made. A launch into another device's stream
fails, and so does an event that is recorded in one. With one GPU nothing goes
wrong. A new thread starts on device 0, whatever its parent had selected.

Select the device before making a resource, and again wherever it is used, in
each thread. Guards, wrappers, constructors and lambdas are followed by what
they do. Freeing, destroying, copying and waiting work under any device, and
are left alone. So is code that never selects a device.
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
});

} // namespace
} // namespace everyflag
