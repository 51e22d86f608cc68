#include "tool/cli/Flags.h"

namespace everyflag {

void addInitCommand(CommandTable &Line) {
  Arguments &Args = Line.Args;
  CLI::App &Init = Line.add(
      "init", "Write the settings, a baseline, the hook entry and a workflow",
      runInit);
  Init.add_option("PATH", Args.Paths, "A project folder (default .)")
      ->expected(0, 1);
  Line.list(Init, "--checks", Args.Checks, "GLOBS",
            "Checks to add; a leading - removes")
      ->delimiter(',');
  Line.list(Init, "--exclude", Args.Excludes, "GLOB",
            "Report nothing in these files or folders");
  Init.add_flag("--deep", Args.Deep, "Also have Clang compile every arm");
  Init.add_option("--min-checked", Args.MinChecked,
                  "Fail if fewer of the arms can be checked")
      ->type_name("PERCENT")
      ->check(CLI::Range(0, 100).description(""));
  Init.add_option("--fail-on", Args.FailOn,
                  "The least severity that fails the hook and the workflow "
                  "(default warning)")
      ->check(CLI::IsMember({"warning", "error"}));
  Init.add_flag("--no-cache", Args.NoCache, "Neither read nor write the cache");
  Init.add_option("-j", Args.Jobs,
                  "Parse this many files at once (default: one for each core)")
      ->type_name("N");
  Line.buildChoice(Init);
  Line.database(Init);
}

} // namespace everyflag
