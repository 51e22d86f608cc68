#include "tool/cli/Flags.h"

namespace everyflag {

void addSimulateCommand(CommandTable &Line) {
  Arguments &Args = Line.Args;
  CLI::App &To =
      Line.add("simulate", "Run a command on simulated GPUs", runSimulate);
  To.add_option("COMMAND", Args.Paths, "A program and its arguments, after --")
      ->required();
  Line.shape(To, "How many there are", "N")->required()->expected(1);
  To.add_option("--fail-on", Args.FailOn,
                "What the exit code tells of: the command's own (default), or "
                "misuse alone")
      ->check(CLI::IsMember({"command", "misuse"}));
  To.positionals_at_end();
}

} // namespace everyflag
