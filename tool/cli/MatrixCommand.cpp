#include "tool/coverage/StatedJobs.h"
#include "tool/matrix/OutFolder.h"
#include "tool/matrix/Planner.h"
#include "tool/matrix/Predictions.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace everyflag {
namespace {

constexpr unsigned DefaultTrials = 8;

/// The project or, if a build reaches out of it, the repository around it.
std::string folderToCopy(Workspace &Space, llvm::ArrayRef<Task> Tasks) {
  for (const Task &T : Tasks)
    if (const std::string &File = T.Build->Cells.Model.File;
        capture("(^|[ "
                "\t\"(=]|(SOURCE_DIR|LIST_DIR|CURDIR|PWD)[})]/|-[IL])\\.\\.(/"
                "|[ \t\")]|$)",
                textOf(File)))
      if (std::string Outer = findRoot(File);
          isWithin(Outer, Space.Files.root()))
        return Outer;
  return Space.Files.root();
}

/// Runs of other parts may be under way beside this one.
std::string defaultOut(const Arguments &Args, StringRef Root) {
  return llvm::formatv("{0}/matrix/{1}-{2:x-8}", cacheFolder(),
                       llvm::sys::path::filename(Root),
                       llvm::xxh3_64bits(Root.str() + Args.Build + Args.Shard +
                                         llvm::join(Args.Cells, " ")) >>
                           32);
}

/// The command line without what chooses the cells and the output.
std::string callOf(const Arguments &Args, StringRef Path) {
  std::vector<std::string> Words{"everyflag", "matrix", "./" + shown(Path)};
  if (!Args.Build.empty())
    Words.push_back("--build=" + Args.Build);
  if (!Args.Preset.empty())
    Words.push_back("--preset=" + Args.Preset);
  for (const std::string &Pin : Args.Pins)
    Words.push_back("-D" + Pin);
  if (Args.Timeout)
    Words.push_back("--timeout=" + std::to_string(*Args.Timeout));
  for (const unsigned Gpus : Args.Gpus)
    Words.push_back("--gpus=" + std::to_string(Gpus));
  if (Args.Mebibytes)
    Words.push_back("--memory=" + std::to_string(*Args.Mebibytes));
  if (Args.NoPeers)
    Words.emplace_back("--no-peer-access");
  if (Args.LastStage != "test")
    Words.push_back("--stage=" + Args.LastStage);
  if (Args.Strict)
    Words.emplace_back("--strict");
  if (Args.Online)
    Words.emplace_back("--online");
  return llvm::join(llvm::map_range(Words, shellQuote), " ");
}

class MatrixRun {
public:
  MatrixRun(Runner &Builder, const OutFolder &Out, llvm::ArrayRef<Task> Tasks,
            MatrixReport &R, ProgressLine &Line)
      : Builder(Builder), Out(Out), Tasks(Tasks), R(R), Line(Line),
        Fingerprint(Builder.fingerprint()) {}

  llvm::Error runCells() {
    std::vector<Task> Left;
    std::vector<CellResult *> Places;
    for (const auto [T, Result] : llvm::zip(Tasks, R.Cells))
      if (auto Saved = Out.recall(Fingerprint, Result)) {
        Result = std::move(*Saved);
      } else {
        Left.push_back(T);
        Places.push_back(&Result);
      }
    size_t Done = Tasks.size() - Left.size();
    Line.clear();
    if (Done > 0)
      llvm::errs() << "resuming: " << counted(Done, "cell") << " done\n";
    if (!Builder.toolchains().HasCcache && Left.size() > 1)
      llvm::errs() << "ccache is not installed, so cells share no objects\n";
    Line.show("building " + counted(Left.size(), "cell"));
    return Builder.run(Left, [&](size_t Index, CellResult Result) {
      llvm::Error Problem = Out.remember(Fingerprint, Result);
      announce(llvm::formatv("{0}/{1}", ++Done, Tasks.size()).str(), Result);
      *Places[Index] = std::move(Result);
      return Problem;
    });
  }

