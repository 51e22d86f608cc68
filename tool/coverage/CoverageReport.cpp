#include "tool/coverage/CoverageReport.h"

#include "tool/Paths.h"
#include "tool/Terminal.h"
#include "llvm/Support/FormatVariadic.h"

namespace everyflag {

LineCounts &LineCounts::operator+=(const LineCounts &Other) {
  Compiled += Other.Compiled;
  Missed += Other.Missed;
  Undecided += Other.Undecided;
  return *this;
}

static CoverageReport::File
stretchesOf(llvm::ArrayRef<ArmLines> Arms,
            llvm::function_ref<bool(const std::string &, unsigned)> IsAsked) {
  CoverageReport::File Result{Arms.front().File, {}, {}};
  std::map<unsigned, const ArmLines *> ByLine;
  for (const ArmLines &R : Arms)
    for (const unsigned Line : R.Lines)
      ByLine[Line] = &R;
  const ArmLines *Last = nullptr;
  for (const auto &[Line, R] : ByLine) {
    if (!IsAsked(Result.Source->Path, Line)) {
      Last = nullptr;
      continue;
    }
    if (std::exchange(Last, R) != R)
      Result.Stretches.push_back({R, {}, std::nullopt});
    Result.Stretches.back().Lines.push_back(Line);
    Result.Counts += {R->Jobs.any(), R->isHole(), R->IsUndecided};
  }
  return Result;
}

/// Fills in R.Holes, and points each stretch at its own.
static void groupHoles(CoverageReport &R, const LineCoverage &Lines) {
  using Hole = CoverageReport::Hole;
  RemedyFinder Finder(Lines);
  std::map<Remedy, std::pair<Hole, std::vector<CoverageReport::Stretch *>>>
      Groups;
  for (CoverageReport::File &F : R.Files) {
    const std::string &Path = F.Source->Path;
    const bool IsWhole =
        llvm::all_of(Lines.Files.at(Path), std::mem_fn(&ArmLines::isHole));
    for (CoverageReport::Stretch &S : F.Stretches) {
      if (!S.Of->isHole())
        continue;
      Remedy Needs = Finder.remedyFor(*S.Of);
      Needs.Text = withoutInternalNames(Needs.Text);
      auto &[Group, Members] = Groups[Needs];
      Group.Needs = std::move(Needs);
      if (Group.Parts.empty() || Group.Parts.back().First.File != Path)
        Group.Parts.push_back({{Path, S.Lines.front()}, 0, IsWhole});
      Group.Parts.back().Lines += S.Lines.size();
      Group.Lines += S.Lines.size();
      Members.push_back(&S);
    }
  }
  auto Sorted = llvm::to_vector<0>(llvm::make_second_range(Groups));
  llvm::stable_sort(Sorted, [](const auto &A, const auto &B) {
    return A.first.Lines > B.first.Lines;
  });
  for (auto &[Group, Members] : Sorted) {
    for (CoverageReport::Stretch *S : Members)
      S->Hole = R.Holes.size();
    llvm::stable_sort(Group.Parts,
                      [](const Hole::Part &A, const Hole::Part &B) {
                        return A.Lines > B.Lines;
                      });
    R.Holes.push_back(std::move(Group));
  }
}

CoverageReport::CoverageReport(
    Project &Subject, const LineCoverage &Lines,
    llvm::function_ref<bool(const std::string &, unsigned)> IsAsked)
    : Root(Subject.Code.Files.root()),
      MainBuild(Subject.Builds.front()->Model.File), Jobs(Lines.Jobs),
      LinesOfJob(Jobs.Read.size()), SpareJobs(Lines.spareJobs()),
      Unset(findUnsetOptions(Subject, Jobs)) {
  for (const std::vector<ArmLines> &Arms :
       llvm::make_second_range(Lines.Files)) {
    File Found = stretchesOf(Arms, IsAsked);
    for (const Stretch &S : Found.Stretches)
      for (const unsigned Index : S.Of->Jobs.set_bits())
        LinesOfJob[Index] += S.Lines.size();
    Total += Found.Counts;
    if (!Found.Stretches.empty())
      Files.push_back(std::move(Found));
  }
  groupHoles(*this, Lines);
}

std::string CoverageReport::title(const Hole &H) const {
  if (H.Needs.Kind == Remedy::NoTarget)
    return "no target builds the file";
  if (H.Needs.Kind == Remedy::Dead)
    return "no configuration reaches the arm";
  return H.Needs.Text + (H.Needs.Build == MainBuild
                             ? ""
                             : ", in " + relativePath(Root, H.Needs.Build));
}

std::string CoverageReport::annotation(const Stretch &S) const {
  const Hole &H = Holes[S.Hole.value_or(0)];
  return (Jobs.OnlyDefaults ? "the defaults do not compile "
                            : "no CI job compiles ") +
         (S.Lines.size() == 1 ? "this line"
                              : "these " + counted(S.Lines.size(), "line")) +
         (H.Needs.Kind <= Remedy::Machine ? "; that takes " : "; ") + title(H);
}

std::string CoverageReport::summary() const {
  const size_t Count = Jobs.Read.size();
  // Rounding up would show 100% beside a hole.
  const double Percent = std::floor(Total.percent() * 10) / 10;
  std::string Text = llvm::formatv(
      "{0} {1} of {2} ({3:f1}%)",
      Jobs.OnlyDefaults
          ? "the defaults compile"
          : counted(Count, "job") + (Count == 1 ? " compiles" : " compile"),
      Total.Compiled,
      counted(Total.decided(), OfChange ? "changed line" : "line"), Percent);
  if (Total.Undecided > 0)
    Text += "; " + std::to_string(Total.Undecided) + " more undecided";
  if (!Jobs.Unread.empty())
    Text += "; " + std::to_string(Jobs.Unread.size()) +
            (Jobs.Unread.size() == 1 ? " job or file" : " jobs or files") +
            " of CI not read";
  return Text;
}

} // namespace everyflag
