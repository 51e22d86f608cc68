#include "model/verify/Confirm.h"

#include "model/build/Machine.h"
#include "model/index/preprocessor/Predefined.h"
#include "model/verify/ParsePlan.h"
#include "model/verify/Render.h"

using llvm::ArrayRef;

namespace everyflag {

static bool agree(const Logic &L, const Configuration &A,
                  const Configuration &B) {
  const auto Within = [&](const Configuration &One,
                          const Configuration &Other) {
    return llvm::all_of(One, [&](const auto &Entry) {
      return L.valueIn(Other, Entry.first) == Entry.second;
    });
  };
  return Within(A, B) && Within(B, A);
}

/// A local, a member or a scoped enumerator, which no other header can declare.
static bool isInScopeOfProject(const UndeclaredUse &G) {
  return llvm::any_of(
      G.Nearby, [](const Declarer *D) { return D->In != Scope::Namespace; });
}

/// The macros that the file itself offers as switches for the use or for its
/// declarations. Defining any other by hand is the user's own risk.
static llvm::StringSet<> offeredSwitches(const UndeclaredUse &G,
                                         const Sources &Project) {
  const SourceFile &File = *G.At->File;
  llvm::StringSet<> Result{"NDEBUG"};
  std::vector<uint32_t> Arms{G.What->Arm};
  for (const Declarer *D : G.Nearby)
    if (D->File == &File)
      Arms.push_back(D->Arm);
    else
      return Result;
  for (const uint32_t Arm : Arms)
    for (const SourceFile::Step Step : File.stepsTo(Arm))
      for (const MacroTest &Test : File.testsOf(Step.Arm))
        if (llvm::all_of(
                Project.definitionsOf(Test.At.Word), [](const MacroSite &Site) {
                  return Site.isDefault() && Site.At->Operands.size() > 1 &&
                         !Site.File->Arms[Site.At->Arm].HasCode;
                }))
          Result.insert(Test.At.text());
  return Result;
}

/// The build may compile a file only where the name that it always uses is on.
static bool mayBeGatedByBuild(const UndeclaredUse &G,
                              const SourceIndex &Index) {
  const Logic &L = Index.logic();
  return !G.At->File->isConditional(G.What->Arm) &&
         llvm::any_of(L.support(G.Declared), [&](VariableId Id) {
           return L.variable(Id).Kind != VariableKind::Switch;
         });
}

/// A build that can look for an SDK has no use for its compiler where it does
/// not.
static Cond mayUseGpuCompiler(const SdkUse &Sdks) {
  const SdkUse::Ways &Amd = Sdks[Vendor::Amd], &Nvidia = Sdks[Vendor::Nvidia];
  const Cond Wanted =
      Amd.Sought | Amd.Attached | Nvidia.Sought | Nvidia.Attached;
  return Wanted.isFalse() ? Always
                          : Wanted | Amd.Asked | Nvidia.Asked | Amd.Included |
                                Nvidia.Included;
}

/// Where the gap shows whatever the unknowns are, and whichever compiler the
/// user names. With one of them wrong, even Clang's error would prove nothing.
Cond Confirmer::goalOf(const UndeclaredUse &G) {
  Logic &L = Build.Index.logic();
  const Cond Goal = G.Used - G.Declared;
  if (!G.In->isClaimed() &&
      (llvm::any_of(G.Nearby,
                    [&](const Declarer *D) { return D->File != G.At->File; }) ||
       mayBeGatedByBuild(G, Build.Index)))
    return Never;
  // What only other systems declare, and all use, is a name of Linux's own.
  const Cond Linux = platformIs(L, "Linux");
  if (!isInScopeOfProject(G) && !G.Declared.isFalse() &&
      !Build.compiling().possible(G.Declared, Linux) &&
      !L.mentions(G.At->Arms[G.What->Arm], VariableKind::Option) &&
      L.mentions(G.Declared, VariableKind::Platform))
    return Never;
  const llvm::StringSet<> Offered = offeredSwitches(G, Build.Index.project());
  Cond Declared = G.Declared, Untouched = Always;
  constexpr uint32_t MaxGrowth = 20000;
  const uint32_t Limit = L.nodeCount() + MaxGrowth;
  for (const VariableId Id : L.support(Goal)) {
    const Variable &V = L.variable(Id);
    if (V.Kind == VariableKind::Switch && !Offered.contains(macroOf(V)))
      Untouched &= L.atDefault(Id);
    if ((V.Kind != VariableKind::Unknown && V.Name != CxxDriver) ||
        Build.Index.Scope.CommandMacros.contains(macroOf(V)))
      continue;
    const Cond Any = L.substitute(Declared, {{Id, 0}}) |
                     L.substitute(Declared, {{Id, 1}}) |
                     L.substitute(Declared, {{Id, V.Max}});
    Declared = V.Name == CxxDriver
                   ? choose(mayUseGpuCompiler(Build.sdks()), Any, Declared)
                   : Any;
    // With so many unknowns, one of them will declare it.
    if (L.nodeCount() > Limit)
      return Never;
  }
  return (G.Used - (Declared | Build.sdks().NeedsUsersCompiler)) & Untouched;
}

static Unchecked unsettled(const UndeclaredUse &G, const std::string &Why) {
  return {G.At->File->place(G.What->Offsets.front()),
          "whether '" + G.What->Word->getName().str() +
              "' is always declared " + Why};
}

std::vector<const UndeclaredUse *>
Confirmer::screen(ArrayRef<UndeclaredUse> Gaps,
                  std::vector<Unchecked> &Skipped) {
  std::vector<Suspicion> Suspects;
  for (const UndeclaredUse &G : Gaps)
    Suspects.push_back({G.In, goalOf(G)});
  const auto [Planned, LeftOpen] = planParses(Build, Suspects);
  for (const size_t Index : LeftOpen)
    Skipped.push_back(unsettled(
        Gaps[Index], "is left open: there are too many suspects to parse"));
  std::vector<Trial> Trials;
  for (const auto &Each : Planned) {
    Trials.push_back({Each.Unit, Each.Values, {}});
    for (const size_t Index : Each.Suspects)
      Trials.back().Gaps.push_back(&Gaps[Index]);
  }
  const std::map<const UndeclaredUse *, uint32_t> Rejected = run(Trials);
  std::vector<const UndeclaredUse *> Result;

  for (const auto &[G, Offset] : Rejected)
    if (Offset != NoIndex)
      Result.push_back(G);
  return Result;
}

void Confirmer::schedule(std::vector<Trial> &Trials, const UndeclaredUse &G,
                         const Configuration &Values) {
  const auto Shared = llvm::find_if(Trials, [&](const Trial &T) {
    return T.Unit == G.In && agree(Build.Index.logic(), T.Values, Values);
  });
  if (Shared == Trials.end())
    Trials.push_back({G.In, Values, {&G}});
  else
    Shared->Gaps.push_back(&G);
}

static uint32_t rejectedUse(const UndeclaredUse &G, const ParseResult &Result) {
  const SourceFile &File = *G.At->File;
  const std::string Quoted = "'" + G.What->Word->getName().str() + "'";
  const bool IsMacro = llvm::any_of(
      G.Nearby, [](const Declarer *D) { return D->Define || !D->File; });
  for (const uint32_t Offset : G.What->Offsets)
    for (const CompileError &E : Result.Errors) {
      if (E.File != File.Path)
        continue;
      // A missing macro can be blamed on the token after it.
      const bool SameLine =
          File.place(E.Offset).Line == File.place(Offset).Line;
      if (llvm::StringRef(E.Message).contains(Quoted)
              ? SameLine
              : IsMacro && SameLine && E.Offset >= Offset)
        return Offset;
    }
  return NoIndex;
}

std::map<const UndeclaredUse *, uint32_t>
Confirmer::run(ArrayRef<Trial> Trials) {
  constexpr size_t MaxUses = 4;
  std::map<const UndeclaredUse *, uint32_t> Rejected;
  const auto Judge = [&](const Trial &T, const ParseResult &Result) {
    if (!Result.Crashed)
      for (const UndeclaredUse *G : T.Gaps)
        Rejected[G] = rejectedUse(*G, Result);
  };
  std::vector<const Trial *> Fresh;
  for (const Trial &T : Trials) {
    const auto Earlier = llvm::find_if(Done, [&](const auto &Old) {
      return Old.first.Unit == T.Unit &&
             agree(Build.Index.logic(), Old.first.Values, T.Values) &&
             llvm::all_of(T.Gaps, [&](const UndeclaredUse *G) {
               return llvm::is_contained(Old.first.Gaps, G);
             });
    });
    if (Earlier == Done.end())
      Fresh.push_back(&T);
    else
      Judge(T, Earlier->second);
  }
  std::vector<ParseResult> Results = Parse(Fresh.size(), [&](size_t Index) {
    ParseInput Input =
        render(Build.Index, *Fresh[Index]->Unit, Fresh[Index]->Values);
    Input.WithBodies.clear();
    for (const UndeclaredUse *G : Fresh[Index]->Gaps) {
      for (const uint32_t Offset :
           ArrayRef(G->What->Offsets).take_front(MaxUses))
        focusOn(Input, *G->At->File, Names.outline(*G->At->File), Offset);
      if (G->What->IsUnqualified && isInScopeOfProject(*G))
        Input.Doubted.push_back(G->What->Word->getName().str());
    }
    return Input;
  });
  for (auto [T, Result] : llvm::zip(Fresh, Results)) {
    Judge(*T, Result);
    Done.emplace_back(*T, std::move(Result));
  }
  return Rejected;
}

/// Schedules the parse in which the error must be gone. False if an absent
/// header takes the declaration's place.
bool Confirmer::compare(ConfirmedUse &C, std::vector<Trial> &Controls,
                        std::vector<Unchecked> &Skipped) {
  const UndeclaredUse &G = *C.Where;
  Solver &Any = Build.Index.Scope.S;
  const bool Together = Any.possible(G.Used, G.Declared);
  // Without one, only another target's flags turn the declaration on.
  const auto Nearest = findNearest(
      Any, Together ? G.Used & G.Declared : G.Declared, C.Example.Values);
  const bool OthersMayDeclare =
      !isInScopeOfProject(G) ||
      (G.What->IsUnqualified && G.What->Locals.empty()) ||
      llvm::none_of(G.Nearby,
                    [&](const Declarer *D) { return D->File == G.At->File; });
  if (OthersMayDeclare) {
    const std::vector<std::string> Without =
        Nearest ? unreadHeaders(Build.Index, *G.In, *Nearest)
                : std::vector<std::string>();
    for (const std::string &Header :
         unreadHeaders(Build.Index, *G.In, C.Example.Values)) {
      if (!llvm::is_contained(Without, Header)) {
        Skipped.push_back(
            unsettled(G, "depends on " + Header + ", which is not read"));
        return false;
      }
      if (C.Doubt.empty() && !isInScopeOfProject(G))
        C.Doubt = Header;
    }
  }
  if (Together && Nearest)
    schedule(Controls, G, *Nearest);
  return true;
}

std::vector<ConfirmedUse> Confirmer::confirm(ArrayRef<UndeclaredUse> Gaps,
                                             std::vector<Unchecked> &Skipped) {
  std::vector<ConfirmedUse> Open;
  std::vector<Trial> Trials, Controls;
  for (const UndeclaredUse *G : screen(Gaps, Skipped))
    if (std::optional<Witness> Example =
            findWitness(Build.compiling(), goalOf(*G))) {
      Open.push_back({G, std::move(*Example)});
      if (compare(Open.back(), Controls, Skipped))
        schedule(Trials, *G, Open.back().Example.Values);
      else
        Open.pop_back();
    }
  const std::map<const UndeclaredUse *, uint32_t> Rejected = run(Trials),
                                                  Still = run(Controls);
  llvm::erase_if(Open, [&](ConfirmedUse &C) {
    const auto It = Rejected.find(C.Where), Control = Still.find(C.Where);
    if (It == Rejected.end() || It->second == NoIndex)
      return true;
    C.Offset = It->second;
    if (Control == Still.end() || Control->second == NoIndex)
      return false;
    Skipped.push_back(
        unsettled(*C.Where, "depends on code that Clang cannot parse here"));
    return true;
  });
  llvm::stable_sort(Open, [](const ConfirmedUse &A, const ConfirmedUse &B) {
    return std::tie(A.Where->At->File->Path, A.Offset) <
           std::tie(B.Where->At->File->Path, B.Offset);
  });
  return Open;
}

} // namespace everyflag
