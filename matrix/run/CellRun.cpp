// The steps of one cell: configure, build, and test on each machine.

#include "matrix/run/Runner.h"

#include "matrix/run/Copies.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using llvm::StringRef;
using Clock = std::chrono::steady_clock;
namespace path = llvm::sys::path;

namespace everyflag {

/// One cell on its way through the steps. It holds the model's lock, except
/// while it waits for the disk or a command.
class Runner::CellRun {
public:
  CellRun(Runner &Owner, const Task &T, Slot &Place, unsigned Jobs)
      : Owner(Owner), Setup(Owner.Setup), Asking(Owner.Asking), T(T),
        Cells(T.Build->Cells), System(*Cells.Model.System), Place(Place),
        Result(planned(T, Setup)), Adds(extrasOf(Setup.Rules, Cells, T.Chosen)),
        Values(Cells.onMachine(T.Chosen)),
        Judge{Owner.Subject,     Cells, T.Build->Needed,
              Owner.Tools,       In,    Values,
              T.Gpus.has_value()} {
    In.Original = Setup.Root;
    In.Copy = Place.Folder + "/source";
    In.Source = joinPath(
        In.Copy, relativePath(Setup.Root, path::parent_path(Cells.Model.File)));
    // Some projects put their programs beside the build folder.
    In.Binary = System.BuildsInPlace ? In.Source : Place.Folder + "/out/build";
    In.Shown = Setup.Shown;
    Run = {.Build = &Cells.Model,
           .Source = In.Source,
           .Output = In.Binary,
           .Helpers = Owner.helpers(),
           .Jobs = Jobs,
           .Machine = Owner.Tools.Machine,
           .Simulated = T.Gpus.has_value(),
           .Compiler = compiler(),
           .Arguments = Adds.Arguments,
           .Options = Result.Passed,
           .Target = T.Target};
    Macros = takeMacros(Cells.Model, Run.Options);
    startLog();
  }

  /// Configures and builds, but goes no further than \p Last.
  llvm::Error build(Stage Last) {
    if (llvm::Error Problem =
            writeFile(Log, System.BuildsInPlace ? "" : "$ d=$(mktemp -d)\n"))
      return Problem;
    // Settings may point at an SDK that is not found otherwise.
    const auto Obstacle = Adds.Compiler || !Adds.Environment.empty()
                              ? std::nullopt
                              : Judge.obstacle(T.Chosen);
    if (Obstacle) {
      conclude({Status::Skipped, Stage::Configure, *Obstacle});
      return llvm::Error::success();
    }
    conclude({Status::Passed, Stage::None, ""});

    llvm::Error Problem = unlocked([&] { return prepare(); });
    if (!Problem)
      Problem = configure();
    if (!Problem && isPassing() && Last > Stage::Configure)
      Problem = Setup.OnlySyntax ? checkSyntax()
                                 : step(Stage::Build, System.buildCommand(Run));
    return Problem;
  }

  /// The result of \p Shaped, which is this cell on some machine.
  llvm::Expected<CellResult> test(const Task &Shaped, Stage Last) {
    if (!Built)
      Built = {Result, textOf(Log), Spent};
    Result = planned(Shaped, Setup);
    Result.Seconds = Built->Result.Seconds;
    conclude(Built->Result);
    Spent = Built->Spent;
    startLog();
    llvm::Error Problem = writeFile(Log, Built->Log);
    if (const Words Line = testCommand();
        !Problem && isPassing() && Last == Stage::Test && !Line.empty())
      Problem = Shaped.Gpus ? simulateTests(Line) : step(Stage::Test, Line);
    if (!Problem)
      Problem = writeFile(Log, withoutCopies(textOf(Log), In));
    if (Problem)
      return Problem;
    if (const auto Absent =
            isPassing() ? System.absentDependencies(Run) : std::nullopt)
      if (const auto Why = Judge.shortfall(*Absent))
        conclude({Status::Skipped, Stage::Configure, *Why});
    return Result;
  }

private:
  using Words = std::vector<std::string>;

  bool isPassing() const { return Result.State == Status::Passed; }

  void startLog() {
    Log = Setup.Out + "/logs/" + Result.Id + ".log";
    Result.Log = relativePath(Setup.Shown, Log);
  }

  void conclude(Outcome Verdict) {
    static_cast<Outcome &>(Result) = std::move(Verdict);
  }

  template <typename Fn> std::invoke_result_t<Fn> unlocked(Fn Work) {
    Asking.unlock();
    auto Value = Work();
    Asking.lock();
    return Value;
  }

