#include "tool/Workspace.h"

#include "matrix/run/Toolchains.h"
#include "model/build/PackedBuild.h"
#include "model/build/SdkMove.h"
#include "model/build/database/Database.h"
#include "model/packages/Releases.h"
#include "model/support/Archive.h"
#include "model/support/ResultCache.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace everyflag {

Cache cacheOf(const Arguments &Args) {
  return Cache(Args.NoCache ? "" : cacheFolder() + "/check");
}

Workspace::Workspace(const std::string &Root, std::vector<std::string> Paths,
                     const DiskEdits &Edited)
    : Files(editedDisk(Edited), Root), Paths(std::move(Paths)) {}

/// Puts the release that \p Text names in place of those of the settings.
static llvm::Error moveTo(StringRef Text, Workspace &Space) {
  const auto [Sdk, Number] = Text.split(':');
  if (Number.empty() || (Sdk != "cuda" && Sdk != "rocm"))
    return llvm::createStringError("--sdk=" + Text +
                                   ": write cuda:RELEASE or rocm:RELEASE");
  const Vendor V = Sdk == "cuda" ? Vendor::Nvidia : Vendor::Amd;
  auto Named = releasesNamed(V, Number);
  if (!Named)
    return llvm::createStringError("--sdk=" + Text + ": " +
                                   llvm::toString(Named.takeError()));
  if (llvm::is_contained(Space.MovesTo, V))
    return llvm::createStringError("--sdk names " + Sdk + " twice");
  Space.MovesTo.push_back(V);
  Space.Saved.Stated.Sdks[static_cast<size_t>(V)] = {Named->Oldest,
                                                     Named->Newest};
  // The list is to be whole, whatever the project has accepted or turned off.
  Space.Saved.Checks = {"-*", "removed-api"};
  Space.Saved.Baseline.clear();
  Space.Saved.MinChecked.reset();
  return llvm::Error::success();
}

llvm::Expected<std::unique_ptr<Workspace>>
Workspace::survey(const std::string &Root, std::vector<std::string> Paths,
                  const Arguments &Args, const DiskEdits &Edited) {
  // Those of an earlier project must not apply to the settings of this one.
  resetLimits();
  auto Result = std::make_unique<Workspace>(Root, std::move(Paths), Edited);
  if (llvm::Error Problem = readSettings(Result->Files).moveInto(Result->Saved))
    return Problem;
  if (llvm::Error Problem = applyLimits(Result->Saved.Limits, Args))
    return Problem;
  for (const std::string &Text : Args.Sdks)
    if (llvm::Error Problem = moveTo(Text, *Result))
      return Problem;
  setProjectPackages(Result->Saved.Packages);
  for (const std::string &Text :
       llvm::concat<const std::string>(Result->Saved.Excludes, Args.Excludes)) {
    StringRef Pattern = StringRef(Text).rtrim('/');
    Pattern.consume_front("./");
    auto Glob = llvm::GlobPattern::create(Pattern);
    if (!Glob)
      return llvm::createStringError("--exclude=" + Text + ": " +
                                     llvm::toString(Glob.takeError()));
    Result->Excludes.push_back(std::move(*Glob));
  }
  return Result;
}

llvm::Expected<std::unique_ptr<Workspace>>
Workspace::open(StringRef Given, const Arguments &Args) {
  auto Path = resolvePath(Given);
  if (!Path)
    return Path.takeError();
  auto Result = survey(findRoot(*Path), {*Path}, Args);
  if (Result)
    if (llvm::Error Problem = (*Result)->readBuilds(Args))
      return Problem;
  return Result;
}

llvm::Expected<std::unique_ptr<Workspace>>
Workspace::openBuilds(const Arguments &Args) {
  auto Opened = open(Args.Paths.empty() ? "." : Args.Paths.front(), Args);
  if (Opened && (*Opened)->Builds.empty())
    return llvm::createStringError(shown((*Opened)->Paths.front()) + ": no " +
                                   topFileNames() + " here");
  return Opened;
}

static llvm::Error checkPins(const Pins &Pinned,
                             llvm::ArrayRef<BuildModel> Builds) {
  for (const auto &Pin : Pinned) {
    std::vector<std::string> Known;
    for (const BuildModel &Build : Builds)
      for (const Option &O : Build.Options)
        Known.push_back(O.Name);
    if (llvm::none_of(Builds, [&](const BuildModel &Build) {
          return Build.Pinned.contains(Pin.first);
        }))
      return llvm::createStringError("no build reads the option '" + Pin.first +
                                     "'" + didYouMean(Pin.first, Known));
  }
  return llvm::Error::success();
}

namespace {
struct Preset {
  const BuildSystem *System = nullptr;
  Pins Values;
};
} // namespace

static llvm::Expected<Preset> presetNamed(Tree &Files, const Arguments &Args) {
  const std::string Folder =
      Args.Build.empty()
          ? Files.root()
          : llvm::sys::path::parent_path(joinPath(workingFolder(), Args.Build))
                .str();
  std::vector<std::string> Known;
  for (const BuildSystem *System : buildSystems()) {
    auto All = System->presets(Files, Folder);
    if (!All)
      return All.takeError();
    if (All->contains(Args.Preset))
      return Preset{System, All->at(Args.Preset)};
    llvm::append_range(Known, llvm::make_first_range(*All));
  }
  return llvm::createStringError("there is no configure preset '" +
                                 Args.Preset + "'" +
                                 didYouMean(Args.Preset, Known));
}

