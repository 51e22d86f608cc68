#include "checks/Check.h"
#include "checks/device/Devices.h"
#include "model/device/Selections.h"

namespace everyflag {
namespace {

struct Fault {
  std::string Message;
  std::vector<Remark> Notes;
};

std::optional<Fault> faultOf(const Selections &Known, const Selection &S) {
  const std::string Index = "'" + S.Index->Text + "'";
  if (const std::optional<Place> &Numa = S.Index->AsNumaNode)
    return Fault{Index + " is a NUMA node here, not a device; select a device "
                         "only on the GPU path",
                 {{*Numa, "used as a NUMA node here"}}};
  if (const auto Numa = Known.origin(S, Seed::NumaNode);
      Numa && S.Index->Kind.empty())
    return Fault{Index + " is a NUMA node, not a device",
                 {{*Numa, "it comes from here"}}};
  const llvm::StringRef LastName =
      llvm::StringRef(S.Index->Text)
          .substr(S.Index->Text.find_last_of(".>") + 1);
  if (namesNumaNode(LastName))
    return Fault{Index + " names a NUMA node, not a device", {}};
  if (const auto Rank = Known.origin(S, Seed::Rank);
      Rank && !Known.checksRanksAgainstDevices())
    return Fault{Index + " comes from a rank and can exceed the number of "
                         "visible devices; reduce it by that number",
                 {{*Rank, "the rank is read here"}}};

  const std::optional<std::string> Host = Known.hostKindAt(S);
  if (!Host)
    return std::nullopt;
  // An index may be a device whatever the kind; something must show that this
  // one is not.
  Fault Result{Index + " selects a device although its kind can be " + *Host +
                   "; select only for device kinds",
               {}};
  if (const auto Use = Known.hostUse(S))
    Result.Notes.push_back(
        {*Use, "for a host kind, the index is used like this"});
  const bool NamedForDevice = sideOf(LastName) == Side::Device;
  // A flag such as `useGpu` is usually tested far from the call.
  const bool IsFlag = *Host == "true" || *Host == "false";
  if (const Selection *Twin =
          NamedForDevice || IsFlag ? nullptr : Known.guardedTwin(S))
    Result.Notes.push_back(
        {Twin->At->Where, "here only device kinds select it"});
  if (Result.Notes.empty() && (NamedForDevice || !Selections::isInHostArm(S)))
    return std::nullopt;
  return Result;
}

void analyse(Context &C, const DeviceModel &Model) {
  const Selections Known(Model.Indices);
  for (const Selection &S : Known.all())
    if (const auto Found = faultOf(Known, S))
      reportCall(C, Basis::Heuristic, S.At->Where, Found->Message,
                 Found->Notes);
}

void run(Context &C) { withDeviceModel(C, analyse); }

const Registration Registered({
    .Id = "set-device-host-path",
    .Finds = "a set-device call that a CPU path reaches, or whose index is a "
             "NUMA node or an unreduced rank",
    .Details = R"(
Where one index counts NUMA nodes for host memory and GPUs for device memory,
passing it to cudaSetDevice or hipSetDevice without testing the kind works as
long as the machine has more GPUs than nodes. A rank works until the launcher
gives each process one GPU. Then the call fails with "invalid device ordinal".
Select a device only for device kinds, and reduce a rank by the device count.

A kind is an enumeration that has both host and device enumerators, or a bool
such as onHost. Tests of it are followed through predicates, switches, early
returns and callers; a test that cannot be worked out counts as a guard. A rank
is left alone once it is reduced, or compared with the device count.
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
});

} // namespace
} // namespace everyflag
