// The commands of the program, and what the user can pass to them.

#ifndef EVERYFLAG_TOOL_CLI_COMMANDS_H
#define EVERYFLAG_TOOL_CLI_COMMANDS_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace everyflag {

enum ExitCode : uint8_t { Clean = 0, FoundFaults = 1, CouldNotRun = 2 };

struct Arguments {
  std::vector<std::string> Paths;
  std::string Build, Database, Preset;
  /// Whether the other builds need only be found.
  bool OnlyFirstBuild = false;
  std::vector<std::string> Pins, Excludes, Checks, Limits, Sdks;
  std::string Format = "text";
  unsigned Jobs = 0;
  bool Pedantic = false, Deep = false, Stats = false, NoCache = false;
  /// Whether the index is compared with HEAD. Since compares the work tree.
  bool Staged = false;
  /// The folder of the projects that pre-commit has the files checked in.
  std::optional<std::string> Hook;
  std::string FailOn = "warning";
  bool Fix = false, Diff = false;
  /// Whether the findings are tried with the project's real build.
  bool Verify = false;
  std::string Order = "nearness";
  /// As in Context.
  bool OnlyChangedFiles = false;
  std::optional<unsigned> ParseLimit;
  /// Seconds. With any, the limits on the parses of a run are lifted.
  std::optional<unsigned> Budget;
  static constexpr unsigned Unlimited = INT32_MAX;
  std::string Baseline, WriteBaseline;
  std::optional<unsigned> MinChecked;
  /// The operand of `why` or `explain`.
  std::string Subject;

  std::string Plan = "cover", Since, Shard, Out;
  std::vector<std::string> Cells;
  std::optional<unsigned> Timeout, Trials;
  bool List = false, Strict = false, Online = false;
  std::string LastStage = "test";

  /// The presets, caches and databases that count as jobs.
  std::vector<std::string> From;
  std::optional<double> FailUnder;
  bool ListsAll = false;

  std::vector<unsigned> Gpus;
  std::optional<unsigned> Mebibytes;
  bool NoPeers = false;
};

llvm::Expected<ExitCode> runCheck(const Arguments &Args);
llvm::Expected<ExitCode> runOptions(const Arguments &Args);
llvm::Expected<ExitCode> runWhy(const Arguments &Args);
llvm::Expected<ExitCode> runExplain(const Arguments &Args);
llvm::Expected<ExitCode> runLanguageServer(const Arguments &Args);
llvm::Expected<ExitCode> runInit(const Arguments &Args);
llvm::Expected<ExitCode> runCoverage(const Arguments &Args);
llvm::Expected<ExitCode> runMatrix(const Arguments &Args);
llvm::Expected<ExitCode> runMerge(const Arguments &Args);
/// Gives the status of the command in Paths.
llvm::Expected<ExitCode> runSimulate(const Arguments &Args);

struct MachineShape;
MachineShape shapeOf(const Arguments &Args);

struct Check;
/// All checks, as changed by the globs of `--checks`.
llvm::Expected<std::vector<const Check *>>
selectChecks(llvm::ArrayRef<std::string> Globs);

int runCommandLine(int Count, char **Words);

/// `; did you mean 'X'?` for the nearest of \p Known, or nothing if none is
/// near.
std::string didYouMean(llvm::StringRef Word, llvm::ArrayRef<std::string> Known);

} // namespace everyflag

#endif
