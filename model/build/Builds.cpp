#include "model/build/Builds.h"

#include "model/build/cmake/Interpreter.h"
#include "model/build/make/Reader.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace everyflag {

BuildSystem buildSystemOf(StringRef File) {
  const StringRef Name = path::filename(File);
  if (Name == "CMakeLists.txt")
    return BuildSystem::CMake;
  return llvm::is_contained(make::DefaultMakefiles, Name) ? BuildSystem::Make
                                                          : BuildSystem::None;
}

bool declaresProject(StringRef Text) {
  static const llvm::Regex Project("^[ \t]*project[ \t]*\\(",
                                   llvm::Regex::IgnoreCase |
                                       llvm::Regex::Newline);
  return Project.match(Text);
}

llvm::Expected<BuildModel> readBuild(Tree &Files, StringRef File,
                                     const Pins &Pinned) {
  if (buildSystemOf(File) == BuildSystem::CMake)
    return readTwice(Files, BuildSystem::CMake, File, Pinned, cmake::read);
  return readTwice(Files, BuildSystem::Make, File, Pinned, make::read);
}

static bool canBeTop(Tree &Files, StringRef File) {
  const StringRef Text =
      llvm::expectedToOptional(Files.read(File)).value_or("");
  if (buildSystemOf(File) == BuildSystem::Make)
    return !Text.starts_with("# CMAKE generated file");
  return path::parent_path(File) == Files.root() || declaresProject(Text);
}

llvm::Expected<std::vector<BuildModel>>
readBuilds(Tree &Files, const Pins &Pinned,
           llvm::function_ref<bool(StringRef)> Wanted,
           std::vector<Unchecked> &Skipped) {
  std::vector<StringRef> Candidates;
  for (const std::string &File : Files.files())
    if (buildSystemOf(File) != BuildSystem::None && Wanted(File))
      Candidates.emplace_back(File);
  llvm::stable_sort(Candidates, [](StringRef A, StringRef B) {
    return std::pair(buildSystemOf(A), A.count('/')) <
           std::pair(buildSystemOf(B), B.count('/'));
  });
  std::vector<BuildModel> Builds;
  for (const StringRef File : Candidates) {
    if (!canBeTop(Files, File) ||
        llvm::any_of(Builds, [&](const BuildModel &B) {
          return B.FilesRead.contains(File);
        }))
      continue;
    auto Build = readBuild(Files, File, Pinned);
    if (Build)
      Builds.push_back(std::move(*Build));
    else if (path::parent_path(File) == Files.root())
      return Build.takeError();
    else
      Skipped.push_back({{File.str()}, llvm::toString(Build.takeError())});
  }
  return Builds;
}

} // namespace everyflag
