#include "checks/Context.h"
#include "checks/Repairs.h"

namespace everyflag {
namespace {

bool isZero(const Macro &M) { return M.isWord("0") || M.isWord("false"); }
bool isOne(const Macro &M) { return M.isWord("1") || M.isWord("true"); }

/// `#ifdef X` is sound before a look at X's value, around a change to X, and
/// where it only makes sure that X's header was included.
bool isDeliberate(const SourceFile &File, const MacroTest &Test) {
  const Name Word = Test.At.Word;
  const auto IsWord = [&](const Token &T) { return T.Word == Word; };
  if (llvm::any_of(File.testsOf(Test.Arm), [&](const MacroTest &Other) {
        return IsWord(Other.At) && !Other.ByDefined;
      }))
    return true;
  for (uint32_t Arm = Test.Arm; Arm != 0; Arm = File.nextInChain(Arm)) {
    const bool WhenMissing = (Arm == Test.Arm) == File.isNegated(Test);
    if (llvm::any_of(File.codeIn(Arm), IsWord) ||
        (Arm != Test.Arm && llvm::any_of(File.opener(Arm).Operands, IsWord)))
      return true;
    for (const Directive &D : File.directivesIn(Arm))
      if (llvm::any_of(D.Operands, IsWord) ||
          (WhenMissing && D.Arm == Arm && !File.Arms[Arm].HasCode &&
           D.Kind == tok::pp_error))
        return true;
  }
  return false;
}

void checkTest(Context &C, IndexedBuild &Build, const SourceFile &File,
               size_t Index) {
  const MacroTest &Test = File.Tests[Index];
  auto Proof = findEvidence(Build, Build.valid(), File, [&](const Visit &V) {
    const MacroState *State = V.Tested[Index];
    const Cond Zero = State ? State->where(isZero) : Never;
    if (Zero.isFalse())
      return Never;
    // A lone `#define X 0` may be one of several named constants.
    const Cond Other = State->where(
        [](const Macro &M) { return isOne(M) || M.Value || M.isGenerated(); });
    const Cond Odd = State->where(
        [](const Macro &M) { return !isOne(M) && !isZero(M) && !M.Value; });
    const Cond Reached = V.evaluated(Test.Arm);
    const bool Fits = !Other.isFalse() && Odd.isFalse() &&
                      Build.valid().implies(V.Built & Reached, State->Defined);
    return Fits && !isDeliberate(File, Test) ? Reached & Zero : Never;
  });
  if (!Proof)
    return;
  const Macro &Zero = *Proof->meaning(*Proof->In->Tested[Index]);
  const bool FromBuild =
      Zero.Origin == MacroOrigin::Command || Zero.isGenerated();
  const std::string Word = Test.At.text().str();
  if (!FromBuild)
    Proof->Caveat = "a source defines the macro, and may mean the 0 as a value";
  Finding &F = C.report(*Proof, {File, Test.At},
                        "'" + Word + "' is always defined, and is 0 " +
                            Proof->phrase() + "; test its value, as in '#if " +
                            (File.isNegated(Test) ? "!" : "") + Word + "'");
  noteDefinition(F, Zero, "defined here whether it is on or off");
  if (FromBuild)
    F.Fix = testValue(File, Test);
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
#cmakedefine01 and -DX=$(X) define their macro whether the option is on or
off. A test for being defined is then always true, so the feature stays in when
it is switched off. Test the value instead.

A test is left alone if it gives the macro a default, goes on to read its
value, or only stops the build when the macro's header is missing.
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
});

} // namespace
} // namespace everyflag
