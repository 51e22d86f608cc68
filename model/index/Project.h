// A project as the checks see it: its builds, each with its index.

#ifndef EVERYFLAG_MODEL_INDEX_PROJECT_H
#define EVERYFLAG_MODEL_INDEX_PROJECT_H

#include "model/index/ErrorDirectives.h"
#include "model/index/InclusionSearch.h"
#include "model/index/IndexCache.h"
#include "model/index/Names.h"
#include "model/index/sdk/Mentions.h"
#include "model/index/sdk/SdkUse.h"
#include "model/support/Progress.h"

namespace everyflag {

class IndexedBuild {
public:
  IndexedBuild(Sources &Project, BuildModel Read, llvm::StringRef Packed = "")
      : Model(std::move(Read)), Index(Project, Model, Packed) {}

  BuildModel Model;
  SourceIndex Index;

  /// These three may be asked only once the index has adopted its last file.
  llvm::ArrayRef<ErrorDirective> errorDirectives();
  /// Solves within what the build files and the sources' constraints accept.
  Solver &valid();
  /// Like valid(), but without the configurations that reach any `#error`: one
  /// that stops there shows no other fault. Nor has it the machines that the
  /// sources never mention.
  Solver &compiling();
  /// Holds where no macro is defined by hand.
  Cond noSwitches();
  /// Holds on the usual machine, with no macro defined by hand.
  Cond plain();
  const SdkUse &sdks();

private:
  std::optional<std::vector<ErrorDirective>> ErrorDirectives;
  std::optional<Cond> NoSwitches, Plain;
  std::optional<SdkUse> Sdks;
  std::unique_ptr<Solver> Valid, Compiling;
};

class Project {
public:
  /// \p Wanted says which files are the project's own and are to be reported
  /// on. With no build in \p Models, every file counts as built by no target.
  Project(Tree &Files, std::vector<BuildModel> Models,
          std::function<bool(llvm::StringRef)> Wanted, const Progress &Report,
          const IndexCache *Kept = nullptr);

  Sources Code;
  std::vector<std::unique_ptr<IndexedBuild>> Builds;
  /// Those that were too large to index.
  std::vector<BuildModel> LeftOut;

  /// Works out now what most checks ask for, so that their processes share it.
  void prepare();

  bool isWanted(const SourceFile &File);
  /// Whether \p Build is to report on it. An example that pulls in the main
  /// project leaves that project's headers to the main build.
  bool isWanted(const SourceFile &File, const IndexedBuild &Build);
  NameIndex &names();
  /// The vendors' names in the code of \p File.
  llvm::ArrayRef<Mention> mentions(const SourceFile &File);
  /// Of all sources, the vendored ones too.
  uint64_t lineCount() const;
  bool isClaimed(const SourceFile &File) const;
  /// Whether a file of this name is in the tree or written by a build.
  bool mayHave(llvm::StringRef FileName) const;
  /// An include of \p Unit that this build cannot follow, although a template
  /// or another build shows that the project writes the header. Null if none.
  const Inclusion *unreadConfigHeader(const Compilation &Unit) const {
    return UnreadConfigHeaders.in(*Unit.Root).First;
  }

  /// From here on only what a change to \p Files can cause is of interest.
  void focusOn(llvm::ArrayRef<std::string> Files);
  /// Counts \p Files as affected too, though not their units as in focus.
  void alsoAffect(const std::set<std::string> &Files) {
    Affected.insert_range(Files);
  }
  bool isChanged(const SourceFile &File) const {
    return Changed.contains(File.place(0).File);
  }
  /// Whether the unit has a changed file, and whether such a unit has this
  /// file.
  bool isInFocus(const Compilation &Unit) const {
    return !Focused || FocusUnits.contains(Unit.Root);
  }
  bool isInFocus(const SourceFile &File) const {
    return !Focused || FocusFiles.contains(&File);
  }
  /// Whether the file has changed, shares a unit with a header that has, or is
  /// included under a guard by a source that has.
  bool isAffected(llvm::StringRef Path) const {
    return !Focused || Affected.contains(Path);
  }
  bool isAffected(const SourceFile &File) const {
    return isAffected(File.place(0).File);
  }

  /// What could not be read, in order.
  std::vector<Unchecked> skipped();
  /// Visits the arms in wanted files that a target builds, and whose test could
  /// be evaluated. Returns how many arms those files have in all.
  size_t
  forEachReadArm(llvm::function_ref<void(const SourceFile &, uint32_t)> Read);

private:
  /// Follows the includes of each build, and then those of the files that none
  /// builds. Returns the index of each model, or null if it is left out.
  std::vector<const SourceIndex *> walk(std::vector<BuildModel> Models,
                                        const Progress &Report);
  PackedWalk walkAndPack(std::vector<BuildModel> Models,
                         const Progress &Report);
  void unpack(std::vector<BuildModel> Models, const PackedWalk &Packed);
  void noteWrittenFiles();
  void adoptOrphans();
  bool isUnreadConfigHeader(const Inclusion &I) const;

  std::function<bool(llvm::StringRef)> Wanted;
  mutable InclusionSearch UnreadConfigHeaders{
      [this](const Inclusion &I) { return isUnreadConfigHeader(I); }};
  llvm::DenseMap<const SourceFile *, bool> WantedFiles;
  std::unique_ptr<NameIndex> Names;
  std::shared_ptr<PastedNames> Pasted;
  std::map<const SourceFile *, std::vector<Mention>> Mentions;
  /// By file name, the paths that some build makes; an empty one for a
  /// template.
  llvm::StringMap<std::vector<std::string>> Written;
  /// The files that a target builds or includes once hipify has copied them.
  llvm::StringSet<> Translated;
  bool Focused = false;
  llvm::DenseSet<const Visit *> FocusUnits;
  llvm::DenseSet<const SourceFile *> FocusFiles;
  llvm::StringSet<> Changed, Affected;
};

} // namespace everyflag

#endif
