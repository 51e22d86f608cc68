// One page, with no script and nothing to load: the causes, a grid and the
// logs.

#include "tool/matrix/MatrixReport.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using llvm::raw_ostream;
using llvm::StringRef;

namespace everyflag {

extern const char PageStyle[];

/// Browsers open a `<details>` to show a target inside it.
static std::string linkTo(StringRef Id) {
  return formatv(R"(<a href="#log-{0}">{0}</a>)", escaped(Id));
}

static void printCauses(const MatrixReport &R, raw_ostream &Out) {
  if (!R.Causes.empty())
    Out << "<h2>Causes</h2>\n";
  for (const Cause &C : R.Causes) {
    const CellResult &First =
        *llvm::find_if(R.Cells, [&](const CellResult &Cell) {
          return llvm::is_contained(C.Cells, Cell.Id);
        });
    Out << formatv(
               R"(<div class="cause"><strong>{0}</strong><pre>{1}</pre><p>{2}</p><code>{3}</code></div>)",
               escaped(headline(C, R)), escaped(C.Message),
               escaped(prediction(First)),
               llvm::join(llvm::map_range(C.Cells, linkTo), " "))
        << '\n';
  }
}

static void printGrid(StringRef Build, llvm::ArrayRef<const CellResult *> Cells,
                      raw_ostream &Out) {
  llvm::SetVector<StringRef> Varied;
  for (const CellResult *C : Cells)
    Varied.insert_range(llvm::make_first_range(C->Passed));
  Out << "<h2>" << escaped(Build)
      << "</h2>\n<div class=\"grid\"><table>\n<tr><th>status</th><th>cell</th>";
  for (const StringRef Name : Varied)
    Out << "<th><span>" << escaped(Name) << "</span></th>";
  const bool Simulated = llvm::any_of(
      Cells, [](const CellResult *C) { return C->Gpus.has_value(); });
  Out << (Simulated ? "<th>GPUs</th>" : "") << "<th>time</th><th></th></tr>\n";
  for (const CellResult *C : Cells) {
    Out << formatv(R"(<tr class="{0}"><td class="status">{0}</td><td>{1}</td>)",
                   nameOf(C->State), linkTo(C->Id));
    for (const StringRef Name : Varied) {
      Settings::value_type Value{Name.str(), ""};
      for (const auto &Each : C->Options)
        if (Each.first == Name)
          Value = Each;
      Out << formatv(R"(<td class="value{0}" title="{1}">{2}</td>)",
                     llvm::is_contained(C->Passed, Value) ? " set" : "",
                     escaped(Name),
                     Value.second.empty() ? "&middot;" : escaped(Value.second));
    }
    if (Simulated)
      Out << "<td>" << (C->Gpus ? std::to_string(*C->Gpus) : "") << "</td>";
    Out << formatv(R"(<td>{0:f0} s</td><td class="why">{1}</td></tr>)",
                   C->Seconds, escaped(remark(*C)))
        << '\n';
  }
  Out << "</table></div>\n";
}

static void printLogs(const MatrixReport &R, raw_ostream &Out) {
  Out << "<h2>Logs</h2>\n";
  for (const CellResult &C : R.Cells) {
    const std::string Log = excerptOfLog(C);
    Out << formatv(
               R"(<details class="{0}"><summary><span class="status">{0}</span> )"
               R"(<code>{1} {2}</code></summary><p>{4}</p><pre>{5}</pre><pre id="log-{1}">{3}</pre></details>)",
               nameOf(C.State), escaped(C.Id), escaped(label(C)),
               escaped(Log.empty() ? "There is no log. " + C.Reason : Log),
               escaped(C.Purpose), escaped(C.Command))
        << '\n';
  }
}

void printHtml(const MatrixReport &R, raw_ostream &Out) {
  Out << R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>everyflag matrix: )"
      << tally(R) << "</title>\n<style>\n"
      << PageStyle << "</style></head><body>\n<h1>everyflag matrix</h1>\n<p>"
      << tally(R) << "</p>\n<div class=\"bar\">";
  llvm::MapVector<StringRef, std::vector<const CellResult *>> ByBuild;
  std::map<Status, size_t> Counts;
  for (const CellResult &C : R.Cells) {
    ByBuild[C.Build].push_back(&C);
    ++Counts[C.State];
  }
  for (const auto &[State, Count] : Counts)
    Out << formatv(R"(<span class="{0}" style="flex: {1}"></span>)",
                   nameOf(State), Count);
  Out << R"(</div>
<p><label><input type="checkbox" id="hide"> Hide the cells that passed</label></p>
)";
  printCauses(R, Out);
  for (const auto &[Build, Cells] : ByBuild)
    printGrid(Build, Cells, Out);
  printLogs(R, Out);
  Out << "</body></html>\n";
}

} // namespace everyflag
