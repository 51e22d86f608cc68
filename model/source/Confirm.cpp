#include "model/source/Confirm.h"

#include "model/source/Render.h"

using llvm::ArrayRef;

namespace everyflag {

Confirmer::Confirmer(IndexedBuild &Build, ParseAll Parse)
    : Build(Build), Parse(std::move(Parse)), Plain(Always) {
  for (const VariableKind Kind :
       {VariableKind::Switch, VariableKind::Unknown, VariableKind::Platform,
        VariableKind::Version})
    Plain &= usualValues(Build.Index.logic(), Kind);
}

/// Nothing if the gap rests on so much that is unknown that even Clang's error
/// would prove nothing.
std::optional<Witness> Confirmer::witnessOf(const Gap &G) {
  Solver &S = Build.compiling();
  Logic &L = S.logic();
  const Cond Goal = G.Used - G.Declared;
  const bool InOneFile = llvm::all_of(
      G.Nearby, [&](const Declarer *D) { return D->File == G.At->File; });
  if (!G.In->isClaimed() && !InOneFile)
    return std::nullopt;
  std::optional<Witness> Example = findWitness(S, Goal);
  if (!Example || Example->Certain || !G.In->isClaimed())
    return Example;
  Evaluator Holds(L, Example->Values);
  Cond Known = Always;
  for (const VariableId Id : L.support(Goal))
    if (L.variable(Id).Kind != VariableKind::Unknown)
      Known &= L.equals(Id, L.valueIn(Example->Values, Id));
  return S.implies(Known, Goal) ? Example : std::nullopt;
}

void Confirmer::schedule(std::vector<Trial> &Trials, const Gap &G, Cond Goal,
                         const Configuration &Values) {
  const auto Shared = llvm::find_if(Trials, [&](const Trial &T) {
    return T.Unit == G.In && Evaluator(Build.Index.logic(), T.Values)(Goal);
  });
  if (Shared == Trials.end())
    Trials.push_back({G.In, Values, {&G}});
  else
    Shared->Gaps.push_back(&G);
}

static uint32_t rejectedUse(const Gap &G, const ParseResult &Result) {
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

std::map<const Gap *, uint32_t> Confirmer::run(ArrayRef<Trial> Trials) {
  const std::vector<ParseResult> Results =
      Parse(Trials.size(), [&](size_t Index) {
        ParseInput Input =
            render(Build.Index, *Trials[Index].Unit, Trials[Index].Values);
        for (const Gap *G : Trials[Index].Gaps)
          Input.WithBodies.insert(G->At->File->Path);
        return Input;
      });
  std::map<const Gap *, uint32_t> Rejected;
  for (const auto [T, Result] : llvm::zip(Trials, Results))
    if (!Result.Crashed)
      for (const Gap *G : T.Gaps)
        Rejected[G] = rejectedUse(*G, Result);
  return Rejected;
}

static bool isInScopeOfProject(const Gap &G) {
  return llvm::any_of(
      G.Nearby, [](const Declarer *D) { return D->In != Scope::Namespace; });
}

std::vector<ConfirmedGap> Confirmer::confirm(ArrayRef<Gap> Gaps,
                                             std::vector<Unchecked> &Skipped) {
  std::vector<ConfirmedGap> Open;
  std::vector<Trial> Trials;
  for (const Gap &G : Gaps)
    if (std::optional<Witness> Example = witnessOf(G)) {
      schedule(Trials, G, G.Used - G.Declared, Example->Values);
      Open.push_back({&G, std::move(*Example)});
    }
  const std::map<const Gap *, uint32_t> Rejected = run(Trials);

  Trials.clear();
  const auto Unsettled = [&](const ConfirmedGap &C, const std::string &Why) {
    Skipped.push_back({C.Where->At->File->place(C.Offset),
                       "whether '" + C.Where->What->Word->getName().str() +
                           "' is declared depends on " + Why});
    return true;
  };
  llvm::erase_if(Open, [&](ConfirmedGap &C) {
    const Gap &G = *C.Where;
    const auto It = Rejected.find(&G);
    if (It == Rejected.end() || It->second == NoIndex)
      return true;
    C.Offset = It->second;
    Solver &Any = Build.Index.Scope.S;
    const bool Together = Any.possible(G.Used, G.Declared);
    const Cond Declares = Together ? G.Used & G.Declared : G.Declared;
    const auto Nearest = findNearest(Any, Declares, C.Example.Values);
    if (!Nearest)
      return true;
    if (!isInScopeOfProject(G)) {
      const std::vector<std::string> Without =
          unreadHeaders(Build.Index, *G.In, *Nearest);
      for (const std::string &Header :
           unreadHeaders(Build.Index, *G.In, C.Example.Values)) {
        if (!llvm::is_contained(Without, Header))
          return Unsettled(C, Header + ", which is not read");
        C.Doubt = C.Doubt.empty() ? Header : C.Doubt;
      }
    }
    if (Together)
      schedule(Trials, G, Declares, *Nearest);
    return false;
  });
  for (const auto &[G, Offset] : run(Trials))
    llvm::erase_if(Open, [&](const ConfirmedGap &C) {
      return C.Where == G && Offset != NoIndex &&
             Unsettled(C, "code that Clang cannot parse here");
    });
  llvm::stable_sort(Open, [](const ConfirmedGap &A, const ConfirmedGap &B) {
    return std::tie(A.Where->At->File->Path, A.Offset) <
           std::tie(B.Where->At->File->Path, B.Offset);
  });
  return Open;
}

} // namespace everyflag
