// A source that a build lists, or a header of the project that a file includes,
// and that does not exist.

#include "checks/compile/Analyses.h"

#include "model/build/Builds.h"
#include "model/build/Spelling.h"
#include "model/build/Unread.h"
#include "model/index/suspects/AbsentFiles.h"
#include "llvm/Support/Path.h"

namespace everyflag {

/// Whether the change deletes a file whose path ends in \p Ending.
static bool isDeleted(const Context &C, llvm::StringRef Ending) {
  return C.Changed && llvm::any_of(C.Changed->Edit, [&](const auto &Each) {
           return Each.second.IsDeleted && Each.first.ends_with(Ending);
         });
}

static void checkSource(Context &C, IndexedBuild &Build,
                        const Uncertainty &Absent) {
  Tree &Files = C.Subject.Code.Files;
  const llvm::StringRef Path = Absent.AbsentSource,
                        Name = llvm::sys::path::filename(Path);
  const bool WasThere = isDeleted(C, Path);
  if (Files.isVendored(Path) ||
      (!WasThere && !Files.isFolder(llvm::sys::path::parent_path(Path))))
    return;
  const Place Where = findInBuild(Files, Build.Model, Name);
  const Suspect S(Where, "the source " + Name + " is missing");
  const auto Example = findWitness(Build.valid(), Absent.When);
  if (!Example || Where.Column == 0)
    return;
  Evidence Proof{&Build, Absent.When, *Example, nullptr, nullptr};
  if (!WasThere && mayBeGenerated(C.Subject, Build.Model, Path, 1))
    return C.drop(S, MayBeGenerated);
  if (!C.Changed && Example->Settings.empty())
    return C.drop(S, DefaultConfiguration);
  if (C.dropIfUncertain(S, Proof))
    return;
  if (!WasThere)
    Proof.Caveat = "a step that is not read may write the file";
  Finding &F = C.report(Proof, {Where, Name.size()},
                        "the source " + relativePath(Files.root(), Path) +
                            " does not exist, and is listed " + Proof.phrase());
  F.Subject = Name;
  if (llvm::any_of(Build.Model.FilesRead.keys(), [&](llvm::StringRef File) {
        return textOf(Files, File).contains_insensitive("add_custom_command");
      }))
    F.Near.LongShot = Proof.Caveat;
}

static void checkInclude(Context &C, IndexedBuild &Build,
                         const SourceFile &File, const Inclusion &I) {
  const std::string &Spelling = I.Found->Path;
  const bool WasThere = isDeleted(C, "/" + Spelling) ||
                        llvm::any_of(C.Uncommitted, [&](llvm::StringRef Path) {
                          return Path.ends_with("/" + Spelling);
                        });
  if (!WasThere && !looksLikeOwnHeader(C.Subject, File, *I.At, Spelling))
    return;
  // Such a test has the last word.
  if (llvm::any_of(File.stepsTo(I.At->Arm), [&](SourceFile::Step Step) {
        return llvm::StringRef(File.spell(File.opener(Step.Arm)))
            .contains("__has_include");
      }))
    return;
  const Suspect S(File, *I.At, Spelling + " is missing");
  auto Proof =
      findEvidence(Build, Build.compiling(), File, [&](const Visit &V) {
        Cond When = Never;
        for (const Inclusion &Same : V.Inclusions)
          if (Same.At == I.At && Same.Found->Kind == HeaderKind::Absent)
            When |= Same.When;
        return When;
      });
  if (!Proof || C.dropIfUncertain(S, *Proof))
    return;
  if ((!WasThere || C.Subject.mayHave(llvm::sys::path::filename(Spelling))) &&
      mayBeGenerated(C.Subject, Build.Model, Spelling, 0))
    return C.drop(S, MayBeGenerated);
  if (!C.Changed && Proof->Example.Settings.empty())
    return C.drop(S, DefaultConfiguration);
  if (!WasThere)
    Proof->Caveat = "another project may have a header of that name";
  Finding &F = C.report(*Proof, {File, *I.At},
                        Spelling + " does not exist, and is included " +
                            Proof->phrase());
  restOn(F, File, I.At->Arm);
  F.Subject = Spelling;
}

void checkAbsentFiles(Context &C, IndexedBuild &Build) {
  for (const Uncertainty &Each : unreadFor(Build.Model, Facts::Sources))
    if (!Each.AbsentSource.empty())
      checkSource(C, Build, Each);
  llvm::StringSet<> Seen;
  C.forEachFile(Build, [&](const SourceFile &File) {
    for (const Visit *V : Build.Index.visitsOf(&File))
      for (const Inclusion &I : V->Inclusions)
        if (V->Claimed && I.At && I.Found->Kind == HeaderKind::Absent &&
            I.Found->When.isTrue() && Seen.insert(I.Found->Path).second)
          checkInclude(C, Build, File, I);
  });
}

} // namespace everyflag
