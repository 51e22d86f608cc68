#include "tool/matrix/Planner.h"

#include "checks/Context.h"
#include "checks/Triage.h"
#include "tool/Changes.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace everyflag {

std::optional<Shard> Shard::parse(StringRef Text) {
  Shard Result;
  const auto [Index, Count] = Text.split('/');
  if (!llvm::to_integer(Index, Result.Index, 10) ||
      !llvm::to_integer(Count, Result.Count, 10) || Result.Index < 1 ||
      Result.Index > Result.Count)
    return std::nullopt;
  return Result;
}

llvm::Expected<std::vector<Task>> Planner::namedCells() {
  for (const auto &Build : Subject.Builds)
    Builds.emplace_back(*Build, Rules);
  std::vector<Task> Tasks;
  for (const StringRef Id :
       llvm::SetVector<StringRef>(llvm::from_range, Args.Cells)) {
    const size_t Before = Tasks.size();
    auto [Plain, Suffix] = Id.rsplit("-g");
    unsigned Gpus = 0;
    const bool IsShaped = Plain.contains('-') &&
                          !Suffix.getAsInteger(10, Gpus) &&
                          Gpus <= simulator::MaxGpus;
    for (MatrixBuild &Build : Builds)
      if (auto Found = Build.Cells.cellNamed(IsShaped ? Plain : Id))
        Tasks.push_back({&Build, std::move(*Found),
                         IsShaped ? std::optional(Gpus) : std::nullopt});
    if (Tasks.size() == Before)
      return llvm::createStringError(
          "there is no cell '" + Id +
          "'; ids hold for one set of options and pins, and --list shows them");
  }
  return Tasks;
}

std::vector<IndexedBuild *> Planner::chooseBuilds() {
  const std::string &Asked = Space.Paths.front();
  std::vector<IndexedBuild *> Here, Below;
  for (const auto &Build : Subject.Builds) {
    const BuildModel &Model = Build->Model;
    const StringRef Folder = llvm::sys::path::parent_path(Model.File);
    if (!Model.Recorded.empty())
      continue;
    // A Makefile that compiles nothing is for chores.
    if (Args.Build.empty() && Model.System->AlsoForChores &&
        Model.Units.empty() && Model.Unread.empty())
      continue;
    if (Model.File == Asked ||
        (isWithin(Folder, Asked) && !buildSystemOf(Asked)) || Folder == Asked ||
        !Args.Build.empty())
      Here.push_back(Build.get());
    else if (isWithin(Asked, Folder))
      Below.push_back(Build.get());
  }
  if (Here.empty())
    return Below;
  Line.clear();
  if (!Below.empty())
    llvm::errs() << "left out: " << printable(shown(Below.front()->Model.File))
                 << (Below.size() == 1
                         ? ""
                         : " and " + counted(Below.size() - 1, "other build"))
                 << "; --build=FILE runs one\n";
  return Here;
}

llvm::Error Planner::findWitnesses() {
  auto Checks = Space.checks(Args);
  if (!Checks)
    return Checks.takeError();
  Parser Clang(
      Args.Jobs, [&](const llvm::Twine &Activity) { Line.show(Activity); },
      cacheOf(Args));
  Context Done(Subject, Clang);
  Done.ShowsNotes = [](const Check &) { return false; };
  Done.Begin = [&](llvm::StringRef Pass, size_t) { Line.show(Pass); };
  Done.run(*Checks);
  if (Done.Results.Failure)
    return llvm::createStringError(*Done.Results.Failure);
  const auto IsNew = [&](const Place &Where) {
    return !Changed || Edit.contains(Where.File);
  };
  for (const Finding &F :
       triage({Done.Results.Findings.begin(), Done.Results.Findings.end()},
              Space.Files, [](const Finding &, const Exemption &) {}))
    if (F.Level != Severity::Note &&
        (IsNew(F.Where) || IsNew({F.Build}) ||
         llvm::any_of(F.Notes,
                      [&](const Remark &N) { return IsNew(N.Where); })))
      Witnesses[F.Build].try_emplace(
          F.Witness, relativePath(Space.Files.root(), F.Where.File) + ":" +
                         std::to_string(F.Where.Line) + " [" + F.Check + "]");
  return llvm::Error::success();
}

