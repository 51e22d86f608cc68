#include "checks/Plausibility.h"

#include "checks/Triage.h"
#include "model/build/Assumptions.h"
#include "model/build/Machine.h"
#include "model/build/Spelling.h"
#include "model/index/preprocessor/Predefined.h"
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
  StringRef Word = Words.empty() ? StringRef() : Words[Last];
  Word.consume_back("lib");
  return llvm::StringSwitch<StringRef>(Word)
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
      return;
    }
  }
}

static bool isDocumented(Tree &Files, StringRef Macro) {
  return llvm::any_of(Files.files(), [&](StringRef Path) {
    return (Path.ends_with(".md") || Path.ends_with(".rst") ||
            llvm::sys::path::filename(Path).starts_with("README")) &&
           !placesOf(textOf(Files, Path), Macro).empty();
  });
}

/// A switch that no document offers is some developer's own, mostly for
/// debugging. A build that has no build types leaves NDEBUG to its users.
static bool needsPrivateSwitch(const Evidence &Proof, const Settings &Witness) {
  IndexedBuild &Build = *Proof.Build;
  const Logic &L = Build.Index.logic();
  return llvm::any_of(L.support(Proof.When), [&](VariableId Id) {
    const Variable &V = L.variable(Id);
    if (V.Kind != VariableKind::Switch ||
        L.valueIn(Proof.Example.Values, Id) == V.Usual)
      return false;
    return macroOf(V) == "NDEBUG"
               ? llvm::is_contained(llvm::make_first_range(Witness),
                                    "CMAKE_BUILD_TYPE")
               : !isDocumented(Build.Index.project().Files, macroOf(V));
  });
}

/// Whether something that was not read has to be otherwise than it mostly is.
static bool needsUnusualUnknown(const Evidence &Proof) {
  const Logic &L = Proof.Build->Index.logic();
  return llvm::any_of(L.support(Proof.When),
                      [&](VariableId Id) {
                        const Variable &V = L.variable(Id);
                        return V.Kind == VariableKind::Unknown &&
                               L.valueIn(Proof.Example.Values, Id) != V.Usual;
                      }) &&
         Proof.needsUnknown();
}

/// Whether the options of the witness are not enough, and a search has to fail
/// or a tool to give a certain word too.
static bool needsUnusualProbe(const Evidence &Proof) {
  Logic &L = Proof.Build->Index.logic();
  Cond Given = Always;
  for (const VariableId Id : L.support(Proof.When)) {
    const Variable &V = L.variable(Id);
    const int64_t Value = L.valueIn(Proof.Example.Values, Id);
    // A number, such as the size of a type, may be any. Of a word that a tool
    // or a package gives, not even the choices are known.
    if (V.Kind != VariableKind::Probe ||
        (V.Max > 1 ? !StringRef(V.Name).starts_with("<") : Value >= V.Usual))
      Given &= L.equals(Id, Value);
  }
  return !Proof.Build->valid().implies(Given, Proof.When);
}

static std::string whyLongShot(const Evidence &Proof, const Settings &Witness) {
  Logic &L = Proof.Build->Index.logic();
  if (needsPrivateSwitch(Proof, Witness))
    return "it needs a macro that no build file sets and no document names";
  if (Proof.Unit && Proof.Unit->isClaimed() && needsUnusualUnknown(Proof))
    return "it needs an unusual value of something that was not read";
  if (Proof.In && !Witness.empty() && needsUnusualProbe(Proof))
    return "it needs both these options and an unusual answer from the machine";
  if (const SdkUse &Sdks = Proof.Build->sdks();
      Proof.holds(platformIs(L, "Darwin") &
                  (Sdks[Vendor::Nvidia].Compiles | Sdks[Vendor::Amd].Compiles)))
    return "it needs CUDA or HIP on macOS, which has neither";
  if (!Proof.holds(processorIs(L, "x86_64") | processorIs(L, "aarch64")))
    return "it needs a processor that few machines with a GPU have";
  return "";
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
    if (Result.SeenIn.empty() && (!Proof.Unit || Proof.Unit->isClaimed()) &&
        Build.valid().possible(There, Proof.When) &&
        (Build.valid().implies(There & devicePass(L), Proof.When) ||
         Build.valid().implies(There - devicePass(L), Proof.When))) {
      Result.SeenIn = T.phrase();
    }
  }
  findBackEnds(Proof, Trusted, Result);
  Result.IsOutsideBuild =
      Proof.Unit && !Proof.Unit->isClaimed() && !Build.Model.Units.empty();
  Result.LongShot = whyLongShot(Proof, Witness);
  return Result;
}

