#include "tool/Changes.h"
#include "tool/Terminal.h"
#include "tool/coverage/CoverageReport.h"
#include "tool/coverage/StatedJobs.h"
#include "tool/matrix/Predictions.h"
#include "llvm/Support/Format.h"

using llvm::StringRef;

namespace everyflag {

static llvm::Error printCoverage(const CoverageReport &R, const Arguments &Args,
                                 StringRef Path) {
  if (Args.Format == "html") {
    auto Findings = findingsIn(R.Root, {Path.str()}, Args);
    if (!Findings)
      return Findings.takeError();
    printHtml(R, *Findings, llvm::outs());
  } else if (Args.Format == "json") {
    printJson(R, llvm::outs());
  } else if (Args.Format == "lcov") {
    printLcov(R, llvm::outs());
  } else if (Args.Format == "cobertura") {
    printCobertura(R, llvm::outs());
  } else if (Args.Format == "github") {
    printGithub(R, llvm::outs());
  } else {
    printText(R, Args.ListsAll, results());
  }
  // The other formats have no place for it.
  if (Args.Format == "lcov" || Args.Format == "cobertura")
    llvm::errs() << R.summary() << '\n';
  return llvm::Error::success();
}

static llvm::Expected<ExitCode> gate(const CoverageReport &R, double Least) {
  llvm::outs().flush();
  if (R.Jobs.OnlyDefaults)
    return llvm::createStringError("--fail-under has no CI job to measure; "
                                   "name the configurations with --from");
  if (R.Total.percent() >= Least)
    return Clean;
  llvm::errs() << "the coverage is below --fail-under="
               << llvm::format("%g", Least) << '\n';
  return FoundFaults;
}

llvm::Expected<ExitCode> runCoverage(const Arguments &Args) {
  ProgressLine Line;
  Line.show("reading the builds");
  auto Opened =
      Workspace::open(Args.Paths.empty() ? "." : Args.Paths.front(), Args);
  if (!Opened)
    return Opened.takeError();
  Workspace &Space = **Opened;
  auto Stated = readStatedJobs(Space, Args.From);
  if (!Stated)
    return Stated.takeError();
  if (Space.Builds.empty())
    return llvm::createStringError(
        shown(Space.Paths.front()) + ": no " + topFileNames() +
        " here; --from takes a compile_commands.json");
  Revisions Both;
  if (!Args.Since.empty())
    if (llvm::Error Problem =
            changesSince(Space.Files.root(), Args.Since).moveInto(Both))
      return Problem;

  Project Subject(
      Space.Files, std::move(Space.Builds),
      [&](StringRef File) { return Space.isWanted(File); },
      [&](const llvm::Twine &Activity) { Line.show(Activity); });
  if (!Subject.LeftOut.empty())
    return llvm::createStringError(shown(Subject.Code.Skipped.back().Where) +
                                   ": " + Subject.Code.Skipped.back().text());
  Line.show("following the jobs");
  const LineCoverage Lines(Subject,
                           findCoverageJobs(Subject, std::move(*Stated)));
  Line.show("finding what would reach the rest");
  llvm::StringSet<> Asked;
  for (const std::string &File : llvm::make_first_range(Lines.Files))
    if (Space.isAskedAbout(File))
      Asked.insert(File);
  CoverageReport R(
      Subject, Lines, [&](const std::string &File, unsigned Number) {
        const auto Changed = Both.Edit.find(File);
        return Asked.contains(File) &&
               (Args.Since.empty() || (Changed != Both.Edit.end() &&
                                       !Changed->second.oldLineOf(Number)));
      });
  R.OfChange = !Args.Since.empty();
  Line.clear();
  if (llvm::Error Problem = printCoverage(R, Args, Space.Paths.front()))
    return Problem;
  return Args.FailUnder ? gate(R, *Args.FailUnder) : Clean;
}

} // namespace everyflag
