// A build file that only some configurations read, and that has a syntax error.

#include "checks/compile/Analyses.h"

namespace everyflag {

void checkBuildFiles(Context &C, IndexedBuild &Build) {
  for (const BuildFault &Fault : Build.Model.Faults) {
    const auto Example = findWitness(Build.valid(), Fault.When);
    if (!Example)
      continue;
    Evidence Proof{&Build, Fault.When, *Example, nullptr, nullptr};
    Proof.RestsOn = Facts::None;
    Finding &F = C.report(Proof, {Fault.Where, 1},
                          Fault.Message + ", which stops the build tool " +
                              Proof.phrase());
    F.Reproduce = invocationOf(Build.Model, F.Witness, "");
  }
}

} // namespace everyflag
