#include "matrix/coverage/Jobs.h"

namespace everyflag {

/// Why \p Job, which sets up no build that was read, may still build the
/// project; empty if it does not seem to.
static std::string whyUnread(const ci::Job &Job) {
  for (const ci::BuildCommand &Command : Job.Commands)
    if (Command.Settings.contains({ci::NotKnown}))
      return "passes options that only running it would show";
  if (!Job.Unfollowed.empty())
    return "uses " + Job.Unfollowed + ", which is not followed";
  for (const ci::BuildCommand &Command : Job.Commands)
    if (Command.System == "CMake" && !Command.IsForDownload)
      return Command.Goals.empty()
                 ? "runs cmake, and is not seen to build"
                 : "runs cmake with settings that fit no build here";
  for (const ci::BuildCommand &Command : Job.Commands)
    if (Command.System == "Make" && !Command.IsForDownload)
      return "runs make, which is not seen to compile anything";
  return "";
}

CoverageJobs findCoverageJobs(Project &Subject, std::vector<ci::Job> Stated) {
  TrustedJobs Known(Subject.Code.Files, std::move(Stated));
  CoverageJobs Result;
  Result.Unread = Known.Skipped;
  llvm::append_range(Result.Unread,
                     ci::filesOfOtherServices(Subject.Code.Files));
  llvm::StringMap<unsigned> Uses;
  const auto Add = [&](const ci::Job &Job, TrustedConfiguration::Source From,
                       llvm::function_ref<bool(const BuildModel &)> IsFor) {
    CoverageJob New{Job.Name, Job.Where, {}};
    for (const auto &Build : Subject.Builds)
      if (IsFor(Build->Model))
        for (TrustedConfiguration &Setup :
             Known.configurationsOf(Build->Model, Job, From))
          New.Runs.push_back(runOf(*Build, std::move(Setup)));
    if (New.Runs.empty())
      return false;
    if (const unsigned Count = ++Uses[New.Name]; Count > 1)
      New.Name += " #" + std::to_string(Count);
    Result.Read.push_back(std::move(New));
    return true;
  };
  const auto NoteUnread = [&](const ci::Job &Job, const std::string &Why) {
    if (!Why.empty())
      Result.Unread.push_back({Job.Where, "the job " + Job.Name + " " + Why});
  };
  const auto HasFiles = [](const BuildModel &Build) {
    return Build.Recorded.empty();
  };
  const auto IsMain = [&](const BuildModel &Build) {
    return &Build == &Subject.Builds.front()->Model;
  };

  for (const ci::Job &Job : Known.ciJobs()) {
    // A job that only configures, say for a linter, compiles nothing.
    ci::Job Building = Job;
    llvm::erase_if(Building.Commands, [](const ci::BuildCommand &Command) {
      return Command.System == "CMake" && Command.Goals.empty();
    });
    if (!Add(Building, TrustedConfiguration::CiJob,
             [&](const BuildModel &Build) {
               return HasFiles(Build) &&
                      !(Build.System->AlsoForChores && Build.Units.empty());
             }))
      NoteUnread(Job, whyUnread(Job));
  }
  // These name no folder, so they are for the first build that they fit.
  for (const ci::Job &Job : Known.statedJobs())
    if (llvm::none_of(Subject.Builds, [&](const auto &Each) {
          return HasFiles(Each->Model) &&
                 Add(Job, TrustedConfiguration::SettingsFile,
                     [&](const BuildModel &Build) {
                       return &Build == &Each->Model;
                     });
        }))
      NoteUnread(Job, "has settings that fit no build here");
  for (const auto &Each : Subject.Builds)
    if (const std::string &File = Each->Model.File; !HasFiles(Each->Model))
      Add({relativePath(Subject.Code.Files.root(), File),
           {File},
           "Linux",
           {ci::BuildCommand()}},
          TrustedConfiguration::SettingsFile,
          [&](const BuildModel &Build) { return &Build == &Each->Model; });

  Result.OnlyDefaults = Result.Read.empty();
  if (Result.OnlyDefaults) {
    const BuildModel &Main = Subject.Builds.front()->Model;
    Add({"defaults", {Main.File}, "Linux", {{"", Main.Pinned}}},
        TrustedConfiguration::Defaults, IsMain);
  }
  return Result;
}

} // namespace everyflag
