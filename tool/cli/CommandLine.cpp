#include "tool/cli/Commands.h"

#include "matrix/simulator/Journal.h"
#include "model/build/BuildSystem.h"
#include "tool/LimitChoices.h"
#include "tool/Terminal.h"
#include "tool/cli/Manual.h"
#include <CLI/CLI.hpp>

namespace everyflag {

std::string didYouMean(llvm::StringRef Word,
                       llvm::ArrayRef<std::string> Known) {
  std::string Best;
  size_t Least = (Word.size() / 3) + 2;
  for (const std::string &Candidate : Known)
    if (const size_t Distance = Word.edit_distance_insensitive(Candidate);
        Distance < Least) {
      Least = Distance;
      Best = Candidate;
    }
  return Best.empty() ? "" : "; did you mean '" + Best + "'?";
}

namespace {

using Handler = llvm::Expected<ExitCode> (*)(const Arguments &);

class CommandLine {
public:
  CommandLine() {
    App.set_version_flag("--version", "everyflag " EVERYFLAG_VERSION);
    App.footer("Exit status: 0 clean, 1 findings or failed cells, 2 could not "
               "do the job.");
    App.require_subcommand(1);

    CLI::App &Check = add("check", "Lint all configurations at once", runCheck);
    Check.add_option("PATH", Args.Paths,
                     "A project folder, or files in one (default .)");
    list(Check, "--checks", Args.Checks, "GLOBS",
         "Checks to add; a leading - removes")
        ->delimiter(',');
    Check.add_flag("--deep", Args.Deep, "Also have Clang compile every arm");
    Check.add_flag("--pedantic", Args.Pedantic,
                   "Also show notes, and all that was left unchecked");
    list(Check, "--exclude", Args.Excludes, "GLOB",
         "Report nothing in these files or folders");
    Check.add_flag("--no-cache", Args.NoCache,
                   "Neither read nor write the cache");
    Check.add_flag("--stats", Args.Stats, "Print the time of each pass");
    Check
        .add_option(
            "-j", Args.Jobs,
            "Parse this many files at once (default: one for each core)")
        ->type_name("N");
    Check
        .add_option("--min-checked", Args.MinChecked,
                    "Fail if fewer of the arms can be checked")
        ->type_name("PERCENT")
        ->check(CLI::Range(0, 100).description(""));
    Check
        .add_option("--parse-limit", Args.ParseLimit,
                    "The same as --limit=parse-seconds=SECONDS")
        ->type_name("SECONDS")
        ->check(CLI::Range(1, INT32_MAX).description(""));
    auto *Fix =
        Check.add_flag("--fix", Args.Fix, "Write the fixes that are certain");
    auto *Diff =
        Check.add_flag("--diff", Args.Diff, "Print those fixes as a patch")
            ->excludes(Fix);
    auto *Accepted = Check
                         .add_option("--baseline", Args.Baseline,
                                     "Hide the findings that this file accepts")
                         ->type_name("FILE");
    auto *Accept = Check
                       .add_option("--write-baseline", Args.WriteBaseline,
                                   "Accept the findings, in this file")
                       ->type_name("FILE")
                       ->excludes(Accepted, Fix, Diff);
    auto *Staged = Check
                       .add_flag("--staged", Args.Staged,
                                 "Report what the staged changes cause")
                       ->excludes(Fix, Diff, Accept);
    auto *Since =
        Check
            .add_option("--since", Args.Since,
                        "Report what the changes since this revision cause")
            ->type_name("REV")
            ->check([](const std::string &Text) {
              return Text.empty() ? "name a revision" : "";
            })
            ->excludes(Fix, Diff, Accept, Staged);
    list(Check, "--sdk", Args.Sdks, "SDK:RELEASE",
         "List what breaks with this release, such as cuda:13 or rocm:7")
        ->delimiter(',')
        ->excludes(Accept);
    Check
        .add_option(
            "--hook", Args.Hook,
            "The paths are pre-commit's, for the projects in this folder")
        ->type_name("FOLDER")
        ->excludes(Staged, Since);
    Check
        .add_flag("--verify", Args.Verify,
                  "Try each finding with the real tools; this runs the "
                  "project's build commands")
        ->excludes(Fix, Diff, Staged, Since, "--hook");
    Check
        .add_option("--order", Args.Order,
                    "List the likeliest findings first, or by file and line "
                    "(default nearness)")
        ->envname("EVERYFLAG_ORDER")
        ->check(CLI::IsMember({"nearness", "place"}));
    Check
        .add_option("--fail-on", Args.FailOn,
                    "The least severity that fails the run (default warning)")
        ->check(CLI::IsMember({"warning", "error"}));
    format(Check, {"text", "json", "sarif", "github", "gitlab"})
        ->excludes(Diff);
    buildChoice(Check);
    database(Check);

    CLI::App &Options = add("options",
                            "List the options, their constraints and the count "
                            "of valid configurations",
                            runOptions);
    Options.add_option("PATH", Args.Paths, "A project folder (default .)")
        ->expected(0, 1);
    format(Options, {"text", "json"});
    buildChoice(Options);
    database(Options);

    CLI::App &Why = add(
        "why", "Say when a line is compiled, with a command that compiles it",
        runWhy);
    Why.add_option("FILE:LINE", Args.Subject)->required();
    buildChoice(Why);
    database(Why);

    CLI::App &Explain = add(
        "explain", "Say what a check finds, why it matters and how to fix it",
        runExplain);
    Explain.add_option("CHECK", Args.Subject,
                       "A check's id (default: list them)");
    format(Explain, {"text", "markdown"});

    CLI::App &Init = add(
        "init", "Write the settings, a baseline, the hook entry and a workflow",
        runInit);
    Init.add_option("PATH", Args.Paths, "A project folder (default .)")
        ->expected(0, 1);
    limits(Init);

    // For the packages, so it is in no list of commands.
    App.add_subcommand("describe")
        ->group("")
        ->add_option("FORM", Form)
        ->required()
        ->check(CLI::IsMember({"man", "bash", "zsh", "fish", "limits"}));

    addMatrix();
    addMerge();
    addSimulate();
  }

