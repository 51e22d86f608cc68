// What a CI job passes to the build.

#ifndef EVERYFLAG_MODEL_BUILD_CI_JOB_H
#define EVERYFLAG_MODEL_BUILD_CI_JOB_H

#include "model/build/BuildModel.h"
#include "model/support/Tree.h"

namespace everyflag::ci {

/// Stands, in a text, for a part that only running the job could tell.
inline constexpr char NotKnown = '\x03';

/// One run of `cmake` that configures, or one of `make`, `pip` or `setup.py`.
struct BuildCommand {
  /// As BuildSystem::named() takes it, or "pip" for any Python package.
  llvm::StringRef System;
  Pins Settings = {};
  std::string Preset = {};
  /// The job's variables, most of which are not meant for the build.
  Pins Environment = {};
  /// For cmake, `all` once the job goes on to build what it has configured.
  std::vector<std::string> Goals = {};
  /// The files of `cmake -C`.
  std::vector<std::string> Scripts = {};
  /// The folder of the top build file; empty if that is not known.
  std::string Source = {};
  /// Whether the job has fetched other sources, and this seems to be for them.
  bool IsForDownload = false;
};

struct Job {
  std::string Name;
  Place Where;
  /// One of platformNames().
  std::string Platform = "Linux";
  std::vector<BuildCommand> Commands = {};
  /// One of processorNames().
  std::string Processor = "x86_64";
  /// Something in it that may build the project and is not followed, as in
  /// "spack"; empty if there is none.
  std::string Unfollowed = {};

  /// Sets the platform and the processor by the name of a runner or an image.
  void runOn(llvm::StringRef Machine);
};

/// One for each cell of each job's matrix, of all the services below. A file
/// that cannot be read is added to \p Skipped.
std::vector<Job> readJobs(Tree &Files, std::vector<Unchecked> &Skipped);

std::vector<Job> readGitHubJobs(Tree &Files, std::vector<Unchecked> &Skipped);
std::vector<Job> readGitLabJobs(Tree &Files, std::vector<Unchecked> &Skipped);
std::vector<Job> readCircleJobs(Tree &Files, std::vector<Unchecked> &Skipped);
std::vector<Job> readAzureJobs(Tree &Files, std::vector<Unchecked> &Skipped);
std::vector<Job> readJenkinsJobs(Tree &Files, std::vector<Unchecked> &Skipped);

/// The files of the services that have no reader, such as Travis CI.
std::vector<Unchecked> filesOfOtherServices(Tree &Files);

/// No service runs more cells of one matrix.
inline constexpr size_t MostCells = 256;

} // namespace everyflag::ci

#endif