llvm::Expected<std::vector<Cell>> Planner::planBuild(MatrixBuild &Build) {
  everyflag::Space &Cells = Build.Cells;
  if (Args.Plan == "all")
    return planAll(Cells);
  const Origins Near = findOrigins(
      Cells, TrustedJobs(Space.Files, Stated).configurationsOf(Cells.Model));
  if (Covered)
    return planGaps(Cells, *Covered, Near);
  if (Args.Plan == "pairwise")
    return planPairwise(Cells, Near.Plain);
  std::vector<Cell> Plan;
  if (const auto Goals =
          Changed ? changedGoals(Cells, *Changed) : std::nullopt) {
    Plan = planCover(Cells, Build.Needed, *Goals, {}, Near);
  } else {
    const std::vector<CellGoal> All = allGoals(Cells, Subject);
    Plan = planCover(Cells, Build.Needed, All, Near.worthBuilding(Cells, All),
                     Near);
    for (const CellGoal &Each : choiceGoals(Cells))
      Plan = planCover(Cells, Build.Needed, Each, std::move(Plan), Near);
  }
  // A witness is likely to fail, so it covers nothing else.
  for (const auto &[Witness, Finding] : Witnesses[Cells.Model.File])
    if (auto Shown = Cells.nearest(Witness);
        Shown &&
        llvm::none_of(Plan, [&](const Cell &C) { return C.Id == Shown->Id; }))
      Plan.emplace_back(std::move(*Shown)).Purpose =
          "for the finding at " + Finding;
  return Plan;
}

void Planner::measureCoverage() {
  Line.show("following the jobs");
  const CoverageJobs &Jobs =
      Covered.emplace(Subject, findCoverageJobs(Subject, Stated)).Jobs;
  Line.clear();
  if (Jobs.OnlyDefaults)
    llvm::errs()
        << "no CI job was read, so these are the gaps of the default options; "
           "--from names the configurations that you build\n";
  else if (!Jobs.Unread.empty())
    llvm::errs()
        << "a part of the CI was not read; everyflag coverage lists it\n";
}

llvm::Expected<std::vector<Task>> Planner::plan() {
  if (!Args.Cells.empty())
    return namedCells();
  if (!Args.Since.empty()) {
    auto Found = changesSince(Space.Files.root(), Args.Since);
    if (!Found)
      return Found.takeError();
    Edit = std::move(Found->Edit);
    Changed.emplace(Subject, Edit, BuildChange());
  }
  const std::vector<IndexedBuild *> Chosen = chooseBuilds();
  if (Chosen.empty())
    return llvm::createStringError(shown(Space.Paths.front()) +
                                   ": no build here compiles anything");
  if (Args.Plan == "cover")
    if (llvm::Error Problem = findWitnesses())
      return Problem;
  if (Args.Plan == "gaps")
    measureCoverage();
  const Shard Part = Shard::parse(Args.Shard).value_or(Shard());
  std::vector<Task> Tasks;
  size_t Number = 0;
  for (IndexedBuild *Each : Chosen) {
    Line.show("planning " + shown(Each->Model.File));
    MatrixBuild &Build = Builds.emplace_back(*Each, Rules);
    if (!Build.Cells.Valid.possible(Always))
      return llvm::createStringError(
          shown(Each->Model.File) +
          ": the arguments in everyflag.toml leave no valid configuration");
    auto Cells = planBuild(Build);
    if (!Cells)
      return llvm::createStringError(shown(Each->Model.File) + ": " +
                                     llvm::toString(Cells.takeError()));
    for (Cell &C : *Cells) {
      PlanHash = llvm::xxh3_64bits(std::to_string(PlanHash) + C.Id);
      if (Number++ % Part.Count + 1 == Part.Index)
        Tasks.push_back({&Build, std::move(C)});
    }
  }
  return Tasks;
}

} // namespace everyflag
