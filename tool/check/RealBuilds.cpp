#include "tool/check/RealBuilds.h"

#include "checks/Check.h"
#include "matrix/run/Runner.h"
#include "tool/Paths.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

using llvm::StringRef;

namespace everyflag {
namespace {

struct Attempt {
  Outcome Ended;
  std::vector<LoggedError> Errors = {};
};

/// A linker names no line, so the name that the finding quotes has to do.
bool isAbout(const LoggedError &E, const Finding &F) {
  const StringRef Quoted =
      StringRef(F.Message).split('\'').second.split('\'').first;
  if (E.FromLinker || E.Where.Line == 0)
    return !Quoted.empty() && StringRef(E.Message).contains(Quoted);
  return llvm::sys::path::filename(E.Where.File) ==
             llvm::sys::path::filename(F.Where.File) &&
         E.Where.Line == F.Where.Line;
}

class WitnessBuilder {
public:
  WitnessBuilder(Project &Subject, const RunSettings &Setup, Runner &Tools,
                 ProgressLine &Line)
      : Subject(Subject), Setup(Setup), Tools(Tools), Line(Line) {}

  /// False if the finding is refuted.
  llvm::Expected<bool> settle(Reported &F) {
    const auto Conclude = [&](Trial Result, const std::string &Detail) {
      F.Tried = Result;
      F.TrialDetail = Detail;
      return true;
    };
    if (!F.Reproduce)
      return Conclude(Trial::NotBuildable, "no build command shows it");
    auto Witness = attempt(F.Build, F.Witness, F.Reproduce->Target);
    if (!Witness)
      return Witness.takeError();
    for (const LoggedError &E : Witness->Errors)
      if (isAbout(E, F))
        return Conclude(Trial::Reproduced, E.Message);
    if (Witness->Ended.State == Status::Passed) {
      if (!checkWithId(F.Check).findsBuildFailures())
        return Conclude(Trial::NotBuildable,
                        "its witness builds, and a build cannot disprove it");
      if (!F.Near.NeedsOnlyOptions || F.Level != Severity::Error)
        return Conclude(Trial::NotBuildable,
                        "its witness builds, but it may need another machine");
      return false;
    }
    if (Witness->Ended.State == Status::Failed && !Witness->Ended.TimedOut &&
        Witness->Ended.Stopped == stageOf(F) && !F.Witness.empty()) {
      auto Control = attempt(F.Build, {}, F.Reproduce->Target);
      if (!Control)
        return Control.takeError();
      if (Control->Ended.State == Status::Passed && Witness->Errors.size() == 1)
        return Conclude(Trial::Reproduced, Witness->Ended.Reason);
    }
    return Conclude(Trial::NotBuildable, Witness->Ended.Reason);
  }

private:
  static Stage stageOf(const Finding &F) {
    if (fileTypeOf(F.Where.File) == FileType::Other)
      return Stage::Configure;
    return checkWithId(F.Check).Breaks == Breakage::Linking ? Stage::Link
                                                            : Stage::Build;
  }

  MatrixBuild *buildNamed(const std::string &File) {
    std::unique_ptr<MatrixBuild> &Known = Builds[File];
    for (const auto &Build : Subject.Builds)
      if (!Known && Build->Model.File == File)
        Known = std::make_unique<MatrixBuild>(*Build, Setup.Rules);
    return Known.get();
  }

  llvm::Expected<const Attempt &> attempt(const std::string &File,
                                          const Settings &Passed,
                                          const std::string &Target) {
    const auto [It, New] = Attempts.try_emplace(
        {File, Passed, Target},
        Attempt{{Status::Skipped, Stage::Configure,
                 "no machine like this one accepts its options"}});
    MatrixBuild *Build = buildNamed(File);
    const auto Chosen =
        New && Build ? Build->Cells.nearest(Passed) : std::nullopt;
    if (!Chosen)
      return It->second;
    Line.show("building " + Target + " (" + llvm::Twine(Attempts.size()) + ")");
    const Task One{.Build = Build, .Chosen = *Chosen, .Target = Target};
    if (llvm::Error Failure = Tools.run(
            One,
            [&](size_t, const CellResult &Result) {
              It->second = {Result, errorsIn(plainText(textOf(
                                        joinPath(Setup.Shown, Result.Log))))};
              return llvm::Error::success();
            },
            Stage::Link))
      return Failure;
    return It->second;
  }

  Project &Subject;
  const RunSettings &Setup;
  Runner &Tools;
  ProgressLine &Line;
  std::map<std::string, std::unique_ptr<MatrixBuild>> Builds;
  std::map<std::tuple<std::string, Settings, std::string>, Attempt> Attempts;
};

} // namespace

llvm::Error tryWithRealTools(Report &Found, Project &Subject,
                             const ProjectSettings &Saved,
                             const Arguments &Args, ProgressLine &Line) {
  Found.Refuted = 0;
  if (Found.Findings.empty())
    return llvm::Error::success();
  Line.clear();
  llvm::errs()
      << "everyflag: --verify runs this project's build commands, in a "
         "copy of it\n";
  auto Logs = Scratch::create();
  if (!Logs)
    return Logs.takeError();
  RunSettings Setup;
  Setup.Root = Subject.Code.Files.root();
  Setup.Out = (*Logs)->Folder;
  Setup.Shown = workingFolder();
  Setup.Rules = Saved.Rules;
  Setup.Jobs = llvm::hardware_concurrency(Args.Jobs).compute_thread_count();
  Setup.TimeLimit =
      std::chrono::seconds(Saved.Timeout.value_or(DefaultTimeout));
  auto Tools = Runner::create(Subject, Setup);
  if (!Tools)
    return Tools.takeError();
  WitnessBuilder Builder(Subject, Setup, **Tools, Line);
  for (Reported &F : std::exchange(Found.Findings, {})) {
    llvm::Expected<bool> Stands = F.Level == Severity::Note
                                      ? llvm::Expected<bool>(true)
                                      : Builder.settle(F);
    if (!Stands)
      return Stands.takeError();
    if (*Stands)
      Found.Findings.push_back(std::move(F));
    else
      ++*Found.Refuted;
  }
  return llvm::Error::success();
}

} // namespace everyflag
