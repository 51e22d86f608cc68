// A bracket that opens under one condition, and closes under another.

#include "checks/compile/Analyses.h"

#include "model/index/suspects/Clashes.h"

namespace everyflag {

static void report(Context &C, const Evidence &Proof,
                   const BracketBalance &Brackets, const Token &Stray) {
  const SourceFile &File = *Proof.In->File;
  Finding &F =
      C.report(Proof, {File, Stray},
               "this '" + Stray.text() + "' " +
                   (Stray.is(tok::l_brace, tok::l_paren) ? "is never closed "
                                                         : "closes nothing ") +
                   Proof.phrase());
  for (const auto &[Arm, Surplus] : Brackets.UnbalancedArms)
    if (File.isConditional(Arm)) {
      restOn(F, File, Arm);
      addNote(F, File.place(File.opener(Arm).Begin),
              Surplus > 0 ? "this arm opens more than it closes"
                          : "this arm closes more than it opens");
    }
}

void checkBrackets(Context &C, IndexedBuild &Build, const SourceFile &File) {
  const BracketBalance Brackets(File);
  if (llvm::none_of(Brackets.UnbalancedArms, [&](const auto &Each) {
        return File.isConditional(Each.first);
      }))
    return;
  bool TooMany = false;
  const auto Proof =
      findEvidence(Build, Build.compiling(), File, [&](const Visit &V) {
        const std::optional<Cond> Off = Brackets.whereOff(V);
        TooMany |= !Off;
        return Off.value_or(Never);
      });
  if (TooMany)
    C.leaveOpen({Place{File.Path}, "the brackets always balance"},
                "too many arms have brackets without partners",
                Limit::BracketSums);
  if (!Proof)
    return;
  Evaluator Holds(Build.Index.logic(), Proof->Example.Values);
  const Token &Stray = *Brackets.stray(*Proof->In, Holds);
  const Suspect S(File, Stray,
                  "this '" + Stray.text() + "' can lack its partner");
  // Brackets have to balance also where no macro from outside is defined.
  if (Proof->needsUnknown() &&
      !Holds(usualValues(Build.Index.logic(), VariableKind::Unknown)))
    return C.drop(S, NeedsUnknown);
  if (!Holds(Build.noSwitches()))
    return C.drop(S, HandDefinedMacro);
  const Cond Sound = Proof->Unit->whereReaching(*Proof->In) - Proof->When;
  C.verify(
      S, *Proof, unbalancedBrackets(File, Build.Index.Scope.S.possible(Sound)),
      [&C, Brackets, &Stray](const Evidence &Shown, const Answer &) {
        report(C, Shown, Brackets, Stray);
      },
      "", Sound);
}

} // namespace everyflag
