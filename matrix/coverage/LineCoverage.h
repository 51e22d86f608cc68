// Which jobs compile each line of a project.
//
//   LineCoverage Lines(Subject, findCoverageJobs(Subject, {}));
//   Lines.jobsCompiling("/project/src/gpu.cpp", 12);
//
// The index has the condition of each arm, and a job is a configuration, so
// this only evaluates the one under the other.

#ifndef EVERYFLAG_MATRIX_COVERAGE_LINECOVERAGE_H
#define EVERYFLAG_MATRIX_COVERAGE_LINECOVERAGE_H

#include "matrix/coverage/Jobs.h"

namespace everyflag {

/// The lines of one arm, without those of the arms inside it.
struct ArmLines {
  const SourceFile *File;
  uint32_t Arm;
  /// Those that have code, or a directive other than a conditional or `#error`.
  std::vector<unsigned> Lines = {};
  /// For each build that has the file, where it compiles the arm.
  llvm::SmallVector<std::pair<IndexedBuild *, Cond>, 1> Compiled = {};
  /// By the index of the job.
  llvm::BitVector Jobs = {};
  /// Whether no job is known to compile it, but one might: that depends on its
  /// machine, or on something that was not read.
  bool IsUndecided = false;

  bool isHole() const { return Jobs.none() && !IsUndecided; }
};

class LineCoverage {
public:
  LineCoverage(Project &Subject, CoverageJobs Found);

  const CoverageJobs Jobs;
  /// Of the project's own files, by path. Each arm here has a line.
  std::map<std::string, std::vector<ArmLines>> Files;

  /// That of the arm around the line; null if the arm has no code.
  const ArmLines *armAt(const std::string &Path, unsigned Line) const;
  std::vector<const CoverageJob *> jobsCompiling(const std::string &Path,
                                                 unsigned Line) const;
  /// The indices of jobs that can all go without the loss of a line.
  std::vector<size_t> spareJobs() const;

private:
  void addBuild(IndexedBuild &Build);
  void evaluate(const JobRun &Run, size_t Job);
  void markUndecided(IndexedBuild &Build);
  /// Visits each arm that \p Build may compile, with where it does.
  void forEachIn(const IndexedBuild &Build,
                 llvm::function_ref<void(ArmLines &, Cond)> Visit);
};

} // namespace everyflag

#endif
