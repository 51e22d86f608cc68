#include "tool/check/Lint.h"

#include "checks/Context.h"
#include "checks/Plausibility.h"
#include "model/packages/Releases.h"
#include "model/support/Interrupt.h"
#include "model/support/ResultCache.h"
#include "tool/JsonText.h"
#include "tool/check/Gate.h"
#include "tool/check/RealBuilds.h"
#include "tool/check/Records.h"
#include "llvm/Support/FileSystem.h"

using llvm::StringRef;

namespace everyflag {

Linter::Linter(const Arguments &Args)
    : Kept(cacheOf(Args)),
      Clang(
          Args.Jobs,
          [this](const llvm::Twine &Activity) { Steps.Line.show(Activity); },
          Kept) {}

void Linter::finish(bool WithTimes) {
  Steps.Line.clear();
  if (WithTimes)
    Steps.printTimes();
}

static StringRef lineAt(Tree &Files, const Place &Where) {
  StringRef Rest =
      Where.Line == 0
          ? ""
          : llvm::expectedToOptional(Files.read(Where.File)).value_or("");
  for (unsigned Line = 1; Line < Where.Line; ++Line)
    Rest = Rest.split('\n').second;
  return Rest.split('\n').first.rtrim('\r');
}

static Reported completed(Finding F, Tree &Files) {
  constexpr size_t MaxCode = 200;
  Reported Result{std::move(F), {}, {}, {}, {}, {}};
  if (Result.Doubt)
    Result.Notes.push_back(*Result.Doubt);
  for (std::string *Text : {&Result.Message, &Result.Condition})
    *Text = withoutInternalNames(*Text);
  for (Remark &Note : Result.Notes)
    Note.Message = withoutInternalNames(Note.Message);
  const Place Cause = Result.Anchor.value_or(Result.Where);
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(lineAt(Files, Cause).split("//").first, Words);
  Result.Known = {Cause.File, Result.Check, jsonText(Result.Subject),
                  jsonText(llvm::join(Words, " ").substr(0, MaxCode))};
  Result.Line = lineAt(Files, Result.Where);
  if (Result.Reproduce)
    Result.Command = Result.Reproduce->command(workingFolder());
  return Result;
}

static Coverage coverageOf(Project &Subject, const CheckResults &Done) {
  Coverage Result;
  Result.VerifiedSuspects = Done.Verified;
  Result.OpenSuspects = Done.LeftOpen;
  Result.TotalArms =
      Subject.forEachReadArm([&](const SourceFile &File, uint32_t Arm) {
        ++Result.ReadArms;
        Result.CompiledArms += Done.Compiled.Arms.contains({File.Path, Arm});
        Result.OpenArms += Done.OpenArms.contains({File.Path, Arm});
      });
  return Result;
}

static Report collect(Workspace &Space, Project &Subject, CheckResults Done,
                      bool WithNotes, bool OnlySources, Scrutiny Asked,
                      const Place &Watched) {
  Report Result;
  Result.Dismissed = std::move(Done.Dismissed);
  Result.CompiledWatchedLine = Done.Compiled.HasWatchedPlace;
  const auto IsAsked = [&](const Place &Where) {
    return OnlySources ? Subject.isAffected(Where.File)
                       : Space.isAskedAbout(Where.File);
  };
  const auto Dropped = [&](const Finding &F, const Exemption &Why) {
    if (F.Where.File == Watched.File && F.Where.Line == Watched.Line)
      Result.Dismissed.insert(
          {F.Check, "found that " + F.Message, outcomeOf(Why)});
  };
  std::vector<Finding> Findings(Done.Findings.begin(), Done.Findings.end());
  llvm::append_range(Done.Skipped, weigh(Findings, Subject, Asked, Dropped));
  llvm::stable_sort(Findings, [](const Finding &A, const Finding &B) {
    return A.Where < B.Where;
  });
  for (Finding &F : Findings) {
    if (const auto It = Space.Saved.Severities.find(F.Check);
        It != Space.Saved.Severities.end()) {
      F.Level = It->second;
      F.Because = "the settings say so";
    }
    if ((WithNotes || F.Level != Severity::Note) &&
        (IsAsked(F.Where) || llvm::any_of(F.Notes, [&](const Remark &Note) {
           return IsAsked(Note.Where);
         })))
      Result.Findings.push_back(completed(std::move(F), Space.Files));
  }
  std::set<Unchecked> Skipped;
  for (const std::vector<Unchecked> &List :
       {Space.Skipped, Subject.skipped(), Done.Skipped})
    for (const Unchecked &U : List)
      if (fileTypeOf(U.Where.File) == FileType::Other ||
          (Space.isWanted(U.Where.File) && (IsAsked(U.Where) || U.Reached)))
        Skipped.insert({U.Where, withoutInternalNames(U.Reason), U.Reached});
  llvm::copy_if(Subject.Code.Copied, std::inserter(Skipped, Skipped.end()),
                [&](const Unchecked &U) { return IsAsked(U.Where); });
  Result.Skipped.assign(Skipped.begin(), Skipped.end());
  Result.Done = coverageOf(Subject, Done);
  countUnread(Space, Subject, Result);
  return Result;
}

/// Says so if the tables have the headers of none of the releases asked for.
static void noteUnreadReleases(Workspace &Space) {
  for (const Vendor V : {Vendor::Nvidia, Vendor::Amd}) {
    const auto [Oldest, Newest] =
        Space.Saved.Stated.Sdks[static_cast<size_t>(V)];
    const llvm::ArrayRef<Release> Asked =
        releases(V)
            .take_front(Newest.value_or(INT32_MAX) + 1)
            .drop_front(Oldest.value_or(0));
    if (llvm::none_of(Asked, [&](Release R) { return wasRead(V, R); }))
      Space.Skipped.push_back({{Space.Files.root()},
                               (sdkName(V) + " " + nameOf(Asked.back()) +
                                " is unknown, but for what the releases before "
                                "and after it agree on")
                                   .str()});
  }
}

std::unique_ptr<Project> Linter::index(Workspace &Space) {
  const IndexCache Earlier{Kept, Space.KeyOfBuilds};
  return std::make_unique<Project>(
      Space.Files, std::move(Space.Builds),
      [&](StringRef File) { return Space.isWanted(File); },
      [&](const llvm::Twine &Activity) { Steps.Line.show(Activity); },
      &Earlier);
}

llvm::Expected<Report> Linter::runAnew(Workspace &Space, const Arguments &Args,
                                       const Extras &More) {
  auto Checks = Space.checks(Args);
  if (!Checks)
    return Checks.takeError();
  Steps.begin("read the builds");
  if (llvm::Error Problem = Space.readBuilds(Args, Kept))
    return Problem;
  if (More.IsNeeded && !More.IsNeeded())
    return Report();
  const auto IsSource = [](StringRef Path) {
    return fileTypeOf(Path) != FileType::Other;
  };
  if (llvm::none_of(Space.Paths, IsSource) &&
      llvm::none_of(Space.Files.files(), [&](StringRef File) {
        return IsSource(File) && Space.isAskedAbout(File);
      }))
    return llvm::createStringError(shown(Space.Paths.front()) +
                                   ": no C, C++, CUDA or HIP sources here");
  if (Space.Builds.empty())
    Space.Skipped.push_back(
        {{Space.Files.root()},
         "no " + topFileNames() +
             " was read, so the build's options are not known"});
  for (const std::string &Folder : Space.Saved.Stated.ThirdPartyFolders)
    if (!llvm::sys::fs::is_directory(Folder))
      Space.Skipped.push_back(
          {{joinPath(Space.Files.root(), SettingsName)},
           "there is no folder " + Folder + ", so its headers are not read"});

  noteUnreadReleases(Space);

  Steps.begin("index the sources");
  const std::unique_ptr<Project> Indexed = index(Space);
  Project &Subject = *Indexed;
  const bool OnlySources = llvm::all_of(Space.Paths, IsSource) &&
                           llvm::none_of(Space.Paths, [&](StringRef Path) {
                             return Space.Files.isFolder(Path);
                           });
  if (OnlySources)
    Subject.focusOn(Space.Paths);
  Context Start(Subject, Clang);
  TrustedJobs Jobs(Space.Files, Space.Saved.Trusted);
  llvm::append_range(Space.Skipped, Jobs.Skipped);
  for (const auto &Build : Subject.Builds)
    Start.Trusted[Build.get()] = Jobs.configurationsOf(Build->Model);
  Start.Deep = Args.Deep;
  Start.Clang.IsExhaustive = Args.Deep || Args.Budget;
  if (Args.Budget && Args.Budget != Arguments::Unlimited)
    Start.Clang.Deadline = Started + std::chrono::seconds(*Args.Budget);
  Start.OnlyChangedFiles = Args.OnlyChangedFiles;
  Start.MovesTo = Space.MovesTo;
  Start.Clang.Watched = More.Watched;
  Start.ShowsNotes = [&](const Check &C) {
    const auto Set = Space.Saved.Severities.find(C.Id.str());
    return Args.Pedantic || (Set != Space.Saved.Severities.end() &&
                             Set->second != Severity::Note);
  };
  if (More.Prepare)
    if (llvm::Error Problem = More.Prepare(Start))
      return Problem;
  if (Checks->size() > 1) {
    Steps.begin("prepare the checks");
    Subject.prepare();
  }
  std::optional<InterruptTrap> Trap;
  if (StopsOnInterrupt)
    Trap.emplace();
  CheckResults Done = Steps.runChecks(Start, Clang, *Checks);
  if (Done.Failure)
    return llvm::createStringError(*Done.Failure);
  GaveUpParse = Done.GaveUpParse || wasInterrupted();
  Steps.begin("report");
  Report Result =
      collect(Space, Subject, std::move(Done), Args.Pedantic, OnlySources,
              Args.Staged || !Args.Since.empty() ? Scrutiny::Change
              : Args.Deep                        ? Scrutiny::Deep
                                                 : Scrutiny::Plain,
              More.Watched);
  if (Args.Verify) {
    Steps.begin("build the witnesses");
    if (llvm::Error Problem =
            tryWithRealTools(Result, Subject, Space.Saved, Args, Steps.Line))
      return Problem;
  }
  return Result;
}

llvm::Expected<Report> Linter::run(Workspace &Space, const Arguments &Args) {
  Steps.begin("look in the cache");
  // Files outside the project are not watched.
  const bool Watched = Args.Database.empty() &&
                       Space.Saved.Stated.ThirdPartyFolders.empty() &&
                       !Args.Verify;
  const ResultCache Earlier(
      Kept, Space.Files,
      Watched ? pack("report", Space.Paths, Args.Build, Args.Preset, Args.Pins,
                     Args.Excludes, Args.Checks, Args.Pedantic, Args.Deep,
                     Args.OnlyChangedFiles, Args.Sdks, Args.Budget.has_value())
              : "");
  Report Result;
  if (const auto Bytes = Earlier.load()) {
    Unpacker(*Bytes).get(Result);
  } else {
    if (llvm::Error Problem = runAnew(Space, Args, {}).moveInto(Result))
      return Problem;
    if (!GaveUpParse)
      Earlier.store(pack(Result));
  }
  Steps.begin("");
  return Result;
}

} // namespace everyflag