  llvm::Error narrowCauses(unsigned Limit) {
    auto Trials = runTrials(Builder, Tasks, R.Cells, Limit,
                            [&](const CellResult &C) { announce("trial", C); });
    if (!Trials)
      return Trials.takeError();
    R.Trials = std::move(*Trials);
    return llvm::Error::success();
  }

private:
  void announce(StringRef Count, const CellResult &C) {
    Line.step("[" + Count + "] " + nameOf(C.State) + " " + C.Id + " " +
              label(C));
  }

  Runner &Builder;
  const OutFolder &Out;
  llvm::ArrayRef<Task> Tasks;
  MatrixReport &R;
  ProgressLine &Line;
  uint64_t Fingerprint;
};

llvm::Error build(const Arguments &Args, Project &Subject, RunSettings Setup,
                  unsigned Trials, llvm::ArrayRef<Task> Tasks, MatrixReport &R,
                  ProgressLine &Line) {
  auto Out = OutFolder::open(Args.Out.empty()
                                 ? defaultOut(Args, Subject.Code.Files.root())
                                 : Args.Out);
  if (!Out)
    return Out.takeError();
  Setup.Out = (*Out)->Path;
  if (Setup.Out == Setup.Root)
    return llvm::createStringError("--out has to be a folder of its own");
  Line.show("copying the project");
  auto Builder = Runner::create(Subject, Setup);
  if (!Builder)
    return Builder.takeError();
  if (Setup.OnlySyntax)
    (*Builder)->compare(Tasks);
  MatrixRun Work(**Builder, **Out, Tasks, R, Line);
  if (llvm::Error Problem = Work.runCells())
    return Problem;
  if (llvm::Error Problem = Work.narrowCauses(Trials))
    return Problem;
  R.Causes = findCauses(R.Cells, R.Trials);
  Line.clear();
  // The results of the builds are worth keeping whatever becomes of this.
  if (llvm::Error Problem =
          addPredictions(R.Cells, Subject.Code.Files.root(), Args))
    llvm::errs() << "the failures were not compared with check: "
                 << printable(llvm::toString(std::move(Problem))) << '\n';
  return (*Out)->finish(R);
}

/// Each task on each number of GPUs, unless it has one.
std::vector<Task> onEachShape(llvm::ArrayRef<Task> Tasks,
                              llvm::ArrayRef<unsigned> Counts) {
  std::vector<Task> Result;
  for (const Task &T : Tasks)
    if (T.Gpus || Counts.empty())
      Result.push_back(T);
    else
      for (const unsigned Gpus : std::set(Counts.begin(), Counts.end()))
        Result.push_back({T.Build, T.Chosen, Gpus});
  return Result;
}

llvm::Error checkArguments(const Arguments &Args) {
  if (!Args.Shard.empty() && !Shard::parse(Args.Shard))
    return llvm::createStringError("--shard=" + Args.Shard +
                                   ": write I/N, with I from 1 to N");
  if (!Args.Since.empty() && Args.Plan != "cover")
    return llvm::createStringError("--since works only with --plan=cover");
  if (!Args.Gpus.empty() && Args.LastStage != "test")
    return llvm::createStringError("--gpus runs tests, and --stage=" +
                                   Args.LastStage + " stops before them");
  return llvm::Error::success();
}

/// As jobs for the CI service that the project has.
void printAsJobs(MatrixReport R, llvm::ArrayRef<Task> Tasks,
                 const RunSettings &Setup, Tree &Files) {
  for (const auto [T, Result] : llvm::zip(Tasks, R.Cells))
    Result.Command = commandOf(T, Setup, Files.root());
  printJobs(R,
            !Files.isFolder(joinPath(Files.root(), ".github/workflows")) &&
                !Files.locate(joinPath(Files.root(), ".gitlab-ci.yml")).empty(),
            llvm::outs());
}

} // namespace

