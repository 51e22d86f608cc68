#include "checks/Check.h"
#include "model/support/Interrupt.h"
#include "tool/Overwrite.h"
#include "tool/check/Baseline.h"
#include "tool/check/Comparison.h"
#include "tool/check/Fixer.h"
#include "tool/check/Gate.h"
#include "tool/cli/Hook.h"

using llvm::StringRef;

namespace everyflag {

llvm::Expected<std::vector<const Check *>>
selectChecks(llvm::ArrayRef<std::string> Globs) {
  std::vector<std::string> Ids;
  for (const Check &C : allChecks())
    Ids.push_back(C.Id.str());
  llvm::StringSet<> Enabled(llvm::from_range, Ids);
  for (StringRef Text : Globs) {
    Text = Text.trim();
    const bool Removes = Text.consume_front("-");
    const auto Glob = llvm::expectedToOptional(llvm::GlobPattern::create(Text));
    const auto Matches = [&](StringRef Id) { return Glob && Glob->match(Id); };
    if (llvm::none_of(Ids, Matches))
      return llvm::createStringError("no check matches '" + Text + "'" +
                                     didYouMean(Text, Ids));
    for (const std::string &Id : llvm::make_filter_range(Ids, Matches))
      if (Removes)
        Enabled.erase(Id);
      else
        Enabled.insert(Id);
  }
  std::vector<const Check *> Result;
  for (const Check &C : allChecks())
    if (Enabled.contains(C.Id))
      Result.push_back(&C);
  return Result;
}

namespace {

class CheckRun {
public:
  explicit CheckRun(const Arguments &Args) : Args(Args), Lint(Args) {
    // Any other run writes something, or compares, and needs all findings.
    Lint.StopsOnInterrupt = !Args.Fix && !Args.Diff && !Args.Staged &&
                            !Args.Verify && Args.Since.empty() &&
                            Args.WriteBaseline.empty();
  }

  llvm::Error checkProject(const std::string &Root,
                           const std::vector<std::string> &Paths) {
    const bool Compares = Args.Staged || !Args.Since.empty();
    Revisions Both;
    if (Compares)
      if (llvm::Error Problem = (Args.Staged ? stagedChanges(Root)
                                             : changesSince(Root, Args.Since))
                                    .moveInto(Both))
        return Problem;
    auto Opened = Workspace::survey(Root, Paths, Args, Both.New);
    if (!Opened)
      return Opened.takeError();
    Workspace &Space = **Opened;
    auto Checks = Space.checks(Args);
    if (!Checks)
      return Checks.takeError();
    auto Accepted = Renewed ? *Renewed : baselineOf(Space, Args);
    if (!Accepted)
      return Accepted.takeError();
    auto Found =
        Compares ? checkChange(Lint, Space, Both, Args) : Lint.run(Space, Args);
    if (!Found)
      return Found.takeError();

    const bool AllConfigurations = Args.Pins.empty() && Args.Sdks.empty() &&
                                   Args.Preset.empty() && Args.Build.empty();
    const auto WasSought = [&](const FindingKey &M) {
      return AllConfigurations && !Compares && !wasInterrupted() &&
             llvm::is_contained(Paths, Root) && isWithin(Root, M.File) &&
             (Args.Excludes.empty() || Space.isWanted(M.File)) &&
             (Args.Checks.empty() || llvm::any_of(*Checks, [&](const Check *C) {
                return C->Id == M.Check;
              }));
    };
    const auto Hide = [&](Report &R) { Accepted->apply(R, WasSought); };
    if (!Args.WriteBaseline.empty()) {
      Accepted->renew(Space, *Found, WasSought);
      Renewed = *Accepted;
    }
    auto NewUses =
        Compares ? Report()
                 : checkNewUses(Lint, Space, Args,
                                Accepted->hiddenWithUses(*Found, WasSought));
    if (!NewUses)
      return NewUses.takeError();
    if (Args.Fix || Args.Diff) {
      Fixer Mend(Lint, Space, Args, Hide);
      if (llvm::Error Problem = Mend.run(std::move(*Found)).moveInto(*Found))
        return Problem;
      Original.merge(Mend.Original);
      Edited.merge(Mend.Edited);
    } else {
      Hide(*Found);
    }
    llvm::erase_if(NewUses->Findings, [&](const Reported &New) {
      return llvm::any_of(Found->Findings, [&](const Reported &F) {
        return F.Where == New.Where;
      });
    });
    Found->append(std::move(*NewUses));
    // Only now, so that an accepted finding stands for no new one.
    if (!Args.Pedantic)
      Found->mergeRepeats();
    if (Shortfall.empty() && !(Compares && Both.Edit.empty()))
      Shortfall = shortfallOf(Space, Args, Found->Done, !Checks->empty());
    Result.append(std::move(*Found));
    return llvm::Error::success();
  }

