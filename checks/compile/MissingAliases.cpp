// In a project that ports itself with macros such as `#define hipFree
// cudaFree`, a name that has no such macro.

#include "checks/compile/Analyses.h"

#include "checks/port/Foreign.h"

namespace everyflag {

void checkMissingAliases(Context &C, IndexedBuild &Build) {
  if (!portsByAliases(C.Subject.Code))
    return;
  const auto Reported = std::make_shared<llvm::StringSet<>>();
  C.forEachFile(Build, [&](const SourceFile &File) {
    const auto Report = [&C, &File, Reported](const Mention &M,
                                              const Evidence &Proof) {
      if (!Reported->insert(M.Row->Name).second)
        return C.drop(foreignSuspect(File, M), SameCause);
      Finding &F =
          C.report(Proof, {File, *M.At},
                   "'" + M.Row->Name + "' has no alias " + Proof.phrase() +
                       "; define it as " + M.Row->Counterpart);
      restOn(F, File, M.Arm);
      F.Subject = M.Row->Name;
      F.Anchor = Place{Proof.Build->Model.File};
    };
    if (Build.Index.claims(&File))
      verifyForeignNames(
          C, Build, File,
          [](const Mention &M) { return !M.Row->Counterpart.empty(); }, Report);
  });
}

} // namespace everyflag
