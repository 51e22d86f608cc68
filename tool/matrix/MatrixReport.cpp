#include "tool/matrix/MatrixReport.h"

#include "tool/JsonText.h"
#include "tool/Terminal.h"

using llvm::StringRef;

namespace everyflag {

bool MatrixReport::counts(const CellResult &C) const {
  if (C.State == Status::Failed)
    return !C.ExpectedFailure;
  return Strict &&
         (C.State == Status::Skipped || C.State == Status::Inconclusive ||
          (C.State == Status::Passed && C.ExpectedFailure));
}

ExitCode publish(const MatrixReport &R, StringRef Format) {
  if (Format == "json")
    printJson(R, llvm::outs());
  else if (Format == "junit")
    printJunit(R, llvm::outs());
  else
    printText(R, results());
  return llvm::any_of(R.Cells, [&](const CellResult &C) { return R.counts(C); })
             ? FoundFaults
             : Clean;
}

std::string spell(const Settings &Values) {
  if (Values.empty())
    return "defaults";
  return llvm::join(llvm::map_range(Values,
                                    [](const auto &Value) {
                                      return Value.first + "=" +
                                             shellQuote(Value.second);
                                    }),
                    " ");
}

std::string label(const CellResult &C) {
  return spell(C.Passed) + (C.Gpus ? " on " + counted(*C.Gpus, "GPU") : "");
}

std::string headline(const Cause &C, const MatrixReport &R) {
  const size_t Total = llvm::count_if(
      R.Cells, [&](const CellResult &Cell) { return Cell.Build == C.Build; });
  const bool One = C.Cells.size() == 1;
  std::set<std::optional<unsigned>> Failing, Shapes;
  for (const CellResult &Cell : R.Cells) {
    Shapes.insert(Cell.Gpus);
    if (llvm::is_contained(C.Cells, Cell.Id))
      Failing.insert(Cell.Gpus);
  }
  const auto Count = [](auto Gpus) {
    return Gpus ? std::to_string(*Gpus) : "real";
  };
  const std::string On =
      Failing == Shapes
          ? ""
          : " on " + llvm::join(llvm::map_range(Failing, Count), " or ") +
                (Failing.size() == 1 && *Failing.begin() == 1U ? " GPU"
                                                               : " GPUs");
  return std::to_string(C.Cells.size()) + " of " + counted(Total, "cell") +
         (Total == R.Cells.size() ? "" : " of " + C.Build) +
         (One ? " fails" : " fail") + On +
         (C.Options.empty()
              ? ""
              : (One ? ", with " : ", all with ") + spell(C.Options));
}

std::string tally(const MatrixReport &R) {
  std::vector<std::string> Parts;
  for (const StringRef Name : StatusNames)
    if (const size_t Count = llvm::count_if(R.Cells, [&](const CellResult &C) {
          return nameOf(C.State) == Name;
        }))
      Parts.push_back(std::to_string(Count) + " " + Name.str());
  const size_t Expected = llvm::count_if(R.Cells, [](const CellResult &C) {
    return C.State == Status::Failed && C.ExpectedFailure;
  });
  return counted(R.Cells.size(), "cell") + (Parts.empty() ? "" : ": ") +
         llvm::join(Parts, ", ") +
         (Expected ? "; " + counted(Expected, "failure") + " expected" : "");
}

std::string remark(const CellResult &C) {
  if (C.ExpectedFailure && C.State == Status::Passed)
    return "expected to fail, but does not: " + *C.ExpectedFailure;
  if (C.ExpectedFailure && C.State == Status::Failed)
    return "as expected (" + *C.ExpectedFailure + "): " + C.Reason;
  return C.Reason;
}

std::string prediction(const CellResult &C) {
  if (!C.Predicted)
    return "";
  return C.Predicted->empty() ? "no finding of check --deep predicts it"
                              : "predicted by " + *C.Predicted;
}

std::string excerptOfLog(const CellResult &C) {
  const size_t Half = C.State == Status::Passed ? 2048 : 32768;
  std::string Text = plainText(textOf(C.Log));
  if (Text.size() > 2 * Half)
    Text.replace(Half, Text.size() - (2 * Half),
                 "\n[the middle is left out; " + C.Log + " has all of it]\n");
  return Text;
}

std::string escaped(StringRef Text) {
  std::string Result;
  llvm::raw_string_ostream Out(Result);
  llvm::printHTMLEscaped(jsonText(printable(Text, true)), Out);
  return Result;
}

} // namespace everyflag
