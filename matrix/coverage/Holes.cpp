#include "matrix/coverage/Holes.h"

#include "model/logic/Describe.h"
#include "model/logic/Witness.h"

namespace everyflag {

class RemedyFinder::ForBuild {
public:
  ForBuild(IndexedBuild &Build, const CoverageJobs &Jobs)
      : Build(Build), Cells(Build), L(Cells.L), Any(L) {
    for (const CoverageJob &Job : Jobs.Read)
      for (const JobRun &Run : Job.Runs)
        if (Run.Build == &Build)
          Runs.emplace_back(&Run, Evaluator(L, Run.Values));
    Avoided = !Cells.usesOneSdk();
    for (const Vendor V : {Vendor::Nvidia, Vendor::Amd})
      if (llvm::none_of(Runs,
                        [&](auto &Run) { return Run.second(Cells.uses(V)); }))
        Avoided |= Cells.uses(V);
  }

  Remedy remedyFor(Cond When) {
    const auto [It, New] = Known.try_emplace(When.literal());
    if (New)
      It->second = search(When);
    return It->second;
  }

private:
  Remedy search(Cond When) {
    if (const Cond Goal = Cells.onUsualMachine(When);
        Cells.Valid.possible(Goal, Cells.OnLinux)) {
      const auto [It, New] = Settled.try_emplace(Goal.literal());
      if (New)
        if (const auto Found =
                findWitness(Cells.Valid, Goal & Cells.OnLinux, Avoided))
          It->second = spellOptions(Found->Values);
      // If a job has the options already, its machine is what stands in the
      // way.
      for (auto &[Run, Holds] : Runs)
        if (Holds(Goal))
          return remedy(Remedy::Machine, It->second,
                        spellMachine(When, Configuration(), Run->Values));
      return remedy(Remedy::Options, It->second, {});
    }
    for (Solver *S : {&Build.valid(), &Build.Index.Scope.S})
      if (const auto Found = findWitness(*S, When))
        return remedy(Remedy::Machine, spellOptions(Found->Values),
                      spellMachine(When, Found->Values, Configuration()));
    return {Remedy::Dead};
  }

  using Words = std::vector<std::string>;

  Words spellOptions(const Configuration &Values) const {
    Words Result;
    for (const auto &[Name, Text] : settingsOf(Build.Model, Values))
      Result.push_back(Name + "=" + shellQuote(Text));
    return Result;
  }

  /// What \p Wanted has and \p Base has not, of all that \p When depends on.
  Words spellMachine(Cond When, const Configuration &Wanted,
                     const Configuration &Base) {
    Words Result;
    for (const VariableId Id : L.support(When)) {
      const Variable &V = L.variable(Id);
      const int64_t Value = L.valueIn(Wanted, Id);
      if (V.Kind >= VariableKind::Option || Value == L.valueIn(Base, Id))
        continue;
      // Any of a range of versions may do, and the solver's is just one.
      const bool IsNumber = V.Max == Variable::Unbounded ||
                            (V.Kind == VariableKind::Version && V.Max > 1);
      Result.push_back(IsNumber ? "another value of " + V.Name
                                : describe(Any, L.equals(Id, Value)));
    }
    return Result;
  }

  Remedy remedy(Remedy::Form Kind, const Words &Options, Words Machine) const {
    if (!Options.empty())
      Machine.insert(Machine.begin(), llvm::join(Options, " "));
    return {Kind,
            Machine.empty() ? "the default options" : llvm::join(Machine, ", "),
            Build.Model.File};
  }

  IndexedBuild &Build;
  Space Cells;
  Logic &L;
  Solver Any;
  /// Where it takes both SDKs, or one that no job has.
  Cond Avoided;
  std::vector<std::pair<const JobRun *, Evaluator>> Runs;
  /// By the literal of an arm's condition, and of what that asks of the
  /// options.
  std::map<uint32_t, Remedy> Known;
  std::map<uint32_t, Words> Settled;
};

Remedy RemedyFinder::remedyFor(const ArmLines &Hole) {
  std::optional<Remedy> Best;
  for (const auto &[Build, When] : Hole.Compiled) {
    // Nobody can pass an option to a compilation database.
    if (!Build->Model.Recorded.empty() && Hole.Compiled.size() > 1)
      continue;
    std::shared_ptr<ForBuild> &Finder = Builds[Build];
    if (!Finder)
      Finder = std::make_shared<ForBuild>(*Build, Lines.Jobs);
    if (Remedy Found = Finder->remedyFor(When);
        !Best || Found.Kind < Best->Kind)
      Best = std::move(Found);
    if (Best->Kind == Remedy::Options)
      break;
  }
  return Best.value_or(Remedy{Remedy::NoTarget});
}

std::vector<UnsetOption> findUnsetOptions(Project &Subject,
                                          const CoverageJobs &Jobs) {
  std::vector<UnsetOption> Result;
  for (const auto &Build : Subject.Builds) {
    Cond AnyJob = Never;
    for (const CoverageJob &Job : Jobs.Read)
      for (const JobRun &Run : Job.Runs)
        if (Run.Build == Build.get())
          AnyJob |= Run.Setup.Is;
    if (AnyJob.isFalse())
      continue;
    Logic &L = Build->Index.logic();
    Solver InJobs(L, AnyJob);
    for (const Option &O : Build->Model.Options) {
      UnsetOption Unset{&Build->Model, &O, {}};
      for (const std::string &Text : O.Values)
        if (const Cond Has = optionIs(L, O, Text).value_or(Never);
            !InJobs.possible(Has) && Build->valid().possible(Has, O.Read))
          Unset.Values.push_back(Text);
      if (!Unset.Values.empty())
        Result.push_back(std::move(Unset));
    }
  }
  return Result;
}

} // namespace everyflag
