// Turns the command line's plan, cells and shard into tasks.

#ifndef EVERYFLAG_TOOL_MATRIX_PLANNER_H
#define EVERYFLAG_TOOL_MATRIX_PLANNER_H

#include "matrix/plan/Goals.h"
#include "matrix/run/Runner.h"
#include "tool/Terminal.h"
#include "tool/Workspace.h"

namespace everyflag {

struct Shard {
  /// From 1.
  unsigned Index = 1, Count = 1;
  static std::optional<Shard> parse(llvm::StringRef Text);
};

class Planner {
public:
  Planner(const Arguments &Args, Workspace &Space, Project &Subject,
          llvm::ArrayRef<CellRule> Rules, ProgressLine &Line)
      : Args(Args), Space(Space), Subject(Subject), Rules(Rules), Line(Line) {}

  /// The tasks live as long as the planner.
  llvm::Expected<std::vector<Task>> plan();

private:
  llvm::Expected<std::vector<Task>> namedCells();
  /// Those in the folder that was asked about or, if it has none, below it.
  std::vector<IndexedBuild *> chooseBuilds();
  llvm::Expected<std::vector<Cell>> planBuild(MatrixBuild &Build);
  llvm::Error findWitnesses();

  const Arguments &Args;
  Workspace &Space;
  Project &Subject;
  llvm::ArrayRef<CellRule> Rules;
  ProgressLine &Line;
  Change Edit;
  std::optional<AffectedCode> Changed;
  /// By build file.
  std::map<std::string, std::set<Settings>> Witnesses;
  std::deque<MatrixBuild> Builds;
};

} // namespace everyflag

#endif