static void lower(Finding &F, Severity To, StringRef Because) {
  if (F.Level <= To)
    return;
  F.Level = To;
  F.Because = Because;
}

/// The folders at the top of the project from which no target takes a file, as
/// `attic` or `old` is. None if most of the project is outside its builds.
static llvm::StringSet<> idleFolders(Project &Subject) {
  const StringRef Root = Subject.Code.Files.root();
  llvm::StringMap<bool> IsUsed;
  size_t Built = 0, Own = 0;
  for (const SourceFile *File : Subject.Code.all()) {
    if (!Subject.isWanted(*File))
      continue;
    const bool IsBuilt = Subject.isClaimed(*File);
    IsUsed[StringRef(relativePath(Root, File->Path)).split('/').first] |=
        IsBuilt;
    Built += IsBuilt ? 1 : 0;
    ++Own;
  }
  llvm::StringSet<> Result;
  for (const auto &[Name, Used] : IsUsed)
    if (!Used && Name != "include" && 2 * Built > Own &&
        Subject.Code.Files.isFolder(joinPath(Root, Name)))
      Result.insert(joinPath(Root, Name));
  return Result;
}

/// A build inside the main one that fails as it stands is a leftover, or gets
/// its settings from somewhere else.
static bool failsInSideBuild(const Finding &F, const BuildModel &Main) {
  const StringRef Top = llvm::sys::path::parent_path(Main.File),
                  Own = llvm::sys::path::parent_path(F.Build);
  return F.Reproduce && F.Witness.empty() && !Main.Units.empty() &&
         Own != Top && isWithin(Top, Own);
}

static void quietLongShots(std::vector<Finding> &Findings, Project &Subject) {
  const llvm::StringSet<> Idle = idleFolders(Subject);
  const auto IsInIdleFolder = [&](const Finding &F) {
    // A finding of a build's own shows that the build takes a copy of the file.
    return !F.Reproduce && fileTypeOf(F.Where.File) != FileType::Other &&
           llvm::any_of(Idle.keys(), [&](StringRef Folder) {
             return isWithin(Folder, F.Where.File);
           });
  };
  for (Finding &F : Findings)
    if (!F.Near.LongShot.empty())
      lower(F, Severity::Note, F.Near.LongShot);
    else if (F.Near.IsOutsideBuild && !checkWithId(F.Check).HoldsOutsideBuild)
      lower(F, Severity::Note,
            "no target builds this file, so its flags are not known");
    else if (!checkWithId(F.Check).HoldsOutsideBuild &&
             failsInSideBuild(F, Subject.Builds.front()->Model))
      lower(F, Severity::Note,
            "it needs no option, and the main build leaves this one out");
    else if (IsInIdleFolder(F))
      lower(F, Severity::Note, "no target builds anything in this folder");
}

/// More than a few would have been mended if anybody built with those flags.
static void doubtUntriedFlags(std::vector<Finding> &Findings) {
  std::map<std::string, size_t> ByBuild;
  std::map<std::pair<std::string, Settings>, size_t> ByWitness;
  const auto Untried = llvm::make_filter_range(
      Findings, [](const Finding &F) { return F.Near.NeedsUntriedFlags; });
  for (const Finding &F : Untried) {
    ++ByBuild[F.Build];
    ++ByWitness[{F.Build, F.Witness}];
  }
  for (Finding &F : Untried)
    lower(F,
          ByWitness[{F.Build, F.Witness}] > FewFindings ||
                  ByBuild[F.Build] > size_t{2} * FewFindings
              ? Severity::Note
              : Severity::Warning,
          "no trusted configuration has these flags");
}

/// Drops the build failures that a trusted configuration would have too, if
/// there are many or something unread touches them.
static void dropMisreadings(std::vector<Finding> &Findings,
                            DropListener Dropped) {
  const auto IsSeen = [](const Finding &F) {
    return !F.Near.SeenIn.empty() && F.Level != Severity::Note &&
           checkWithId(F.Check).findsBuildFailures();
  };
  std::map<std::string, size_t> ByBuild;
  for (const Finding &F : Findings)
    ByBuild[F.Build] += IsSeen(F) ? 1 : 0;
  llvm::erase_if(Findings, [&](const Finding &F) {
    const bool Goes = IsSeen(F) && (F.Doubt || ByBuild[F.Build] > FewFindings);
    if (Goes)
      Dropped(F, BuiltEveryDay);
    return Goes;
  });
}

