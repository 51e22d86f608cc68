// Sets a project up. It never replaces a file, and writes none outside the
// repository.

#include "matrix/run/Process.h"
#include "tool/check/Baseline.h"
#include "tool/check/Gate.h"
#include "tool/cli/InitTexts.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace everyflag {

static constexpr StringRef BaselineName = "everyflag-baseline.json";

/// A link counts even if it leads nowhere.
static bool isTaken(const std::string &Path) {
  return llvm::sys::fs::exists(Path) || llvm::sys::fs::is_symlink_file(Path);
}

static void announce(StringRef Verb, StringRef Path,
                     const llvm::Twine &Remark = "") {
  llvm::outs() << printable((Verb + " " + shown(Path) + Remark).str()) << '\n';
}

static llvm::Error writeNew(const std::string &Path, StringRef Text) {
  const bool Taken = isTaken(Path);
  if (llvm::Error Problem =
          Taken ? llvm::Error::success() : writeFile(Path, Text))
    return Problem;
  announce(Taken ? "kept" : "wrote", Path);
  return llvm::Error::success();
}

static std::string repositoryOf(const std::string &Root) {
  for (StringRef Folder = Root; !Folder.empty();
       Folder = llvm::sys::path::parent_path(Folder))
    if (llvm::sys::fs::exists(Folder + "/.git"))
      return Folder.str();
  return Root;
}

/// Fails if a link on the way to a new file leads out of \p Repository.
static llvm::Error keepWithin(const std::string &Repository, StringRef Path) {
  StringRef Existing = Path;
  while (!isTaken(Existing.str()))
    Existing = llvm::sys::path::parent_path(Existing);
  const auto Real = llvm::expectedToOptional(resolvePath(Existing));
  if (Existing == Path || (Real && isWithin(Repository, *Real)))
    return llvm::Error::success();
  return llvm::createStringError(
      shown(Path) + " would lie outside the repository, so nothing is written");
}

static llvm::Error acceptFindings(Workspace &Space, const Arguments &Args,
                                  const std::string &File) {
  if (isTaken(File)) {
    announce("kept", File);
    return llvm::Error::success();
  }
  Linter Lint(Args);
  // A suspect that is left open would fail the hook when it gets to it.
  Arguments Thorough = Args;
  Thorough.Budget = Arguments::Unlimited;
  auto Found = Lint.run(Space, Thorough);
  Lint.finish(false);
  if (!Found)
    return Found.takeError();
  auto Checks = Space.checks(Args);
  if (!Checks)
    return Checks.takeError();
  // The hook would fail from its first run on.
  if (const std::string Shortfall =
          shortfallOf(Space, Args, Found->Done, !Checks->empty());
      !Shortfall.empty())
    return llvm::createStringError(Shortfall);
  Baseline Accepted(File);
  Accepted.renew(Space, *Found, [](const FindingKey &) { return true; });
  if (llvm::Error Problem = Accepted.save())
    return Problem;
  announce("wrote", File,
           ", which accepts " + counted(Accepted.size(), "finding"));
  return llvm::Error::success();
}

static llvm::Error addHook(const std::string &File, const std::string &Entry,
                           const std::string &Repository) {
  const bool Taken = isTaken(File);
  const auto Real = llvm::expectedToOptional(resolvePath(File));
  const std::string Text = Real && isWithin(Repository, *Real) &&
                                   llvm::sys::fs::is_regular_file(*Real)
                               ? textOf(File)
                               : "";
  if (llvm::Error Problem = writeNew(File, "repos:\n" + Entry))
    return Problem;
  if (!Taken || StringRef(Text).contains("everyflag"))
    return llvm::Error::success();
  // All items of a list have one indentation.
  llvm::SmallVector<StringRef> Item{"", "  "};
  llvm::Regex("^( *)- +repo:", llvm::Regex::Newline).match(Text, &Item);
  llvm::outs() << "  add this under its 'repos':\n";
  for (const StringRef Line : llvm::split(StringRef(Entry).rtrim(), '\n'))
    llvm::outs() << Item[1] << printable(Line.drop_front(2)) << '\n';
  return llvm::Error::success();
}

llvm::Expected<ExitCode> runInit(const Arguments &Args) {
  auto Path = resolvePath(Args.Paths.empty() ? "." : Args.Paths.front());
  if (!Path)
    return Path.takeError();
  const std::string Root = findRoot(*Path), Repository = repositoryOf(Root);
  auto Space = Workspace::survey(Root, {Root}, Args);
  if (!Space)
    return Space.takeError();
  const std::string &Named = (*Space)->Saved.Baseline;
  const std::string SettingsPath = joinPath(Root, SettingsName),
                    BaselinePath =
                        Named.empty() ? joinPath(Root, BaselineName) : Named,
                    WorkflowPath =
                        Repository + "/.github/workflows/everyflag.yml";
  const bool HasSettings = isTaken(SettingsPath);
  auto Texts = initTextsFor(Args, Repository, Root, HasSettings);
  if (!Texts)
    return Texts.takeError();
  if (llvm::Error Problem =
          llvm::joinErrors(keepWithin(Repository, BaselinePath),
                           keepWithin(Repository, WorkflowPath)))
    return Problem;
  if (llvm::Error Problem = acceptFindings(**Space, Args, BaselinePath))
    return Problem;
  if (llvm::Error Problem = writeNew(SettingsPath, Texts->SettingsFile))
    return Problem;
  if (HasSettings && Named.empty())
    llvm::outs() << "  add this under its [check]: baseline = \""
                 << BaselineName << "\"\n";
  if (llvm::Error Problem = addHook(Repository + "/.pre-commit-config.yaml",
                                    Texts->Hook, Repository))
    return Problem;
  if (llvm::Error Problem = writeNew(WorkflowPath, Texts->Workflow))
    return Problem;
  if (StringRef(EVERYFLAG_REPOSITORY).empty())
    llvm::outs() << "  this everyflag is no release, so set the variable "
                    "EVERYFLAG_REPOSITORY to its OWNER/NAME on GitHub\n";
  llvm::outs() << "next: run 'pre-commit install', and commit these files\n";
  return Clean;
}

} // namespace everyflag
