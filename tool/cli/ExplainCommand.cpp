#include "checks/Exemptions.h"
#include "tool/Terminal.h"
#include "tool/cli/Commands.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag {

static void printExample(llvm::raw_ostream &Out, StringRef Title,
                         StringRef Code) {
  Out << '\n' << Title << ":\n\n";
  for (const StringRef Line : llvm::split(Code.trim('\n'), '\n'))
    Out << (Line.empty() ? "" : "    ") << Line << '\n';
}

llvm::Expected<ExitCode> runExplain(const Arguments &Args) {
  llvm::raw_ostream &Out = results();
  std::vector<std::string> Ids;
  for (const Check &C : allChecks()) {
    Ids.push_back(C.Id.str());
    if (Args.Subject.empty() && Args.Format == "markdown")
      Out << "- [" << C.Id << "](" << C.Id << ".md)\n";
    else if (Args.Subject.empty())
      Out << C.Id << "\n    " << C.Finds << '\n';
    if (C.Id != Args.Subject)
      continue;
    if (Args.Format == "markdown") {
      Out << asMarkdown(C);
      continue;
    }
    Out.changeColor(llvm::raw_ostream::SAVEDCOLOR, true) << C.Id;
    Out.resetColor() << "\n\nFinds " << C.Finds << ".\n\n"
                     << C.Details.trim('\n') << '\n';
    printExample(Out, "Bad", C.Bad);
    printExample(Out, "Good", C.Good);
    if (!C.Exemptions.empty())
      Out << "\nExemptions:\n\n";
    for (const Exemption *Each : C.Exemptions)
      Out << "    " << Each->Name << "\n        " << Each->Reason << '\n';
  }
  if (Args.Subject.empty() && Args.Format == "markdown")
    Out << "\n## Exemptions that all checks share\n\n"
        << asMarkdown(SharedExemptions);
  if (Args.Subject.empty() || llvm::is_contained(Ids, Args.Subject))
    return Clean;
  return llvm::createStringError("there is no check '" + Args.Subject + "'" +
                                 didYouMean(Args.Subject, Ids));
}

} // namespace everyflag
