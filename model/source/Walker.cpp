#include "model/source/Walker.h"

#include "model/source/Expression.h"
#include "model/source/Predefined.h"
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
  Table.clear();
  Frames.assign(1, Frame(Main));
  return walk(Main, Always, true);
}

const MacroState *Walker::current(Name Macro) {
  const MacroState *State = Table.lookup(Macro);
  return State ? State : Env->initial(Macro);
}

const MacroState *Walker::read(Name Macro) {
  const MacroState *State = current(Macro);
  Frames.back().Macros.try_emplace(Macro, State);
  return State;
}

void Walker::write(Name Word, Cond When, const Macro *Meaning) {
  const MacroState *State = Scope.Pool.assign(read(Word), When, Meaning);
  Table[Word] = State;
}

/// \p Operand has its quotes or brackets.
const Resolution *Walker::resolve(StringRef Operand, const SourceFile &From) {
  Tokenizer &Words = Scope.Project.Words;
  const IncludeKey Key{
      Words.name(Operand.trim("\"<>")),
      Words.name(Operand.starts_with("<")
                     ? ""
                     : llvm::sys::path::parent_path(From.Path))};
  return Frames.back().Headers[Key] = Env->resolve(Key);
}

Visit *Walker::enter(const SourceFile &File, Cond When) {
  if (File.Guard) {
    const Cond Seen = read(File.Guard)->Defined;
    if (!Scope.S.possible(When, !Seen))
      return nullptr;
    if (Scope.S.possible(When, Seen))
      When &= !Seen;
  }
  if (Visit *Known = recall(File, When))
    return Known;
  Frames.emplace_back(File);
  Visit *V = walk(File, When, false);
  remember(V);
  return V;
}

Visit *Walker::recall(const SourceFile &File, Cond When) {
  for (const Memo &M : llvm::reverse(Memos[{&File, When.literal()}])) {
    if (!llvm::all_of(M.Reads,
                      [&](auto &R) { return current(R.first) == R.second; }) ||
        !llvm::all_of(M.Headers, [&](auto &H) {
          return Env->resolve(H.first) == H.second;
        }))
      continue;
    if (Frames.size() > 1) {
      Frames.back().Macros.insert_range(M.Reads);
      Frames.back().Headers.insert_range(M.Headers);
    }
    for (const auto &[Macro, State] : M.Writes)
      Table[Macro] = State;
    return M.Result;
  }
  return nullptr;
}

void Walker::remember(Visit *V) {
  const Frame Done = std::move(Frames.back());
  Frames.pop_back();
  Memo M{V,
         {Done.Macros.begin(), Done.Macros.end()},
         {},
         {Done.Headers.begin(), Done.Headers.end()}};
  for (const auto &[Macro, Before] : M.Reads)
    if (current(Macro) != Before)
      M.Writes.emplace_back(Macro, current(Macro));
  if (Frames.size() > 1) {
    Frames.back().Macros.insert_range(M.Reads);
    Frames.back().Headers.insert_range(M.Headers);
  }
  Memos[{V->File, V->Arms[0].literal()}].push_back(std::move(M));
}

Visit *Walker::walk(const SourceFile &File, Cond When, bool IsMain) {
  Solver &S = Scope.S;
  Visit V;
  V.File = &File;
  V.Arms = V.Holds = std::vector(File.Arms.size(), Never);
  V.Tested.resize(File.Tests.size());
  V.Arms[0] = When;
  if (File.PragmaOnce)
    write(File.Guard, When, Scope.Pool.fromCommand("once"));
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
    } else if (D.Kind == tok::pp_define && D.macro()) {
      write(D.macro(), V.Arms[D.Arm], Scope.Pool.fromSource({&File, &D}));
    } else if (D.Kind == tok::pp_undef && D.macro()) {
      write(D.macro(), V.Arms[D.Arm], nullptr);
    } else if (D.Kind == tok::pp_include) {
      include(V, D, D.Operands, V.Arms[D.Arm], 0);
    }
  }
  V.Id = Visits.size();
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
                             : Scope.S.logic().flag("has " + H.Path,
                                                    VariableKind::Probe, true));
    return Found;
  };
  const Outcome Result =
      evaluate(D.Operands, {Scope.S, Scope.Project.Words,
                            [&](Name Macro) { return read(Macro); }, HasInclude,
                            File.Template.has_value()});
  if (!Result.Hole.isFalse())
    V.Holes.emplace_back(D.Arm, Result.Hole);
  if (!Result.Understood)
    V.NotUnderstood.push_back(D.Arm);
  return Result.Holds;
}

void Walker::include(Visit &V, const Directive &D, ArrayRef<Token> Operand,
                     Cond When, unsigned Expansions) {
  constexpr unsigned MaxExpansions = 8;
  if (!Operand.empty() && Operand[0].is(tok::string_literal, tok::less))
    return follow(V, &D, *resolve(spell(Operand), *V.File), When);
  if (Operand.size() != 1 || Expansions == MaxExpansions) {
    V.Skipped.push_back(
        {V.File->place(D.Begin),
         "the header that '" + spell(D.Operands) + "' names is not known"});
    return;
  }
  for (const auto &[If, Meaning] : read(Operand[0].Word)->Entries)
    if (Meaning && Scope.S.possible(If, When))
      include(V, D, Meaning->Body, If & When, Expansions + 1);
}

void Walker::follow(Visit &V, const Directive *At, const Resolution &Headers,
                    Cond When) {
  for (const Header &H : Headers) {
    if (!H.When.isTrue() && !Scope.S.possible(H.When, When))
      continue;
    const Cond Here = When & Scope.S.simplify(H.When, When);
    Visit *Inner = nullptr;
    const auto Sdk =
        H.Kind == HeaderKind::Vendor ? findVendorHeader(H.Path) : std::nullopt;
    const SourceFile *File =
        H.Kind == HeaderKind::Project ? Scope.load(H.Path) : nullptr;
    if (Sdk) {
      Flags Compiler;
      Compiler.Nvcc = read(Scope.Project.Words.name("__NVCC__"))->Defined;
      for (const auto &[Macro, Outside] :
           macrosOfHeader(*Sdk, Compiler, Scope.S.logic(), Scope.Pool))
        write(Scope.Project.Words.name(Macro), Here & Outside.When,
              Outside.Meaning);
    } else if (File) {
      const auto Inside = llvm::count_if(
          Frames, [&](const Frame &F) { return F.File == File; });
      if (Frames.size() >= MaxIncludeDepth)
        V.Skipped.push_back({V.File->place(At ? At->Begin : 0),
                             "includes are nested more than " +
                                 std::to_string(MaxIncludeDepth) + " deep"});
      else if (Inside <= MaxSelfInclusions)
        Inner = enter(*File, Here);
    }
    V.Inclusions.push_back({At, Here, &H, Inner});
  }
}

} // namespace everyflag
