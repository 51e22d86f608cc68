#include "tool/coverage/StatedJobs.h"

#include "model/build/database/Database.h"
#include "llvm/Support/FileSystem.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace everyflag {

/// Most entries of a cache are not the project's options, so they are taken
/// like a job's environment.
static llvm::Expected<ci::Job> readCMakeCache(const std::string &File) {
  const auto Buffer = llvm::MemoryBuffer::getFile(File);
  if (!Buffer)
    return llvm::createFileError(shown(File), Buffer.getError());
  static const llvm::Regex Entry("^\"?([^#/\":=][^\":=]*)\"?:[A-Z]+=(.*)$");
  ci::BuildCommand Command;
  llvm::SmallVector<StringRef> Parts;
  for (const StringRef Line : llvm::split((*Buffer)->getBuffer(), '\n'))
    if (Entry.match(Line.rtrim('\r'), &Parts))
      Command.Environment[Parts[1].str()] = Parts[2];
  if (Command.Environment.empty())
    return llvm::createStringError(
        "--from=" + shown(File) +
        ": not a CMake cache, CMakePresets.json or a compile_commands.json");
  return ci::Job{shown(File), {File}, "Linux", {std::move(Command)}};
}

/// The preset \p Name of the project in \p Folder, or all if that is empty.
static llvm::Error addPresets(Tree &Files, StringRef Folder, StringRef Name,
                              std::vector<ci::Job> &Jobs) {
  std::vector<std::string> Known;
  const size_t Before = Jobs.size();
  for (const BuildSystem *System : buildSystems()) {
    auto All = System->presets(Files, Folder);
    if (!All)
      return All.takeError();
    for (const auto &[Each, Values] : *All) {
      Known.push_back(Each);
      if (Name.empty() || Name == Each)
        Jobs.push_back(
            {Each, {}, "Linux", {{.System = "", .Environment = Values}}});
    }
  }
  if (Jobs.size() > Before)
    return llvm::Error::success();
  return llvm::createStringError(
      Name.empty()
          ? "--from: the project has no configure preset in " + shown(Folder)
          : "--from=" + Name.str() +
                ": there is no such file or configure preset" +
                didYouMean(Name, Known));
}

static llvm::Error addStated(Workspace &Space, std::string Given,
                             std::vector<ci::Job> &Jobs) {
  if (fs::is_directory(Given)) {
    const auto Has = [&](const char *Name) { return fs::exists(Given + Name); };
    if (Has("/CMakeCache.txt") || Has("/compile_commands.json"))
      Given +=
          Has("/CMakeCache.txt") ? "/CMakeCache.txt" : "/compile_commands.json";
  }
  if (!fs::is_regular_file(Given))
    return addPresets(Space.Files, Space.Files.root(), Given, Jobs);
  auto File = resolvePath(Given);
  if (!File)
    return File.takeError();
  if (File->ends_with("Presets.json"))
    return addPresets(Space.Files, path::parent_path(*File), "", Jobs);
  if (File->ends_with(".json"))
    return readDatabase(Space.Files, *File, {}, {})
        .moveInto(Space.Builds.emplace_back());
  return readCMakeCache(*File).moveInto(Jobs.emplace_back());
}

llvm::Expected<std::vector<ci::Job>>
readStatedJobs(Workspace &Space, llvm::ArrayRef<std::string> Given) {
  std::vector<ci::Job> Jobs = Space.Saved.Trusted;
  for (const std::string &Each : Given)
    if (llvm::Error Problem = addStated(Space, Each, Jobs))
      return Problem;
  return Jobs;
}

} // namespace everyflag
