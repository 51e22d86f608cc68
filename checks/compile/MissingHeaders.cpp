// A header that is included where the build does not provide it.

#include "checks/compile/Analyses.h"

#include "model/build/Spelling.h"
#include "model/index/suspects/MissingHeaders.h"
#include "llvm/Support/Path.h"

namespace everyflag {

static bool isOutputOfCommand(Tree &Files, const BuildModel &Build,
                              llvm::StringRef Header) {
  const llvm::StringRef Name = llvm::sys::path::filename(Header);
  return llvm::any_of(Build.FilesRead.keys(), [&](llvm::StringRef File) {
    const llvm::StringRef Text = textOf(Files, File);
    return llvm::any_of(placesOf(Text, Name), [&](size_t At) {
      return leadUpTo(Text, At).contains("OUTPUT ");
    });
  });
}

/// False if it is not reported.
static bool examine(Context &C, IndexedBuild &Build, const SourceFile &File,
                    const MissingHeader &H, const Suspect &S) {
  auto Proof = findEvidence(Build, Build.compiling(), File,
                            [&](const Visit &V) { return H.Where.lookup(&V); });
  if (!Proof)
    return false;
  Proof->RestsOn = Facts::IncludeFolders;
  const Uncertainties Unread = Proof->grounds().Unread;
  if (Proof->needsUnknown())
    C.drop(S, NeedsUnknown);
  else if (!Unread.empty())
    C.leaveOpen(S, Unread.front().Reason, Unread.front().Reached);
  else if (H.Package.empty() && !Proof->machine().empty())
    C.drop(S, UnusualMachine);
  else if (isOutputOfCommand(C.Subject.Code.Files, Build.Model, H.Spelling))
    C.drop(S, MayBeGenerated);
  else {
    if (!H.Package.empty())
      Proof->Caveat = "the compiler's own folders may have the header";
    Finding &F = C.report(
        *Proof, {File, *H.At},
        H.Spelling +
            (H.Package.empty() ? " cannot be found "
                               : " is included without " + H.Package + " ") +
            Proof->phrase());
    restOn(F, File, H.At->Arm);
    F.Subject = H.Package;
    F.Anchor = Place{Build.Model.File};
    yieldToOthers(F, *Proof);
    return true;
  }
  return false;
}

void checkMissingHeaders(Context &C, IndexedBuild &Build) {
  MissingHeaders Headers(C.Subject, Build);
  // One missing package or folder is one fault, however many files need it.
  llvm::StringSet<> Reported;
  C.forEachFile(Build, [&](const SourceFile &File) {
    if (!Build.Index.claims(&File))
      return;
    for (const MissingHeader &H : Headers.in(File)) {
      const Suspect S(File, *H.At, H.Spelling + " can be missing");
      if (Reported.contains(H.Cause))
        C.drop(S, SameCause);
      else if (examine(C, Build, File, H, S))
        Reported.insert(H.Cause);
    }
  });
}

} // namespace everyflag
