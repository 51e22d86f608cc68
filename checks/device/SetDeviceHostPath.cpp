#include "checks/Check.h"
#include "checks/device/Devices.h"
#include "model/device/Selections.h"

namespace everyflag {
namespace {

constexpr Exemption RanksAreChecked{
    "ranks-are-checked",
    "Somewhere the project compares a rank, or the number of ranks, with the "
    "device count, so it probably refuses to run with too few devices."};
constexpr Exemption AlwaysADevice{
    "always-a-device",
    "Nothing shows that the index means something else for a host kind, so it "
    "may be a device in either case, as for pinned memory."};
constexpr Exemption NamedForDevices{
    "named-for-devices",
    "The function, or the container that holds the object, is named for "
    "devices, as `gpuWorkers` is; or it is a template's specialisation for "
    "them; or each of its callers, which were not parsed, has a test that "
    "names a kind. So host kinds were sorted out earlier."};

struct Fault {
  std::string Message;
  std::vector<Remark> Notes;
  const Exemption *Excuse = nullptr;
  SharedCause Shares = {};
};

llvm::StringRef lastNameIn(const Operand &Index) {
  return llvm::StringRef(Index.Text).substr(Index.Text.find_last_of(".>") + 1);
}

std::optional<Fault> asNumaNode(const Selections &Known, const Selection &S) {
  const std::string Index = "'" + S.Index->Text + "'";
  if (const std::optional<Place> &Numa = S.Index->AsNumaNode)
    return Fault{Index + " is a NUMA node here, not a device; select a device "
                         "only on the GPU path",
                 {{*Numa, "used as a NUMA node here"}}};
  // An index that has a kind is a node only for some of its values.
  const bool HoldsNode =
      S.Index->Kind.empty() && Known.isReachedBy(S, Seed::NumaNode);
  if (const auto Numa =
          HoldsNode ? Known.origin(S, Seed::NumaNode) : std::nullopt)
    return Fault{Index + " is a NUMA node, not a device",
                 {{*Numa, "it comes from here"}}};
  if (namesNumaNode(lastNameIn(*S.Index)))
    return Fault{Index + " names a NUMA node, not a device", {}};
  return HoldsNode ? std::optional(Fault{"", {}, &SameCause}) : std::nullopt;
}

std::optional<Fault> asRank(const Selections &Known, const Selection &S) {
  if (!Known.isReachedBy(S, Seed::Rank))
    return std::nullopt;
  if (Known.checksRanksAgainstDevices())
    return Fault{"", {}, &RanksAreChecked};
  const std::optional<Place> Rank = Known.origin(S, Seed::Rank);
  if (!Rank)
    return Fault{"", {}, &SameCause};
  return Fault{"'" + S.Index->Text +
                   "' comes from a rank and can exceed the number of "
                   "visible devices; reduce it by that number",
               {{*Rank, "the rank is read here"}},
               nullptr,
               {"a device for each rank"}};
}

std::optional<Fault> withHostKind(const Selections &Known, const Selection &S) {
  const std::optional<std::string> Host =
      Known.hostKindAt(S, /*TrustNames=*/true);
  if (!Host)
    return std::nullopt;
  Fault Result{"'" + S.Index->Text +
                   "' selects a device although its kind can be " + *Host +
                   "; select only for device kinds",
               {}};
  if (const auto Use = Known.hostUse(S))
    Result.Notes.push_back(
        {*Use, "for a host kind, the index is used like this"});
  const bool IndexNamesDevice = sideOf(lastNameIn(*S.Index)) == Side::Device;
  // A flag such as `useGpu` is usually tested far from the call.
  const bool IsFlag = *Host == "true" || *Host == "false";
  // An index that is named for devices needs more to speak against it.
  if (const std::vector<const Selection *> Twins = Known.guardedTwins(S);
      Twins.size() >= (IndexNamesDevice || IsFlag ? 2 : 1))
    Result.Notes.push_back(
        {Twins.front()->At->Where, "here only device kinds select it"});
  if (Result.Notes.empty() && (IndexNamesDevice || !Selections::isInHostArm(S)))
    Result.Excuse = &AlwaysADevice;
  return Result;
}

void examine(Context &C, const Selections &Known, const Selection &S) {
  const Exemption *Excuse = nullptr;
  for (const auto Look : {asNumaNode, asRank, withHostKind})
    if (std::optional<Fault> Found = Look(Known, S)) {
      if (!Found->Excuse && leadsToOtherProgram(C, S.At->Where, Found->Notes))
        Found->Excuse = &OtherProgram;
      if (!Found->Excuse)
        return reportCall(C, Basis::Heuristic, S.At->Where, Found->Message,
                          Found->Notes, Found->Shares);
      Excuse = Excuse ? Excuse : Found->Excuse;
    }
  if (!Excuse && C.watchesAnyLine() &&
      Known.hostKindAt(S, /*TrustNames=*/false))
    Excuse = &NamedForDevices;
  if (Excuse)
    C.drop({S.At->Where, "'" + S.Index->Text +
                             "' can be something other than a device's number"},
           *Excuse);
}

void analyse(Context &C, DeviceModel &Model) {
  const Selections Known(Model.Indices, [&](const Place &Where) {
    CallGraph &Calls = callsOf(C, Model);
    const Routine *Function = Calls.Code.around(Where);
    return Function && Calls.isCalledAfterKindTest(*Function);
  });
  for (const Selection &S : Known.all())
    examine(C, Known, S);
}

void run(Context &C) { withDeviceModel(C, analyse); }

const Registration Registered({
    .Id = "set-device-host-path",
    .Finds = "a set-device call that a CPU path reaches, or whose index is a "
             "NUMA node or an unreduced rank",
    .Details = R"(
Some code has one index that is a NUMA node for host memory and a GPU for device
memory. Passing it to cudaSetDevice or hipSetDevice without testing which it is
works as long as the machine has more GPUs than nodes. Passing an MPI rank works
until the launcher gives each process one GPU. Then the call fails with "invalid
device ordinal". Select a device only on the GPU path, and take a rank modulo
the device count.

The variable that says what the index means is called its kind: an enumeration
with both host and device enumerators, or a bool such as onHost. Tests of the
kind are followed through predicates, switches, early returns and callers. A
test that everyflag cannot evaluate is assumed to keep the host kinds out, and
so is an assertion about the kind, such as a CHECK macro.
)",
    .Bad = R"(
hipSetDevice(buffer.index);
if (isCpu(buffer.kind))
  numa_set_preferred(buffer.index);
)",
    .Good = R"(
if (isCpu(buffer.kind))
  numa_set_preferred(buffer.index);
else
  hipSetDevice(buffer.index);
)",
    .Run = run,
    .AsksClang = true,
    .Breaks = Breakage::Running,
    .Exemptions = {&RanksAreChecked, &AlwaysADevice, &NamedForDevices,
                   &OtherProgram},
});

} // namespace
} // namespace everyflag