llvm::Expected<ExitCode> runMatrix(const Arguments &Args) {
  if (llvm::Error Problem = checkArguments(Args))
    return Problem;
  ProgressLine Line;
  Line.show("reading the builds");
  auto Opened = Workspace::openBuilds(Args);
  if (!Opened)
    return Opened.takeError();
  Workspace &Space = **Opened;
  const ProjectSettings &Saved = Space.Saved;
  auto Stated = readStatedJobs(Space, Args.From);
  if (!Stated)
    return Stated.takeError();
  Project Subject(
      Space.Files, std::move(Space.Builds),
      [&](StringRef File) { return Space.isWanted(File); },
      [&](const llvm::Twine &Activity) { Line.show(Activity); });
  Planner Plan(Args, Space, Subject, std::move(*Stated), Line);
  auto Tasks = Plan.plan();
  if (!Tasks)
    return Tasks.takeError();

  // One job of a fleet takes all the shapes of its cell.
  const bool ForFleet = Args.Format == "github" || Args.Format == "gitlab" ||
                        Args.Format == "jobs";
  if (!ForFleet)
    *Tasks = onEachShape(*Tasks, Args.Gpus);

  const std::set Shapes(Args.Gpus.begin(), Args.Gpus.end());
  RunSettings Setup;
  Setup.Root = folderToCopy(Space, *Tasks);
  Setup.Shown = workingFolder();
  Setup.Rules = Saved.Rules;
  Setup.Jobs = llvm::hardware_concurrency(Args.Jobs).compute_thread_count();
  Setup.TimeLimit = std::chrono::seconds(
      Args.Timeout.value_or(Saved.Timeout.value_or(DefaultTimeout)));
  Setup.Online = Args.Online;
  Setup.Shape = shapeOf(Args);
  Setup.OnlySyntax = Args.LastStage == "syntax";
  if (Args.LastStage != "test")
    Setup.Last = Args.LastStage == "configure" ? Stage::Configure : Stage::Link;
  MatrixReport R;
  R.Shard = Args.Shard;
  if (Args.Cells.empty())
    R.Plan = llvm::utohexstr(
        llvm::xxh3_64bits(
            llvm::formatv("{0} {1} {2}", Plan.PlanHash, Args.LastStage,
                          llvm::make_range(Shapes.begin(), Shapes.end()))
                .str()),
        true);
  R.Strict = Args.Strict;
  for (const Task &T : *Tasks)
    R.Cells.push_back(planned(T, Setup));
  Line.clear();

  if (Args.Format == "jobs") {
    printAsJobs(std::move(R), *Tasks, Setup, Space.Files);
    return Clean;
  }
  if (ForFleet) {
    if (llvm::Error Problem =
            Args.Format == "github"
                ? printGithubMatrix(R, llvm::outs())
                : printGitlabPipeline(R, callOf(Args, Space.Paths.front()),
                                      llvm::outs()))
      return Problem;
    return Clean;
  }
  // A part was given its cells to build, and no others.
  const bool IsPart = !Args.Cells.empty() || !Args.Shard.empty();
  const unsigned Trials =
      Args.Trials.value_or(IsPart ? 0 : Saved.Trials.value_or(DefaultTrials));
  if (!Args.List)
    if (llvm::Error Problem =
            build(Args, Subject, Setup, Trials, *Tasks, R, Line))
      return Problem;
  const ExitCode Verdict = publish(R, Args.Format);
  if (Args.List && Args.Plan == "gaps" && Args.Format == "text" &&
      !R.Cells.empty()) {
    llvm::outs()
        << "\nas jobs for your CI, which --format=jobs prints alone:\n\n";
    printAsJobs(std::move(R), *Tasks, Setup, Space.Files);
  }
  return Verdict;
}

} // namespace everyflag
