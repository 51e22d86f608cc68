#include "checks/Context.h"
#include "checks/Repairs.h"

namespace everyflag {
namespace {

constexpr Exemption ReadsValue{"reads-value",
                               "The condition or its arms go on to use the "
                               "macro, so its value is not ignored."};
constexpr Exemption ChangesMacro{
    "changes-macro",
    "An arm defines or undefines the macro, as when it gives it a default, so "
    "being defined is the right thing to test."};
constexpr Exemption RequiresHeader{
    "requires-header",
    "The arm for an undefined macro holds an `#error` and no code, so the test "
    "only makes sure that the macro's header was included."};
constexpr Exemption NamedConstant{
    "named-constant",
    "The macro is 0 in every configuration and is not generated, so it is a "
    "named constant rather than a switch."};

/// A build writes its own words for true and false, where a template has `@X@`.
bool isBuildWord(const Macro &M, llvm::ArrayRef<llvm::StringRef> Words) {
  return (M.isGenerated() || M.Origin == MacroOrigin::Command) &&
         llvm::any_of(Words, [&](llvm::StringRef W) { return M.isWord(W); });
}
bool isOffWord(const Macro &M) {
  return isBuildWord(M, {"OFF", "Off", "FALSE", "False", "NO"});
}
bool isZero(const Macro &M) {
  return M.isWord("0") || M.isWord("false") || isOffWord(M);
}
bool isOne(const Macro &M) {
  return M.isWord("1") || M.isWord("true") ||
         isBuildWord(M, {"ON", "On", "TRUE", "True", "YES"});
}

/// Why the test is meant to ask for the macro's presence; null if nothing shows
/// that.
const Exemption *whyDeliberate(const SourceFile &File, const MacroTest &Test) {
  const Name Word = Test.At.Word;
  const auto IsWord = [&](const Token &T) { return T.Word == Word; };
  if (llvm::any_of(File.testsOf(Test.Arm), [&](const MacroTest &Other) {
        return IsWord(Other.At) && !Other.ByDefined;
      }))
    return &ReadsValue;
  for (uint32_t Arm = Test.Arm; Arm != 0; Arm = File.nextInChain(Arm)) {
    const bool WhenMissing = (Arm == Test.Arm) == File.isNegated(Test);
    if (llvm::any_of(File.codeIn(Arm), IsWord) ||
        (Arm != Test.Arm && llvm::any_of(File.opener(Arm).Operands, IsWord)))
      return &ReadsValue;
    for (const Directive &D : File.directivesIn(Arm)) {
      if (llvm::any_of(D.Operands, IsWord))
        return (D.Kind == tok::pp_define || D.Kind == tok::pp_undef) &&
                       IsWord(D.Operands.front())
                   ? &ChangesMacro
                   : &ReadsValue;
      if (WhenMissing && D.Arm == Arm && !File.Arms[Arm].HasCode &&
          D.Kind == tok::pp_error)
        return &RequiresHeader;
    }
  }
  return nullptr;
}

bool canBeOn(const Macro &M) { return isOne(M) || M.Value || M.isGenerated(); }
bool isNoSwitch(const Macro &M) { return !isOne(M) && !isZero(M) && !M.Value; }

void checkTest(Context &C, IndexedBuild &Build, const SourceFile &File,
               size_t Index) {
  const MacroTest &Test = File.Tests[Index];
  const Exemption *Excuse = nullptr;
  auto Proof = findEvidence(Build, Build.valid(), File, [&](const Visit &V) {
    const MacroState *State = V.Tested[Index];
    const Cond Zero = State ? State->where(isZero) : Never;
    if (Zero.isFalse() || !State->where(isNoSwitch).isFalse())
      return Never;
    // `#cmakedefine X OFF` writes that word where X is on.
    const bool IsConstant =
        State->where(canBeOn).isFalse() ||
        (!State->where(isOffWord).isFalse() && State->where(isOne).isFalse());
    const Cond Reached = V.evaluated(Test.Arm);
    if ((IsConstant && !C.isWatched(File)) ||
        !Build.valid().implies(V.Built & Reached, State->Defined))
      return Never;
    const Exemption *Why =
        IsConstant ? &NamedConstant : whyDeliberate(File, Test);
    if (Why && C.isWatched(File) &&
        Build.valid().possible(V.Built, Reached & Zero))
      Excuse = Why;
    return Why ? Never : Reached & Zero;
  });
  if (!Proof) {
    if (Excuse)
      C.drop({File, Test.At,
              "'" + Test.At.text() + "' is taken for on where it is 0"},
             *Excuse);
    return;
  }
  const Macro &Zero = *Proof->meaning(*Proof->In->Tested[Index]);
  const bool FromBuild =
      Zero.Origin == MacroOrigin::Command || Zero.isGenerated();
  const std::string Word = Test.At.text().str();
  if (!FromBuild)
    Proof->Caveat = "a source defines the macro, and may mean the 0 as a value";
  // `#if` takes ON and OFF alike for 0.
  const bool IsWord = isOffWord(Zero);
  Finding &F = C.report(
      *Proof, {File, Test.At},
      "'" + Word + "' is always defined, and is " +
          (IsWord ? Zero.Body[0].text() : "0") + " " + Proof->phrase() +
          (IsWord ? "; define it only where it is on, as #cmakedefine does"
                  : "; test its value, as in '#if " +
                        ((File.isNegated(Test) ? "!" : "") + Word) + "'"));
  noteDefinition(F, Zero, "defined here whether it is on or off");
  if (FromBuild && !IsWord)
    F.Fix = testValue(File, Test);
  else
    F.Shares = {"definedness of " + Word, FewFindings};
}

void run(Context &C) {
  C.forEachFile([&](IndexedBuild &Build, const SourceFile &File) {
    for (const auto [Index, Test] : llvm::enumerate(File.Tests))
      if (Test.ByDefined)
        checkTest(C, Build, File, Index);
  });
}

const Registration Registered({
    .Id = "guard-always-defined",
    .Finds = "#ifdef or defined on a macro that is always defined, to 0 or 1",
    .Details = R"(
#cmakedefine01 and -DX=$(X) define their macro whether the option is on or off.
A test for being defined is then always true, so the feature stays in when it is
switched off. Test the value instead. `#define X @X@` has the same fault, but its
value is a word such as OFF, so change that line to `#cmakedefine X`.

It is a warning when a source file defines the macro, since the 0 may be meant
as a value there.
)",
    .Bad = R"(
// config.h.in has: #cmakedefine01 USE_LOG
#ifdef USE_LOG
  log_start();
#endif
)",
    .Good = R"(
#if USE_LOG
  log_start();
#endif
)",
    .Run = run,
    .Exemptions = {&ReadsValue, &ChangesMacro, &RequiresHeader, &NamedConstant},
});

} // namespace
} // namespace everyflag
