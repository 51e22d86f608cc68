#include "model/index/sdk/VersionedApi.h"

#include "model/build/Machine.h"
#include "model/index/preprocessor/Predefined.h"
#include "model/packages/Releases.h"
#include "model/support/NamePattern.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag {

Cond whereInUse(IndexedBuild &Build, const ApiName &Row) {
  // Files that no target builds are taken to be for the SDK that they name.
  if (Build.Model.Units.empty())
    return Cond(Row.Library != "rocthrust");
  const SdkUse::Ways &Own = Build.sdks()[Row.vendor()],
                     &Other = Build.sdks()[otherThan(Row.vendor())];
  // Both vendors' builds include Thrust's headers, and spell `cub::`.
  if (Row.Library == "rocthrust")
    return Own.used() - Other.Attached;
  if (llvm::is_contained({"thrust", "cub", "libcu++"}, Row.Library))
    return Own.Attached - Other.used();
  return Own.used();
}

/// Where the version is \p Text or, if \p Beyond, the next one; or any later.
static Cond from(IndexedBuild &Build, Vendor V, StringRef Text, bool Beyond) {
  Logic &L = Build.Index.logic();
  return L.atLeast(sdkVersion(L, V), firstRelease(V, Text, Beyond));
}

Cond whereGone(IndexedBuild &Build, const ApiName &Row) {
  return Row.Removed.empty() ? Never
                             : from(Build, Row.vendor(), Row.Removed, false);
}

static Cond whereNcclLacks(IndexedBuild &Build, const ApiName &Row,
                           Cond Guard) {
  // A guard that lets in the oldest release that was read states no minimum.
  constexpr int64_t OldestMinor = 3;
  Logic &L = Build.Index.logic();
  if (Build.compiling().possible(Guard, ncclAtMost(L, OldestMinor, 0)))
    return Never;
  const auto [MinorText, PatchText] = Row.After.split('.').second.split('.');
  int64_t Minor = 0, Patch = 0;
  llvm::to_integer(MinorText, Minor);
  llvm::to_integer(PatchText, Patch);
  return ncclAtMost(L, Minor, Patch);
}

Cond whereNotYet(IndexedBuild &Build, const ApiName &Row, Cond Guard) {
  const Vendor V = Row.vendor();
  if (Row.After.empty())
    return Never;
  if (Row.Library == "nccl")
    return Build.Index.logic().mentions(Guard, VariableKind::Version)
               ? whereNcclLacks(Build, Row, Guard)
               : Never;
  return Build.Model.StatesMinimum[static_cast<size_t>(V)]
             ? !from(Build, V, Row.After, true)
             : Never;
}

bool mayBringOwnCopy(IndexedBuild &Build, const ApiName &Row) {
  static const NamePattern Cccl(
      "((cpm|fetchcontent|externalproject|find_package|add_subdirectory)[a-z_]*"
      "[( _]+(name +)?([^ "
      "]*/)?|(party|extern|external|vendor)/"
      ")(cccl|thrust|cub|libcudacxx)([^a-z]|$)",
      llvm::Regex::IgnoreCase);
  static const NamePattern Nvtx("nvtx3", llvm::Regex::IgnoreCase);
  const bool IsCccl =
      llvm::is_contained({"thrust", "cub", "libcu++"}, Row.Library);
  // The library's own project has it under the name that its users include.
  const std::string Folder = ("/include/" + Row.Library + "/").str();
  if ((IsCccl || Row.Library == "hipcub") &&
      llvm::any_of(Build.Index.project().Files.files(),
                   [&](StringRef Path) { return Path.contains(Folder); }))
    return true;
  if (!IsCccl && Row.Library != "nvtx")
    return false;
  return llvm::any_of(Build.Model.FilesRead.keys(), [&](StringRef Path) {
    const StringRef Text =
        llvm::expectedToOptional(Build.Index.project().Files.read(Path))
            .value_or("");
    return llvm::any_of(llvm::split(Text, '\n'), [&](StringRef Line) {
      return (IsCccl ? Cccl : Nvtx).match(Line.split('#').first);
    });
  });
}

Cond backEndAsIn(IndexedBuild &Build, const Compilation &Unit, Vendor Owner,
                 Cond Fault, const Configuration &Example) {
  static const NamePattern Chooses(
      "(^|_)(USE|USING|WITH|ENABLED?|HAVE|HAS|BACKEND)_(CUDA|HIP|ROCM)$|"
      "_ENABLED$");
  Cond Includes = Never;
  for (const auto &[V, When] : Unit.visits())
    for (const Inclusion &I : V->Inclusions)
      if (I.Found->Kind == HeaderKind::Vendor &&
          findVendorHeader(I.Found->Path)->Owner == Owner)
        Includes |= When & I.When;
  Logic &L = Build.Index.logic();
  const std::vector<VariableId> Deciding = L.support(Includes);
  Cond Result = Always;
  for (const VariableId Id : L.support(Fault)) {
    const StringRef Macro = macroOf(L.variable(Id));
    if (L.variable(Id).Kind == VariableKind::Unknown &&
        !Macro.contains("VERSION") &&
        (llvm::is_contained(Deciding, Id) ||
         (vendorOfSwitch(Macro) == Owner && Chooses.match(Macro))))
      Result &= L.equals(Id, L.valueIn(Example, Id));
  }
  return Result;
}

bool hangsOnOtherVersion(IndexedBuild &Build, const ApiName &Row, Cond Guard,
                         const Configuration &Example, Cond Given,
                         bool TrustsCompilers) {
  Logic &L = Build.Index.logic();
  const auto MayBeVersion = [&](const Variable &V) {
    const StringRef Macro = macroOf(V);
    if ((TrustsCompilers && Macro.starts_with("_")) ||
        (Row.Library == "nccl" && V.Kind == VariableKind::Version &&
         Macro.starts_with("NCCL_")))
      return false;
    return V.Max == Variable::Unbounded ||
           (V.Kind == VariableKind::Unknown &&
            (Macro == Row.Name || findApiName(Macro)));
  };
  const std::vector<VariableId> Tested = L.support(Guard);
  if (llvm::none_of(
          Tested, [&](VariableId Id) { return MayBeVersion(L.variable(Id)); }))
    return false;
  // Whether such a number is defined at all is as little known as its value.
  for (const VariableId Id : Tested)
    if (!MayBeVersion(L.variable(Id)) &&
        !llvm::is_contained({VariableKind::Unknown, VariableKind::Switch,
                             VariableKind::Foreign},
                            L.variable(Id).Kind))
      Given &= L.equals(Id, L.valueIn(Example, Id));
  return !Build.Index.Scope.S.implies(Given, Guard);
}

} // namespace everyflag
