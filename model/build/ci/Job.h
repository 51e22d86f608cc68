// What a CI job passes to the build.

#ifndef EVERYFLAG_MODEL_BUILD_CI_JOB_H
#define EVERYFLAG_MODEL_BUILD_CI_JOB_H

#include "model/build/BuildModel.h"
#include "model/support/Tree.h"

namespace everyflag::ci {

/// Stands, in a text, for a part that only running the job could tell.
inline constexpr char NotKnown = '\x03';

/// One run of `cmake` that configures, or one of `make`.
struct BuildCommand {
  /// As BuildSystem::named() takes it.
  llvm::StringRef System;
  Pins Settings = {};
  std::string Preset = {};
};

struct Job {
  std::string Name;
  Place Where;
  /// One of platformNames().
  std::string Platform = "Linux";
  std::vector<BuildCommand> Commands = {};
};

/// One for each cell of each job's matrix. A file that cannot be read is added
/// to \p Skipped.
std::vector<Job> readGitHubJobs(Tree &Files, std::vector<Unchecked> &Skipped);
std::vector<Job> readGitLabJobs(Tree &Files, std::vector<Unchecked> &Skipped);

/// No service runs more cells of one matrix.
inline constexpr size_t MostCells = 256;

} // namespace everyflag::ci

#endif
