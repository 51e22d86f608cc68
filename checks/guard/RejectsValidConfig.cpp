#include "checks/Context.h"
#include "model/index/suspects/TranslatedBackEnds.h"

namespace everyflag {
namespace {

constexpr Exemption StatesConstraint{
    "states-constraint",
    "The `#error` does not simply demand one option's macro, but refuses a "
    "combination of options, a probe's result, a compiler, a platform or a "
    "version, so it says which configurations are valid."};
constexpr Exemption UnusualMachine{
    "unusual-machine",
    "A valid configuration reaches the `#error` only with an unusual platform, "
    "compiler or SDK version, which the project need not support."};

void checkReached(Context &C, IndexedBuild &Build, const ErrorDirective &S) {
  const Directive &Guard = S.At->Arm == 0 ? *S.At : S.File->opener(S.At->Arm);
  const Suspect Rejects(*S.File, std::vector{Guard.Begin, S.At->Begin},
                        "this #error rejects a valid configuration");
  if (S.Kind == ErrorDirectiveKind::Constraint)
    return C.drop(Rejects, StatesConstraint);
  auto Proof = findEvidence(Build, Build.valid(), *S.File, [&](const Visit &V) {
    return V.Claimed ? V.Arms[S.At->Arm] : Never;
  });
  if (!Proof || C.dropIfUncertain(Rejects, *Proof))
    return;
  if (Proof->Example.Exotic)
    return C.drop(Rejects, UnusualMachine);
  const bool BesideCode = S.Kind == ErrorDirectiveKind::BesideCode;
  // An `#else` says what to do once all that works has been tried.
  const bool IsLastResort = !BesideCode && Guard.Kind == tok::pp_else;
  if (IsLastResort)
    Proof->Caveat = "the #error may be the project's way to refuse the options";
  Finding &F =
      C.report(*Proof, {*S.File, BesideCode ? *S.At : Guard},
               (BesideCode ? "this #error stops a valid configuration "
                           : "this guard rejects a valid configuration ") +
                   Proof->phrase());
  if (IsLastResort)
    F.Shares = {"refusal of " + F.Build + " " + F.Condition};
  F.Notes.push_back(
      {S.File->place((BesideCode ? Guard : *S.At).Begin),
       BesideCode ? "its arm also holds code, which can never be compiled"
                  : "the build stops here"});
  if (const SourceFile *Main = Proof->Unit->Root->File; Main != S.File)
    F.Notes.push_back({Main->place(0), "in the unit that starts here"});
  for (const auto &[Outer, When] : Proof->Unit->visits())
    for (const Inclusion &I : Outer->Inclusions)
      if (I.Inner == Proof->In && I.At && Proof->holds(When & I.When))
        restOn(F, *Outer->File, I.At->Arm);
}

bool isZero(const Macro &M) { return M.isWord("0"); }

bool isZeroOrOne(const MacroState &State) {
  const auto IsOther = [](const Macro &M) {
    return !M.isWord("0") && !M.isWord("1");
  };
  return !State.where(isZero).isFalse() && State.where(IsOther).isFalse();
}

void reportUntranslated(Context &C, IndexedBuild &Build, const Visit &V,
                        const Directive &Error, const MacroTest &Test,
                        const TranslatedBackEnd &Other) {
  const SourceFile &File = *V.File;
  Finding &F = C.report(
      Basis::Heuristic, {File, File.opener(Error.Arm)},
      "this guard rejects a build that has only " + Other.Switch->getName() +
          ", wherever this file is included untranslated; test '!" +
          Test.At.text() + " && !" + Other.Switch->getName() + "'");
  F.Notes.push_back(
      {File.place(Error.Begin),
       "'" + Test.At.text().str() + "' is 0 in that build, which stops here"});
  F.Notes.push_back({Other.Step,
                     "that build compiles sources that a tool makes, "
                     "which may include this file"});
  Evidence{&Build, Other.When, Other.Example, &V, nullptr}.describe(F);
}

/// `#if !X` and `#error` that no unit reaches, on a macro that can be 0.
void checkUnreached(Context &C, IndexedBuild &Build, const SourceFile &File,
                    const Directive &Error) {
  const MacroTest *Test = soleTest(File, Error.Arm);
  if (!Test || Test->ByDefined || Test->Arm != Error.Arm ||
      !File.isNegated(*Test))
    return;
  for (const Visit *V : Build.Index.visitsOf(&File)) {
    const MacroState *State = V->Tested[Test - File.Tests.data()];
    if (!State || V->Built.isFalse() || !isZeroOrOne(*State))
      continue;
    if (const auto Other =
            findTranslatedBackEnd(Build, File, *Test, State->where(isZero)))
      reportUntranslated(C, Build, *V, Error, *Test, *Other);
    else
      C.report(Basis::Advice, {File, File.opener(Error.Arm)},
               "this guard rejects anyone who includes the file while '" +
                   Test->At.text() + "' is 0; no target of this build does")
          .Build = Build.Model.File;
    return;
  }
}

void run(Context &C) {
  C.forEachFile([&](IndexedBuild &Build, const SourceFile &File) {
    for (const Directive &D : File.Directives) {
      if (D.Kind != tok::pp_error)
        continue;
      const auto *Reached =
          llvm::find_if(Build.errorDirectives(),
                        [&](const ErrorDirective &S) { return S.At == &D; });
      if (Reached == Build.errorDirectives().end())
        checkUnreached(C, Build, File, D);
      else
        checkReached(C, Build, *Reached);
    }
  });
}

const Registration Registered({
    .Id = "guard-rejects-valid-config",
    .Finds = "an #error that a configuration which the build accepts runs into",
    .Details = R"(
The build files accept the options, and then a source file refuses them. It is
reported when the #error demands one macro that an option sets, or when its arm
also holds code. Widen the guard, leave the file out of that configuration, or
refuse the options in the build files. It is a warning if the #error is alone in
an #else, since that may be how the project refuses them.

Any other #error is read as a constraint: the configurations that reach it are
not valid, and no check reports on them.

An `#if !X` with an #error that no target reaches is a note, since a user who
includes the file while X is 0 would. It is a warning if X is one GPU back end's
switch and the other back end's sources come from a translator such as hipify,
because those sources may include the file.
)",
    .Bad = R"(
// Built for both back ends.
#if !USE_CUDA
#error "needs a GPU back end"
#endif
)",
    .Good = R"(
#if !USE_CUDA && !USE_ROCM
#error "needs a GPU back end"
#endif
)",
    .Run = run,
    .Exemptions = {&StatesConstraint, &UnusualMachine},
});

} // namespace
} // namespace everyflag
