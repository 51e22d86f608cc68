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
      Jobs(ci::readJobs(Files, Skipped)) {}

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
static bool bindOptions(const BuildModel &Build, const Pins &Given,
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

const std::map<std::string, Pins> &
TrustedJobs::presetsOf(const BuildModel &Build) {
  const auto [It, New] = Presets.try_emplace(Build.File);
  if (New)
    It->second = llvm::expectedToOptional(
                     Build.System->presets(
                         Files, llvm::sys::path::parent_path(Build.File)))
                     .value_or(std::map<std::string, Pins>());
  return It->second;
}

bool TrustedJobs::isFor(const BuildModel &Build,
                        const ci::BuildCommand &Command, const Pins &Given) {
  const StringRef Folder = llvm::sys::path::parent_path(Build.File);
  if (Command.System.empty())
    return true;
  if (Command.System !=
      (Build.System->AlsoForPackaging ? "pip" : Build.System->Name))
    return false;
  if (Command.Source == Folder)
    return true;
  if (const std::string Other =
          joinPath(Command.Source, llvm::sys::path::filename(Build.File));
      !Command.Source.empty() && !Files.locate(Other).empty() &&
      !Build.FilesRead.contains(Other))
    return false;
  // The job may have checked the project out in a folder of its own.
  return (Folder == Files.root() && !Command.IsForDownload) ||
         llvm::any_of(Build.Options, [&](const Option &O) {
           return Given.contains(O.Name) && O.Name != "BUILD_SHARED_LIBS" &&
                  !Build.System->reservesVariable(O.Name);
         });
}

/// Adds the options that a goal sets and, unless the system takes its options
/// only as flags, those that the environment does.
static void addImplied(const BuildModel &Build, const ci::BuildCommand &Command,
                       Pins &Given) {
  for (const Option &O : Build.Options)
    if (O.Name == Build.System->GoalOption) {
      for (const std::string &Goal : Command.Goals)
        if (llvm::is_contained(O.Values, Goal))
          Given.emplace(O.Name, Goal);
    } else if (const auto It = Command.Environment.find(O.Name);
               It != Command.Environment.end() &&
               (Build.System->OptionPrefix.empty() || Command.System.empty())) {
      Given.insert(*It);
    }
}

std::vector<TrustedConfiguration>
TrustedJobs::configurationsOf(const BuildModel &Build, const ci::Job &Job,
                              TrustedConfiguration::Source From) {
  std::vector<TrustedConfiguration> Result;
  if (!Build.isRead())
    return Result;
  for (const ci::BuildCommand &Command : Job.Commands) {
    Pins Given = Command.Settings;
    if (!Command.Preset.empty()) {
      const auto Named = presetsOf(Build).find(Command.Preset);
      if (Named == presetsOf(Build).end())
        continue;
      Given.insert(Named->second.begin(), Named->second.end());
    }
    if (!isFor(Build, Command, Given))
      continue;
    addImplied(Build, Command, Given);
    TrustedConfiguration New{From, Job.Name, Job.Where};
    New.Is = platformIs(*Build.Conditions, Job.Platform);
    New.Processor = Job.Processor;
    if (!bindOptions(Build, Given, New))
      continue;
    New.Given = std::move(Given);
    New.Given.insert(Command.Environment.begin(), Command.Environment.end());
    Result.push_back(std::move(New));
  }
  return Result;
}

std::vector<TrustedConfiguration>
TrustedJobs::configurationsOf(const BuildModel &Build) {
  std::vector<TrustedConfiguration> Result;
  if (!Build.isRead())
    return Result;
  const auto Add = [&](const ci::Job &Job, TrustedConfiguration::Source From) {
    for (TrustedConfiguration &New : configurationsOf(Build, Job, From))
      if (llvm::none_of(Result, [&](const TrustedConfiguration &Old) {
            return Old.Is == New.Is && Old.From == From;
          }))
        Result.push_back(std::move(New));
  };
  Add({"", {Build.File}, "Linux", {ci::BuildCommand()}},
      TrustedConfiguration::Defaults);
  for (const auto &[Name, Given] : presetsOf(Build))
    Add({Name, {}, "Linux", {{"", Given}}}, TrustedConfiguration::Preset);
  for (const ci::Job &Job : Stated)
    Add(Job, TrustedConfiguration::SettingsFile);
  for (const ci::Job &Job : Jobs)
    Add(Job, TrustedConfiguration::CiJob);
  return Result;
}

} // namespace everyflag