llvm::Error Workspace::readBuilds(const Arguments &Args, const Cache &Kept) {
  Pins Pinned;
  Preset Chosen;
  for (const StringRef Pin : Args.Pins) {
    if (!Pin.contains('='))
      return llvm::createStringError("-D" + Pin + " has no value; write -D" +
                                     Pin + "=VALUE");
    Pinned[Pin.split('=').first.split(':').first.str()] = Pin.split('=').second;
  }
  const Pins Named = Pinned;
  if (!Args.Preset.empty())
    if (llvm::Error Problem = presetNamed(Files, Args).moveInto(Chosen))
      return Problem;
  Pinned.insert(Chosen.Values.begin(), Chosen.Values.end());
  Pinned.insert(Saved.Pinned.begin(), Saved.Pinned.end());
  if (llvm::Error Problem = loadModels(Args, Pinned, Kept))
    return Problem;
  for (BuildModel &Build : Builds) {
    // A preset also sets what only the build system itself reads.
    if (Build.System == Chosen.System)
      for (const auto &Entry : Chosen.Values)
        Build.Pinned.insert(*Pinned.find(Entry.first));
    for (const Vendor V : MovesTo)
      liftRefusal(Build, V,
                  Saved.Stated.Sdks[static_cast<size_t>(V)].Newest.value_or(0));
    if (!assume(Build, Saved.Stated, Pinned))
      return llvm::createStringError(
          (MovesTo.empty() ? shown(joinPath(Files.root(), SettingsName))
                           : "--sdk") +
          " leaves no valid configuration of " + shown(Build.File));
  }
  // The settings may be for the options of a build that was not read.
  const bool ReadAll =
      Args.Build.empty() && Args.Database.empty() && Args.Excludes.empty() &&
      llvm::all_of(Builds, std::mem_fn(&BuildModel::isRead)) && Skipped.empty();
  return llvm::joinErrors(checkPins(Named, Builds),
                          ReadAll ? checkOptions(Saved, Builds)
                                  : llvm::Error::success());
}

/// A build that was just read is packed too, so that the cache changes nothing.
llvm::Error Workspace::loadModels(const Arguments &Args, const Pins &Pinned,
                                  const Cache &Kept) {
  std::vector<StringRef> Folders;
  llvm::copy_if(Paths, std::back_inserter(Folders), [&](StringRef Path) {
    return Path != Files.root() && fs::is_directory(Path);
  });
  const ResultCache Earlier(
      Kept, Files,
      Args.Database.empty()
          ? pack("builds", Args.Build, Args.Excludes, Folders, Pinned)
          : "");
  std::vector<std::string> Packed;
  if (const auto Bytes = Earlier.load()) {
    Unpacker(*Bytes).get(std::tie(Packed, Skipped));
  } else {
    if (llvm::Error Problem = readModels(Args, Pinned))
      return Problem;
    for (const BuildModel &Build : std::exchange(Builds, {}))
      Packed.push_back(packBuild(Build));
    Earlier.store(pack(Packed, Skipped));
  }
  llvm::transform(Packed, std::back_inserter(Builds), unpackBuild);
  KeyOfBuilds = pack(Pinned, Args.Preset, Args.Sdks,
                     Files.stateOf(joinPath(Files.root(), SettingsName)));
  for (const std::string &Each : Packed)
    KeyOfBuilds += pack(llvm::xxh3_64bits(Each));
  return llvm::Error::success();
}

llvm::Error Workspace::readModels(const Arguments &Args, const Pins &Pinned) {
  if (Args.Build.empty() && Args.Database.empty())
    return everyflag::readBuilds(
               Files, Pinned, [&](StringRef File) { return isWanted(File); },
               Skipped, Args.OnlyFirstBuild && Pinned.empty())
        .moveInto(Builds);
  auto File = resolvePath(fs::is_directory(Args.Database)
                              ? Args.Database + "/compile_commands.json"
                              : Args.Database + Args.Build);
  if (!File)
    return File.takeError();
  if (!Args.Database.empty())
    return readDatabase(Files, *File, Saved.Stated.Varied, Pinned)
        .moveInto(Builds.emplace_back());
  if (Files.locate(*File).empty())
    return llvm::createStringError(
        Args.Build + " is not a file in the project at " + shown(Files.root()));
  return readBuild(Files, *File, Pinned).moveInto(Builds.emplace_back());
}

llvm::Expected<std::vector<const Check *>>
Workspace::checks(const Arguments &Args) const {
  std::vector<std::string> Globs = Saved.Checks;
  llvm::append_range(Globs, Args.Checks);
  return selectChecks(Globs);
}

bool Workspace::isWanted(StringRef Path) const {
  if (Files.isVendored(Path) && llvm::none_of(Paths, [&](StringRef Asked) {
        return isWithin(Asked, Path) && fs::is_directory(Asked) &&
               Files.isVendored((Asked + "/x").str());
      }))
    return false;
  for (; Path.size() > Files.root().size() && !Excludes.empty();
       Path = path::parent_path(Path))
    for (const llvm::GlobPattern &Glob : Excludes)
      if (Glob.match(path::filename(Path)) ||
          Glob.match(relativePath(Files.root(), Path)) ||
          Glob.match(shown(Path)))
        return false;
  return true;
}

bool Workspace::isAskedAbout(StringRef Path) const {
  return llvm::any_of(Paths, [&](StringRef Asked) {
    return isWithin(Asked, Path) ||
           (fileTypeOf(Asked) == FileType::Other && !fs::is_directory(Asked));
  });
}

} // namespace everyflag
