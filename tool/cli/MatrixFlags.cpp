#include "tool/cli/Flags.h"

namespace everyflag {

static void verdict(CLI::App &To, Arguments &Args) {
  To.add_flag("--strict", Args.Strict,
              "Fail on a skipped or inconclusive cell, and on an expected "
              "failure that passes");
  To.add_option("--out", Args.Out,
                "Where to write the logs, report.json and report.html")
      ->type_name("DIR");
}

static void jobChoice(CLI::App &To, Arguments &Args) {
  CommandTable::list(To, "--from", Args.From, "WHAT",
                     "Count this preset, CMakePresets.json, CMake cache or "
                     "compile_commands.json as a job");
  CommandTable::list(To, "--exclude", Args.Excludes, "GLOB",
                     "Leave these files or folders out");
}

static void addCoverage(CommandTable &Line) {
  Arguments &Args = Line.Args;
  CLI::App &To = Line.add("coverage", "Show the code that no CI job compiles",
                          runCoverage);
  To.add_option("PATH", Args.Paths,
                "A project, or a folder or file in one (default .)")
      ->expected(0, 1);
  jobChoice(To, Args);
  To.add_option("--since", Args.Since,
                "Count only the lines that differ from this git revision")
      ->type_name("REV");
  To.add_option("--fail-under", Args.FailUnder,
                "Fail if the jobs compile fewer of the lines")
      ->type_name("PERCENT")
      ->check(CLI::Range(0.0, 100.0).description(""));
  To.add_flag("--all", Args.ListsAll, "Cut no list short");
  Line.list(To, "--checks", Args.Checks, "GLOBS",
            "The checks whose findings the page shows; -* for none")
      ->delimiter(',');
  Line.format(To, {"text", "json", "lcov", "cobertura", "html", "github"});
  To.add_option("--build", Args.Build, "Read only this build file")
      ->type_name("FILE");
  Line.limits(To);
}

static void addMatrix(CommandTable &Line) {
  Arguments &Args = Line.Args;
  CLI::App &To = Line.add(
      "matrix", "Configure, build and test the configurations worth building",
      runMatrix);
  To.add_option("PATH", Args.Paths, "A project folder (default .)")
      ->expected(0, 1);
  To.add_option("--plan", Args.Plan, "Which cells to build (default cover)")
      ->check(CLI::IsMember({"cover", "gaps", "pairwise", "all"}));
  To.add_option("--stage", Args.LastStage,
                "How far to take each cell (default test); syntax compiles "
                "only the units that differ")
      ->check(CLI::IsMember({"configure", "syntax", "build", "test"}));
  jobChoice(To, Args);
  To.add_flag("--list", Args.List, "Show the cells and build none");
  auto *Since =
      To.add_option("--since", Args.Since,
                    "Cover only the arms that differ from this git revision")
          ->type_name("REV");
  auto *Shard =
      To.add_option("--shard", Args.Shard, "Build part I of N, counted from 1")
          ->type_name("I/N");
  Line.list(To, "--cell", Args.Cells, "ID", "Build this cell instead of a plan")
      ->delimiter(',')
      ->excludes(Since, Shard);
  Line.list(To, "--checks", Args.Checks, "GLOBS",
            "The checks whose witnesses the cover adds; -* for none")
      ->delimiter(',');
  To.add_flag("--online", Args.Online, "Let builds download");
  Line.shape(To, "Run the tests on each of these numbers of simulated GPUs",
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
  verdict(To, Args);
  Line.format(To, {"text", "json", "junit", "github", "gitlab", "jobs"});
  Line.buildChoice(To);
}

static void addMerge(CommandTable &Line) {
  Arguments &Args = Line.Args;
  CLI::App &To =
      Line.add("merge", "Join the reports of cells or shards", runMerge);
  To.add_option("REPORT", Args.Paths, "A report.json, or its folder")
      ->required();
  verdict(To, Args);
  Line.format(To, {"text", "json", "junit"});
}

void addMatrixCommands(CommandTable &Line) {
  addCoverage(Line);
  addMatrix(Line);
  addMerge(Line);
}

} // namespace everyflag
