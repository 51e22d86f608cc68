#include "model/build/Trusted.h"

#include "model/build/Assumptions.h"
#include "model/build/BuildSystem.h"
#include "model/build/Machine.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag {

std::string TrustedConfiguration::phrase() const {
  static constexpr std::array Kinds{"the default options", "the preset ",
                                    "the CI job ", "the configuration "};
  return Kinds[From] + Name;
}

TrustedJobs::TrustedJobs(Tree &Files, std::vector<ci::Job> Stated)
    : Files(Files), Stated(std::move(Stated)),
      Jobs(ci::readGitHubJobs(Files, Skipped)) {
  llvm::append_range(Jobs, ci::readGitLabJobs(Files, Skipped));
}

/// Always, if \p Text is none of its values.
static Cond whereSetTo(Logic &L, const Option &O, StringRef Text) {
  if (O.Separator.empty())
    return optionIs(L, O, Text).value_or(Always);
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(Text, Words, ",; ");
  Cond Result = Always;
  for (const auto [Word, Id] : llvm::zip(O.Values, O.Variables))
    Result &= L.equals(Id, llvm::is_contained(Words, Word) ? 1 : 0);
  return Result;
}

/// False if \p Given is for another project, or contradicts a pin.
static bool bind(const BuildModel &Build, const Pins &Given,
                 TrustedConfiguration &Out) {
  Logic &L = *Build.Conditions;
  const bool MaySetAny = Given.contains({ci::NotKnown});
  for (const Option &O : Build.Options) {
    const auto It = Given.find(O.Name);
    if (It == Given.end()) {
      for (const VariableId Id : O.Variables)
        Out.Is &= L.atDefault(Id);
    } else if (!StringRef(It->second).contains(ci::NotKnown)) {
      Out.Passed.emplace_back(*It);
      Out.Is &= whereSetTo(L, O, It->second);
    }
  }
  for (const auto &[Name, Text] : Build.Pinned)
    if (!Given.contains(Name) || !sameValue(Given.at(Name), Text))
      return false;
  size_t Own = 0, Foreign = 0;
  for (const std::string &Name : llvm::make_first_range(Given))
    if (!Build.System->reservesVariable(Name))
      ++(Build.Variables.contains(Name) || Build.LoneVariables.contains(Name) ||
                 llvm::is_contained(llvm::make_first_range(Out.Passed), Name)
             ? Own
             : Foreign);
  // Most projects have BUILD_SHARED_LIBS or the like, so one says little.
  return !MaySetAny && (Foreign == 0 || 3 * Own > Foreign);
}

std::vector<TrustedConfiguration>
TrustedJobs::configurationsOf(const BuildModel &Build) {
  std::vector<TrustedConfiguration> Result;
  Logic &L = *Build.Conditions;
  const StringRef Folder = llvm::sys::path::parent_path(Build.File);
  const auto Add = [&](TrustedConfiguration New, const Pins &Given,
                       StringRef Platform) {
    New.Is = platformIs(L, Platform);
    if (bind(Build, Given, New) &&
        llvm::none_of(Result, [&](const TrustedConfiguration &Old) {
          return Old.Is == New.Is && Old.From == New.From;
        }))
      Result.push_back(std::move(New));
  };
  if (!Build.isRead())
    return Result;
  Add({TrustedConfiguration::Defaults, "", {Build.File}}, {}, "Linux");
  const auto Presets =
      llvm::expectedToOptional(Build.System->presets(Files, Folder))
          .value_or(std::map<std::string, Pins>());
  for (const auto &[Name, Given] : Presets)
    Add({TrustedConfiguration::Preset, Name, {}}, Given, "Linux");
  for (const ci::Job &Job : Stated)
    Add({TrustedConfiguration::SettingsFile, Job.Name, Job.Where},
        Job.Commands.front().Settings, Job.Platform);
  for (const ci::Job &Job : Jobs)
    for (const ci::BuildCommand &Command : Job.Commands) {
      Pins Given = Command.Settings;
      const auto Named = Presets.find(Command.Preset);
      if (Named != Presets.end())
        Given.insert(Named->second.begin(), Named->second.end());
      // Which folder a job is in is not followed, so it has to name an option
      // of a build that is not the top one.
      const bool IsForBuild = Folder == Files.root() ||
                              llvm::any_of(Build.Options, [&](const Option &O) {
                                return Given.contains(O.Name) &&
                                       !Build.System->reservesVariable(O.Name);
                              });
      if (Command.System == Build.System->Name && IsForBuild &&
          (Command.Preset.empty() || Named != Presets.end()))
        Add({TrustedConfiguration::CiJob, Job.Name, Job.Where}, Given,
            Job.Platform);
    }
  return Result;
}

} // namespace everyflag
