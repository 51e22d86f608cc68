// The jobs whose coverage is measured, each as the configurations that it
// builds.
//
// A job fixes the options, the platform, the compiler and the macros of its
// flags. It does not say which SDK release or which libraries its machine has,
// so those get their usual values, and are known to be a guess.

#ifndef EVERYFLAG_MATRIX_COVERAGE_JOBS_H
#define EVERYFLAG_MATRIX_COVERAGE_JOBS_H

#include "model/build/Trusted.h"
#include "model/index/Project.h"

namespace everyflag {

/// One build as one job sets it up.
struct JobRun {
  IndexedBuild *Build;
  TrustedConfiguration Setup;
  /// On the likeliest machine.
  Configuration Values;
  /// The macros and the parts of the platform that the job leaves to guess.
  std::vector<VariableId> Open;
};

struct CoverageJob {
  std::string Name;
  Place Where;
  std::vector<JobRun> Runs;
};

struct CoverageJobs {
  /// Their names differ.
  std::vector<CoverageJob> Read;
  /// The jobs and the files of CI that may build the project in a way that is
  /// not known.
  std::vector<Unchecked> Unread;
  /// Whether no job was read, and Read has the default options instead.
  bool OnlyDefaults = false;
};

/// The jobs of the project's CI, then \p Stated, then one for each build that
/// is a compilation database.
CoverageJobs findCoverageJobs(Project &Subject, std::vector<ci::Job> Stated);

JobRun runOf(IndexedBuild &Build, TrustedConfiguration Setup);

} // namespace everyflag

#endif
