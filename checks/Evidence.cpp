#include "checks/Evidence.h"

#include "model/build/Unread.h"
#include "model/logic/Describe.h"
#include "model/packages/Package.h"

namespace everyflag {

bool Evidence::holds(Cond C) const {
  return Evaluator(Build->Index.logic(), Example.Values)(C);
}

const Macro *Evidence::meaning(const MacroState &State) const {
  for (const MacroState::Entry &E : State.Entries)
    if (holds(E.When))
      return E.Meaning;
  return nullptr;
}

Uncertainties Evidence::unread() const {
  Uncertainties All = unreadFor(Build->Model, RestsOn,
                                Unit ? &Unit->Start->Command : nullptr, Linked);
  llvm::append_range(All, AlsoUnread);
  return All;
}

void Evidence::avoidUnread() {
  const Cond Unread = whereTouched(unread(), RestsOn);
  if (!holds(Unread))
    return;
  std::optional<Witness> Other =
      findWitness(Build->compiling(), (Unit ? inUnit() : When) - Unread);
  if (Other && Other->Certain && !Other->Exotic)
    Example = std::move(*Other);
}

void Evidence::doubtHeaders(llvm::ArrayRef<std::string> Unread,
                            llvm::StringRef Word) {
  RestsOn |= Facts::Declarations;
  for (const std::string &Header : Unread)
    if (headerMayDeclare(Header, Word))
      AlsoUnread.push_back({{},
                            Header + ", which is not read, may declare it",
                            Facts::Declarations});
}

Grounds Evidence::grounds() const {
  Grounds Result{
      From,  !Unit || Unit->isClaimed(), Example.Certain, !Example.Exotic, {},
      Caveat};
  Evaluator Holds(Build->Index.logic(), Example.Values);
  llvm::copy_if(unread(), std::back_inserter(Result.Unread),
                [&](const Uncertainty &U) { return Holds(U.When); });
  return Result;
}

bool Evidence::needsUnknown() const {
  Logic &L = Build->Index.logic();
  Cond Known = Always;
  for (const VariableId Id : L.support(When))
    if (L.variable(Id).Kind != VariableKind::Unknown)
      Known &= L.equals(Id, L.valueIn(Example.Values, Id));
  return !Example.Certain && !Build->compiling().implies(Known, When);
}

/// The finding's `condition` has all of it.
static std::string shortened(llvm::StringRef Condition) {
  constexpr size_t MaxLength = 160;
  if (Condition.size() <= MaxLength)
    return Condition.str();
  const llvm::StringRef Start = Condition.take_front(MaxLength);
  return (Start.contains(" || ") ? Start.rsplit(" || ").first + " || ..."
                                 : Start.rsplit(" && ").first + " && ...")
      .str();
}

std::string Evidence::machine() const {
  Logic &L = Build->Index.logic();
  Cond Given = Always;
  for (const VariableId Id : L.support(When)) {
    const Variable &V = L.variable(Id);
    const int64_t Value = L.valueIn(Example.Values, Id);
    if (V.Kind == VariableKind::Option ||
        (Value == V.Usual &&
         (V.Kind != VariableKind::Unknown || Example.Certain)))
      Given &= L.equals(Id, Value);
  }
  if (Build->valid().implies(Given, When))
    return "";
  return shortened(everyflag::describe(Build->valid(), When, Given));
}

/// A project that picks its own build type mostly picks one that defines
/// NDEBUG.
static Settings settingsToShow(const Evidence &Proof) {
  constexpr llvm::StringLiteral BuildType = "CMAKE_BUILD_TYPE";
  IndexedBuild &Build = *Proof.Build;
  Settings Result = settingsOf(Build.Model, Proof.Example.Values);
  if (Proof.Unit && Build.Model.Variables.contains(BuildType) &&
      !llvm::is_contained(llvm::make_first_range(Result), BuildType))
    if (const Cond Release =
            Proof.Unit->Start
                ->initial(Build.Index.project().Words.name("NDEBUG"))
                ->Defined;
        !Build.valid().possible(Proof.When, Release))
      Result.emplace_back(BuildType, "Debug");
  return Result;
}

std::string Evidence::phrase() const {
  if (Unit && !Unit->isClaimed())
    return "if " + shortened(everyflag::describe(Build->valid(), When));
  std::string Named = Target.empty() && Unit ? Unit->Target : Target, With;
  for (const auto &[Option, Text] : settingsToShow(*this))
    if (Option == Build->Model.System->GoalOption)
      Named = Text;
    else
      With += " " + shellQuote((llvm::Twine(Option) + "=" + Text).str());
  const std::string Machine = machine();
  if (With.empty() && Machine.empty())
    With = " the default options";
  return "when building" + (Named.empty() ? "" : " " + Named) +
         (With.empty() ? "" : " with" + With) +
         (Machine.empty() ? "" : " if " + Machine);
}

void Evidence::describe(Finding &F) const {
  const BuildModel &Model = Build->Model;
  Logic &L = Build->Index.logic();
  F.Build = Model.File;
  F.Condition = everyflag::describe(Build->valid(), When);

  F.Witness = settingsToShow(*this);
  if (Unit && Unit->isClaimed() && holds(usualValues(L, VariableKind::Switch)))
    F.Reproduce =
        invocationOf(Model, F.Witness, Target.empty() ? Unit->Target : Target);
}

static Evidence clearOfUnread(Evidence Proof) {
  Proof.avoidUnread();
  return Proof;
}

std::optional<Evidence>
findEvidence(IndexedBuild &Build, Solver &S, const SourceFile &File,
             llvm::function_ref<Cond(const Visit &)> Fault) {
  std::vector<std::pair<const Visit *, Cond>> Faults;
  Cond When = Never;
  for (const Visit *V : Build.Index.visitsOf(&File))
    if (const Cond Here = V->Built.isFalse() ? Never : Fault(*V);
        S.possible(Here, V->Built)) {
      Faults.emplace_back(V, V->Built & Here);
      When |= Faults.back().second;
    }
  std::optional<Witness> Example = findWitness(S, When);
  if (!Example)
    return std::nullopt;
  Evaluator Holds(S.logic(), Example->Values);
  for (const auto &[V, Here] : Faults)
    if (const Compilation *Unit =
            Holds(Here) ? Build.Index.compilationOf(V, Holds) : nullptr)
      return clearOfUnread(
          Evidence{&Build, When, std::move(*Example), V, Unit, Here});
  return std::nullopt;
}

std::optional<Evidence> findUnitEvidence(
    IndexedBuild &Build, const SourceFile &File,
    llvm::function_ref<Cond(const Compilation &, const Visit &)> Fault) {
  llvm::MapVector<uint32_t, std::pair<const Route *, Cond>> Faults;
  Cond When = Never;
  for (const Route &R : Build.Index.routesTo(&File))
    if (const Cond Here = R.When & Fault(*R.Unit, *R.In);
        Faults.try_emplace(Here.literal(), &R, Here).second)
      When |= Here;
  if (std::optional<Witness> Example = findWitness(Build.compiling(), When))
    for (Evaluator Holds(Build.Index.logic(), Example->Values);
         const auto &[R, Here] : llvm::make_second_range(Faults))
      if (Holds(Here))
        return clearOfUnread(
            Evidence{&Build, When, std::move(*Example), R->In, R->Unit, Here});
  return std::nullopt;
}

} // namespace everyflag
