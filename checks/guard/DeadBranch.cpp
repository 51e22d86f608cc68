#include "checks/Context.h"
#include "llvm/ADT/Sequence.h"

namespace everyflag {
namespace {

/// From the strongest reason to the weakest.
enum class Reason : uint8_t { Conditionals, Build, Target, Alive };

/// Whether the options decide the macro, and it is not just set by hand.
bool varies(Solver &Any, const MacroState &State, bool ByDefined) {
  if (ByDefined || State.Entries.size() < 2)
    return Any.possible(State.Defined) && Any.possible(!State.Defined);
  return true;
}

bool holdsOnlyErrors(const SourceFile &File, uint32_t Arm) {
  const llvm::ArrayRef<Token> Code = File.codeIn(Arm);
  return (Code.empty() || Code.front().is(tok::kw_static_assert)) &&
         llvm::all_of(File.directivesIn(Arm), [](const Directive &D) {
           return D.Kind == tok::pp_error || D.Kind == tok::pp_warning ||
                  D.Kind == tok::pp_pragma;
         });
}

bool isSwitchedOffByHand(const Directive &D) {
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

/// Whether another test before or around \p Arm names the same macro as it.
bool repeatsMacro(const SourceFile &File, uint32_t Arm) {
  for (const SourceFile::Step Step : File.stepsTo(Arm))
    for (const MacroTest &Other : File.testsOf(Step.Arm))
      if (Step.Arm != Arm &&
          llvm::any_of(File.testsOf(Arm), [&](const MacroTest &Own) {
            return Own.At.Word == Other.At.Word;
          }))
        return true;
  return false;
}

/// Whether the test of \p Link, in the chain of the dead \p Arm, is of a macro
/// that is set by hand, or about a machine that the variables leave out.
bool isExcused(Solver &Any, const Visit &V, uint32_t Link, uint32_t Arm) {
  const SourceFile &File = *V.File;
  const auto Tests =
      llvm::seq(File.Arms[Link].FirstTest, File.Arms[Link].EndTest);
  const auto FollowsOptions = [&](uint32_t Test) {
    return llvm::any_of(
        V.Tested[Test]->Entries, [&](const MacroState::Entry &E) {
          return Any.logic().mentions(E.When, VariableKind::Option);
        });
  };
  return llvm::any_of(Tests, [&](uint32_t Test) {
    const MacroState &State = *V.Tested[Test];
    const bool ByDefined = File.Tests[Test].ByDefined;
    if (!State.where([](const Macro &M) { return M.Value.has_value(); })
             .isFalse())
      return !repeatsMacro(File, Arm);
    const bool InSources =
        State
            .where([](const Macro &M) {
              return M.Origin != MacroOrigin::Source || M.isGenerated();
            })
            .isFalse();
    if (InSources && !ByDefined && Tests.size() == 1 &&
        State.Entries.size() == 1 && !Any.possible(V.Holds[Link]))
      return true;
    const Cond Around = V.Arms[File.Arms[Arm].Parent];
    const bool Settled = !Any.possible(Around, V.Holds[Link]) ||
                         Any.implies(Around, V.Holds[Link]);
    if (!repeatsMacro(File, Arm) &&
        ((InSources && Settled) || llvm::none_of(Tests, FollowsOptions)))
      return true;
    // `MODE == MODE_FAST` has a constant in it, but is no switch.
    return !varies(Any, State, ByDefined) &&
           (ByDefined || Tests.size() == 1 || State.Defined.isFalse());
  });
}

Reason whyDead(IndexedBuild &Build, Solver &Any, const Visit &V, uint32_t Arm) {
  const SourceFile &File = *V.File;
  Logic &L = Any.logic();
  Cond Local = Always;
  for (const auto [Link, Taken] : File.stepsTo(Arm))
    if (!File.Arms[Link].IsGuard)
      Local &= Taken ? V.Holds[Link] : !V.Holds[Link];
  Reason Result = Reason::Alive;
  if (!Any.possible(Local))
    Result = Reason::Conditionals;
  else if (!V.Claimed || llvm::any_of(L.support(Local), [&](VariableId Id) {
             return llvm::is_contained({VariableKind::Platform,
                                        VariableKind::Version,
                                        VariableKind::Probe},
                                       L.variable(Id).Kind);
           }))
    return Reason::Alive;
  else if (!Build.Index.Scope.S.possible(Local))
    Result = Reason::Build;
  else if (fileTypeOf(File.Path) != FileType::Header &&
           !Build.Index.Scope.S.possible(Local, V.Built))
    Result = Reason::Target;

  for (uint32_t Link = Arm; Link != 0 && Result != Reason::Alive;
       Link = File.Arms[Link].Previous)
    if (isSwitchedOffByHand(File.opener(Link)) || isExcused(Any, V, Link, Arm))
      return Reason::Alive;
  return Result;
}

void run(Context &C) {
  struct Verdict {
    Reason Why = Reason::Conditionals;
    const IndexedBuild *Build = nullptr;
  };
  llvm::MapVector<std::pair<const SourceFile *, uint32_t>, Verdict> Verdicts;
  std::map<const IndexedBuild *, Solver> Unconstrained;
  C.forEachFile([&](IndexedBuild &Build, const SourceFile &File) {
    Solver &Any =
        Unconstrained.try_emplace(&Build, Build.Index.logic()).first->second;
    for (uint32_t Arm = 1; Arm < File.Arms.size() && !File.Template; ++Arm)
      for (const Visit *V : Build.Index.visitsOf(&File)) {
        if (!Build.Index.Scope.S.possible(V->Arms[File.Arms[Arm].Parent],
                                          V->Built))
          continue;
        Verdict &Known = Verdicts[{&File, Arm}];
        if (Known.Why == Reason::Alive)
          break;
        const bool Reached =
            Build.Index.Scope.S.possible(V->Arms[Arm], V->Built) ||
            llvm::any_of(V->Holes,
                         [&](const auto &Hole) { return Hole.first == Arm; });
        Known = {std::max(Known.Why, Reached ? Reason::Alive
                                             : whyDead(Build, Any, *V, Arm)),
                 &Build};
      }
  });

  for (const auto &[Key, Known] : Verdicts) {
    const auto [File, Arm] = Key;
    if (Known.Why == Reason::Alive || File->Arms[Arm].IsGuard ||
        holdsOnlyErrors(*File, Arm))
      continue;
    static constexpr std::array Causes{
        "the conditionals before and around it rule it out",
        "the build files allow no options that lead to it",
        "this file is never built with options that lead to it"};
    const Directive &D = File->opener(Arm);
    // A last resort that is never needed does no harm.
    const bool Fallback =
        Known.Why != Reason::Conditionals &&
        (D.Kind == tok::pp_else || Known.Why == Reason::Target);
    Finding &F =
        C.report(Fallback ? Basis::Advice : Basis::Heuristic, {*File, D},
                 llvm::Twine("no configuration reaches this arm: ") +
                     Causes[static_cast<size_t>(Known.Why)]);
    F.Build = Known.Build->Model.File;
    F.Condition = "never";
    restOn(F, *File, Arm);
    if (const uint32_t Before = File->Arms[Arm].Previous)
      F.Notes.push_back(
          {File->place(File->opener(Before).Begin), "the arm before it"});
    else if (File->isConditional(File->Arms[Arm].Parent))
      F.Notes.push_back(
          {File->place(File->opener(File->Arms[Arm].Parent).Begin),
           "the arm around it"});
  }
}

const Registration Registered({
    .Id = "guard-dead-branch",
    .Finds = "an arm that no configuration reaches",
    .Details = R"(
An #elif that repeats an earlier test, an inner #if that contradicts the outer
one, or a test for options that the build files never allow together usually
stands where another condition was meant. Its code is never compiled, so it
rots. Correct the condition, or delete the arm.

These are left alone: #if 0, a macro that is meant to be edited or passed by
hand, an arm that holds only #error, and an arm for another compiler, platform
or SDK version. It is a note when the arm is an #else that the build never
needs, or when only the options under which the file is built rule it out.
)",
    .Bad = R"(
#if defined(USE_CUDA)
using Stream = cudaStream_t;
#elif defined(USE_CUDA)
using Stream = hipStream_t;
#endif
)",
    .Good = R"(
#if defined(USE_CUDA)
using Stream = cudaStream_t;
#elif defined(USE_HIP)
using Stream = hipStream_t;
#endif
)",
    .Run = run,
});

} // namespace
} // namespace everyflag
