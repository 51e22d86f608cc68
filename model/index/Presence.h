// Where one unit has each file, and each arm, whichever `#include` brings it.
//
// If a.h includes pool.h under A, and b.h does so under B, the unit has pool.h
// where `A || B`, although the second `#include` enters it only where `B &&
// !A`.

#ifndef EVERYFLAG_MODEL_INDEX_PRESENCE_H
#define EVERYFLAG_MODEL_INDEX_PRESENCE_H

#include "model/index/SourceIndex.h"

namespace everyflag {

/// A visit's own condition says that no earlier `#include` got there first,
/// which makes it large and different in each unit. These conditions pass over
/// include guards, so they are small and mostly the same from unit to unit.
class Presence {
public:
  explicit Presence(SourceIndex &Index) : Index(Index) {}

  void enter(const Compilation &Unit);

  struct Entry {
    /// Outer ones first.
    llvm::SmallVector<const Visit *, 1> Visits;
    Cond When = Never;
  };
  const llvm::MapVector<const SourceFile *, Entry> &files() const {
    return Files;
  }
  bool has(const SourceFile *File) const { return Files.contains(File); }
  /// Without the unit's own condition.
  Cond ofArm(const SourceFile *File, uint32_t Arm);
  /// Is the same for units that differ only in files which they always have,
  /// and which include no other under a condition.
  uint32_t shape() const { return Current->Number; }

private:
  /// What the units of one shape share.
  struct Shape {
    uint32_t Number = 0;
    /// For the files that are not always there.
    std::vector<std::pair<const SourceFile *, Cond>> When;
    /// For the files with several visits, where the unit gets to each.
    llvm::DenseMap<const Visit *, Cond> Exact;
    llvm::DenseMap<std::pair<const SourceFile *, uint32_t>, Cond> Arms;
  };

  void markCertainFiles();
  /// The ids of the visits that make the unit's shape.
  std::vector<uint32_t> tellingVisits();
  const SourceFile *fileOf(const Inclusion &I);
  void collect(const Visit &V);
  /// Where \p Arm is compiled, given that its file is included.
  Cond within(const Entry &E, uint32_t Arm);
  bool spread(const Entry &From);

  SourceIndex &Index;
  const Compilation *Unit = nullptr;
  llvm::MapVector<const SourceFile *, Entry> Files;
  llvm::DenseSet<const Visit *> Seen;
  std::map<std::vector<uint32_t>, Shape> Shapes;
  Shape *Current = nullptr;
  llvm::DenseMap<const Header *, const SourceFile *> Loaded;
};

} // namespace everyflag

#endif