  llvm::Expected<ExitCode> run(int Count, char **Words) {
    try {
      App.parse(Count, Words);
    } catch (const CLI::Success &Done) {
      App.exit(Done);
      return Clean;
    } catch (const CLI::ParseError &Problem) {
      if (!App.get_subcommands().empty())
        return llvm::createStringError(
            llvm::Twine(Problem.what()) + "; see everyflag " +
            App.get_subcommands()[0]->get_name() + " --help");
      if (Count == 1)
        return llvm::createStringError("name a command\n" + App.help());
      return llvm::createStringError(llvm::Twine("there is no command '") +
                                     Words[1] + "'" +
                                     didYouMean(Words[1], Names));
    }
    if (Form.empty())
      return Chosen(Args);
    if (Form == "limits")
      printLimits(llvm::outs());
    else
      printManual(manualOf(), Form, llvm::outs());
    return Clean;
  }

private:
  std::vector<CommandEntry> manualOf() {
    std::vector<CommandEntry> All;
    for (const std::string &Name : Names) {
      const CLI::App &One = *App.get_subcommand(Name);
      All.push_back({Name, One.get_description(), {}});
      for (const CLI::Option *O : One.get_options())
        All.back().Flags.push_back(
            {O->get_name(),
             O->get_expected_min() == 0 && O->nonpositional()
                 ? ""
                 : O->get_type_name(),
             O->get_description()});
    }
    return All;
  }

  void addMatrix() {
    CLI::App &To = add(
        "matrix", "Configure, build and test the configurations worth building",
        runMatrix);
    To.add_option("PATH", Args.Paths, "A project folder (default .)")
        ->expected(0, 1);
    To.add_option("--plan", Args.Plan, "Which cells to build (default cover)")
        ->check(CLI::IsMember({"cover", "pairwise", "all"}));
    To.add_flag("--list", Args.List, "Show the cells and build none");
    auto *Since =
        To.add_option("--since", Args.Since,
                      "Cover only the arms that differ from this git revision")
            ->type_name("REV");
    auto *Shard = To.add_option("--shard", Args.Shard,
                                "Build part I of N, counted from 1")
                      ->type_name("I/N");
    list(To, "--cell", Args.Cells, "ID", "Build this cell instead of a plan")
        ->delimiter(',')
        ->excludes(Since, Shard);
    list(To, "--checks", Args.Checks, "GLOBS",
         "The checks whose witnesses the cover adds; -* for none")
        ->delimiter(',');
    To.add_flag("--online", Args.Online, "Let builds download");
    shape(To, "Run the tests on each of these numbers of simulated GPUs",
          "N,...")
        ->delimiter(',');
    To.add_option("--timeout", Args.Timeout,
                  "The time for each cell (default 3600)")
        ->type_name("SECONDS")
        ->check(CLI::Range(1, INT32_MAX).description(""));
    To.add_option("--trials", Args.Trials,
                  "Extra builds to narrow each cause down (default 8)")
        ->type_name("N");
    To.add_option("-j", Args.Jobs,
                  "Run this many jobs at once (default: one for each core)")
        ->type_name("N");
    verdict(To);
    format(To, {"text", "json", "junit", "github", "gitlab"});
    buildChoice(To);
  }

