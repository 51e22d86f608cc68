// Prints findings for GitHub and GitLab to show beside the code.

#include "tool/JsonText.h"
#include "tool/Paths.h"
#include "tool/Terminal.h"
#include "tool/check/Report.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag {

/// So that no text can end its command, or start another.
static std::string forWorkflow(StringRef Text, StringRef Special) {
  std::string Result;
  for (const char C : jsonText(printable(Text, true)))
    Result += C == '%' || C == '\n' || Special.contains(C)
                  ? "%" + llvm::toHex(StringRef(&C, 1))
                  : std::string(1, C);
  return Result;
}

void printGithub(const Report &R, llvm::raw_ostream &Out) {
  for (const Reported &F : R.Findings) {
    Out << "::" << (F.Level == Severity::Note ? "notice" : nameOf(F.Level))
        << " file=" << forWorkflow(shown(F.Where.File), ":,")
        << ",line=" << std::max(F.Where.Line, 1U)
        << ",col=" << F.characterAt(F.Where.Column) << ",title=" << F.Check
        << "::" << forWorkflow(shown(F.Where) + ": " + fullMessage(F), "")
        << '\n';
  }
  for (const FindingKey &M : R.Stale)
    Out << "::notice file=" << forWorkflow(shown(M.File), ":,") << "::"
        << forWorkflow(
               "stale in the baseline: " + M.Code + " [" + M.Check + "]", "")
        << '\n';
  for (const Unchecked &U : R.limitsReached())
    Out << "::notice file=" << forWorkflow(shown(U.Where.File), ":,")
        << ",line=" << std::max(U.Where.Line, 1U)
        << ",title=unchecked::" << forWorkflow(U.text(), "") << '\n';
  printSummary(R, Out);
}

void printGitlab(const Report &R, llvm::raw_ostream &Out) {
  using llvm::json::Object;
  static constexpr std::array Levels{"info", "minor", "major"};
  llvm::json::Array Issues;
  const auto Add = [&](const Place &Where, Severity Level, StringRef Check,
                       StringRef Message, const std::string &Fingerprint) {
    Issues.push_back(Object{
        {"description", jsonText(Message)},
        {"check_name", Check.str()},
        {"fingerprint", Fingerprint},
        {"severity", Levels[static_cast<size_t>(Level)]},
        {"location",
         Object{{"path", jsonText(shown(Where.File))},
                {"lines", Object{{"begin", std::max(Where.Line, 1U)}}}}}});
  };
  for (const auto [F, Fingerprint] : llvm::zip(R.Findings, fingerprintsOf(R)))
    Add(F.Where, F.Level, F.Check, F.Message, Fingerprint);
  for (const Unchecked &U : R.limitsReached())
    Add(U.Where, Severity::Note, "unchecked", U.text(),
        "unchecked-" + nameOf(*U.Reached).str());
  llvm::json::OStream(Out, 2).value(std::move(Issues));
  Out << '\n';
}

} // namespace everyflag
