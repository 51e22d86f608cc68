#include "tool/check/Fixer.h"

#include "matrix/run/Process.h"
#include "tool/Overwrite.h"
#include "llvm/Support/FileSystem.h"

using llvm::StringRef;

namespace everyflag {

static void applyEdit(std::string &Text, const Edit &E) {
  const StringRef Whole = Text, Bom = "\xEF\xBB\xBF";
  const StringRef Break =
      Whole.split('\n').first.ends_with("\r") ? "\r\n" : "\n";
  const size_t Offset = E.Offset + (Whole.starts_with(Bom) ? Bom.size() : 0);
  Text.replace(std::min(Offset, Text.size()), E.Length,
               llvm::join(llvm::split(E.Text, '\n'), Break));
}

/// A fix changes the line that a FindingKey has, but not these.
static std::map<std::tuple<std::string, std::string, std::string>, int>
tally(const Report &R) {
  std::map<std::tuple<std::string, std::string, std::string>, int> Counts;
  for (const Reported &F : R.Findings)
    ++Counts[{F.Known.File, F.Check, F.Known.Subject}];
  return Counts;
}

llvm::Expected<Report>
Fixer::lint(const Texts &Files, std::vector<std::string> Paths, bool Thorough) {
  Arguments Wider = Args;
  // A fix may turn on an arm that no compiler has seen yet.
  if (Thorough) {
    Wider.Deep = Wider.OnlyChangedFiles = true;
    Wider.Checks = {"*", "-*device*"};
  }
  auto Copy =
      Workspace::survey(Space.Files.root(), std::move(Paths), Wider, {Files});
  if (!Copy)
    return Copy.takeError();
  return Lint.run(**Copy, Wider);
}

llvm::Expected<bool> Fixer::attempt(llvm::ArrayRef<const Reported *> Chosen) {
  std::set<Edit, std::greater<>> Edits;
  std::set<std::string> Touched;
  for (const Reported *F : Chosen) {
    Edits.insert(*F->Fix);
    Touched.insert(F->Fix->File);
  }
  Texts Next = Edited;
  for (const Edit &E : Edits) {
    Original.try_emplace(E.File, textOf(E.File));
    applyEdit(Next.try_emplace(E.File, Original[E.File]).first->second, E);
  }
  // A link cannot change what compiles.
  const bool Thorough = llvm::all_of(Touched, [](StringRef File) {
    return fileTypeOf(File) != FileType::Other;
  });
  auto Before = lint(Edited, {Touched.begin(), Touched.end()}, Thorough);
  if (!Before)
    return Before.takeError();
  const auto After = llvm::expectedToOptional(
      lint(Next, {Touched.begin(), Touched.end()}, Thorough));
  if (!After || After->Done.TotalArms - After->Done.ReadArms >
                    Before->Done.TotalArms - Before->Done.ReadArms)
    return false;
  auto Allowed = tally(*Before);
  for (const Reported *F : Chosen)
    --Allowed[{F->Known.File, F->Check, F->Known.Subject}];
  for (const auto &[Kind, Count] : tally(*After))
    if (Count > Allowed[Kind] &&
        llvm::any_of(After->Findings, [&](const Reported &F) {
          return F.Level != Severity::Note &&
                 std::tie(F.Known.File, F.Check, F.Known.Subject) == Kind;
        }))
      return false;
  Edited = std::move(Next);
  return true;
}

static bool overlap(const Edit &A, const Edit &B) {
  return A != B && A.File == B.File && A.Offset < B.Offset + B.Length &&
         B.Offset < A.Offset + A.Length;
}

llvm::Expected<Report> Fixer::run(Report Found) {
  constexpr unsigned MaxRounds = 8;
  std::set<FindingKey> Refused;
  size_t Fixed = 0;
  // One fix can bring the next finding to light.
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    Hide(Found);
    std::vector<const Reported *> Sources, Links;
    for (const Reported &F : Found.Findings)
      if (F.Fix && !Refused.contains(F.Known) &&
          llvm::none_of(Sources, [&](const Reported *Other) {
            return overlap(*F.Fix, *Other->Fix);
          }))
        (fileTypeOf(F.Fix->File) == FileType::Other ? Links : Sources)
            .push_back(&F);
    // From the end of each file, so that a kept edit moves none that is still
    // to try.
    std::vector<llvm::ArrayRef<const Reported *>> Batches;
    for (auto *Group : {&Links, &Sources}) {
      llvm::sort(*Group, [](const Reported *A, const Reported *B) {
        return *A->Fix < *B->Fix;
      });
      if (!Group->empty())
        Batches.emplace_back(*Group);
    }
    const size_t Before = Fixed;
    while (!Batches.empty()) {
      const llvm::ArrayRef<const Reported *> Batch = Batches.back();
      Batches.pop_back();
      auto Holds = attempt(Batch);
      if (!Holds)
        return Holds.takeError();
      if (*Holds)
        Fixed += Batch.size();
      else if (Batch.size() == 1)
        Refused.insert(Batch.front()->Known);
      else
        llvm::append_values(Batches, Batch.take_front(Batch.size() / 2),
                            Batch.drop_front(Batch.size() / 2));
    }
    if (Fixed == Before)
      break;
    if (llvm::Error Problem = lint(Edited, Space.Paths, false).moveInto(Found))
      return Problem;
    if (Round + 1 == MaxRounds)
      Hide(Found);
  }
  for (Reported &F : Found.Findings)
    if (Refused.contains(F.Known)) {
      F.Fix.reset();
      F.Notes.push_back(
          {F.Where, "not fixed, since checking the fix shows a fault"});
    }
  Found.Fixed = Fixed;
  return Found;
}

llvm::Error writeFixes(const Texts &Original, const Texts &Edited) {
  for (const std::string &File : llvm::make_first_range(Edited)) {
    if (textOf(File) != Original.at(File))
      return llvm::createStringError(
          shown(File) + " changed during the run, so nothing is fixed");
    if (!llvm::sys::fs::can_write(File))
      return llvm::createStringError(shown(File) +
                                     " is read-only, so nothing is fixed");
  }
  for (const auto &[File, Text] : Edited)
    if (llvm::Error Problem = overwrite(File, Text))
      return Problem;
  return llvm::Error::success();
}

} // namespace everyflag