  llvm::Expected<ExitCode> finish() {
    Lint.finish(Args.Stats);
    if (Renewed)
      if (llvm::Error Problem = Renewed->save())
        return Problem;
    if (Args.Fix)
      if (llvm::Error Problem = writeFixes(Original, Edited))
        return Problem;
    // The report would spoil a baseline that goes to the same place.
    if (!Renewed || !isStandardOutput(Renewed->file()))
      print();
    if (wasInterrupted()) {
      llvm::outs().flush();
      endAsInterrupted();
    }
    if (!Shortfall.empty())
      return llvm::createStringError(Shortfall);
    return Result.hasFaults(Args.FailOn == "error" ? Severity::Error
                                                   : Severity::Warning) ||
                   (Args.Diff && !Edited.empty())
               ? FoundFaults
               : Clean;
  }

private:
  void print() {
    if (Args.Order == "nearness")
      Result.putLikeliestFirst();
    if (Args.Diff) {
      for (const auto &[File, Text] : Edited)
        printDiff(shown(File), Original.at(File), Text, llvm::outs());
      llvm::errs() << "--fix would mend " << Result.Fixed << " and leave "
                   << counted(Result.Findings.size(), "finding") << '\n';
    } else if (Args.Format == "json") {
      printJson(Result, llvm::outs());
    } else if (Args.Format == "sarif") {
      printSarif(Result, llvm::outs());
    } else if (Args.Format == "github") {
      printGithub(Result, llvm::outs());
    } else if (Args.Format == "gitlab") {
      printGitlab(Result, llvm::outs());
    } else {
      printText(Result,
                {Args.Pedantic, Args.Order == "nearness",
                 Args.Staged || !Args.Since.empty() || Args.Hook},
                results());
    }
  }

  const Arguments &Args;
  Linter Lint;
  Report Result;
  std::optional<Baseline> Renewed;
  Texts Original, Edited;
  std::string Shortfall;
};

} // namespace

llvm::Expected<ExitCode> runCheck(const Arguments &Given) {
  Arguments Args = Given;
  if (Args.Hook) {
    if (llvm::Error Problem = argumentsOfHook(Given).moveInto(Args))
      return Problem;
  } else if (Args.Paths.empty()) {
    Args.Paths = {"."};
  }
  // A suspect that is left open would fail a later run that gets to it.
  if (!Args.WriteBaseline.empty())
    Args.Budget = Arguments::Unlimited;
  std::map<std::string, std::vector<std::string>> ByRoot;
  for (const std::string &Each : Args.Paths) {
    auto Path = resolvePath(Each);
    if (!Path)
      return Path.takeError();
    ByRoot[findRoot(*Path)].push_back(*Path);
  }
  CheckRun Job(Args);
  for (const auto &[Root, Paths] : ByRoot)
    if (llvm::Error Problem = wasInterrupted() ? llvm::Error::success()
                                               : Job.checkProject(Root, Paths))
      return Problem;
  return Job.finish();
}

} // namespace everyflag
