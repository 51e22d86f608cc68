#include "tool/cli/Flags.h"

namespace everyflag {

void addInitCommand(CommandTable &Line) {
  Arguments &Args = Line.Args;
  CLI::App &Init = Line.add(
      "init", "Write the settings, a baseline, the hook entry and a workflow",
      runInit);
  Init.add_option("PATH", Args.Paths, "A project folder (default .)")
      ->expected(0, 1);
  Line.limits(Init);
}

} // namespace everyflag
