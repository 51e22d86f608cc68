#include "tool/Terminal.h"
#include "tool/Workspace.h"
#include "tool/matrix/MatrixReport.h"
#include "llvm/Support/Format.h"

using llvm::raw_ostream;

namespace everyflag {

static raw_ostream::Colors colourOf(Status State) {
  static constexpr std::array Colours{raw_ostream::CYAN, raw_ostream::GREEN,
                                      raw_ostream::RED, raw_ostream::YELLOW,
                                      raw_ostream::MAGENTA};
  return Colours[static_cast<size_t>(State)];
}

static void printTable(const MatrixReport &R, raw_ostream &Out) {
  size_t Width = 0, StatusWidth = 7;
  for (const CellResult &C : R.Cells) {
    Width = std::max(Width, C.Id.size());
    StatusWidth = std::max(StatusWidth, nameOf(C.State).size());
  }
  llvm::StringRef Build;
  for (const CellResult &C : R.Cells) {
    if (std::exchange(Build, C.Build) != C.Build) {
      Out.changeColor(raw_ostream::SAVEDCOLOR, true) << printable(Build);
      Out.resetColor() << '\n';
    }
    Out << "  ";
    Out.changeColor(colourOf(C.State))
        << llvm::left_justify(nameOf(C.State), StatusWidth);
    Out.resetColor() << "  " << llvm::left_justify(C.Id, Width);
    if (C.State != Status::Planned)
      Out << llvm::format("%6.0f s", C.Seconds);
    Out << "  " << printable(label(C)) << '\n';
    if (C.State == Status::Planned && !C.Purpose.empty())
      Out.indent(StatusWidth + Width + 8) << printable(C.Purpose) << '\n';
    // A failure's reason is given once, with its cause.
    if (C.State == Status::Skipped || C.State == Status::Inconclusive ||
        (C.ExpectedFailure && !remark(C).empty()))
      Out.indent(StatusWidth + 4) << printable(remark(C)) << '\n';
  }
}

void printText(const MatrixReport &R, raw_ostream &Out) {
  printTable(R, Out);
  for (const Cause &C : R.Causes) {
    const CellResult *Shown = nullptr;
    for (const CellResult &Cell : R.Cells)
      if (llvm::is_contained(C.Cells, Cell.Id) && R.counts(Cell) &&
          (!Shown || Cell.Passed.size() < Shown->Passed.size()))
        Shown = &Cell;
    if (!Shown)
      continue;
    Out << '\n';
    Out.changeColor(raw_ostream::RED, true)
        << printable(headline(C, R)) << ": ";
    Out.resetColor() << printable(C.Message) << "\n  at the "
                     << nameOf(Shown->Stopped) << " step; --cell=" << Shown->Id
                     << " runs one again\n";
    if (Shown->Predicted)
      Out << "  " << printable(prediction(*Shown)) << '\n';
    if (!Shown->Command.empty())
      Out << "  reproduce: " << printable(Shown->Command) << '\n';
    if (!Shown->Log.empty())
      Out << "  log: "
          << printable(Shown->Log.starts_with("..")
                           ? joinPath(workingFolder(), Shown->Log)
                           : Shown->Log)
          << '\n';
  }
  Out << (R.Cells.empty() ? "" : "\n") << tally(R) << '\n';
}

} // namespace everyflag
