// Prints coverage for a person: at a terminal, or beside a pull request.

#include "tool/JsonText.h"
#include "tool/Paths.h"
#include "tool/Terminal.h"
#include "tool/coverage/CoverageReport.h"
#include "llvm/Support/Format.h"

using llvm::raw_ostream;
using llvm::StringRef;

namespace everyflag {
namespace {

class CoverageText {
public:
  CoverageText(const CoverageReport &R, bool Everything, raw_ostream &Out)
      : R(R), Everything(Everything), Out(Out) {}

  void print() {
    if (R.Jobs.OnlyDefaults)
      Out << (R.Jobs.Unread.empty()
                  ? "found no CI job that builds this project"
                  : "could read no CI job that builds this project")
          << ", so this is what the default options leave out\n"
             "--from names the configurations that you build\n\n";
    if (R.OfChange) {
      printChangedLines();
    } else {
      printHoles();
      printUnset();
      printSpareJobs();
    }
    printUnread();
    if (HasCut)
      Out << "--all lists the rest\n";
    Out << R.summary() << '\n';
  }

private:
  void heading(StringRef Text) {
    Out.changeColor(raw_ostream::SAVEDCOLOR, true) << Text;
    Out.resetColor() << '\n';
  }

  /// Calls \p Print for the first \p Most items, and counts the others.
  template <typename Items, typename Fn>
  void list(const Items &All, size_t Most, unsigned Indent, StringRef Noun,
            Fn Print) {
    const size_t Count =
        Everything || All.size() <= Most + 1 ? All.size() : Most;
    for (const auto &Each : llvm::ArrayRef(All).take_front(Count))
      Print(Each);
    HasCut |= Count < All.size();
    if (Count < All.size())
      Out.indent(Indent) << "and " << All.size() - Count << " more " << Noun
                         << '\n';
  }

  void printHoles() {
    if (R.Holes.empty())
      return;
    heading("never compiled, by the setting that would reach it:");
    list(R.Holes, 15, 2, "settings", [&](const CoverageReport::Hole &H) {
      Out << llvm::format("%7zu", H.Lines)
          << (H.Lines == 1 ? " line   " : " lines  ");
      Out.changeColor(raw_ostream::RED) << printable(R.title(H));
      Out.resetColor() << '\n';
      list(H.Parts, 3, 17, "files", [&](const CoverageReport::Hole::Part &P) {
        Out << llvm::format("%15zu  ", P.Lines)
            << printable(P.IsWholeFile ? shown(P.First.File) : shown(P.First))
            << '\n';
      });
    });
    Out << '\n';
  }

  void printChangedLines() {
    for (const CoverageReport::File &F : R.Files)
      for (const CoverageReport::Stretch &S : F.Stretches)
        if (S.Hole)
          Out << printable(shown(Place{F.Source->Path, S.Lines.front()}) +
                           ": warning: " + R.annotation(S))
              << '\n';
  }

  void printUnset() {
    if (R.Unset.empty())
      return;
    heading("option values that no job has:");
    list(R.Unset, 30, 2, "options", [&](const UnsetOption &U) {
      Out << "  "
          << printable(
                 U.Which->Name + (U.Which->Separator.empty() ? "=" : " with ") +
                 llvm::join(llvm::map_range(U.Values, shellQuote), " | ") +
                 (U.Build->File == R.MainBuild
                      ? ""
                      : ", in " + shown(U.Build->File)))
          << '\n';
    });
    Out << '\n';
  }

  void printSpareJobs() {
    if (R.SpareJobs.empty() || R.Jobs.OnlyDefaults)
      return;
    heading("jobs that compile no line beyond those of the others:");
    list(R.SpareJobs, 10, 2, "jobs", [&](size_t Index) {
      const CoverageJob &Job = R.Jobs.Read[Index];
      Out << "  "
          << printable(Job.Name +
                       (Job.Where.File.empty() ? "" : ", " + shown(Job.Where)))
          << '\n';
    });
    Out << '\n';
  }

  void printUnread() {
    if (R.Jobs.Unread.empty())
      return;
    heading("not read, and may compile more:");
    list(R.Jobs.Unread, 10, 2, "jobs", [&](const Unchecked &U) {
      Out << "  " << printable(shown(U.Where) + ": " + U.text()) << '\n';
    });
    Out << '\n';
  }

  const CoverageReport &R;
  bool Everything, HasCut = false;
  raw_ostream &Out;
};

/// So that no text can end its workflow command, or start another.
std::string percentEncoded(StringRef Text, StringRef Special) {
  std::string Result;
  for (const char C : jsonText(printable(Text)))
    Result += Special.contains(C) ? "%" + llvm::toHex(StringRef(&C, 1))
                                  : std::string(1, C);
  return Result;
}

} // namespace

void printText(const CoverageReport &R, bool Everything, raw_ostream &Out) {
  CoverageText(R, Everything, Out).print();
}

void printGithub(const CoverageReport &R, raw_ostream &Out) {
  for (const CoverageReport::File &F : R.Files)
    for (const CoverageReport::Stretch &S : F.Stretches)
      if (S.Hole)
        Out << "::warning file=" << percentEncoded(shown(F.Source->Path), "%:,")
            << ",line=" << S.Lines.front() << ",endLine=" << S.Lines.back()
            << ",title=never compiled::" << percentEncoded(R.annotation(S), "%")
            << '\n';
  Out << R.summary() << '\n';
}

} // namespace everyflag
