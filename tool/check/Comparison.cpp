#include "tool/check/Comparison.h"

namespace everyflag {

/// Takes one finding out of \p New for each of \p Old that is the same: first
/// by the text of its line, then in a renamed file, then on a line that was
/// edited.
static void dropOldFindings(std::vector<Reported> &New,
                            std::vector<Reported> Old) {
  using Sameness = bool (*)(const Reported &, const Reported &);
  static constexpr std::array<Sameness, 3> Rounds{
      [](const Reported &A, const Reported &B) { return A.Known == B.Known; },
      [](const Reported &A, const Reported &B) {
        return std::tie(A.Check, A.Known.Subject, A.Known.Code, A.Message) ==
               std::tie(B.Check, B.Known.Subject, B.Known.Code, B.Message);
      },
      [](const Reported &A, const Reported &B) {
        return std::tie(A.Check, A.Where.File, A.Message) ==
               std::tie(B.Check, B.Where.File, B.Message);
      }};
  for (const Sameness IsSame : Rounds)
    llvm::erase_if(New, [&](const Reported &F) {
      const auto Earlier =
          llvm::find_if(Old, [&](const Reported &O) { return IsSame(F, O); });
      if (Earlier == Old.end())
        return false;
      Old.erase(Earlier);
      return true;
    });
}

namespace {

class Comparison {
public:
  Comparison(Linter &Lint, Workspace &New, const Revisions &Both,
             const Arguments &Args)
      : Lint(Lint), New(New), Both(Both), Args(Args) {}

  llvm::Expected<Report> run() {
    const auto IsNeeded = [&] { return compareBuildFiles(); };
    const auto Prepare = [&](Context &Start) {
      Start.Changed = &Affected.emplace(Start.Subject, Both.Edit, Builds);
      Start.Uncommitted = Both.New.Hidden;
      Start.LoadOldRevision = [&] { return indexOldRevision(); };
      focus(Start.Subject);
      return llvm::Error::success();
    };
    auto Found =
        Lint.runAnew(New, Args, {.IsNeeded = IsNeeded, .Prepare = Prepare});
    if (Found && !Found->Findings.empty())
      dropOldFindings(Found->Findings, oldFindings(*Found));
    return Found;
  }

private:
  /// Null if it cannot be read, as when the change mends its build files.
  std::unique_ptr<Workspace> surveyOld(const Arguments &With) const {
    return llvm::expectedToOptional(
               Workspace::survey(New.Files.root(), New.Paths, With, Both.Old))
        .value_or(nullptr);
  }
  std::unique_ptr<Workspace> readOld() const {
    std::unique_ptr<Workspace> Old = surveyOld(Args);
    return Old && !llvm::errorToBool(Old->readBuilds(Args, Lint.cache()))
               ? std::move(Old)
               : nullptr;
  }

  /// False if the change has no file that a compiler or a build could read.
  bool compareBuildFiles() {
    bool HasSource = false, ChangesListing = false;
    for (const auto &[Path, File] : Both.Edit) {
      const bool IsSource = fileTypeOf(Path) != FileType::Other;
      HasSource = HasSource || IsSource || mayBeIncluded(Path);
      ChangesListing |= IsSource && (File.IsDeleted || !File.OldText);
      ChangesBuild |= Path == joinPath(New.Files.root(), SettingsName) ||
                      (!IsSource && readsFile(New, Path));
    }
    const bool DeletesOther = llvm::any_of(Both.Edit, [](const auto &Each) {
      return Each.second.IsDeleted && fileTypeOf(Each.first) == FileType::Other;
    });
    if (ChangesBuild || ChangesListing || DeletesOther) {
      const std::unique_ptr<Workspace> Old = readOld();
      if (Old)
        for (const auto &Each : Both.Edit)
          ChangesBuild |= Each.second.IsDeleted && readsFile(*Old, Each.first);
      Builds = compareBuilds(Old ? llvm::ArrayRef(Old->Builds)
                                 : llvm::ArrayRef<BuildModel>(),
                             New.Builds);
    }
    Builds.IsEdited = ChangesBuild |= ChangesListing;
    return (HasSource || ChangesBuild) &&
           llvm::any_of(New.Files.files(), [](llvm::StringRef File) {
             return fileTypeOf(File) != FileType::Other;
           });
  }

  /// A source can include a file of any name.
  bool mayBeIncluded(llvm::StringRef Path) const {
    const std::string Name = llvm::sys::path::filename(Path).str();
    return llvm::any_of(New.Files.files(), [&](llvm::StringRef File) {
      const llvm::StringRef Text =
          fileTypeOf(File) == FileType::Other
              ? ""
              : llvm::expectedToOptional(New.Files.read(File)).value_or("");
      return Text.contains(Name + "\"") || Text.contains(Name + ">");
    });
  }

  static bool readsFile(const Workspace &Space, const std::string &Path) {
    return llvm::any_of(Space.Builds, [&](const BuildModel &Build) {
      return Build.FilesRead.contains(Path) ||
             llvm::any_of(Build.Generated, [&](const auto &Made) {
               return Made.second.Origin.File == Path;
             });
    });
  }

  /// A change to a build can cause a finding anywhere.
  void focus(Project &Subject) const {
    if (ChangesBuild)
      return;
    Subject.focusOn(Affected->Origins);
    Subject.alsoAffect(Affected->Users);
  }

  Project *indexOldRevision() {
    OldSpace = readOld();
    OldSubject = OldSpace ? Lint.index(*OldSpace) : nullptr;
    return OldSubject.get();
  }

  /// Those of the checks that have findings in \p Found.
  std::vector<Reported> oldFindings(const Report &Found) {
    Arguments Few = Args;
    Few.Deep = false;
    // An old finding that was cut short would seem to be new.
    if (Few.Budget)
      Few.Budget = Arguments::Unlimited;
    Few.Checks = {"-*"};
    for (const Reported &F : Found.Findings)
      Few.Checks.push_back(F.Check);
    const std::unique_ptr<Workspace> Old = surveyOld(Few);
    const auto Prepare = [&](Context &Start) {
      focus(Start.Subject);
      return llvm::Error::success();
    };
    const std::optional<Report> Before =
        Old ? llvm::expectedToOptional(
                  Lint.runAnew(*Old, Few, {.Prepare = Prepare}))
            : std::nullopt;
    return Before ? Before->Findings : std::vector<Reported>();
  }

  Linter &Lint;
  Workspace &New;
  const Revisions &Both;
  const Arguments &Args;
  bool ChangesBuild = false;
  BuildChange Builds;
  /// Only its lists of files outlive the new revision's index.
  std::optional<AffectedCode> Affected;
  std::unique_ptr<Workspace> OldSpace;
  std::unique_ptr<Project> OldSubject;
};

} // namespace

llvm::Expected<Report> checkChange(Linter &Lint, Workspace &New,
                                   const Revisions &Both,
                                   const Arguments &Args) {
  return Both.Edit.empty() ? Report() : Comparison(Lint, New, Both, Args).run();
}

} // namespace everyflag
