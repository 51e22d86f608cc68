#include "checks/Context.h"
#include "model/packages/Api.h"

namespace everyflag {
namespace {

void reportReached(Context &C, IndexedBuild &Build, const ErrorDirective &S) {
  const auto Proof =
      findEvidence(Build, Build.valid(), *S.File, [&](const Visit &V) {
        return V.Claimed ? V.Arms[S.At->Arm] : Never;
      });
  if (!Proof || Proof->Example.Exotic || !Proof->Example.Certain)
    return;
  const Directive &Guard = S.At->Arm == 0 ? *S.At : S.File->opener(S.At->Arm);
  const bool BesideCode = S.Kind == ErrorDirectiveKind::BesideCode;
  Finding &F =
      C.report(*Proof, {*S.File, BesideCode ? *S.At : Guard},
               (BesideCode ? "this #error stops a valid configuration "
                           : "this guard rejects a valid configuration ") +
                   Proof->phrase());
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

bool isZeroOrOne(const MacroState &State) {
  const auto IsZero = [](const Macro &M) { return M.isWord("0"); };
  const auto IsOther = [](const Macro &M) {
    return !M.isWord("0") && !M.isWord("1");
  };
  return !State.where(IsZero).isFalse() && State.where(IsOther).isFalse();
}

bool usesApiOf(const SourceFile &File, Vendor Owner) {
  return llvm::any_of(File.Code, [&](const Token &T) {
    return T.is(tok::identifier) && findApiName(T.text()) &&
           vendorOfName(T.text()) == Owner;
  });
}

/// A translator such as hipify makes the other back end's sources, and any of
/// them might include this file as it is.
bool reportUntranslated(Context &C, IndexedBuild &Build, const SourceFile &File,
                        const Directive &Error, const Visit &V,
                        const MacroTest &Test, const MacroState &State) {
  const std::optional<Vendor> Owner = vendorOfSwitch(Test.At.text());
  if (!Owner || !usesApiOf(File, *Owner))
    return false;
  const Cond Off = State.where([](const Macro &M) { return M.isWord("0"); });
  for (const auto &[Other, Sites] : Build.Index.Scope.GeneratedMacros) {
    if (vendorOfSwitch(Other->getName()).value_or(*Owner) == *Owner)
      continue;
    const Cond On = Build.Index.after(*Sites.front().File, Other)
                        ->where([](const Macro &M) { return !M.isWord("0"); });
    for (const auto &[Step, Reason, Touches, Translated, Reached] :
         unreadFor(Build.Model, Facts::Sources)) {
      const Cond When = On & Off & Translated;
      const auto Example = Build.valid().implies(Translated, On)
                               ? findWitness(Build.valid(), When)
                               : std::nullopt;
      if (!Example)
        continue;
      Finding &F = C.report(
          Basis::Heuristic, {File, File.opener(Error.Arm)},
          "this guard rejects a build that has only " + Other->getName() +
              ", wherever this file is included untranslated; test '!" +
              Test.At.text() + " && !" + Other->getName() + "'");
      F.Notes.push_back({File.place(Error.Begin),
                         "'" + Test.At.text().str() +
                             "' is 0 in that build, which stops here"});
      F.Notes.push_back({Step, "that build compiles sources that a tool makes, "
                               "which may include this file"});
      Evidence{&Build, When, *Example, &V, nullptr}.describe(F);
      return true;
    }
  }
  return false;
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
    if (!reportUntranslated(C, Build, File, Error, *V, *Test, *State))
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
      else if (Reached->Kind != ErrorDirectiveKind::Constraint)
        reportReached(C, Build, *Reached);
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
refuse the options in the build files.

An #error that stands alone under two or more options, or that is about a
probe, compiler, platform or version, is read as a constraint: the
configurations that reach it are not valid, and no check reports on them.

It is a warning when one GPU back end's header demands that back end, and the
other back end's sources come from a translator such as hipify. Any other
`#if !X` with an #error on a 0/1 macro is a note.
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
});

} // namespace
} // namespace everyflag
