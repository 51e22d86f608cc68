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

private:
  const SourceFile *fileOf(const Inclusion &I);
  void collect(const Visit &V);
  /// Where \p Arm is compiled, given that its file is included.
  Cond within(const Entry &E, uint32_t Arm);
  bool spread(const Entry &From);

  SourceIndex &Index;
  const Compilation *Unit = nullptr;
  llvm::MapVector<const SourceFile *, Entry> Files;
  llvm::DenseSet<const Visit *> Seen;
  llvm::DenseMap<const Visit *, Cond> Exact;
  llvm::DenseMap<std::pair<const SourceFile *, uint32_t>, Cond> Arms;
  llvm::DenseMap<const Header *, const SourceFile *> Loaded;
};

} // namespace everyflag

#endif