  llvm::Error prepare() {
    if (Place.Dates != hashDates(In.Copy)) {
      if (llvm::Error Problem = copyProject(Owner.snapshot(), In.Copy))
        return Problem;
      Place.Dates = hashDates(In.Copy);
    }
    llvm::Error Problem = emptyFolder(Place.Folder + "/out");
    return Problem ? std::move(Problem)
                   : emptyFolder(Place.Folder + "/out/build");
  }

  std::optional<std::string> compiler() {
    const auto Chosen = compilerOf(T, Adds);
    return Chosen && isWithin(Setup.Root, *Chosen)
               ? joinPath(In.Copy, relativePath(Setup.Root, *Chosen))
               : Chosen;
  }

  /// Does the real build where the compilers' commands cannot stand in for it.
  llvm::Error checkSyntax() {
    if (System.NamesCompilers) {
      Words DryRun = System.buildCommand(Run);
      DryRun.insert(DryRun.begin() + 1, {"-n", "-w"});
      if (llvm::Error Problem = step(Stage::Build, DryRun))
        return Problem;
    }
    const SyntaxStage::Work Wanted = Owner.Syntax.workOf(
        Cells, T.Chosen, In,
        System.NamesCompilers
            ? commandsInDryRun(isPassing() ? textOf(Log) : "", In.Binary)
            : commandsInDatabase(In.Binary));
    const Command Like{{}, "", environment()};
    const Clock::time_point Start = Clock::now();
    auto Done = unlocked([&] {
      return Owner.Syntax.run(Wanted, Like, Place.Folder + "/out/unit.log",
                              Start + Setup.TimeLimit - Spent);
    });
    if (!Done)
      return Done.takeError();
    conclude({Status::Passed, Stage::None, ""});
    if (llvm::Error Problem = writeFile(Log, textOf(Log) + Done->Log))
      return Problem;
    if (Done->NeedsRealBuild)
      return step(Stage::Build, System.buildCommand(Run));
    judge(Stage::Build, Done->End, Start, Done->Log);
    return llvm::Error::success();
  }

  llvm::Error configure() {
    const Words Line = System.configureCommand(Run);
    if (Line.empty())
      return llvm::Error::success();
    // A build whose reader saw no probe has no results to share.
    if (Cells.Model.ProbeInputs.empty())
      return step(Stage::Configure, Line);
    BuildRun AnyCell = Run;
    AnyCell.Source = AnyCell.Output = "";
    AnyCell.Options.clear();
    std::string Toolchain = llvm::join(System.configureCommand(AnyCell), "\n");
    for (const auto &[Name, Text] : Adds.Environment)
      Toolchain += "\n" + Name + "=" + Text;
    for (const auto &[Name, Text] : Macros)
      Toolchain += "\n" + Name + "+=" + Text;

    const ProbeKeys Keys(Cells, T.Chosen, Toolchain);
    auto Probing = unlocked([&] { return Owner.Probes.seed(Keys, In.Binary); });
    if (!Probing)
      return Probing.takeError();
    if (llvm::Error Problem = step(Stage::Configure, Line))
      return Problem;
    if (Result.State == Status::Passed)
      Owner.Probes.learn(Keys, In.Binary);
    return llvm::Error::success();
  }

  Words testCommand() {
    if (Adds.Test)
      return Adds.Test->empty() ? Words() : Words{"sh", "-c", *Adds.Test};
    return System.testCommand(Run);
  }

  std::map<std::string, std::string> environment() const {
    std::map<std::string, std::string> All = Owner.Tools.Environment;
    All.insert({{"CCACHE_BASEDIR", Place.Folder},
                {"EVERYFLAG_CELL", Result.Id},
                {"EVERYFLAG_SOURCE", In.Source},
                {"GIT_OPTIONAL_LOCKS", "0"},
                {"GIT_TERMINAL_PROMPT", "0"},
                {"LANGUAGE", "C"},
                {"MAKEFLAGS", ""},
                {"PWD", In.Binary},
                {"TMPDIR", Place.Folder + "/out"}});
    if (!Setup.Online) {
      for (const StringRef Name :
           {"http_proxy", "https_proxy", "all_proxy", "ftp_proxy"})
        All[Name.str()] = All[Name.upper()] = OfflineProxy;
      All["no_proxy"] = All["NO_PROXY"] = "localhost,127.0.0.1,::1";
      All["GIT_ALLOW_PROTOCOL"] = "file";
    }
    for (const auto &[Name, Text] : Adds.Environment)
      All[Name] = Text;
    for (const auto &[Name, Text] : Macros)
      All.try_emplace(Name, llvm::sys::Process::GetEnv(Name).value_or(""))
          .first->second += " " + Text;
    if (Setup.OnlySyntax)
      All["CMAKE_EXPORT_COMPILE_COMMANDS"] = "ON";
    if (T.Gpus)
      addFlagsToSimulate(All, System);
    return All;
  }

