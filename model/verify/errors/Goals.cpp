#include "model/verify/errors/Goals.h"

#include "model/build/Warnings.h"
#include "model/index/Presence.h"
#include "model/logic/Witness.h"
#include "model/verify/Render.h"

namespace everyflag {

Cond usualConfigurations(IndexedBuild &Build) {
  Logic &L = Build.Index.logic();
  Cond Result = Build.noSwitches() & usualValues(L, VariableKind::Platform) &
                usualValues(L, VariableKind::Unknown);
  for (VariableId Id = 0; Id < L.variableCount(); ++Id)
    if (const Variable &V = L.variable(Id);
        V.Kind == VariableKind::Version && V.Name.starts_with("__"))
      Result &= L.equals(Id, V.Usual);
  return Result;
}

namespace {

class GoalFinder {
public:
  GoalFinder(Project &Subject, IndexedBuild &Build)
      : Subject(Subject), Build(Build), S(Build.compiling()),
        Usual(usualConfigurations(Build)), InUnit(Build.Index) {
    Logic &L = Build.Index.logic();
    for (VariableId Id = 0; Id < L.variableCount(); ++Id)
      if (L.variable(Id).Kind == VariableKind::Pass)
        Standing.push_back(L.atDefault(Id));
    for (const Vendor V : {Vendor::Nvidia, Vendor::Amd})
      Standing.push_back(Build.sdks()[V].used());
    OneVendor = !(Standing.back() & Standing.end()[-2]);
  }

  GoalList run(llvm::ArrayRef<Site> Sites, Cond Farthest, bool WithWarnings) {
    std::vector<Goal> Later;
    for (const Site &Each : Sites) {
      if (!Build.Index.claims(Each.File) ||
          !Subject.isWanted(*Each.File, Build))
        continue;
      const std::vector<Goal> Placed =
          chooseUnits(Each, Usual, Each.NeedsOneLook);
      for (const Goal &One : Placed)
        ByUnit[One.Unit].push_back(One);
      llvm::append_range(Later, chooseInstantiators(Each));
      if (Placed.empty() && Each.File->Arms[Each.Arm].HasCode)
        llvm::append_range(Later, chooseUnits(Each, Farthest, true));
    }
    const auto Edited = llvm::to_vector(llvm::make_pointer_range(
        llvm::make_filter_range(Sites, [](const Site &Each) {
          return !Each.Names && Each.File->isConditional(Each.Arm);
        })));
    for (const auto &[Unit, Placed] : ByUnit) {
      InUnit.enter(*Unit);
      Asked.clear();
      const Cond AllRead = !whereUnreadHeader(Build.Index, *Unit);
      Cond Strict = Never;
      for (const CommonWarning &W : commonWarnings())
        Strict |=
            WithWarnings ? whereFatal(Unit->Start->Command, W.Name) : Never;
      for (const Goal &Each : Placed) {
        addVariants(Each, AllRead);
        add(Each, Strict);
        if (Each.For->Names && !Each.For->NeedsOneLook)
          addWithEdited(Each, Edited, Farthest, Later);
      }
    }
    llvm::stable_sort(
        Found, [](const Goal &A, const Goal &B) { return A.For < B.For; });
    llvm::append_range(Found, Later);
    return {std::move(Found), std::move(WithUnreadConfig)};
  }

private:
  std::vector<Goal> chooseUnits(const Site &At, Cond Within, bool OnlyOne) {
    std::vector<Goal> Chosen;
    bool HasUnreadConfig = false;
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
        if (!S.possible((R.When & Arm) - Done, Within))
          continue;
        if (hasUnreadConfig(*R.Unit)) {
          HasUnreadConfig = true;
          continue;
        }
        Done |= R.When;
        Chosen.push_back(goalFor(At, R, Within));
        if (OnlyOne)
          return Chosen;
      }
    if (Chosen.empty() && HasUnreadConfig)
      WithUnreadConfig.push_back(&At);
    return Chosen;
  }

  Goal goalFor(const Site &At, const Route &R, Cond Within) {
    const Cond When = R.When & R.In->Arms[At.Arm] & Within;
    return {&At, R.Unit, S.possible(When, OneVendor) ? When & OneVendor : When};
  }

