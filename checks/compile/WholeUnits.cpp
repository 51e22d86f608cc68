// Any error that only some configurations of a unit have.

#include "checks/compile/Analyses.h"

#include "model/verify/PairwiseErrors.h"

namespace everyflag {

void checkWholeUnits(Context &C, IndexedBuild &Build) {
  for (const PairwiseError &Found : findPairwiseErrors(
           C.Clang, C.Subject, Build, C.OnlyChangedFiles, C.Results.Skipped)) {
    const SourceFile &File = *Found.In->File;
    Evidence Proof{&Build, Found.When, Found.Example, Found.In, Found.Unit};
    Proof.From = Basis::Clang;
    if (Found.InWholeCover)
      Proof.Caveat = "every configuration that was parsed has the error";
    if (Proof.needsUnknown()) {
      C.drop({File, std::vector{Found.Error.Offset}, Found.Error.Message},
             NeedsUnknown);
      continue;
    }
    Finding &F = C.report(Proof, {File.place(Found.Error.Offset), 1},
                          Found.Error.Message + " " + Proof.phrase());
    restOn(F, File, File.armAt(Found.Error.Offset));
    yieldToOthers(F, Proof);
  }
}

} // namespace everyflag
