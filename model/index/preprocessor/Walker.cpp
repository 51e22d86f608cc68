#include "model/index/preprocessor/Walker.h"

#include "model/index/preprocessor/Expression.h"
#include "model/index/preprocessor/Predefined.h"
#include "model/support/Invariant.h"
#include "llvm/Support/Path.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag {

Cond Visit::evaluated(uint32_t Index) const {
  const Arm &A = File->Arms[Index];
  Cond Result = Arms[A.Parent];
  for (uint32_t Before = A.Previous; Before != 0;
       Before = File->Arms[Before].Previous)
    Result &= !Holds[Before];
  return Result;
}

Visit *Walker::walkUnit(const SourceFile &Main, Environment &Start) {
  Env = &Start;
  Frames.assign(1, Frame(Main, Always));
  return walk(Main, true);
}

std::optional<Limit> Walker::limitReached() const {
  for (const auto &[Id, Used] :
       {std::pair<Limit, uint64_t>{Limit::HeaderReadings, Visits.size()},
        {Limit::MacroComparisons, Compared},
        {Limit::Conditions, Scope.Quick.logic().nodeCount()}})
    if (Used > limit(Id))
      return Id;
  return std::nullopt;
}

const MacroState *Walker::readIn(size_t Depth, Name Macro) {
  Frame &F = Frames[Depth];
  if (const MacroState *Known = F.Current.lookup(Macro))
    return Known;
  const MacroState *Change = F.Writes.lookup(Macro);
  if (Change && Change->Touched.isTrue())
    return Change;
  const MacroState *State =
      Depth == 0 ? Env->initial(Macro)
                 : Scope.Pool.assuming(readIn(Depth - 1, Macro), F.Entered);
  F.Reads[Macro] = State;
  return F.Current[Macro] =
             Change ? Scope.Pool.overlay(State, Always, Change) : State;
}

void Walker::apply(Name Word, Cond When, const MacroState *Change) {
  Frame &F = Frames.back();
  const MacroState *&SoFar = F.Writes[Word];
  SoFar =
      Scope.Pool.overlay(SoFar ? SoFar : Scope.Pool.undefined(), When, Change);
  if (const auto It = F.Current.find(Word); It != F.Current.end())
    It->second = Scope.Pool.overlay(It->second, When, Change);
}

void Walker::write(Name Word, Cond When, const Macro *Meaning) {
  apply(Word, When, Scope.Pool.assign(Scope.Pool.undefined(), Always, Meaning));
}

/// \p Operand has its quotes or brackets.
const Resolution *Walker::resolve(StringRef Operand, const SourceFile &From) {
  Tokenizer &Words = Scope.Project.Words;
  const IncludeKey Key{
      Words.name(Operand.trim("\"<>")),
      Operand.starts_with("<")
          ? nullptr
          : Words.name(llvm::sys::path::parent_path(From.Path))};
  return Frames.back().Headers[Key] = Env->resolve(Key);
}

Visit *Walker::enter(const SourceFile &File, Cond &When) {
  if (File.Guard) {
    const Cond Unseen = When - read(File.Guard)->Defined;
    if (!Scope.Quick.possible(Unseen))
      return nullptr;
    When = Unseen;
  }
  const Memo *Known = findReusable(File, When);
  const Memo &M = Known ? *Known : walkAnew(File, When);
  if (Frames.size() > 1)
    Frames.back().Headers.insert_range(M.Headers);
  for (const auto &[Word, Change] : M.Writes)
    apply(Word, When, Change);
  return M.Result;
}

const Walker::Memo *Walker::findReusable(const SourceFile &File, Cond When) {
  for (const Memo &M : llvm::reverse(Memos[&File]))
    if (llvm::all_of(M.Reads,
                     [&](const auto &R) {
                       ++Compared;
                       return Scope.Pool.agree(read(R.first), R.second, When);
                     }) &&
        llvm::all_of(M.Headers, [&](const auto &H) {
          return Env->resolve(H.first) == H.second;
        }))
      return &M;
  return nullptr;
}

const Walker::Memo &Walker::walkAnew(const SourceFile &File, Cond When) {
  Frames.emplace_back(File, When);
  Visit *V = walk(File, false);
  Frame &Done = Frames.back();
  Memo M{V,
         {Done.Reads.begin(), Done.Reads.end()},
         {Done.Writes.begin(), Done.Writes.end()},
         {Done.Headers.begin(), Done.Headers.end()}};
  Frames.pop_back();
  return Memos[&File].emplace_back(std::move(M));
}

