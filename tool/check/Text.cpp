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
  for (const Remark &Note : F.Notes) {
    printHeading(Out, Note.Where, Severity::Note, Note.Message);
    Out << '\n';
  }
  if (!F.Command.empty())
    Out << "  reproduce: " << printable(F.Command) << '\n';
  Out << '\n';
}

/// Each limit that was reached is listed, however many other entries there are.
static void printUnchecked(const Report &R, bool Everything, raw_ostream &Out) {
  constexpr size_t Few = 5;
  const bool ListsAll = Everything || R.Skipped.size() <= Few;
  std::vector<Unchecked> Listed = ListsAll ? R.Skipped : R.limitsReached();
  size_t Others = 0;
  for (const Unchecked &U : R.Skipped)
    if (!ListsAll && !U.Reached && ++Others <= Few)
      Listed.push_back(U);
  if (!Listed.empty())
    Out << "unchecked:\n";
  for (const Unchecked &U : Listed)
    Out << "  " << printable(shown(U.Where) + ": " + U.text()) << '\n';
  if (Others > Few)
    Out << "  and " << Others - Few << " more, which --pedantic lists\n";
}

void printText(const Report &R, bool Everything, raw_ostream &Out) {
  for (const Reported &F : R.Findings)
    printFinding(Out, F);
  printUnchecked(R, Everything, Out);
  if (!R.Stale.empty())
    Out << "stale in the baseline, which --write-baseline renews:\n";
  for (const FindingKey &M : R.Stale)
    Out << "  " << printable(shown(M.File) + ": " + M.Code) << " ["
        << printable(M.Check) << "]\n";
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