  llvm::Error simulate(const Words &Line) {
    MachineShape Shape = Setup.Shape;
    Shape.Gpus = *Result.Gpus;
    auto Machine = Simulation::start(
        Shape, Place.Folder + "/journal", [&](const std::string &File) {
          // An object from the cache names the copy that it was compiled in.
          const auto Own = capture("/everyflag-[^/]+/[0-9]+/source/(.*)", File);
          return Own ? relativePath(Setup.Shown, joinPath(Setup.Root, *Own))
                     : File;
        });
    if (!Machine)
      return Machine.takeError();
    if (llvm::Error Problem = step(Stage::Test, Line, (*Machine)->Environment))
      return Problem;
    std::string Text = textOf(Log);
    for (const Observation &New : (*Machine)->catchUp())
      Text += New.spell();
    conclude((*Machine)->judge(Result));
    MisplacedResource = (*Machine)->first(simulator::Topic::WrongDevice);
    return writeFile(Log, Text + (*Machine)->summary());
  }

  /// One test's kernel or misuse says nothing of another test, so each that
  /// failed among several is judged alone.
  llvm::Error simulateTests(const Words &Line) {
    if (llvm::Error Problem = simulate(Line))
      return Problem;
    if (Adds.Test || Result.TimedOut || MisplacedResource)
      return llvm::Error::success();
    const std::string Output = plainText(textOf(Log));
    const Outcome Together = Result;
    std::optional<Outcome> Doubt;
    for (const FailedTest &Each : failedTestsIn(Output)) {
      const Words Alone = System.oneTestCommand(Each.Name);
      if (Alone.empty())
        break;
      conclude({Status::Passed, Stage::None, ""});
      if (llvm::Error Problem = simulate(Alone))
        return Problem;
      if (Result.State == Status::Failed)
        return llvm::Error::success();
      if (!Doubt && !isPassing())
        Doubt = Result;
    }
    conclude(Doubt.value_or(Together));
    return llvm::Error::success();
  }

  llvm::Error step(Stage Step, const Words &Line,
                   std::map<std::string, std::string> Variables = {}) {
    const size_t Before = textOf(Log).size();
    const Clock::time_point Start = Clock::now();
    Variables.merge(environment());
    auto End = unlocked([&] {
      return execute(
          {Line, In.Binary, Variables, pasteable(Line, In, Owner.helpers())},
          Log, Start + Setup.TimeLimit - Spent);
    });
    if (!End)
      return End.takeError();
    judge(Step, *End, Start, StringRef(textOf(Log)).substr(Before));
    return llvm::Error::success();
  }

  void judge(Stage Step, Ending End, Clock::time_point Start,
             StringRef Output) {
    Spent += Clock::now() - Start;
    Result.Seconds = std::chrono::duration<double>(Spent).count();
    if (End == Ending::TimedOut)
      conclude({Status::Failed, Step,
                "it is not done after " +
                    std::to_string(Setup.TimeLimit.count()) +
                    " s; --timeout sets the limit",
                true});
    else if (End == Ending::Failed)
      conclude(Judge.ofFailure(Step, Output));
  }

  Runner &Owner;
  const RunSettings &Setup;
  std::unique_lock<std::mutex> Asking;
  const Task &T;
  Space &Cells;
  const BuildSystem &System;
  Slot &Place;
  CellResult Result;
  Extras Adds;
  BuildRun Run;
  /// The cell's environment for the compilers.
  Settings Macros;
  Configuration Values;
  Folders In;
  Diagnosis Judge;
  std::string Log;
  Clock::duration Spent{};
  bool MisplacedResource = false;

  /// As things stood before the first tests.
  struct Snapshot {
    CellResult Result;
    std::string Log;
    Clock::duration Spent;
  };
  std::optional<Snapshot> Built;
};

llvm::Expected<std::vector<CellResult>>
Runner::runGroup(llvm::ArrayRef<Task> Group, Slot &Place, unsigned Jobs,
                 Stage Last) {
  CellRun Work(*this, Group.front(), Place, Jobs);
  if (llvm::Error Problem = Work.build(Last))
    return Problem;
  std::vector<CellResult> Results(Group.size());
  for (const auto [Each, Result] : llvm::zip(Group, Results))
    if (llvm::Error Problem = Work.test(Each, Last).moveInto(Result))
      return Problem;
  return Results;
}

} // namespace everyflag
