#include "checks/Plausibility.h"

#include "model/build/Assumptions.h"
#include "model/build/Machine.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag {

/// The programming model that an option such as `USE_ROCM` turns on; or empty.
static StringRef backEndOf(StringRef Option) {
  const std::vector<std::string> Words = wordsOf(Option);
  const size_t Last =
      Words.size() -
      (Words.size() > 1 &&
               llvm::is_contained({"enable", "enabled", "support", "backend"},
                                  Words.back())
           ? 2
           : 1);
  return llvm::StringSwitch<StringRef>(Words.empty() ? "" : Words[Last])
      .Case("cuda", "CUDA")
      .Cases({"hip", "rocm"}, "HIP")
      .Cases({"sycl", "dpcpp", "oneapi"}, "SYCL")
      .Case("musa", "MUSA")
      .Case("metal", "Metal")
      .Default("");
}

static void findBackEnds(const Evidence &Proof,
                         llvm::ArrayRef<TrustedConfiguration> Trusted,
                         Standing &Out) {
  IndexedBuild &Build = *Proof.Build;
  const Option *First = nullptr;
  Cond FirstOn = Never;
  for (const Option &O : Build.Model.Options) {
    const Cond On =
        backEndOf(O.Name).empty() || !O.Separator.empty()
            ? Never
            : optionIs(Build.Index.logic(), O, "ON").value_or(Never);
    if (!Proof.holds(On) ||
        !Build.valid().implies(Proof.When & Build.plain(), On) ||
        !Build.valid().possible(Proof.When, Build.plain()))
      continue;
    if (!First) {
      First = &O;
      FirstOn = On;
    } else if (backEndOf(First->Name) != backEndOf(O.Name) &&
               llvm::none_of(Trusted, [&](const TrustedConfiguration &T) {
                 return Build.valid().possible(T.Is, FirstOn & On);
               })) {
      Out.BackEnds = First->Name + " and " + O.Name;
      Out.BackEndOption = O.Where;
      return;
    }
  }
}

Standing standingOf(const Evidence &Proof, const Settings &Witness,
                    llvm::ArrayRef<TrustedConfiguration> Trusted) {
  IndexedBuild &Build = *Proof.Build;
  Logic &L = Build.Index.logic();
  Standing Result;
  Result.Distance = Witness.size();
  Result.NeedsOnlyOptions =
      Proof.machine().empty() && !L.mentions(Proof.When, VariableKind::Version);
  // Trust covers options, and not the versions of SDKs.
  const Cond Usual = Build.noSwitches() & usualValues(L, VariableKind::Probe) &
                     usualValues(L, VariableKind::Unknown) &
                     usualValues(L, VariableKind::Foreign);
  for (const TrustedConfiguration &T : Trusted) {
    Result.Distance = std::min<unsigned>(
        Result.Distance, llvm::count_if(Witness, [&](const auto &Wanted) {
          return llvm::none_of(T.Passed, [&](const auto &Given) {
            return Given.first == Wanted.first &&
                   sameValue(Given.second, Wanted.second);
          });
        }));
    const Cond There = T.Is & Usual & usualValues(L, VariableKind::Platform);
    if ((Result.SeenIn.empty() || Result.OnlyInDefaults) &&
        (!Proof.Unit || Proof.Unit->isClaimed()) &&
        Build.valid().possible(There, Proof.When) &&
        (Build.valid().implies(There & devicePass(L), Proof.When) ||
         Build.valid().implies(There - devicePass(L), Proof.When))) {
      Result.SeenIn = T.phrase();
      Result.OnlyInDefaults = T.From == TrustedConfiguration::Defaults;
    }
  }
  findBackEnds(Proof, Trusted, Result);
  return Result;
}

void dropMisreadings(std::vector<Finding> &Findings, DropListener Dropped) {
  constexpr size_t Few = 3;
  const auto IsSeen = [](const Finding &F) {
    return !F.Near.SeenIn.empty() && F.Level != Severity::Note &&
           checkWithId(F.Check).findsBuildFailures();
  };
  std::map<std::string, size_t> ByBuild;
  for (const Finding &F : Findings)
    ByBuild[F.Build] += IsSeen(F) ? 1 : 0;
  llvm::erase_if(Findings, [&](const Finding &F) {
    // The defaults are less sure to be built than a job is.
    const bool IsDoubtful = F.Near.OnlyInDefaults ? F.Doubt.has_value()
                                                  : F.Level != Severity::Error;
    const bool Goes = IsSeen(F) && (IsDoubtful || ByBuild[F.Build] > Few);
    if (Goes)
      Dropped(F, BuiltEveryDay);
    return Goes;
  });
}

void mergeBackEndClashes(std::vector<Finding> &Findings, DropListener Dropped) {
  constexpr size_t Examples = 3;
  std::map<std::pair<std::string, std::string>, Finding> Merged;
  llvm::erase_if(Findings, [&](const Finding &F) {
    if (F.Near.BackEnds.empty() || F.Level == Severity::Note)
      return false;
    const auto [It, New] = Merged.try_emplace({F.Build, F.Near.BackEnds}, F);
    Finding &All = It->second;
    if (New) {
      All.Level = Severity::Warning;
      All.Because = "no CI job or preset has both back ends";
      All.Message += "; the build accepts " + F.Near.BackEnds +
                     " together, so refuse that pair or mend it";
      All.Subject = F.Near.BackEnds;
      All.Anchor = F.Near.BackEndOption;
      All.Fix.reset();
    } else {
      Dropped(F, SameCause);
      if (All.Notes.size() <= Examples)
        All.Notes.push_back({F.Where, "this fails with that pair too"});
    }
    return true;
  });
  llvm::append_range(Findings, llvm::make_second_range(Merged));
}

std::vector<Unchecked> doubtFloods(std::vector<Finding> &Findings) {
  std::map<std::string, std::vector<Finding *>> ByCheck;
  for (Finding &F : Findings)
    if (F.Level == Severity::Warning)
      ByCheck[F.Check].push_back(&F);
  std::vector<Unchecked> Result;
  for (const auto &[Check, All] : ByCheck) {
    if (All.size() <= limit(Limit::CheckWarnings))
      continue;
    std::map<std::string, size_t> ByFolder;
    for (Finding *F : All) {
      ++ByFolder[llvm::sys::path::parent_path(F->Where.File).str()];
      F->Level = Severity::Note;
      F->Because = "so many warnings of one check suggest a misreading";
    }
    const auto &[Folder, Count] =
        *llvm::max_element(ByFolder, llvm::less_second());
    Result.push_back(
        {{Folder},
         Check + " has " + std::to_string(All.size()) + " warnings, " +
             std::to_string(Count) +
             " of them in this folder. The build is probably misread, so they "
             "are notes, which --pedantic shows",
         Limit::CheckWarnings});
  }
  return Result;
}

} // namespace everyflag