Visit *Walker::walk(const SourceFile &File, bool IsMain) {
  Solver &S = Scope.Quick;
  Visit V;
  V.File = &File;
  V.Arms = V.Holds = std::vector(File.Arms.size(), Never);
  V.Tested.resize(File.Tests.size());
  V.Arms[0] = Always;
  if (File.PragmaOnce)
    write(File.Guard, Always, Scope.Pool.marker());
  if (IsMain)
    for (const Element &Forced : Env->Command.ForcedIncludes)
      follow(V, nullptr, *resolve("\"" + Forced.Text + "\"", File),
             Forced.When);

  // For each arm, where neither it nor one before it in its chain is taken.
  std::vector<Cond> Remaining(File.Arms.size(), Never);
  for (size_t Index = 0; Index < File.Directives.size(); ++Index) {
    const Directive &D = File.Directives[Index];
    if (D.opensChain() || D.continuesChain()) {
      const Arm &A = File.Arms[D.Arm];
      const Cond Open = A.Previous ? Remaining[A.Previous] : V.Arms[A.Parent];
      V.Holds[D.Arm] = test(V, D);
      const Cond Taken =
          Open.isFalse() ? Never : S.simplify(V.Holds[D.Arm], Open);
      V.Arms[D.Arm] = Open & Taken;
      Remaining[D.Arm] = Open - Taken;
      if (V.Arms[D.Arm].isFalse())
        Index = A.Closer - 1;
    } else if (D.Kind == tok::pp_define && D.macro() &&
               Scope.matters(D.macro())) {
      write(D.macro(), V.Arms[D.Arm], Scope.Pool.fromSource({&File, &D}));
    } else if (D.Kind == tok::pp_undef && D.macro() &&
               Scope.matters(D.macro())) {
      write(D.macro(), V.Arms[D.Arm], nullptr);
    } else if (D.Kind == tok::pp_include) {
      include(V, D, D.Operands, V.Arms[D.Arm], 0);
    }
  }
  V.Id = Visits.size();
  EVERYFLAG_INVARIANT(llvm::all_of(V.Inclusions,
                                   [&](const Inclusion &I) {
                                     return !I.Inner || I.Inner->Id < V.Id;
                                   }),
                      "a visit comes after those inside it");
  return &Visits.emplace_back(std::move(V));
}

Cond Walker::test(Visit &V, const Directive &D) {
  const SourceFile &File = *V.File;
  const Arm &A = File.Arms[D.Arm];
  for (uint32_t Index = A.FirstTest; Index < A.EndTest; ++Index)
    V.Tested[Index] = read(File.Tests[Index].At.Word);
  if (D.Kind == tok::pp_else)
    return Always;
  if (D.Kind != tok::pp_if && D.Kind != tok::pp_elif && D.macro()) {
    const Cond Defined = V.Tested[A.FirstTest]->Defined;
    return D.Kind == tok::pp_ifdef || D.Kind == tok::pp_elifdef ? Defined
                                                                : !Defined;
  }
  const auto HasInclude = [&](StringRef Operand) {
    Cond Found = Never;
    for (const Header &H : *resolve(Operand, File))
      Found |= H.When & (H.Kind == HeaderKind::Project
                             ? Always
                             : Scope.Quick.logic().flag(
                                   "has " + H.Path, VariableKind::Probe, true));
    return Found;
  };
  const Evaluation Result =
      evaluate(D.Operands, {Scope.Quick, Scope.Project.Words,
                            [&](Name Macro) { return read(Macro); }, HasInclude,
                            File.Template.has_value()});
  if (!Result.Hole.isFalse())
    V.Holes.emplace_back(D.Arm, Result.Hole);
  if (Result.Reached)
    V.Skipped.push_back({File.place(D.Begin),
                         "this test is too large to work out", Result.Reached});
  if (!Result.Understood)
    V.NotUnderstood.push_back(D.Arm);
  return Result.Holds;
}

void Walker::include(Visit &V, const Directive &D, ArrayRef<Token> Operand,
                     Cond When, unsigned Expansions) {
  if (!Operand.empty() && Operand[0].is(tok::string_literal, tok::less))
    return follow(V, &D, *resolve(spell(Operand), *V.File), When);
  if (Operand.size() != 1 || Expansions == limit(Limit::IncludeMacros)) {
    V.Skipped.push_back(
        {V.File->place(D.Begin),
         "the header that '" + spell(D.Operands) + "' names is not known",
         Operand.size() == 1 ? std::optional(Limit::IncludeMacros)
                             : std::nullopt});
    return;
  }
  for (const auto &[If, Meaning] : read(Operand[0].Word)->Entries)
    if (Meaning && Scope.Quick.possible(If, When))
      include(V, D, Meaning->Body, If & When, Expansions + 1);
}

void Walker::follow(Visit &V, const Directive *At, const Resolution &Headers,
                    Cond When) {
  for (const Header &H : Headers) {
    if (!H.When.isTrue() && !Scope.Quick.possible(H.When, When))
      continue;
    Cond Here = When & H.When;
    Visit *Inner = nullptr;
    const auto Sdk =
        H.Kind == HeaderKind::Vendor ? findVendorHeader(H.Path) : std::nullopt;
    const SourceFile *File =
        H.Kind == HeaderKind::Project ? Scope.load(H.Path) : nullptr;
    if (Sdk) {
      Flags Compiler;
      Compiler.Nvcc = read(Scope.Project.Words.name("__NVCC__"))->Defined;
      for (const auto &[Macro, Outside] :
           macrosOfHeader(*Sdk, Compiler, Scope.Quick.logic(), Scope.Pool))
        write(Scope.Project.Words.name(Macro), Here & Outside.When,
              Outside.Meaning);
    } else if (File) {
      const auto Inside = llvm::count_if(
          Frames, [&](const Frame &F) { return F.File == File; });
      const auto Skip = [&](const llvm::Twine &Reason, Limit Reached) {
        V.Skipped.push_back(
            {V.File->place(At ? At->Begin : 0), Reason.str(), Reached});
      };
      if (Frames.size() >= limit(Limit::IncludeDepth))
        Skip("includes are nested more than " +
                 llvm::Twine(limit(Limit::IncludeDepth)) + " deep",
             Limit::IncludeDepth);
      else if (std::cmp_less_equal(Inside, limit(Limit::SelfIncludes)))
        Inner = limitReached() ? nullptr : enter(*File, Here);
      else if (!File->Guard)
        Skip("this header is inside itself too often to be followed again",
             Limit::SelfIncludes);
    }
    V.Inclusions.push_back({At, Here, &H, Inner});
  }
}

} // namespace everyflag
