#include "tool/cli/Hook.h"

#include "model/support/FilePaths.h"
#include "tool/Changes.h"
#include "tool/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

namespace everyflag {

/// Each given file is staged, and each staged source is given.
static bool isStagedSet(const std::set<std::string> &Given,
                        const std::map<std::string, bool> &Staged) {
  return llvm::all_of(
             Given,
             [&](const std::string &Path) { return Staged.contains(Path); }) &&
         llvm::all_of(Staged, [&](const auto &Each) {
           const auto &[Path, IsDeleted] = Each;
           return IsDeleted || fileTypeOf(Path) == FileType::Other ||
                  Given.contains(Path);
         });
}

llvm::Expected<Arguments> argumentsOfHook(Arguments Args) {
  // These work on the files themselves.
  if (Args.Fix || Args.Diff || !Args.WriteBaseline.empty())
    return Args;
  std::string Folder;
  if (llvm::Error Problem = resolvePath(*Args.Hook).moveInto(Folder))
    return Problem;
  const std::string From =
      llvm::sys::Process::GetEnv("PRE_COMMIT_FROM_REF").value_or("");
  std::string Since;
  if (!From.empty())
    if (llvm::Error Problem = forkPoint(Folder, From).moveInto(Since))
      return Problem;
  auto Changed = changedFiles(Folder, Since);
  if (!Changed)
    return Changed.takeError();
  std::set<std::string> Given;
  for (const std::string &Path : Args.Paths)
    Given.insert(joinPath(workingFolder(), Path));
  if (From.empty() && !isStagedSet(Given, *Changed))
    return Args;

  std::set<std::string> Roots;
  for (const auto &Each : *Changed) {
    const std::string Root = findRoot(Each.first);
    Roots.insert(isWithin(Root, Folder) || !llvm::sys::fs::exists(Root) ? Folder
                                                                        : Root);
  }
  Args.Paths.assign(Roots.begin(), Roots.end());
  Args.Since = Since;
  Args.Staged = Since.empty();
  return Args;
}

} // namespace everyflag
