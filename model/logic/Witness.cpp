#include "model/logic/Witness.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace everyflag {

std::vector<size_t> grantWishes(Solver &S, std::vector<Cond> &Hard,
                                llvm::ArrayRef<Cond> Wishes) {
  const size_t Base = Hard.size();
  llvm::append_range(Hard, Wishes);
  std::vector<size_t> Dropped, Core;
  while (!S.solve(Hard, &Core)) {
    if (Core.empty() || Core.back() < Base) {
      Hard.resize(Base);
      return {};
    }
    Dropped.push_back(Core.back() - Base);
    Hard[Core.back()] = Always;
    Core.clear();
  }
  llvm::sort(Dropped);
  if (Dropped.size() > 1)
    llvm::erase_if(Dropped, [&](size_t I) {
      Hard[Base + I] = Wishes[I];
      if (S.solve(Hard))
        return true;
      Hard[Base + I] = Always;
      return false;
    });
  return Dropped;
}

namespace {

using Kinds = std::initializer_list<VariableKind>;

Cond atMost(llvm::ArrayRef<Cond> Conds, size_t Limit) {
  std::vector<Cond> Exceeds(Limit + 1, Never);
  for (const Cond C : Conds)
    for (size_t N = Limit + 1; N-- > 0;)
      Exceeds[N] |= N == 0 ? C : Exceeds[N - 1] & C;
  return !Exceeds[Limit];
}

class Search {
public:
  Search(Solver &S, Cond Goal) : S(S), L(S.logic()), Goal(Goal) {
    Cond Relevant = Goal & S.background();
    for (const VariableId Id : llvm::seq(L.variableCount()))
      if (L.variable(Id).Kind == VariableKind::Option)
        Options.push_back(Id);
    for (const VariableId Id : Options)
      llvm::append_range(Involved, L.support(L.atDefault(Id)));
    llvm::append_range(Involved, L.support(Relevant));
    llvm::sort(Involved);
    Involved.erase(llvm::unique(Involved), Involved.end());
  }

  std::optional<Witness> run() {
    std::vector<Cond> Hard{Goal};
    preferUsual(Hard, {VariableKind::Foreign, VariableKind::Switch,
                       VariableKind::Platform, VariableKind::Version});
    if (!settleWhateverProbesSay(Hard)) {
      preferUsual(Hard, {VariableKind::Probe, VariableKind::Unknown});
      settleFewest(Hard);
    }
    preferUsual(
        Hard, {VariableKind::Probe, VariableKind::Unknown, VariableKind::Pass});
    auto Values = S.solve(Hard);
    if (!Values)
      return std::nullopt;
    return finish(*Values);
  }

private:
  std::vector<VariableId> ofKinds(Kinds Wanted) const {
    std::vector<VariableId> Result;
    for (const VariableKind Kind : Wanted)
      llvm::copy_if(Involved, std::back_inserter(Result),
                    [&](VariableId Id) { return L.variable(Id).Kind == Kind; });
    return Result;
  }

  void preferUsual(std::vector<Cond> &Hard, Kinds Wanted) {
    const std::vector<VariableId> Ids = ofKinds(Wanted);
    std::vector<Cond> Wishes;
    Wishes.reserve(Ids.size());
    for (const VariableId Id : Ids)
      Wishes.push_back(L.atDefault(Id));
    for (const size_t I : grantWishes(S, Hard, Wishes))
      preferNearUsual(Hard, Ids[I]);
  }

  /// The newest release that will do, or the most common other compiler.
  void preferNearUsual(std::vector<Cond> &Hard, VariableId Id) {
    const Variable &V = L.variable(Id);
    if (V.Max == 1 || V.Max == Variable::Unbounded)
      return;
    for (int64_t Step = 1; Step <= V.Max; ++Step)
      for (const int64_t Value : {V.Usual + Step, V.Usual - Step}) {
        Hard.push_back(L.equals(Id, Value));
        if (!Hard.back().isFalse() && S.solve(Hard))
          return;
        Hard.pop_back();
      }
  }

  /// Restricts \p Hard to the configurations with the fewest settings, and
  /// then to those that set the same options.
  void settleFewest(std::vector<Cond> &Hard) {
    std::vector<Cond> Unset, Set;
    for (const VariableId Id : Options) {
      Unset.push_back(L.atDefault(Id));
      Set.push_back(!Unset.back());
    }
    std::vector<Cond> Best = Hard;
    size_t Count = grantWishes(S, Best, Unset).size();
    while (Count > 1) {
      std::vector<Cond> Fewer = Hard;
      Fewer.push_back(atMost(Set, Count - 1));
      if (!S.solve(Fewer))
        break;
      Count = grantWishes(S, Fewer, Unset).size();
      Best = std::move(Fewer);
    }
    Hard = std::move(Best);
  }

