// Sets a project up. It never replaces a file.

#include "matrix/run/Process.h"
#include "tool/check/Baseline.h"
#include "tool/check/Lint.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace everyflag {

extern const char SettingsTemplate[], HookTemplate[], WorkflowTemplate[];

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

static std::string replaced(StringRef Text, StringRef Old, StringRef New) {
  return llvm::join(llvm::split(Text, Old), New);
}

static llvm::Error acceptFindings(Workspace &Space, const Arguments &Args,
                                  const std::string &File) {
  if (isTaken(File)) {
    announce("kept", File);
    return llvm::Error::success();
  }
  Linter Lint(Args);
  auto Found = Lint.run(Space, Args);
  Lint.finish(false);
  if (!Found)
    return Found.takeError();
  Baseline Accepted(File);
  Accepted.renew(*Found, [](const FindingKey &) { return true; });
  if (llvm::Error Problem = Accepted.save())
    return Problem;
  announce("wrote", File,
           ", which accepts " + counted(Accepted.size(), "finding"));
  return llvm::Error::success();
}

static llvm::Error addHook(const std::string &File,
                           const std::string &Project) {
  const std::string Within =
      Project == "." ? ""
                     : replaced(llvm::Regex::escape(Project + "/"), "'", "''");
  const std::string Entry =
      replaced(replaced(HookTemplate, "files: '^", "files: '^" + Within),
               "entry: everyflag check --hook=.",
               Project == "." ? "entry: everyflag check --hook=."
                              : "entry: |-\n          everyflag check " +
                                    shellQuote("--hook=" + Project));
  const bool Lacks =
      isTaken(File) && !StringRef(textOf(File)).contains("everyflag");
  if (llvm::Error Problem = writeNew(File, "repos:\n" + Entry))
    return Problem;
  if (!Lacks)
    return llvm::Error::success();
  // All items of a list have one indentation.
  const std::string Text = textOf(File);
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
  const std::string Root = findRoot(*Path), Repository = repositoryOf(Root),
                    Project = relativePath(Repository, Root);
  auto Space = Workspace::survey(Root, {Root}, Args);
  if (!Space)
    return Space.takeError();
  const std::string SettingsPath = joinPath(Root, SettingsName),
                    Named = (*Space)->Saved.Baseline;
  const bool Unnamed = isTaken(SettingsPath) && Named.empty();
  if (llvm::Error Problem = acceptFindings(
          **Space, Args, Named.empty() ? joinPath(Root, BaselineName) : Named))
    return Problem;
  if (llvm::Error Problem = writeNew(SettingsPath, SettingsTemplate))
    return Problem;
  if (Unnamed)
    llvm::outs() << "  add this under its [check]: baseline = \""
                 << BaselineName << "\"\n";
  if (llvm::Error Problem =
          addHook(Repository + "/.pre-commit-config.yaml", Project))
    return Problem;
  // Only a release knows where it comes from.
  const StringRef Variable = "${{ vars.EVERYFLAG_REPOSITORY }}",
                  Origin = EVERYFLAG_REPOSITORY;
  std::string Workflow =
      replaced(WorkflowTemplate, "PROJECT: '.'",
               "PROJECT: '" + replaced(Project, "'", "''") + "'");
  if (!Origin.empty())
    Workflow = replaced(Workflow, Variable, Origin);
  if (llvm::Error Problem =
          writeNew(Repository + "/.github/workflows/everyflag.yml", Workflow))
    return Problem;
  if (Origin.empty())
    llvm::outs() << "  it needs the variable EVERYFLAG_REPOSITORY, the "
                    "OWNER/NAME of everyflag on GitHub\n";
  llvm::outs() << "next: run 'pre-commit install', and commit these files\n";
  return Clean;
}

} // namespace everyflag
