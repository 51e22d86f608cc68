// Any error that Clang has in the code which a change affects, or in any arm
// with `--deep`. A plain run compiles only the arms with a sign of a break.

#include "checks/compile/Analyses.h"

#include "model/index/suspects/BreakSigns.h"
#include "model/verify/Render.h"
#include "model/verify/errors/ErrorSearch.h"

namespace everyflag {

static void report(Context &C, IndexedBuild &Build, const FoundError &Found) {
  const SourceFile &File = *Found.In->File;
  const uint32_t Offset = Found.Error.Offset;
  const Suspect S(File, std::vector{Offset}, "this line can fail to compile");
  Evidence Proof{&Build, Found.When, Found.Example, Found.In, Found.Unit};
  Proof.From = Basis::Clang;
  if (Proof.needsUnknown() && !Found.WhateverUnknowns)
    return C.drop(S, NeedsUnknown);
  if (!C.Changed && !C.Deep && !Proof.holds(Build.noSwitches()))
    return C.drop(S, HandDefinedMacro);
  if (!C.Changed && !C.Deep &&
      !Proof.holds(usualValues(Build.Index.logic(), VariableKind::Unknown) &
                   usualValues(Build.Index.logic(), VariableKind::Foreign)))
    return C.drop(S, NeedsUnknown);
  if (!C.Changed && Found.Example.Settings.empty() && !Proof.needsUnknown() &&
      (seesSdk(Build.Index, *Found.Unit, Found.Example.Values) ||
       !unreadHeaders(Build.Index, *Found.Unit, Found.Example.Values).empty()))
    return C.drop(S, DefaultConfiguration);
  if (!Found.IsSound)
    Proof.Caveat = "a header that is not read could declare the name";
  const Token &At = File.token(File.positionAt(Offset));
  Finding &F = C.report(
      Proof, {File.place(Offset), At.Offset == Offset ? At.text().size() : 1},
      Found.Error.Message + " " + Proof.phrase());
  // In code that was released, the header nearly always does.
  if (!Found.IsSound)
    F.Near.LongShot = Proof.Caveat;
  restOn(F, File, File.armAt(Offset));
  yieldToOthers(F, Proof);
}

static void search(Context &C, SearchScope Scope) {
  for (const auto &Build : C.Subject.Builds) {
    const SearchResult Result =
        searchForErrors(C.Clang, C.Subject, *Build, Scope);
    for (const FoundError &Each : Result.Errors)
      report(C, *Build, Each);
    for (const UnjudgedCode &Each : Result.Unjudged)
      C.leaveOpen({*Each.File, std::vector{Each.Offset},
                   "this code compiles in every configuration"},
                  Each.Reason, Each.Reached);
  }
}

void checkWholeArms(Context &C) {
  if (C.Changed) {
    OldRevision Before(C.Changed->Edit, C.Clang, C.LoadOldRevision);
    search(C, {.Sites = C.Changed->Sites,
               .Parses = Limit::ChangeParses,
               .Changed = C.Changed,
               .Before = &Before});
  } else if (C.Deep) {
    search(C, {allSites(C.Subject,
                        [&](const SourceFile &File) {
                          return C.OnlyChangedFiles
                                     ? C.Subject.isChanged(File)
                                     : C.Subject.isAffected(File);
                        }),
               Limit::Parses});
  } else {
    // The suspects of the checks have better odds, so they come first.
    C.afterAnswers([&C] {
      const BreakSigns Signs(C.Subject, C.Clang.foreignNames().Strays,
                             C.Clang.IsExhaustive);
      search(C, {Signs.Sites, Limit::SignParses});
    });
  }
}

} // namespace everyflag
