#include "tool/cli/Flags.h"

#include "matrix/simulator/Journal.h"
#include "model/build/BuildSystem.h"

namespace everyflag {

CLI::App &CommandTable::add(const char *Name, const char *Purpose,
                            Handler Run) {
  Names.emplace_back(Name);
  return *App.add_subcommand(Name, Purpose)->callback([this, Run] {
    Chosen = Run;
  });
}

CLI::Option *CommandTable::list(CLI::App &To, const char *Name,
                                std::vector<std::string> &Values,
                                const char *Operand, const char *Purpose) {
  return To.add_option(Name, Values, Purpose)
      ->allow_extra_args(false)
      ->type_name(Operand);
}

CLI::Option *CommandTable::format(CLI::App &To,
                                  const std::vector<std::string> &Formats) {
  return To.add_option("--format", Args.Format, "How to print the results")
      ->check(CLI::IsMember(Formats));
}

void CommandTable::buildChoice(CLI::App &To) {
  To.add_option("--build", Args.Build, "Read only this " + topFileNames())
      ->type_name("FILE");
  list(To, "-D", Args.Pins, "NAME=VALUE", "Pin an option");
  To.add_option("--preset", Args.Preset,
                "Pin what this CMake configure preset sets")
      ->type_name("NAME");
  limits(To);
}

void CommandTable::limits(CLI::App &To) {
  list(To, "--limit", Args.Limits, "NAME=VALUE",
       "Set a limit on input or work");
}

void CommandTable::database(CLI::App &To) {
  To.add_option("-p", Args.Database,
                "Read this compile_commands.json, or the one in this folder, "
                "instead of the build files")
      ->type_name("COMPILE_COMMANDS")
      ->excludes("--build");
}

CLI::Option *CommandTable::shape(CLI::App &To, const char *Purpose,
                                 const char *Operand) {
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

} // namespace everyflag
