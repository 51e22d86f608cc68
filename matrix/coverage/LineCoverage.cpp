#include "matrix/coverage/LineCoverage.h"

#include "matrix/plan/Space.h"
#include "model/index/preprocessor/Predefined.h"
#include "llvm/ADT/Sequence.h"

namespace everyflag {

static std::vector<ArmLines> armLinesOf(const SourceFile &File,
                                        size_t JobCount) {
  std::vector<ArmLines> All;
  for (const uint32_t Arm : llvm::seq<uint32_t>(File.Arms.size()))
    All.push_back(
        {.File = &File, .Arm = Arm, .Jobs = llvm::BitVector(JobCount)});
  const auto Add = [&](uint32_t Offset) {
    All[File.armAt(Offset)].Lines.push_back(File.place(Offset).Line);
  };
  for (const Token &T : File.Code)
    Add(T.Offset);
  // No job is meant to compile an `#error`.
  for (const Directive &D : File.Directives)
    if (!D.opensChain() && !D.continuesChain() && D.Kind != tok::pp_endif &&
        D.Kind != tok::pp_error) {
      Add(D.Begin);
      for (const Token &T : D.Operands)
        Add(T.Offset);
    }
  for (ArmLines &R : All) {
    llvm::sort(R.Lines);
    R.Lines.erase(llvm::unique(R.Lines), R.Lines.end());
  }
  llvm::erase_if(All, [](const ArmLines &R) { return R.Lines.empty(); });
  return All;
}

LineCoverage::LineCoverage(Project &Subject, CoverageJobs Found)
    : Jobs(std::move(Found)) {
  // The template of a config header may be named like a header.
  llvm::StringSet<> Templates;
  for (const auto &Build : Subject.Builds)
    for (const GeneratedFile &Written :
         llvm::make_second_range(Build->Model.Generated))
      if (!Written.Translated &&
          llvm::any_of(Written.Lines,
                       [](const auto &Line) { return !Line.When.isTrue(); }))
        Templates.insert(Written.Origin.File);
  for (const SourceFile *File : Subject.Code.all())
    if (Subject.isWanted(*File) && !Templates.contains(File->Path))
      if (auto Arms = armLinesOf(*File, Jobs.Read.size()); !Arms.empty())
        Files[File->Path] = std::move(Arms);
  for (const auto &Build : Subject.Builds)
    addBuild(*Build);
  for (const auto [Index, Job] : llvm::enumerate(Jobs.Read))
    for (const JobRun &Run : Job.Runs)
      evaluate(Run, Index);
  for (const auto &Build : Subject.Builds)
    markUndecided(*Build);
}

void LineCoverage::addBuild(IndexedBuild &Build) {
  for (const SourceFile *File :
       llvm::make_first_range(Build.Index.visitsByFile())) {
    // A copy that the build writes, such as hipify's, stands for its source.
    const auto It = Files.find(File->place(0).File);
    if (It == Files.end() || !Build.Index.claims(File) ||
        It->second.front().File->Arms.size() != File->Arms.size())
      continue;
    for (ArmLines &R : It->second) {
      if (R.Compiled.empty() || R.Compiled.back().first != &Build)
        R.Compiled.emplace_back(&Build, Never);
      R.Compiled.back().second |= Build.Index.compiled(File, R.Arm);
    }
  }
}

void LineCoverage::forEachIn(const IndexedBuild &Build,
                             llvm::function_ref<void(ArmLines &, Cond)> Visit) {
  for (std::vector<ArmLines> &Arms : llvm::make_second_range(Files))
    for (ArmLines &R : Arms)
      for (const auto &[Owner, When] : R.Compiled)
        if (Owner == &Build)
          Visit(R, When);
}

void LineCoverage::evaluate(const JobRun &Run, size_t Job) {
  Logic &L = Run.Build->Index.logic();
  for (const Configuration &Values : bothPasses(L, Run.Values)) {
    Evaluator Holds(L, Values);
    forEachIn(*Run.Build, [&](ArmLines &R, Cond When) {
      if (!R.Jobs.test(Job) && Holds(When))
        R.Jobs.set(Job);
    });
  }
}

/// Holds on each machine that one of \p Runs may be on.
static Cond whereAnyMayRun(Logic &L, llvm::ArrayRef<const JobRun *> Runs) {
  Cond Shared = Always;
  std::vector<Cond> Own(Runs.size(), Always);
  for (const VariableId Id : llvm::seq(L.variableCount())) {
    if (L.variable(Id).Kind > VariableKind::Platform)
      continue;
    const auto Is = [&](const JobRun *Run) {
      return llvm::is_contained(Run->Open, Id)
                 ? Always
                 : L.equals(Id, L.valueIn(Run->Values, Id));
    };
    if (llvm::all_equal(llvm::map_range(Runs, Is)))
      Shared &= Is(Runs.front());
    else
      for (const auto [Run, Each] : llvm::zip(Runs, Own))
        Each &= Is(Run);
  }
  Cond Any = Never;
  for (const auto [Run, Each] : llvm::zip(Runs, Own))
    Any |= Run->Setup.Is & Each;
  return Any & Shared;
}

/// Whether the arm rests on a compiler's own macro that the build also passes
/// in some command. The index then knows only of the build's.
static bool testsCompilersMacro(const ArmLines &R, const IndexedBuild &Build) {
  for (const SourceFile::Step &Each : R.File->stepsTo(R.Arm))
    for (const MacroTest &Test : R.File->testsOf(Each.Arm))
      if (Test.At.text().starts_with("__") &&
          !llvm::is_contained(predefinedNames(), Test.At.text()) &&
          Build.Index.Scope.CommandMacros.contains(Test.At.text()))
        return true;
  return false;
}

void LineCoverage::markUndecided(IndexedBuild &Build) {
  std::vector<const JobRun *> Runs;
  for (const CoverageJob &Job : Jobs.Read)
    for (const JobRun &Run : Job.Runs)
      if (Run.Build == &Build)
        Runs.push_back(&Run);
  if (Runs.empty())
    return;
  Logic &L = Build.Index.logic();
  Solver Machines(L, Build.Model.Valid & whereAnyMayRun(L, Runs));
  forEachIn(Build, [&](ArmLines &R, Cond When) {
    R.IsUndecided =
        R.Jobs.none() && (R.IsUndecided || Machines.possible(When) ||
                          (testsCompilersMacro(R, Build) &&
                           Machines.possible(Build.Index.compiled(R.File, 0))));
  });
  // A file that no target is known to build may be in one that was not read.
  if (Machines.possible(whereUnread(Build.Model, Facts::Sources)))
    for (std::vector<ArmLines> &Arms : llvm::make_second_range(Files))
      for (ArmLines &R : Arms)
        R.IsUndecided |= R.Compiled.empty();
}

const ArmLines *LineCoverage::armAt(const std::string &Path,
                                    unsigned Line) const {
  const auto It = Files.find(Path);
  if (It == Files.end())
    return nullptr;
  const SourceFile &File = *It->second.front().File;
  const uint32_t Offset = File.offsetOfLine(Line);
  for (const ArmLines &R : It->second)
    if (Offset != NoIndex && R.Arm == File.armAt(Offset))
      return &R;
  return nullptr;
}

std::vector<const CoverageJob *>
LineCoverage::jobsCompiling(const std::string &Path, unsigned Line) const {
  std::vector<const CoverageJob *> Result;
  if (const ArmLines *R = armAt(Path, Line))
    for (const unsigned Index : R->Jobs.set_bits())
      Result.push_back(&Jobs.Read[Index]);
  return Result;
}

std::vector<size_t> LineCoverage::spareJobs() const {
  std::vector<llvm::BitVector> Sets;
  std::vector<size_t> Sizes(Jobs.Read.size());
  for (const std::vector<ArmLines> &Arms : llvm::make_second_range(Files))
    for (const ArmLines &R : Arms) {
      Sets.push_back(R.Jobs);
      for (const unsigned Index : R.Jobs.set_bits())
        Sizes[Index] += R.Lines.size();
    }
  // The smallest go first, and of two equals the later one.
  auto Order = llvm::to_vector(llvm::reverse(llvm::seq(Sizes.size())));
  llvm::stable_sort(Order,
                    [&](size_t A, size_t B) { return Sizes[A] < Sizes[B]; });
  std::vector<size_t> Spare;
  for (const size_t Index : Order)
    if (llvm::none_of(Sets, [&](const llvm::BitVector &Set) {
          return Set.test(Index) && Set.count() == 1;
        })) {
      Spare.push_back(Index);
      for (llvm::BitVector &Set : Sets)
        Set.reset(Index);
    }
  llvm::sort(Spare);
  return Spare;
}

} // namespace everyflag
