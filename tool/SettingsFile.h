// Reads everyflag.toml.

#ifndef EVERYFLAG_TOOL_SETTINGSFILE_H
#define EVERYFLAG_TOOL_SETTINGSFILE_H

#include "checks/Finding.h"
#include "matrix/plan/Rules.h"
#include "model/build/ci/Job.h"
#include "model/packages/Package.h"
#include "tool/LimitChoices.h"

namespace everyflag {

struct ProjectSettings {
  std::vector<std::string> Checks, Excludes;
  /// By the check's id.
  std::map<std::string, Severity> Severities;
  std::string Baseline;
  std::optional<unsigned> MinChecked;
  Pins Pinned;
  std::map<std::string, Place> PinPlaces;
  Assumptions Stated;
  LimitValues Limits;
  std::vector<Package> Packages;
  std::vector<ci::Job> Trusted;

  std::optional<unsigned> Timeout, Trials;
  std::vector<CellRule> Rules;
};

/// The defaults if the project has none.
llvm::Expected<ProjectSettings> readSettings(Tree &Files);

/// Fails on an option or a value that none of \p Builds has.
llvm::Error checkOptions(const ProjectSettings &Saved,
                         llvm::ArrayRef<BuildModel> Builds);

} // namespace everyflag

#endif
