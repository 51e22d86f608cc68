// A call of a vendor's function with a count of arguments that no release
// takes. Clang cannot see that, since the stand-ins take any.

#include "checks/compile/Analyses.h"

#include "model/index/sdk/VersionedApi.h"
#include "model/index/sdk/VersionedUses.h"
#include "model/verify/Render.h"

namespace everyflag {

void checkSdkCalls(Context &C, IndexedBuild &Build, const SourceFile &File) {
  for (const Mention &M : C.Subject.mentions(File)) {
    const auto [LeastText, MostText] = M.Row->Counts.split('-');
    size_t Least = 0, Most = 0;
    // After a type, the name is that of a variable or of a function's copy.
    const Token &Before = File.token(M.At - File.Code.data() - 1);
    if (!M.Last || LeastText.getAsInteger(10, Least) ||
        MostText.getAsInteger(10, Most) || Before.is(tok::identifier))
      continue;
    const auto Count = countArguments(
        C.Subject.Code, File,
        llvm::ArrayRef(File.Code).drop_front(M.Last + 1 - File.Code.data()));
    if (!Count || (*Count >= Least && *Count <= Most))
      continue;
    auto Proof =
        findEvidence(Build, Build.compiling(), File, [&](const Visit &V) {
          return whereMeant(Build.Index, V, M) & whereInUse(Build, *M.Row);
        });
    const std::string That =
        ("'" + M.Row->Name + "' is given " + llvm::Twine(*Count) +
         (*Count == 1 ? " argument" : " arguments") + ", and takes " +
         LeastText + (Least == Most ? "" : " to " + MostText.str()) + ",")
            .str();
    if (!Proof || C.dropIfUncertain({File, *M.At, That}, *Proof))
      continue;
    Proof->doubtHeaders(
        unreadHeaders(Build.Index, *Proof->Unit, Proof->Example.Values),
        M.Row->Name);
    restOn(C.report(*Proof, {File, *M.At}, That + " " + Proof->phrase()), File,
           M.Arm);
  }
}

} // namespace everyflag