  void addMerge() {
    CLI::App &To =
        add("merge", "Join the reports of cells or shards", runMerge);
    To.add_option("REPORT", Args.Paths, "A report.json, or its folder")
        ->required();
    verdict(To);
    format(To, {"text", "json", "junit"});
  }

  void addSimulate() {
    CLI::App &To =
        add("simulate", "Run a command on simulated GPUs", runSimulate);
    To.add_option("COMMAND", Args.Paths,
                  "A program and its arguments, after --")
        ->required();
    shape(To, "How many there are", "N")->required()->expected(1);
    To.positionals_at_end();
  }

  CLI::Option *shape(CLI::App &To, const char *Purpose, const char *Operand) {
    CLI::Option *Gpus =
        To.add_option("--gpus", Args.Gpus, Purpose)
            ->allow_extra_args(false)
            ->type_name(Operand)
            ->check(CLI::Range(0, simulator::MaxGpus).description(""));
    To.add_option("--memory", Args.Mebibytes,
                  "The memory of each simulated GPU (default 16384)")
        ->type_name("MIB")
        ->check(CLI::Range(1, 1 << 20).description(""))
        ->needs(Gpus);
    To.add_flag("--no-peer-access", Args.NoPeers,
                "No simulated GPU can use the memory of another")
        ->needs(Gpus);
    return Gpus;
  }

  void verdict(CLI::App &To) {
    To.add_flag("--strict", Args.Strict,
                "Fail on a skipped or inconclusive cell, and on an expected "
                "failure that passes");
    To.add_option("--out", Args.Out,
                  "Where to write the logs, report.json and report.html")
        ->type_name("DIR");
  }

  CLI::App &add(const char *Name, const char *Purpose, Handler Run) {
    Names.emplace_back(Name);
    return *App.add_subcommand(Name, Purpose)->callback([this, Run] {
      Chosen = Run;
    });
  }

  /// An option that takes one value each time it is given.
  static CLI::Option *list(CLI::App &To, const char *Name,
                           std::vector<std::string> &Values,
                           const char *Operand, const char *Purpose) {
    return To.add_option(Name, Values, Purpose)
        ->allow_extra_args(false)
        ->type_name(Operand);
  }

  CLI::Option *format(CLI::App &To, const std::vector<std::string> &Formats) {
    return To.add_option("--format", Args.Format, "How to print the results")
        ->check(CLI::IsMember(Formats));
  }

  void buildChoice(CLI::App &To) {
    To.add_option("--build", Args.Build, "Read only this " + topFileNames())
        ->type_name("FILE");
    list(To, "-D", Args.Pins, "NAME=VALUE", "Pin an option");
    To.add_option("--preset", Args.Preset,
                  "Pin what this CMake configure preset sets")
        ->type_name("NAME");
    limits(To);
  }

  void limits(CLI::App &To) {
    list(To, "--limit", Args.Limits, "NAME=VALUE",
         "Set a limit on input or work");
  }

  void database(CLI::App &To) {
    To.add_option("-p", Args.Database,
                  "Read this compile_commands.json, or the one in this folder, "
                  "instead of the build files")
        ->type_name("COMPILE_COMMANDS")
        ->excludes("--build");
  }

  CLI::App App{
      "Finds the build configurations of a CUDA or HIP project that break.",
      "everyflag"};
  Arguments Args;
  std::vector<std::string> Names;
  Handler Chosen = nullptr;
  std::string Form;
};

} // namespace

int runCommandLine(int Count, char **Words) {
  llvm::Expected<ExitCode> Status = CommandLine().run(Count, Words);
  llvm::outs().flush();
  if (const std::error_code Problem = llvm::outs().error()) {
    llvm::outs().clear_error();
    llvm::consumeError(Status.takeError());
    Status = llvm::createFileError("standard output", Problem);
  }
  if (Status)
    return *Status;
  llvm::errs() << "everyflag: error: "
               << printable(llvm::toString(Status.takeError()), true) << '\n';
  return CouldNotRun;
}

} // namespace everyflag
