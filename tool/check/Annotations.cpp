// Prints findings for GitHub and GitLab to show beside the code.

#include "tool/JsonText.h"
#include "tool/Paths.h"
#include "tool/Terminal.h"
#include "tool/check/CodeScanning.h"
#include "tool/check/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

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

static std::string fileProperty(StringRef Path) {
  return " file=" + forWorkflow(relativePath(checkoutFolder(), Path), ":,");
}

/// A row of HTML on one line, in which Markdown has no meaning.
static std::string tableRow(llvm::ArrayRef<std::string> Cells) {
  std::string Row = "<tr>";
  for (const std::string &Cell : Cells) {
    std::string Escaped;
    llvm::raw_string_ostream Out(Escaped);
    llvm::printHTMLEscaped(jsonText(printable(Cell, true)), Out);
    Row += "<td><code>" + llvm::join(llvm::split(Escaped, '\n'), "<br>") +
           "</code></td>";
  }
  return Row + "</tr>\n";
}

/// GitHub shows 10 annotations of each severity for a step, so the job's
/// summary has all findings. It drops a summary of more than 1 MiB whole.
static void appendJobSummary(const Report &R, const std::string &File) {
  constexpr uint64_t MostBytes = 1 << 20, ForTheEnd = 200;
  uint64_t Before = 0;
  std::ignore = llvm::sys::fs::file_size(File, Before);
  std::vector<std::string> Rows;
  Rows.reserve(R.Findings.size());
  for (const Reported &F : R.Findings)
    Rows.push_back(tableRow(
        {nameOf(F.Level).str(), shown(F.Where), fullMessage(F), F.Check}));
  for (const Unchecked &U : R.limitsReached())
    Rows.push_back(tableRow({"unchecked", shown(U.Where), U.text(), ""}));

  std::string Text = "### everyflag\n\n";
  llvm::raw_string_ostream Heading(Text);
  printSummary(R, Heading);
  size_t Listed = 0;
  for (; Listed < Rows.size() &&
         Before + Text.size() + Rows[Listed].size() + ForTheEnd < MostBytes;
       ++Listed)
    Text += (Listed == 0 ? "\n<table>\n" : "") + Rows[Listed];
  Text += Listed == 0 ? "\n" : "</table>\n\n";
  if (Listed < Rows.size())
    Text += "The log of the step has " + std::to_string(Rows.size() - Listed) +
            " more.\n\n";

  std::error_code Problem;
  llvm::raw_fd_ostream Out(File, Problem, llvm::sys::fs::OF_Append);
  if (!Problem) {
    (Out << Text).flush();
    Problem = Out.error();
    Out.clear_error();
  }
  // The log has it all, so this is no reason to fail the job.
  if (Problem)
    llvm::errs() << "everyflag: warning: no job summary was written to "
                 << printable(File) << ": " << Problem.message() << '\n';
}

void printGithub(const Report &R, llvm::raw_ostream &Out) {
  for (const Reported &F : R.Findings) {
    Out << "::" << (F.Level == Severity::Note ? "notice" : nameOf(F.Level))
        << fileProperty(F.Where.File) << ",line=" << std::max(F.Where.Line, 1U)
        << ",col=" << F.characterAt(F.Where.Column) << ",title=" << F.Check
        << "::" << forWorkflow(shown(F.Where) + ": " + fullMessage(F), "")
        << '\n';
  }
  for (const FindingKey &M : R.Stale)
    Out << "::notice" << fileProperty(M.File) << "::"
        << forWorkflow(
               "stale in the baseline: " + M.Code + " [" + M.Check + "]", "")
        << '\n';
  for (const Unchecked &U : R.limitsReached())
    Out << "::notice" << fileProperty(U.Where.File)
        << ",line=" << std::max(U.Where.Line, 1U)
        << ",title=unchecked::" << forWorkflow(U.text(), "") << '\n';
  printSummary(R, Out);
  if (const auto File = llvm::sys::Process::GetEnv("GITHUB_STEP_SUMMARY");
      File && !File->empty())
    appendJobSummary(R, *File);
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
