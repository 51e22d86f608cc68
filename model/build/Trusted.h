// The configurations that somebody builds every day: the defaults, the presets,
// the jobs of the project's CI, and those that the settings name.
//
// A build failure that shows in one of them is probably a misreading, and one
// that shows next to one of them is the likeliest to matter.

#ifndef EVERYFLAG_MODEL_BUILD_TRUSTED_H
#define EVERYFLAG_MODEL_BUILD_TRUSTED_H

#include "model/build/Invocation.h"
#include "model/build/ci/Job.h"

namespace everyflag {

struct TrustedConfiguration {
  enum Source : uint8_t { Defaults, Preset, CiJob, SettingsFile };
  Source From;
  std::string Name;
  Place Where;
  /// Those of its settings that are options of the build.
  Settings Passed = {};
  /// Its options and its platform. An option is left open where the job
  /// computes its value.
  Cond Is = Always;
  /// All of its settings and its environment, options or not.
  Pins Given = {};
  /// One of processorNames().
  std::string Processor = "x86_64";

  /// As in "the CI job gpu (gcc)".
  std::string phrase() const;
};

class TrustedJobs {
public:
  /// \p Stated are the jobs that the settings add.
  TrustedJobs(Tree &Files, std::vector<ci::Job> Stated);

  /// The files of CI that could not be read.
  std::vector<Unchecked> Skipped;

  /// The defaults come first. Two jobs that pass the same options are one. One
  /// that lacks a pin, or may pass further options, is left out.
  std::vector<TrustedConfiguration> configurationsOf(const BuildModel &Build);

  llvm::ArrayRef<ci::Job> ciJobs() const { return Jobs; }
  llvm::ArrayRef<ci::Job> statedJobs() const { return Stated; }
  /// One for each command of \p Job that sets \p Build up. A command that names
  /// no system is for any build.
  std::vector<TrustedConfiguration>
  configurationsOf(const BuildModel &Build, const ci::Job &Job,
                   TrustedConfiguration::Source From);

private:
  const std::map<std::string, Pins> &presetsOf(const BuildModel &Build);
  bool isFor(const BuildModel &Build, const ci::BuildCommand &Command,
             const Pins &Given);

  Tree &Files;
  std::vector<ci::Job> Stated, Jobs;
  /// By build file.
  std::map<std::string, std::map<std::string, Pins>> Presets;
};

} // namespace everyflag

#endif
