#include "checks/Evidence.h"
#include "tool/Terminal.h"
#include "tool/Workspace.h"

using llvm::StringRef;

namespace everyflag {

static void printAnswer(IndexedBuild &Build, const SourceFile &File,
                        uint32_t Arm) {
  llvm::raw_ostream &Out = results();
  const auto Proof = findEvidence(Build, Build.valid(), File,
                                  [&](const Visit &V) { return V.Arms[Arm]; });
  Finding F;
  if (Proof)
    Proof->describe(F);
  Out << printable(shown(Build.Model.File)) << ": ";
  if (!Proof)
    Out << "never compiled\n";
  else
    Out << (F.Condition == "always" ? "always compiled"
                                    : "compiled if " + printable(F.Condition))
        << '\n';
  if (F.Reproduce)
    Out << "  compile it: " << printable(F.Reproduce->command(workingFolder()))
        << '\n';
}

llvm::Expected<ExitCode> runWhy(const Arguments &Args) {
  const auto [Given, Digits] = StringRef(Args.Subject).rsplit(':');
  unsigned Line = 0;
  if (Digits.getAsInteger(10, Line))
    return llvm::createStringError("'" + Args.Subject + "' is not FILE:LINE");
  auto Opened = Workspace::open(Given, Args);
  if (!Opened)
    return Opened.takeError();
  Workspace &Space = **Opened;
  const std::string &Path = Space.Paths.front();
  Project Subject(
      Space.Files, std::move(Space.Builds), [](StringRef) { return false; },
      [](const llvm::Twine &) {});
  const SourceFile *File = Subject.Code.load(Path);
  if (!File) {
    const auto Why =
        llvm::find_if(Subject.Code.Skipped,
                      [&](const Unchecked &U) { return U.Where.File == Path; });
    return llvm::createStringError(shown(Why->Where) + ": " + Why->Reason);
  }
  const uint32_t Start = File->offsetOfLine(Line);
  if (Start >= File->Text.size())
    return llvm::createStringError(Given + " has no line " + Digits);

  // A directive's own line counts as part of the arm that it opens.
  const uint32_t Arm =
      File->armAt(std::min(File->Text.find('\n', Start), File->Text.size()));
  results() << printable(shown(Place{Path, Line}))
            << (File->isConditional(Arm)
                    ? " is under " + printable(File->spellCondition(Arm))
                    : " is under no #if")
            << '\n';
  if (!Subject.isClaimed(*File))
    results() << "no target builds or includes this file\n";
  for (const auto &Build : Subject.Builds)
    if (Build->Index.claims(File))
      printAnswer(*Build, *File, Arm);
  return Clean;
}

} // namespace everyflag
