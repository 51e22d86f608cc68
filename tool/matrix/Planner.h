// Turns the command line's plan, cells and shard into tasks.

#ifndef EVERYFLAG_TOOL_MATRIX_PLANNER_H
#define EVERYFLAG_TOOL_MATRIX_PLANNER_H

#include "matrix/plan/Plans.h"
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
  /// \p Stated are the jobs that the settings and `--from` add to those of CI.
  Planner(const Arguments &Args, Workspace &Space, Project &Subject,
          std::vector<ci::Job> Stated, ProgressLine &Line)
      : Args(Args), Space(Space), Subject(Subject), Rules(Space.Saved.Rules),
        Line(Line), Stated(std::move(Stated)) {}

  /// The tasks live as long as the planner.
  llvm::Expected<std::vector<Task>> plan();
  /// A hash of all the cells of that plan, whichever shard was asked for.
  uint64_t PlanHash = 0;

private:
  llvm::Expected<std::vector<Task>> namedCells();
  /// Those in the folder that was asked about or, if it has none, below it.
  std::vector<IndexedBuild *> chooseBuilds();
  llvm::Expected<std::vector<Cell>> planBuild(MatrixBuild &Build);
  llvm::Error findWitnesses();
  void measureCoverage();

  const Arguments &Args;
  Workspace &Space;
  Project &Subject;
  llvm::ArrayRef<CellRule> Rules;
  ProgressLine &Line;
  Change Edit;
  std::optional<AffectedCode> Changed;
  std::vector<ci::Job> Stated;
  std::optional<LineCoverage> Covered;
  /// By build file, each witness and the first finding that has it.
  std::map<std::string, std::map<Settings, std::string>> Witnesses;
  std::deque<MatrixBuild> Builds;
};

} // namespace everyflag

#endif