  /// The templates in the arm that name something which changed, and their
  /// classes.
  llvm::DenseSet<Name> affectedTemplates(const Site &At) {
    const SourceFile &File = *At.File;
    const Outline &Shape = Subject.names().outline(File);
    llvm::DenseSet<Name> Result;
    for (const Token &T : File.codeIn(At.Arm)) {
      const uint32_t P = &T - File.Code.data();
      const Region *Function =
          At.Names->contains(T.Word) ? Shape.functionAround(P) : nullptr;
      if (Function && Function->Begin != P && File.armAt(T.Offset) == At.Arm &&
          Shape.around(P, [&](const Region &R) {
            return llvm::any_of(File.leadUpTo(R.Begin), [](const Token &Each) {
              return Each.is(tok::kw_template);
            });
          }))
        Result.insert_range(std::array{Function->Function, Function->Class});
    }
    Result.erase(nullptr);
    return Result;
  }

  /// An error in a header's template shows only in a unit with an instance of
  /// it. The likeliest name it, or else instantiate some class explicitly.
  std::vector<Goal> chooseInstantiators(const Site &At) {
    constexpr size_t Enough = 4;
    if (!At.Names || At.NeedsOneLook ||
        fileTypeOf(At.File->Path) != FileType::Header)
      return {};
    const llvm::DenseSet<Name> Templates = affectedTemplates(At);
    std::array<std::vector<Goal>, 3> ByOdds;
    llvm::DenseSet<const SourceFile *> Tried;
    for (const Route &R : Build.Index.routesTo(At.File)) {
      const SourceFile &Main = *R.Unit->Root->File;
      if (Templates.empty() || ByOdds[0].size() == Enough ||
          !R.Unit->isClaimed() || !Subject.isWanted(Main) ||
          !S.possible(R.When & R.In->Arms[At.Arm], Usual) ||
          !Tried.insert(&Main).second || hasUnreadConfig(*R.Unit))
        continue;
      const auto Has = [&](auto Test) { return llvm::any_of(Main.Code, Test); };
      const size_t Odds =
          Has([&](const Token &T) { return Templates.contains(T.Word); }) ? 0
          : Has([&](const Token &T) {
              return T.is(tok::kw_template) && &T != &Main.Code.back() &&
                     (&T)[1].is(tok::kw_class, tok::kw_struct);
            })
              ? 1
              : 2;
      ByOdds[Odds].emplace_back(goalFor(At, R, Usual)).Instantiates = true;
    }
    std::vector<Goal> Chosen;
    for (const llvm::ArrayRef<Goal> Each : ByOdds)
      llvm::append_range(Chosen, Each.take_front(Enough - Chosen.size()));
    return Chosen;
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

  /// An edited arm may have declared what \p User names, and no longer does.
  void addWithEdited(const Goal &User, llvm::ArrayRef<const Site *> Edited,
                     Cond Farthest, std::vector<Goal> &Later) {
    constexpr size_t Enough = 4;
    for (const Site *Each : Edited.take_front(Enough)) {
      const Cond There =
          InUnit.has(Each->File) ? InUnit.ofArm(Each->File, Each->Arm) : Never;
      if (S.possible(User.When, There))
        add(User, There);
      else if (const Cond When = User.Unit->When & There & Farthest &
                                 InUnit.ofArm(User.For->File, User.For->Arm);
               !S.possible(There, Usual) && S.possible(When))
        Later.push_back({User.For, User.Unit, When});
    }
  }

  void addVariants(const Goal &Base, Cond AllRead) {
    add(Base, Always);
    if (Base.For->NeedsOneLook)
      return;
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
  Cond Usual;
  /// The variants that every arm gets.
  std::vector<Cond> Standing;
  /// Many builds accept both vendors at once, and few compile then.
  Cond OneVendor;
  llvm::MapVector<const Compilation *, std::vector<Goal>> ByUnit;
  llvm::DenseMap<const Compilation *, bool> UnreadConfig;
  Presence InUnit;
  llvm::DenseSet<std::pair<const SourceFile *, uint32_t>> Asked;
  std::vector<Goal> Found;
  std::vector<const Site *> WithUnreadConfig;
};

} // namespace

GoalList goalsFor(Project &Subject, IndexedBuild &Build,
                  llvm::ArrayRef<Site> Sites, Cond Farthest,
                  bool WithWarnings) {
  return GoalFinder(Subject, Build).run(Sites, Farthest, WithWarnings);
}

} // namespace everyflag
