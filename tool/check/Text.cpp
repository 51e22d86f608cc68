#include "tool/check/Report.h"

#include "tool/Paths.h"
#include "tool/Terminal.h"
#include "llvm/Support/Format.h"

using llvm::raw_ostream;
using llvm::StringRef;

namespace everyflag {

static void printHeading(raw_ostream &Out, const Place &Where, Severity Level,
                         StringRef Message) {
  static constexpr std::array Colours{raw_ostream::CYAN, raw_ostream::MAGENTA,
                                      raw_ostream::RED};
  Out.changeColor(raw_ostream::SAVEDCOLOR, true)
      << printable(shown(Where)) << ": ";
  Out.changeColor(Colours[static_cast<size_t>(Level)], true)
      << nameOf(Level) << ": ";
  Out.resetColor() << printable(Message);
}

static void printExcerpt(raw_ostream &Out, const Reported &F) {
  constexpr size_t MaxWidth = 400;
  const StringRef Text = F.Line;
  if (F.Where.Line == 0 || Text.size() > MaxWidth)
    return;
  Out << llvm::format_decimal(F.Where.Line, 5) << " | " << printable(Text)
      << '\n';
  if (F.Where.Column == 0 || F.Where.Column > Text.size())
    return;
  Out << "      | ";
  for (const char C : Text.take_front(F.Where.Column - 1))
    if ((C & 0xC0) != 0x80)
      Out << (C == '\t' ? '\t' : ' ');
  const size_t Length =
      Text.substr(F.Where.Column - 1, std::max(F.Length, 1U)).size();
  Out.changeColor(raw_ostream::GREEN, true)
      << '^' << std::string(Length - 1, '~');
  Out.resetColor() << '\n';
}

static void printFinding(raw_ostream &Out, const Reported &F) {
  printHeading(Out, F.Where, F.Level, F.Message);
  Out << " [" << F.Check << "]\n";
  printExcerpt(Out, F);
  constexpr size_t MaxNotes = 8;
  for (const Remark &Note : llvm::ArrayRef(F.Notes).take_front(MaxNotes)) {
    printHeading(Out, Note.Where, Severity::Note, Note.Message);
    Out << '\n';
  }
  if (F.Notes.size() > MaxNotes)
    Out << "  and " << F.Notes.size() - MaxNotes
        << " more, which --pedantic lists\n";
  if (!F.Command.empty())
    Out << "  reproduce: " << printable(F.Command) << '\n';
  if (F.Tried != Trial::None)
    Out << (F.Tried == Trial::Reproduced ? "  reproduced: "
                                         : "  not buildable here: ")
        << printable(F.TrialDetail) << '\n';
}

static void printFindings(const Report &R, bool Groups, raw_ostream &Out) {
  for (llvm::ArrayRef<Reported> Rest = R.Findings; !Rest.empty();) {
    const Reported &First = Rest.consume_front();
    const auto Alike = Rest.take_while([&](const Reported &F) {
      return Groups && areAlike(First, F) && F.Tried == First.Tried;
    });
    printFinding(Out, First);
    if (!Alike.empty())
      Out << "  and " << Alike.size() << " more with the same options:\n";
    for (const Reported &F : Alike) {
      printHeading(Out, F.Where, F.Level, F.Message);
      Out << " [" << F.Check << "]\n";
    }
    Out << '\n';
    Rest = Rest.drop_front(Alike.size());
  }
}

static void printNextSteps(const Report &R, raw_ostream &Out) {
  const auto First = llvm::find_if(
      R.Findings, [](const Reported &F) { return F.Level != Severity::Note; });
  if (First == R.Findings.end())
    return;
  Out << "next:\n  everyflag explain " << First->Check
      << "  says how to mend the first one\n";
  if (llvm::any_of(R.Findings,
                   [](const Reported &F) { return F.Fix.has_value(); }))
    Out << "  everyflag check --diff  shows the fixes that --fix would write\n";
  if (!R.Refuted && llvm::any_of(R.Findings, [](const Reported &F) {
        return !F.Command.empty();
      }))
    Out << "  everyflag check --verify  tries them with your own build tools\n";
  if (R.Hidden == 0)
    Out << "  everyflag init  accepts them for now, and stops new ones\n";
}

/// Each limit that was reached is listed, however many other entries there are.
static void printUnchecked(const Report &R, bool Everything, raw_ostream &Out) {
  constexpr size_t Enough = 5;
  const bool ListsAll = Everything || R.Skipped.size() <= Enough;
  std::vector<Unchecked> Listed = ListsAll ? R.Skipped : R.limitsReached();
  // A gap in a build file bears on more than one in a source does.
  std::vector<Unchecked> Rest;
  llvm::copy_if(R.Skipped, std::back_inserter(Rest),
                [&](const Unchecked &U) { return !ListsAll && !U.Reached; });
  std::ranges::stable_partition(Rest, [](const Unchecked &U) {
    return fileTypeOf(U.Where.File) == FileType::Other;
  });
  const size_t Others = Rest.size();
  llvm::append_range(Listed, llvm::ArrayRef(Rest).take_front(Enough));
  if (!Listed.empty())
    Out << "unchecked:\n";
  for (const Unchecked &U : Listed)
    Out << "  " << printable(shown(U.Where) + ": " + U.text()) << '\n';
  if (Others > Enough)
    Out << "  and " << Others - Enough << " more, which --pedantic lists\n";
}

void printText(const Report &R, TextStyle Style, raw_ostream &Out) {
  printFindings(R, Style.Groups, Out);
  printUnchecked(R, Style.Everything, Out);
  if (!R.Stale.empty())
    Out << "stale in the baseline, which --write-baseline renews:\n";
  for (const FindingKey &M : R.Stale)
    Out << "  " << printable(shown(M.File) + ": " + M.Code) << " ["
        << printable(M.Check) << "]\n";
  if (!Style.OfChange)
    printNextSteps(R, Out);
  printSummary(R, Out);
}

void printSummary(const Report &R, raw_ostream &Out) {
  if (R.Findings.empty())
    Out << "no findings";
  StringRef Separator;
  for (const Severity Level :
       {Severity::Error, Severity::Warning, Severity::Note})
    if (const size_t Count = llvm::count_if(
            R.Findings, [&](const Reported &F) { return F.Level == Level; }))
      Out << std::exchange(Separator, ", ") << counted(Count, nameOf(Level));
  if (const size_t Count = llvm::count_if(
          R.Findings, [](const Reported &F) { return F.Fix.has_value(); }))
    Out << ", " << Count << " for --fix";
  if (R.Fixed > 0)
    Out << "; fixed " << R.Fixed;
  if (R.Refuted)
    Out << "; ran the project's build, which refuted " << *R.Refuted;
  if (R.Hidden > 0)
    Out << "; " << R.Hidden << " in the baseline";
  Out << "; read " << R.Done.ReadArms << " of "
      << counted(R.Done.TotalArms, "arm") << ", Clang compiled "
      << R.Done.CompiledArms << ", "
      << (R.Done.OpenSuspects ? counted(R.Done.OpenSuspects, "suspect")
                              : "no suspects")
      << " left open\n";
}

} // namespace everyflag
