#include "model/build/ci/Job.h"

#include "model/support/NamePattern.h"

using llvm::StringRef;

namespace everyflag::ci {

void Job::runOn(StringRef Machine) {
  // GitHub's Macs have had Arm processors since macos-14.
  static const NamePattern OnArm(
      "(^|[^a-z])(arm|aarch64)|macos-(latest|1[4-9]|2[0-9])(-xlarge)?( |$)");
  if (Machine.contains_insensitive("macos"))
    Platform = "Darwin";
  else if (Machine.contains_insensitive("windows"))
    Platform = "Windows";
  if (OnArm.match(Machine.lower()))
    Processor = "aarch64";
}

std::vector<Job> readJobs(Tree &Files, std::vector<Unchecked> &Skipped) {
  std::vector<Job> Result;
  for (const auto Read : {readGitHubJobs, readGitLabJobs, readCircleJobs,
                          readAzureJobs, readJenkinsJobs})
    llvm::append_range(Result, Read(Files, Skipped));
  return Result;
}

std::vector<Unchecked> filesOfOtherServices(Tree &Files) {
  static constexpr std::array<std::pair<StringRef, StringRef>, 6> Services{
      {{".travis.yml", "Travis CI"},
       {".appveyor.yml", "AppVeyor"},
       {"appveyor.yml", "AppVeyor"},
       {".cirrus.yml", "Cirrus CI"},
       {".drone.yml", "Drone"},
       {".buildkite/pipeline.yml", "Buildkite"}}};
  std::vector<Unchecked> Result;
  for (const auto &[Name, Service] : Services)
    if (const std::string Path = joinPath(Files.root(), Name);
        !Files.locate(Path).empty())
      Result.push_back(
          {{Path}, "the jobs of " + Service.str() + " are not read"});
  return Result;
}

} // namespace everyflag::ci
