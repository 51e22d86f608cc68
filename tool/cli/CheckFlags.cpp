#include "tool/cli/Flags.h"

namespace everyflag {

void addCheckCommands(CommandTable &Line) {
  Arguments &Args = Line.Args;
  CLI::App &Check =
      Line.add("check", "Lint all configurations at once", runCheck);
  Check.add_option("PATH", Args.Paths,
                   "A project folder, or files in one (default .)");
  Line.list(Check, "--checks", Args.Checks, "GLOBS",
            "Checks to add; a leading - removes")
      ->delimiter(',');
  Check.add_flag("--deep", Args.Deep, "Also have Clang compile every arm");
  Check.add_flag("--pedantic", Args.Pedantic,
                 "Also show notes, and all that was left unchecked");
  Line.list(Check, "--exclude", Args.Excludes, "GLOB",
            "Report nothing in these files or folders");
  Check.add_flag("--no-cache", Args.NoCache,
                 "Neither read nor write the cache");
  Check.add_flag("--stats", Args.Stats, "Print the time of each pass");
  Check
      .add_option("-j", Args.Jobs,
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
  Check
      .add_option("--budget", Args.Budget,
                  "Parse until this time is up, and go on in the next run; "
                  "none for no end")
      ->type_name("SECONDS")
      ->transform(
          CLI::Transformer({{"none", std::to_string(Arguments::Unlimited)}})
              .description(""))
      ->check(CLI::Range(0U, Arguments::Unlimited).description(""))
      ->excludes(Fix, Diff, Accept);
  Line.list(Check, "--sdk", Args.Sdks, "SDK:RELEASE",
            "List what breaks with this release, such as cuda:13 or rocm:7")
      ->delimiter(',')
      ->excludes(Accept);
  Check
      .add_option("--hook", Args.Hook,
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
  Line.format(Check, {"text", "json", "sarif", "github", "gitlab"})
      ->excludes(Diff);
  Line.buildChoice(Check);
  Line.database(Check);

  CLI::App &Options =
      Line.add("options",
               "List the options, their constraints and the count "
               "of valid configurations",
               runOptions);
  Options.add_option("PATH", Args.Paths, "A project folder (default .)")
      ->expected(0, 1);
  Line.format(Options, {"text", "json"});
  Line.buildChoice(Options);
  Line.database(Options);

  CLI::App &Why = Line.add(
      "why", "Say when a line is compiled, with a command that compiles it",
      runWhy);
  Why.add_option("FILE:LINE", Args.Subject)->required();
  Line.buildChoice(Why);
  Line.database(Why);

  CLI::App &Explain = Line.add(
      "explain", "Say what a check finds, why it matters and how to fix it",
      runExplain);
  Explain.add_option("CHECK", Args.Subject,
                     "A check's id (default: list them)");
  Line.format(Explain, {"text", "markdown"});

  CLI::App &Server =
      Line.add("lsp", "Serve an editor, over standard input and output",
               runLanguageServer);
  Server.add_flag("--deep", Args.Deep,
                  "Also have Clang compile every arm of the open files");
  Line.list(Server, "--checks", Args.Checks, "GLOBS",
            "Checks to add; a leading - removes")
      ->delimiter(',');
  Line.limits(Server);
}

} // namespace everyflag
