// A name that two arms declare together.

#include "checks/compile/Analyses.h"

#include "model/index/suspects/Clashes.h"

namespace everyflag {

static void report(Context &C, const Evidence &Proof,
                   const Redeclaration &Pair) {
  const SourceFile &File = *Proof.In->File;
  const uint32_t FirstArm = File.armAt(Pair.First->Offset);
  Finding &F = C.report(Proof, {File, *Pair.Second},
                        "'" + Pair.Second->text() + "' is declared twice " +
                            Proof.phrase());
  F.Notes.push_back(
      {File.place(Pair.First->Offset),
       File.isConditional(FirstArm)
           ? "declared here too if " + File.spellCondition(FirstArm)
           : "declared here first"});
  restOn(F, File, FirstArm);
  restOn(F, File, File.armAt(Pair.Second->Offset));
}

void checkRedeclarations(Context &C, IndexedBuild &Build,
                         const SourceFile &File) {
  std::map<std::pair<uint32_t, uint32_t>, std::optional<Evidence>> ByArms;
  for (const Redeclaration &Pair :
       findRedeclarations(File, C.Subject.names().outline(File))) {
    const uint32_t One = File.armAt(Pair.First->Offset),
                   Other = File.armAt(Pair.Second->Offset);
    const auto [It, New] = ByArms.try_emplace({One, Other});
    if (New)
      It->second =
          findEvidence(Build, Build.compiling(), File, [&](const Visit &V) {
            const Cond Both = V.Arms[One] & V.Arms[Other];
            return Build.compiling().possible(Both & V.Built, Build.plain()) &&
                           Build.compiling().possible(!Both, V.Built)
                       ? Both
                       : Never;
          });
    const std::optional<Evidence> &Proof = It->second;
    if (!Proof)
      continue;
    Suspect S(File, *Pair.Second,
              "'" + Pair.Second->text() + "' can be declared twice");
    S.DecidedBy = {{&File, One}};
    if (!C.dropIfUncertain(S, *Proof))
      C.verify(
          S, *Proof, redeclaredName({File, *Pair.Second}),
          [&C, Pair](const Evidence &Shown, const Answer &) {
            report(C, Shown, Pair);
          },
          causeOf(Pair.Second),
          Proof->Unit->whereReaching(*Proof->In) - Proof->When);
  }
}

} // namespace everyflag
