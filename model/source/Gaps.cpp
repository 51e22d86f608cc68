#include "model/source/Gaps.h"

#include "llvm/ADT/SetVector.h"

using llvm::ArrayRef;

namespace everyflag {
namespace {

class Search {
public:
  Search(SourceIndex &Index, NameIndex &Names, Solver &S, Cond Preferred)
      : Index(Index), Names(Names), S(S), Preferred(Preferred),
        Known(Index.visitCount()), Present(Index.visitCount()) {}

  void run(const Compilation &C,
           llvm::function_ref<bool(const SourceFile &)> Wanted) {
    Unit = &C;
    const std::vector<const Visit *> Visits = C.visits();
    Present.reset();
    InUnit.clear();
    for (const Visit *V : Visits) {
      Present.set(V->Id);
      InUnit[V->File].push_back(V);
    }
    for (const Visit *V : Visits)
      if (V->Claimed == C.isClaimed() && !V->Built.isFalse() &&
          Wanted(*V->File))
        examine(*V);
  }

  llvm::MapVector<const Use *, std::pair<Gap, bool>> Found;

private:
  /// The uses of a visit that a set of other visits serves, whatever the unit.
  struct Verdict {
    llvm::SetVector<uint32_t> Needs;
    std::vector<const Use *> Open;
  };

  void examine(const Visit &V) {
    for (const Verdict &Earlier : llvm::reverse(Known[V.Id]))
      if (llvm::all_of(Earlier.Needs,
                       [&](uint32_t Id) { return Present.test(Id); })) {
        Verdict Ignored;
        for (const Use *U : Earlier.Open)
          isServed(V, *U, Ignored);
        return;
      }
    Verdict New;
    for (const Use &U : Names.uses(*V.File))
      if (!V.Arms[U.Arm].isFalse() && !isServed(V, U, New))
        New.Open.push_back(&U);
    Known[V.Id].push_back(std::move(New));
  }

  ArrayRef<const Visit *> visitsOf(const Declarer &D) const {
    const auto It = InUnit.find(D.File);
    return It == InUnit.end() ? ArrayRef<const Visit *>() : It->second;
  }

  Cond whereOn(const Declarer &D,
               llvm::SmallVectorImpl<uint32_t> &Needs) const {
    Cond Result = Never;
    for (const Visit *W : visitsOf(D)) {
      Result |= W->Arms[D.Arm];
      Needs.push_back(W->Id);
    }
    return Result;
  }

  bool isServed(const Visit &V, const Use &U, Verdict &Out) {
    const Cond Here = V.Arms[U.Arm];
    for (const Declarer *D : *U.Others)
      for (const Visit *W : visitsOf(*D))
        if (W->Arms[D->Arm].isTrue() || W->Arms[D->Arm] == Here ||
            W->Arms[D->Arm] == V.Arms[0]) {
          Out.Needs.insert(W->Id);
          return true;
        }

    llvm::SmallVector<uint32_t> Needs;
    Gap G{Unit, &V, &U, Here, Never, U.Locals};
    bool ByCommand = U.InAssert;
    for (const Declarer *D : U.Through)
      G.Used &= whereOn(*D, Needs);
    for (const Declarer *D : U.DroppedBy)
      G.Used &= !whereOn(*D, Needs);
    if (U.InAssert)
      G.Used &=
          !Unit->Start->initial(Index.project().Words.name("NDEBUG"))->Defined;
    for (const Declarer *D : U.Locals)
      G.Declared |= V.Arms[D->Arm];
    for (const Declarer *D : *U.Others) {
      ByCommand |= !D->File;
      const Cond On =
          D->File ? whereOn(*D, Needs) : Unit->Start->initial(U.Word)->Defined;
      G.Declared |= On;
      if (!On.isFalse() || !visitsOf(*D).empty())
        G.Nearby.push_back(D);
    }
    if (G.Declared.isFalse() || !S.possible(G.Used, !G.Declared)) {
      Out.Needs.insert_range(Needs);
      return !ByCommand;
    }
    G.Used &= Unit->When;
    record(std::move(G));
    return false;
  }

  void record(Gap G) {
    const auto *Old = Found.find(G.What);
    if ((Old != Found.end() && Old->second.second) ||
        !S.possible(G.Used, !G.Declared))
      return;
    const bool Better = S.possible(G.Used - G.Declared, Preferred);
    const Use *Key = G.What;
    if (Better || Old == Found.end())
      Found.insert_or_assign(Key, std::pair(std::move(G), Better));
  }

  SourceIndex &Index;
  NameIndex &Names;
  Solver &S;
  Cond Preferred;
  std::vector<std::vector<Verdict>> Known;
  const Compilation *Unit = nullptr;
  llvm::BitVector Present;
  llvm::DenseMap<const SourceFile *, llvm::SmallVector<const Visit *, 1>>
      InUnit;
};

} // namespace

std::vector<Gap> findGaps(SourceIndex &Index, NameIndex &Names, Solver &S,
                          Cond Preferred,
                          llvm::function_ref<bool(const SourceFile &)> Wanted) {
  Search Gaps(Index, Names, S, Preferred);
  for (const Compilation &C : Index.compilations())
    Gaps.run(C, Wanted);
  std::vector<Gap> Result;
  for (auto &Entry : Gaps.Found)
    Result.push_back(std::move(Entry.second.first));
  return Result;
}

} // namespace everyflag
