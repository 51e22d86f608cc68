// Configures, builds and tests cells with the project's own tools.

#ifndef EVERYFLAG_MATRIX_RUN_RUNNER_H
#define EVERYFLAG_MATRIX_RUN_RUNNER_H

#include "matrix/plan/Rules.h"
#include "matrix/run/Diagnosis.h"
#include "matrix/run/Probes.h"
#include "matrix/run/Process.h"
#include "matrix/run/Simulation.h"
#include "matrix/run/SyntaxStage.h"

namespace everyflag {

/// One build, ready to be planned and run.
struct MatrixBuild {
  MatrixBuild(IndexedBuild &Build, llvm::ArrayRef<CellRule> Rules)
      : Cells(Build, agreesWith(Rules, Build.Model)), Needed(Cells) {}

  Space Cells;
  Needs Needed;
};

struct Task {
  MatrixBuild *Build;
  Cell Chosen;
  /// For a simulated machine. Neighbours that differ only in this share a
  /// build.
  std::optional<unsigned> Gpus = std::nullopt;
  /// The one target to build; empty for all.
  std::string Target = {};
};

/// The seconds that one cell may take.
inline constexpr unsigned DefaultTimeout = 3600;

struct RunSettings {
  /// The folder to copy, with all that the builds read.
  std::string Root;
  /// For the logs; it is not copied.
  std::string Out;
  /// What results give paths relative to.
  std::string Shown;
  std::vector<CellRule> Rules;
  unsigned Jobs = 1;
  std::chrono::seconds TimeLimit{};
  bool Online = false;
  /// The number of GPUs is each task's own.
  MachineShape Shape;
  /// The step after which each cell stops.
  Stage Last = Stage::Test;
  /// Whether the build step only checks the units that differ between cells.
  bool OnlySyntax = false;
};

/// The cell's id, and `-g4` for four simulated GPUs.
std::string idOf(const Task &T);

/// What the settings name as CXX for \p T, or what the project expects.
std::optional<std::string> compilerOf(const Task &T, const Extras &Adds);

/// A shell command that builds \p T when it is run in \p Folder.
std::string commandOf(const Task &T, const RunSettings &Setup,
                      llvm::StringRef Folder);

/// The result of \p T before it is run.
CellResult planned(const Task &T, const RunSettings &Setup);

class Runner {
public:
  static llvm::Expected<std::unique_ptr<Runner>>
  create(Project &Subject, const RunSettings &Setup);
  Runner(Project &Subject, RunSettings Setup, std::unique_ptr<Scratch> Work,
         Toolchains Tools);

  const Toolchains &toolchains() const { return Tools; }
  /// Changes with anything that could change a cell's result.
  uint64_t fingerprint() const;

  /// With OnlySyntax, these are the cells between which a unit has to differ.
  void compare(llvm::ArrayRef<Task> Tasks);

  /// Calls \p Done, for one task at a time, as each ends. A cell stops after
  /// the step \p Last.
  llvm::Error run(llvm::ArrayRef<Task> Tasks,
                  llvm::function_ref<llvm::Error(size_t, CellResult)> Done,
                  Stage Last = Stage::Test);

private:
  class CellRun;

  /// One worker's part of the scratch folder.
  struct Slot {
    std::string Folder;
    /// Of the copy as it was made.
    std::optional<uint64_t> Dates;
  };

  llvm::Expected<std::vector<CellResult>>
  runGroup(llvm::ArrayRef<Task> Group, Slot &Place, unsigned Jobs, Stage Last);
  std::string snapshot() const { return Work->Folder + "/snapshot"; }
  std::string helpers() const { return Work->Folder + "/tools"; }

  Project &Subject;
  RunSettings Setup;
  std::unique_ptr<Scratch> Work;
  Toolchains Tools;
  SharedProbes Probes;
  SyntaxStage Syntax;
  /// The model answers one thread at a time.
  std::mutex Asking;
};

} // namespace everyflag

#endif
