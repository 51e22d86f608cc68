#include "model/verify/errors/Goals.h"

#include "model/index/Presence.h"
#include "model/logic/Witness.h"
#include "model/verify/Render.h"

namespace everyflag {

Cond searchedConfigurations(IndexedBuild &Build) {
  Logic &L = Build.Index.logic();
  return Build.noSwitches() & usualValues(L, VariableKind::Platform) &
         usualValues(L, VariableKind::Unknown);
}

namespace {

class GoalFinder {
public:
  GoalFinder(Project &Subject, IndexedBuild &Build)
      : Subject(Subject), Build(Build), S(Build.compiling()),
        Searched(searchedConfigurations(Build)), InUnit(Build.Index) {
    Logic &L = Build.Index.logic();
    for (VariableId Id = 0; Id < L.variableCount(); ++Id)
      if (L.variable(Id).Kind == VariableKind::Pass)
        Standing.push_back(L.atDefault(Id));
    for (const Vendor V : {Vendor::Nvidia, Vendor::Amd})
      Standing.push_back(Build.sdks()[V].used());
  }

  std::vector<Goal> run(llvm::ArrayRef<Site> Sites) {
    for (const Site &Each : Sites)
      if (Build.Index.claims(Each.File) && Subject.isWanted(*Each.File, Build))
        chooseUnits(Each);
    for (const auto &[Unit, Placed] : ByUnit) {
      InUnit.enter(*Unit);
      Asked.clear();
      const Cond AllRead = !whereUnreadHeader(Build.Index, *Unit);
      for (const Goal &Each : Placed)
        addVariants(Each, AllRead);
    }
    llvm::stable_sort(
        Found, [](const Goal &A, const Goal &B) { return A.For < B.For; });
    return std::move(Found);
  }

private:
  void chooseUnits(const Site &At) {
    // By the kind of compiler, and by what the arm's test comes to in the unit.
    std::map<std::tuple<bool, bool, uint32_t>, Cond> Covered;
    for (const bool InUse : {true, false})
      for (const Route &R : Build.Index.routesTo(At.File)) {
        const Cond Arm = R.In->Arms[At.Arm];
        if (Arm.isFalse() || ByUnit.contains(R.Unit) != InUse ||
            !R.Unit->isClaimed() || !Subject.isInFocus(*R.Unit) ||
            !Subject.isWanted(*R.Unit->Root->File))
          continue;
        const Flags &Command = R.Unit->Start->Command;
        Cond &Done =
            Covered[{Command.IsC, (Command.Nvcc | Command.Hipcc).isFalse(),
                     Arm.literal()}];
        if (!S.possible((R.When & Arm) - Done, Searched) ||
            hasUnreadConfig(*R.Unit))
          continue;
        Done |= R.When;
        ByUnit[R.Unit].push_back({&At, R.Unit, R.When & Arm & Searched});
      }
  }

  bool hasUnreadConfig(const Compilation &Unit) {
    const auto [It, New] = UnreadConfig.try_emplace(&Unit);
    if (New)
      It->second = Subject.unreadConfigHeader(Unit) != nullptr;
    return It->second;
  }

  void add(const Goal &Base, Cond Variant) {
    if (const Cond When = Base.When & Variant;
        Asked.insert({Base.For->File, When.literal()}).second &&
        S.possible(When))
      Found.push_back({Base.For, Base.Unit, When});
  }

  void addVariants(const Goal &Base, Cond AllRead) {
    add(Base, Always);
    // Only there can a missing standard header be told.
    if (Base.For->MayLackInclude)
      add(Base, AllRead);
    llvm::DenseSet<uint32_t> Seen{Always.literal(), Never.literal()};
    const auto AddBothWays = [&](Cond Variant) {
      if (!Seen.insert(Variant.literal()).second)
        return;
      add(Base, Variant);
      add(Base, !Variant);
    };
    llvm::for_each(Standing, AddBothWays);
    for (const Use &U : Subject.names().uses(*Base.For->File)) {
      if (U.Arm != Base.For->Arm ||
          (Base.For->Names && !Base.For->Names->contains(U.Word)))
        continue;
      for (const Declarer *D :
           llvm::concat<const Declarer *const>(U.Locals, *U.Others, U.Through))
        if (D->File && InUnit.has(D->File))
          AddBothWays(InUnit.ofArm(D->File, D->Arm));
        else if (!D->File)
          for (const MacroState::Entry &Value :
               Base.Unit->Start->initial(U.Word)->Entries)
            AddBothWays(Value.When);
    }
  }

  Project &Subject;
  IndexedBuild &Build;
  Solver &S;
  Cond Searched;
  /// The variants that every arm gets.
  std::vector<Cond> Standing;
  llvm::MapVector<const Compilation *, std::vector<Goal>> ByUnit;
  llvm::DenseMap<const Compilation *, bool> UnreadConfig;
  Presence InUnit;
  llvm::DenseSet<std::pair<const SourceFile *, uint32_t>> Asked;
  std::vector<Goal> Found;
};

} // namespace

std::vector<Goal> goalsFor(Project &Subject, IndexedBuild &Build,
                           llvm::ArrayRef<Site> Sites) {
  return GoalFinder(Subject, Build).run(Sites);
}

} // namespace everyflag
