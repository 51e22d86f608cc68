// Prints coverage in the formats of test coverage, so that their viewers show
// it. A line's count is the number of jobs that compile it. An undecided line
// is left out, like one that has no code.

#include "tool/Terminal.h"
#include "tool/coverage/CoverageReport.h"
#include "tool/matrix/MatrixReport.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using llvm::raw_ostream;

namespace everyflag {

static void
forEachDecidedLine(const CoverageReport::File &F,
                   llvm::function_ref<void(unsigned, size_t)> Visit) {
  for (const CoverageReport::Stretch &S : F.Stretches)
    if (!S.Of->IsUndecided)
      for (const unsigned Line : S.Lines)
        Visit(Line, S.Of->Jobs.count());
}

void printLcov(const CoverageReport &R, raw_ostream &Out) {
  for (const CoverageReport::File &F : R.Files) {
    if (F.Counts.decided() == 0)
      continue;
    Out << "TN:\nSF:" << printable(F.Source->Path) << '\n';
    forEachDecidedLine(F, [&](unsigned Line, size_t Jobs) {
      Out << "DA:" << Line << ',' << Jobs << '\n';
    });
    Out << "LF:" << F.Counts.decided() << "\nLH:" << F.Counts.Compiled
        << "\nend_of_record\n";
  }
}

/// The attributes that Cobertura's DTD asks of the report, a package and a
/// class.
static std::string ratesOf(const LineCounts &Counts) {
  return formatv(R"(line-rate="{0:f4}" branch-rate="0" complexity="0")",
                 Counts.percent() / 100);
}

void printCobertura(const CoverageReport &R, raw_ostream &Out) {
  std::map<std::string, std::vector<const CoverageReport::File *>> Folders;
  for (const CoverageReport::File &F : R.Files)
    if (F.Counts.decided() > 0)
      Folders[relativePath(R.Root,
                           llvm::sys::path::parent_path(F.Source->Path))]
          .push_back(&F);
  Out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      << formatv(
             R"(<coverage {0} lines-covered="{1}" lines-valid="{2}" branches-covered="0" )"
             R"(branches-valid="0" version="{3}" timestamp="{4}">)",
             ratesOf(R.Total), R.Total.Compiled, R.Total.decided(),
             EVERYFLAG_VERSION, std::time(nullptr))
      << "\n<sources><source>" << escaped(R.Root)
      << "</source></sources>\n<packages>\n";
  for (const auto &[Folder, Files] : Folders) {
    LineCounts Sum;
    for (const CoverageReport::File *F : Files)
      Sum += F->Counts;
    Out << formatv("<package name=\"{0}\" {1}><classes>\n", escaped(Folder),
                   ratesOf(Sum));
    for (const CoverageReport::File *F : Files) {
      Out << formatv(
          "<class name=\"{0}\" filename=\"{0}\" {1}><methods/><lines>\n",
          escaped(relativePath(R.Root, F->Source->Path)), ratesOf(F->Counts));
      forEachDecidedLine(*F, [&](unsigned Line, size_t Jobs) {
        Out << "<line number=\"" << Line << "\" hits=\"" << Jobs << "\"/>\n";
      });
      Out << "</lines></class>\n";
    }
    Out << "</classes></package>\n";
  }
  Out << "</packages>\n</coverage>\n";
}

} // namespace everyflag
