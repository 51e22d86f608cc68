#include "tool/matrix/OutFolder.h"
#include "tool/matrix/Planner.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace everyflag {

/// A part's folder may have moved since it was written, so its logs are looked
/// for beside the report first. No file of another name is ever taken for one.
static void findLog(CellResult &C, llvm::StringRef Report) {
  const std::string Name = C.Id + ".log";
  const std::string Beside = joinPath(
      path::parent_path(joinPath(workingFolder(), Report)), "logs/" + Name);
  if (fs::exists(Beside))
    C.Log = shown(Beside);
  else if (path::filename(C.Log) != Name)
    C.Log.clear();
}

/// A later result replaces an earlier one, so a cell can be run again.
static void add(std::vector<CellResult> &All, CellResult New) {
  const auto It =
      llvm::find_if(All, [&](const CellResult &C) { return C.Id == New.Id; });
  if (It == All.end())
    All.push_back(std::move(New));
  else if (New.State != Status::Planned)
    *It = std::move(New);
}

static llvm::Error save(MatrixReport &R, llvm::StringRef Folder) {
  auto Out = OutFolder::open(Folder);
  if (!Out)
    return Out.takeError();
  for (CellResult &C : llvm::concat<CellResult>(R.Cells, R.Trials)) {
    if (!fs::exists(C.Log))
      continue;
    const std::string Copy = (*Out)->Path + "/logs/" + C.Id + ".log";
    if (llvm::Error Problem = writeFile(Copy, textOf(C.Log)))
      return Problem;
    C.Log = shown(Copy);
  }
  return (*Out)->finish(R);
}

namespace {
struct ShardFile {
  Shard Which;
  std::string Plan, File;
};
} // namespace

/// Says on standard error what no report has a result for.
static bool isComplete(const MatrixReport &R, llvm::ArrayRef<ShardFile> Parts) {
  // A report of an older release does not say which plan it is of.
  const bool AllSay =
      llvm::none_of(Parts, [](const ShardFile &P) { return P.Plan.empty(); });
  std::map<std::pair<std::string, unsigned>, std::set<unsigned>> Shards;
  for (const ShardFile &P : Parts)
    Shards[{AllSay ? P.Plan : "", P.Which.Count}].insert(P.Which.Index);
  bool Complete = true;
  for (const auto &[Key, Seen] : Shards) {
    const unsigned Count = Key.second;
    unsigned Absent = 1;
    while (Seen.contains(Absent))
      ++Absent;
    Complete &= Absent > Count;
    if (Absent <= Count)
      llvm::errs() << counted(Count - Seen.size(), "shard")
                   << " missing, starting with " << Absent << '/' << Count
                   << '\n';
  }
  if (const auto *Other = llvm::find_if(
          Parts,
          [&](const ShardFile &P) { return P.Plan != Parts.front().Plan; });
      !Complete && AllSay && Other != Parts.end())
    llvm::errs() << printable(Parts.front().File + " and " + Other->File)
                 << " are shards of different plans; each job needs the same "
                    "sources and flags\n";
  const size_t Planned = llvm::count_if(
      R.Cells, [](const CellResult &C) { return C.State == Status::Planned; });
  if (Planned > 0)
    llvm::errs() << counted(Planned, "planned cell") << " not run\n";
  return Complete && Planned == 0;
}

llvm::Expected<ExitCode> runMerge(const Arguments &Args) {
  MatrixReport All;
  All.Strict = Args.Strict;
  std::vector<ShardFile> Parts;
  for (const std::string &Given : Args.Paths) {
    const std::string File =
        fs::is_directory(Given) ? Given + "/report.json" : Given;
    auto Part = readReport(File);
    if (!Part)
      return Part.takeError();
    All.Strict |= Part->Strict;
    if (const auto Which = Shard::parse(Part->Shard))
      Parts.push_back({*Which, Part->Plan, File});
    for (const auto List : {&MatrixReport::Cells, &MatrixReport::Trials})
      for (CellResult &C : *Part.*List) {
        findLog(C, File);
        add(All.*List, std::move(C));
      }
  }
  llvm::stable_sort(All.Cells, [](const CellResult &A, const CellResult &B) {
    return std::tuple(A.Build, A.Passed.size(), A.Passed, A.Gpus) <
           std::tuple(B.Build, B.Passed.size(), B.Passed, B.Gpus);
  });
  llvm::erase_if(All.Trials, [&](const CellResult &Trial) {
    return llvm::any_of(All.Cells,
                        [&](const CellResult &C) { return C.Id == Trial.Id; });
  });
  All.Causes = findCauses(All.Cells, All.Trials);
  if (!Args.Out.empty())
    if (llvm::Error Problem = save(All, Args.Out))
      return Problem;
  const ExitCode Verdict = publish(All, Args.Format);
  llvm::outs().flush();
  return isComplete(All, Parts) ? Verdict : FoundFaults;
}

} // namespace everyflag
