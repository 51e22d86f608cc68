// Finds the code that a change can break, by its tokens.
//
// That is the changed code itself, and the code that names a declaration which
// the change touched. If a commit makes
//
//   int checksum(int seed);   into   int checksum(int seed, int rounds);
//
// then each arm that has the name `checksum` is affected, in whichever file. So
// is one that uses a macro with that name in its body.

#ifndef EVERYFLAG_MODEL_INDEX_CHANGE_AFFECTEDCODE_H
#define EVERYFLAG_MODEL_INDEX_CHANGE_AFFECTEDCODE_H

#include "model/build/BuildChange.h"
#include "model/index/Project.h"
#include "model/index/change/Change.h"
#include "llvm/ADT/SetVector.h"

namespace everyflag {

/// An arm to compile. Arm 0 is what no `#if` encloses.
struct Site {
  const SourceFile *File;
  uint32_t Arm;
  /// The names in it whose declarations count, in each form that they have.
  /// Null for all.
  const llvm::DenseSet<Name> *Names = nullptr;
  /// Whether it may lack a standard header, which takes a slower parse to tell.
  bool MayLackInclude = true;
  /// Whether any one configuration that compiles it will show the fault.
  bool NeedsOneLook = false;
};

/// Each arm of each of the project's own files for which \p Chosen holds.
std::vector<Site> allSites(Project &Subject,
                           llvm::function_ref<bool(const SourceFile &)> Chosen);

class AffectedCode {
public:
  AffectedCode(Project &Subject, const Change &Edit, const BuildChange &Builds);
  AffectedCode(const AffectedCode &) = delete;
  AffectedCode &operator=(const AffectedCode &) = delete;

  const Change &Edit;
  /// The likeliest to break come first.
  std::vector<Site> Sites;
  /// The files from which the change spreads: those that changed, those that
  /// are built otherwise, and those that test a macro which a build changed.
  std::vector<std::string> Origins;
  /// The files that name a declaration which changed.
  std::set<std::string> Users;
  /// Whether a file that a build reads changed, or the list of sources.
  bool ChangesBuild;

  /// Whether a declaration of \p Word changed.
  bool changes(Name Word) const { return Names.contains(Word); }
  /// Whether it can alter what \p Word finds in \p Arm, as \p Unit compiles it.
  bool bearsOn(const SourceFile &File, uint32_t Arm, Name Word,
               const Compilation &Unit) const {
    return changes(Word) || Edited.contains({&File, Arm}) ||
           Rearranged.contains(Unit.Root->File);
  }
  /// The changed sources as they were.
  const std::deque<SourceFile> &oldFiles() const { return OldFiles; }
  /// The changed files whose old text declared or defined \p Word.
  llvm::ArrayRef<llvm::StringRef> oldHomesOf(Name Word) const {
    const auto It = OldHomes.find(Word);
    return It == OldHomes.end() ? llvm::ArrayRef<llvm::StringRef>()
                                : llvm::ArrayRef(It->second);
  }
  /// Whether \p Arm may hold in other configurations than before.
  bool hasOtherTest(const SourceFile &File, uint32_t Arm) const {
    return NotedChains.contains({&File, Arm});
  }
  /// Whether the statement at \p Offset names something that changed.
  bool mayBreak(const SourceFile &File, uint32_t Offset) const;

private:
  /// Pairs of a first line, and the one after the last.
  using Lines = std::vector<std::pair<unsigned, unsigned>>;

  void readChangedFile(const std::string &Path, const FileChange &Changed);
  void noteChanges(const SourceFile &File, const Lines &Touched, bool IsOld);
  void noteDirective(const SourceFile &File, const Directive &D, bool IsOld);
  void noteDeclarations(const SourceFile &File, uint32_t Begin, uint32_t End);
  void noteChain(const SourceFile &File, uint32_t Arm, bool IsOld);
  void noteNewHeader(const Directive &Include);
  void noteLostHeader(const Directive &Include);
  /// The project's files that \p Include may mean.
  std::vector<const SourceFile *> headersOf(const Directive &Include) const;
  void followMacros();
  void addUsers();
  void add(const SourceFile &File, uint32_t Arm, bool AllNames);
  void addWhole(const SourceFile &File);
  const Outline &outlineOf(const SourceFile &File);

  Project &Subject;
  /// The project's files and the builds' translated copies of them.
  std::vector<const SourceFile *> Files;
  /// Those whose declarations changed, and those whose callers instantiate a
  /// body that did.
  llvm::DenseSet<Name> Names, Instantiated;
  llvm::DenseMap<Name, std::vector<llvm::StringRef>> OldHomes;
  bool LosesInclude = false;
  /// The arms in which any name may find something else than before.
  llvm::DenseSet<std::pair<const SourceFile *, uint32_t>> Edited;
  /// The files that are built otherwise, or in which a directive changed.
  llvm::DenseSet<const SourceFile *> Rearranged;
  std::deque<SourceFile> OldFiles;
  std::map<const SourceFile *, Outline> OldOutlines;
  llvm::DenseSet<std::pair<const SourceFile *, uint32_t>> Added;
  llvm::DenseSet<std::pair<const SourceFile *, uint32_t>> NotedChains;
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      Roots;
};

} // namespace everyflag

#endif
