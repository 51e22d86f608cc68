// Every arm of every file that one build compiles, with its condition.
//
// A unit of the build is a Compilation here. Its root is the Visit of its
// source, which leads to the visits of the headers. An arm is compiled where
// the unit is built, each `#include` on the way is reached, and the arm's own
// tests hold.

#ifndef EVERYFLAG_MODEL_INDEX_SOURCEINDEX_H
#define EVERYFLAG_MODEL_INDEX_SOURCEINDEX_H

#include "model/build/BuildSystem.h"
#include "model/build/Unread.h"
#include "model/index/preprocessor/Walker.h"

namespace everyflag {

/// A visit, and where one unit gets to it.
struct Reached {
  const Visit *In;
  Cond When;
};

/// A unit with the preprocessor's way through it.
struct Compilation {
  /// Empty for a file that no target builds.
  std::string Target;
  Cond When;
  Environment *Start;
  Visit *Root;

  bool isClaimed() const { return Root->Claimed; }
  /// Each visit in it once, outer ones first.
  std::vector<Reached> visits() const;
  /// Where it is built and gets to \p V.
  Cond whereReaching(const Visit &V) const;
};

/// One way in which one unit gets to a file.
struct Route {
  const Compilation *Unit;
  const Visit *In;
  /// Where the unit is built and gets there.
  Cond When;
};

class SourceIndex {
public:
  /// Walks each unit of \p Build. With \p Packed, which is from pack() on an
  /// index of the same build and directives, it takes the walk from there.
  SourceIndex(Sources &Project, const BuildModel &Build,
              llvm::StringRef Packed = "");
  SourceIndex(const SourceIndex &) = delete;
  SourceIndex &operator=(const SourceIndex &) = delete;

  /// Walks \p Files, which no target of any build compiles, with all include
  /// folders of this build.
  void adopt(llvm::ArrayRef<const SourceFile *> Files);
  /// Whether the includes took too much work to follow them all.
  bool isPartial() const { return limitReached().has_value(); }
  std::optional<Limit> limitReached() const {
    return Preprocessor.limitReached();
  }
  std::string pack() const;

  BuildScope Scope;

  const BuildModel &build() const { return Scope.Build; }
  Logic &logic() const { return Scope.S.logic(); }
  Sources &project() const { return Scope.Project; }
  llvm::ArrayRef<Compilation> compilations() const { return Compilations; }

  using VisitMap =
      llvm::MapVector<const SourceFile *, std::vector<const Visit *>>;
  const VisitMap &visitsByFile() const { return ByFile; }
  llvm::ArrayRef<const Visit *> visitsOf(const SourceFile *File) const;

  /// May be asked only once the last file has been adopted.
  llvm::ArrayRef<Route> routesTo(const SourceFile *File);
  std::vector<const Compilation *> unitsWith(const SourceFile &File) const;

  /// Null if there is none.
  const Compilation *firstUnitWith(const SourceFile &File) const;

  bool claims(const SourceFile *File) const;
  /// Where some unit compiles \p Arm of \p File.
  Cond compiled(const SourceFile *File, uint32_t Arm) const;

  /// A compilation that has \p V and is built where \p Holds evaluates.
  const Compilation *compilationOf(const Visit *V, Evaluator &Holds) const;
  /// What \p Macro is after including \p File and nothing else.
  const MacroState *after(const SourceFile &File, Name Macro);
  /// Where the test of \p Arm would hold if \p Header had been included first.
  Cond holdsAfter(const SourceFile &Header, const Visit &V, uint32_t Arm);

private:
  /// Passes Built down from the roots among the visits since \p From.
  void registerVisits(size_t From);
  Environment &standalone();
  Environment &environmentOf(const Unit &U);
  void walkUnits();
  void unpack(llvm::StringRef Packed);

  std::deque<Visit> Visits;
  /// Visits made by after(), which belong to no compilation.
  std::deque<Visit> LoneVisits;
  Walker Preprocessor, LoneWalker;
  const SourceFile *WalkedAlone = nullptr;
  std::deque<Environment> Environments;
  llvm::DenseMap<std::pair<const Flags *, uint32_t>, Environment *> ByCommand;
  Environment *Standalone = nullptr;
  /// For each compilation of a target, the number of its unit in the build.
  std::vector<uint32_t> UnitNumbers;
  /// Those of an index that was unpacked.
  std::deque<Header> Headers;
  std::vector<Compilation> Compilations;
  VisitMap ByFile;
  /// For each visit, those that include it, or the unit that starts with it.
  struct WaysIn {
    std::vector<std::pair<uint32_t, Cond>> From;
    const Compilation *RootOf = nullptr;
  };
  std::vector<WaysIn> Ways;
  llvm::DenseMap<const SourceFile *, std::vector<Route>> Routes;
};

} // namespace everyflag

#endif
