#include "model/index/suspects/DeadArms.h"

#include "llvm/ADT/Sequence.h"

namespace everyflag {

/// Whether the options decide the macro, and it is not just set by hand.
static bool varies(Solver &Any, const MacroState &State, bool ByDefined) {
  if (ByDefined || State.Entries.size() < 2)
    return Any.possible(State.Defined) && Any.possible(!State.Defined);
  return true;
}

static bool holdsOnlySafeguards(const SourceFile &File, uint32_t Arm) {
  const llvm::ArrayRef<Token> Code = File.codeIn(Arm);
  const auto GivesDefault = [&](const Directive &D) {
    return D.Kind == tok::pp_define &&
           llvm::any_of(File.testsOf(Arm), [&](const MacroTest &Test) {
             return Test.ByDefined && Test.At.Word == D.macro();
           });
  };
  return (Code.empty() || Code.front().is(tok::kw_static_assert)) &&
         llvm::all_of(File.directivesIn(Arm), [&](const Directive &D) {
           return D.Kind == tok::pp_error || D.Kind == tok::pp_warning ||
                  D.Kind == tok::pp_pragma || GivesDefault(D);
         });
}

static bool hasLiteralOperand(const Directive &D) {
  const llvm::ArrayRef<Token> All = D.Operands;
  for (const auto [Index, T] : llvm::enumerate(All))
    if ((T.is(tok::numeric_constant, tok::kw_false, tok::kw_true)) &&
        (Index == 0 || All[Index - 1].is(tok::ampamp, tok::pipepipe,
                                         tok::l_paren, tok::exclaim)) &&
        (Index + 1 == All.size() ||
         All[Index + 1].is(tok::ampamp, tok::pipepipe, tok::r_paren)))
      return true;
  return false;
}

bool repeatsMacro(const SourceFile &File, uint32_t Arm) {
  const auto IsRepeated = [&](const MacroTest &Own) {
    return llvm::any_of(File.stepsTo(Arm), [&](const SourceFile::Step Step) {
      return Step.Arm != Arm &&
             llvm::any_of(File.testsOf(Step.Arm), [&](const MacroTest &Other) {
               return Own.At.Word == Other.At.Word;
             });
    });
  };
  // `MODE == MODE_SAFE` after `MODE == MODE_FAST` asks something new.
  const auto Tests = File.testsOf(Arm);
  const bool Compares =
      llvm::any_of(File.opener(Arm).Operands,
                   [](const Token &T) { return T.is(tok::equalequal); });
  return llvm::any_of(Tests, IsRepeated) &&
         (!Compares || llvm::all_of(Tests, IsRepeated));
}

/// What excuses the dead \p Arm in the condition of \p Link, which is that arm
/// or an earlier one of its chain.
static std::optional<DeadArm::Excuse>
excuseInCondition(Solver &Any, const Visit &V, uint32_t Link, uint32_t Arm) {
  using enum DeadArm::Excuse;
  const SourceFile &File = *V.File;
  if (hasLiteralOperand(File.opener(Link)))
    return LiteralCondition;
  const auto Tests =
      llvm::seq(File.Arms[Link].FirstTest, File.Arms[Link].EndTest);
  const auto FollowsOptions = [&](uint32_t Test) {
    return llvm::any_of(
        V.Tested[Test]->Entries, [&](const MacroState::Entry &E) {
          return Any.logic().mentions(E.When, VariableKind::Option);
        });
  };
  // Two tests of one macro can contradict each other whatever its value is.
  const bool Repeats = repeatsMacro(File, Arm);
  for (const uint32_t Test : Tests) {
    const MacroState &State = *V.Tested[Test];
    const bool ByDefined = File.Tests[Test].ByDefined;
    if (!State.where([](const Macro &M) { return M.Value.has_value(); })
             .isFalse()) {
      if (!Repeats)
        return SuppliedNumber;
      continue;
    }
    const bool InSources =
        State
            .where([](const Macro &M) {
              return M.Origin != MacroOrigin::Source || M.isGenerated();
            })
            .isFalse();
    // A macro that nothing defines has no `#define` to edit.
    const auto Settled = State.Defined.isFalse() ? FixedMacro : EditedByHand;
    if (InSources && !ByDefined && Tests.size() == 1 &&
        State.Entries.size() == 1 && !Any.possible(V.Holds[Link]))
      return Settled;
    const Cond Around = V.Arms[File.Arms[Arm].Parent];
    if (!Repeats && InSources &&
        (!Any.possible(Around, V.Holds[Link]) ||
         Any.implies(Around, V.Holds[Link])))
      return Settled;
    if (!Repeats && llvm::none_of(Tests, FollowsOptions))
      return NoOptionDecides;
    // `MODE == MODE_FAST` has a constant in it, but is no switch.
    if (!varies(Any, State, ByDefined) &&
        (ByDefined || Tests.size() == 1 || State.Defined.isFalse()))
      return FixedMacro;
  }
  return std::nullopt;
}

static bool dependsOnMachine(const Logic &L, Cond C) {
  return llvm::any_of(L.support(C), [&](VariableId Id) {
    return llvm::is_contained(
        {VariableKind::Platform, VariableKind::Version, VariableKind::Probe},
        L.variable(Id).Kind);
  });
}

/// Nothing if this visit reaches the arm, or another way to the file could.
static std::optional<DeadArm> deadInVisit(IndexedBuild &Build, Solver &Any,
                                          const Visit &V, uint32_t Arm,
                                          bool WithExcused) {
  const SourceFile &File = *V.File;
  Solver &Accepted = Build.Index.Scope.S;
  if (Accepted.possible(V.Arms[Arm], V.Built) ||
      llvm::is_contained(llvm::make_first_range(V.Holes), Arm))
    return std::nullopt;
  Cond Local = Always;
  for (const auto [Link, Taken] : File.stepsTo(Arm))
    if (!File.Arms[Link].IsGuard)
      Local &= Taken ? V.Holds[Link] : !V.Holds[Link];

  DeadArm Dead{&File, Arm, DeadArm::Cause::Conditionals, &Build};
  if (Any.possible(Local)) {
    if (!V.Claimed)
      Dead.Excused = DeadArm::Excuse::UnbuiltFile;
    else if (dependsOnMachine(Any.logic(), Local))
      Dead.Excused = DeadArm::Excuse::OtherMachine;
    if (Dead.Excused && !WithExcused)
      return std::nullopt;
    Dead.RuledOutBy = Accepted.possible(Local) ? DeadArm::Cause::Target
                                               : DeadArm::Cause::Build;
  }
  if (Dead.RuledOutBy == DeadArm::Cause::Target) {
    if (!Dead.Excused && fileTypeOf(File.Path) == FileType::Header)
      Dead.Excused = DeadArm::Excuse::OtherIncluders;
    if ((Dead.Excused && !WithExcused) || Accepted.possible(Local, V.Built))
      return std::nullopt;
  }
  if (!Dead.Excused && holdsOnlySafeguards(File, Arm))
    Dead.Excused = DeadArm::Excuse::OnlyDiagnostics;
  for (uint32_t Link = Arm; Link != 0 && !Dead.Excused;
       Link = File.Arms[Link].Previous)
    Dead.Excused = excuseInCondition(Any, V, Link, Arm);
  return Dead.Excused && !WithExcused ? std::nullopt : std::optional(Dead);
}

void DeadArmSearch::add(IndexedBuild &Build, const SourceFile &File,
                        bool WithExcused) {
  if (File.Template)
    return;
  Solver &Any =
      Unconstrained.try_emplace(&Build, Build.Index.logic()).first->second;
  for (uint32_t Arm = 1; Arm < File.Arms.size(); ++Arm) {
    if (File.Arms[Arm].IsGuard)
      continue;
    for (const Visit *V : Build.Index.visitsOf(&File)) {
      // Inside a dead arm, only the outer one counts.
      if (!Build.Index.Scope.S.possible(V->Arms[File.Arms[Arm].Parent],
                                        V->Built))
        continue;
      std::optional<DeadArm> &Known =
          Arms.try_emplace({&File, Arm}, DeadArm()).first->second;
      if (!Known)
        break;
      std::optional<DeadArm> Here =
          deadInVisit(Build, Any, *V, Arm, WithExcused);
      if (Here) {
        Here->RuledOutBy = std::max(Here->RuledOutBy, Known->RuledOutBy);
        if (Known->Excused)
          Here->Excused = Known->Excused;
      }
      Known = Here;
    }
  }
}

std::vector<DeadArm> DeadArmSearch::found() const {
  std::vector<DeadArm> Result;
  for (const std::optional<DeadArm> &Dead : llvm::make_second_range(Arms))
    if (Dead)
      Result.push_back(*Dead);
  return Result;
}

} // namespace everyflag
