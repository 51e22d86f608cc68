// Declares the commands and their flags to the parser of the command line.

#ifndef EVERYFLAG_TOOL_CLI_FLAGS_H
#define EVERYFLAG_TOOL_CLI_FLAGS_H

#include "tool/cli/Commands.h"
#include <CLI/CLI.hpp>

namespace everyflag {

/// The commands declared so far, with the flags that several of them share.
class CommandTable {
public:
  using Handler = llvm::Expected<ExitCode> (*)(const Arguments &);

  CLI::App &add(const char *Name, const char *Purpose, Handler Run);
  /// An option that takes one value each time it is given.
  static CLI::Option *list(CLI::App &To, const char *Name,
                           std::vector<std::string> &Values,
                           const char *Operand, const char *Purpose);
  CLI::Option *format(CLI::App &To, const std::vector<std::string> &Formats);
  void buildChoice(CLI::App &To);
  void limits(CLI::App &To);
  void database(CLI::App &To);
  /// `--gpus` and the other flags that describe the simulated machine.
  CLI::Option *shape(CLI::App &To, const char *Purpose, const char *Operand);

  CLI::App App{
      "Finds the build configurations of a CUDA or HIP project that break.",
      "everyflag"};
  /// Where the parser puts what the user passed.
  Arguments Args;
  std::vector<std::string> Names;
  Handler Chosen = nullptr;
};

/// `check`, `options`, `why`, `explain` and `lsp`.
void addCheckCommands(CommandTable &Line);
void addInitCommand(CommandTable &Line);
/// `coverage`, `matrix` and `merge`.
void addMatrixCommands(CommandTable &Line);
void addSimulateCommand(CommandTable &Line);

} // namespace everyflag

#endif