  /// A valid configuration that differs from \p Values only in variables of the
  /// \p Loose kinds, and misses the goal.
  std::optional<Configuration> escape(const Configuration &Values,
                                      Kinds Loose) {
    std::vector<Cond> Fixed{!Goal};
    for (const VariableId Id : Involved)
      if (!llvm::is_contained(Loose, L.variable(Id).Kind))
        Fixed.push_back(L.equals(Id, L.valueIn(Values, Id)));
    return S.solve(Fixed);
  }

  bool settleWhateverProbesSay(std::vector<Cond> &Hard) {
    constexpr unsigned Attempts = 4;
    const Kinds Loose = {VariableKind::Probe, VariableKind::Unknown};
    std::vector<Cond> Stricter = Hard;
    for (unsigned Attempt = 0; Attempt < Attempts; ++Attempt) {
      std::vector<Cond> Settled = Stricter;
      settleFewest(Settled);
      preferUsual(Settled, Loose);
      const auto Values = S.solve(Settled);
      if (!Values)
        return false;
      const auto Escape = escape(*Values, Loose);
      if (!Escape) {
        Hard = std::move(Settled);
        for (const VariableId Id : Options)
          Hard.push_back(L.equals(Id, L.valueIn(*Values, Id)));
        return true;
      }
      Configuration Machine;
      for (const VariableId Id : ofKinds(Loose))
        Machine[Id] = L.valueIn(*Escape, Id);
      Stricter.push_back(L.substitute(Goal, Machine));
    }
    return false;
  }

  Witness finish(const Configuration &Values) {
    // The solver also assigns variables that only earlier questions mention.
    Witness W;
    for (const VariableId Id : Involved)
      W.Values[Id] = L.valueIn(Values, Id);
    Evaluator Holds(L, W.Values);
    const auto Unusual = [&](VariableId Id) { return !Holds(L.atDefault(Id)); };
    llvm::copy_if(Options, std::back_inserter(W.Settings), Unusual);
    W.Certain =
        llvm::none_of(ofKinds({VariableKind::Foreign, VariableKind::Switch}),
                      Unusual) &&
        !escape(W.Values, {VariableKind::Unknown});
    W.Exotic = llvm::any_of(
        ofKinds({VariableKind::Platform, VariableKind::Version}), Unusual);
    return W;
  }

  Solver &S;
  Logic &L;
  Cond Goal;
  std::vector<VariableId> Options, Involved;
};

} // namespace

std::optional<Witness> findWitness(Solver &S, Cond Goal) {
  if (!S.possible(Goal))
    return std::nullopt;
  return Search(S, Goal).run();
}

std::optional<Witness> findWitness(Solver &S, Cond Goal, Cond Avoided) {
  std::optional<Witness> Simplest = findWitness(S, Goal);
  if (!Simplest || !Evaluator(S.logic(), Simplest->Values)(Avoided))
    return Simplest;
  std::optional<Witness> Other = findWitness(S, Goal - Avoided);
  return Other && Other->Certain && !Other->Exotic ? Other : Simplest;
}

std::optional<Configuration> findNearest(Solver &S, Cond Goal,
                                         const Configuration &Origin) {
  if (!S.possible(Goal))
    return std::nullopt;
  Logic &L = S.logic();
  std::vector<VariableId> Ids = L.support(Goal & S.background());
  llvm::stable_sort(Ids, [&](VariableId A, VariableId B) {
    return L.variable(A).Kind < L.variable(B).Kind;
  });
  std::vector<Cond> Hard{Goal}, Wishes;
  Wishes.reserve(Ids.size());
  for (const VariableId Id : Ids)
    Wishes.push_back(L.equals(Id, L.valueIn(Origin, Id)));
  grantWishes(S, Hard, Wishes);
  const auto Values = S.solve(Hard);
  if (!Values)
    return std::nullopt;
  Configuration Result = Origin;
  for (const VariableId Id : Ids)
    Result[Id] = L.valueIn(*Values, Id);
  return Result;
}

Cond usualValues(Logic &L, VariableKind Kind) {
  Cond Result = Always;
  for (const VariableId Id : llvm::seq(L.variableCount()))
    if (L.variable(Id).Kind == Kind)
      Result &= L.atDefault(Id);
  return Result;
}

} // namespace everyflag