/// One refusal in the build files mends all pairs of back ends.
static void joinBackEndClashes(std::vector<Finding> &Findings) {
  for (Finding &F : Findings)
    if (!F.Near.BackEnds.empty() && F.Level != Severity::Note) {
      lower(F, Severity::Warning, "no CI job or preset has both back ends");
      F.Message += "; the build accepts " + F.Near.BackEnds +
                   " together, so refuse that pair or mend it";
      F.Shares = {"back ends of " + F.Build};
      F.Fix.reset();
    }
}

/// Options that fail all over were never meant to work, or are misread. What
/// needs further options besides cannot even be tried until they are mended.
static void joinBrokenConfigurations(std::vector<Finding> &Findings) {
  using Key = std::tuple<size_t, std::string, Settings, std::string>;
  std::map<Key, std::vector<Finding *>> Groups;
  for (Finding &F : Findings)
    if (const Check &By = checkWithId(F.Check);
        F.Level != Severity::Note && F.Shares.Key.empty() &&
        (By.findsBuildFailures() || By.Breaks == Breakage::Linking))
      // With the default options, only the machine tells faults apart.
      Groups[{F.Witness.size(), F.Build, F.Witness,
              F.Witness.empty() ? F.Condition : ""}]
          .push_back(&F);
  for (const auto &[Index, Group] : llvm::enumerate(Groups)) {
    const std::vector<Finding *> &Own = Group.second;
    const Finding &First = *Own.front();
    // One option that has rotted may well have several faults.
    const bool IsCombination = llvm::all_of(Own, [](const Finding *F) {
      return F->Witness.size() > 1 || StringRef(F->Condition).contains("&&");
    });
    if (Own.size() <= (IsCombination ? FewFindings : 3 * FewFindings))
      continue;
    const auto NeedsThem = [&](const Finding &F) {
      return !First.Witness.empty() && F.Build == First.Build &&
             llvm::all_of(First.Witness, [&](const auto &Setting) {
               return llvm::is_contained(F.Witness, Setting);
             });
    };
    for (const std::vector<Finding *> &Other : llvm::make_second_range(Groups))
      for (Finding *F : Other)
        if (F->Shares.Key.empty() && (&Other == &Own || NeedsThem(*F))) {
          F->Shares = {"configuration " + std::to_string(Index), FewFindings};
          lower(*F, Severity::Warning,
                "so much fails with these options that they may not be meant "
                "to work");
        }
  }
}

/// What one configuration lacks on one line is mended together.
static void joinByLine(std::vector<Finding> &Findings) {
  for (Finding &F : Findings)
    if (F.Shares.Key.empty() && checkWithId(F.Check).findsBuildFailures() &&
        fileTypeOf(F.Where.File) != FileType::Other)
      F.Shares = {F.Check + " " + F.Where.File + ":" +
                  std::to_string(F.Where.Line) + " " + F.Condition};
}

/// Makes notes of a check's warnings if there are too many to be true, and says
/// where they are.
static std::vector<Unchecked> doubtFloods(std::vector<Finding> &Findings) {
  std::map<std::string, std::vector<Finding *>> ByCheck;
  llvm::StringMap<std::set<StringRef>> Causes;
  llvm::StringMap<size_t> Counts;
  for (Finding &F : Findings)
    if (F.Level == Severity::Warning) {
      ByCheck[F.Check].push_back(&F);
      if (F.Shares.Key.empty() || Causes[F.Check].insert(F.Shares.Key).second)
        ++Counts[F.Check];
    }
  std::vector<Unchecked> Result;
  for (const auto &[Check, All] : ByCheck) {
    if (Counts[Check] <= limit(Limit::CheckWarnings))
      continue;
    std::map<std::string, size_t> ByFolder;
    for (Finding *F : All) {
      ++ByFolder[llvm::sys::path::parent_path(F->Where.File).str()];
      lower(*F, Severity::Note,
            "so many warnings of one check suggest a misreading");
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

std::vector<Unchecked> weigh(std::vector<Finding> &Findings, Project &Subject,
                             Scrutiny Asked, DropListener Dropped) {
  // First, so that a long shot hides no other finding as its cause.
  if (Asked == Scrutiny::Plain)
    quietLongShots(Findings, Subject);
  Findings = triage(std::move(Findings), Subject.Code.Files, Dropped);
  doubtUntriedFlags(Findings);
  joinBackEndClashes(Findings);
  // What a change brings is news to CI too.
  if (Asked == Scrutiny::Change)
    return {};
  dropMisreadings(Findings, Dropped);
  joinBrokenConfigurations(Findings);
  joinByLine(Findings);
  return doubtFloods(Findings);
}

} // namespace everyflag
