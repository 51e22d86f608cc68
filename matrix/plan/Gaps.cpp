// The least set cover is too hard to find, so this packs the largest holes
// first, and then drops each cell that the others make needless.

#include "matrix/plan/Plans.h"

namespace everyflag {
namespace {

/// The lines that have one condition.
struct Gap {
  Cond When;
  /// What that asks of the options.
  Cond Needs;
  size_t Lines = 0;
  /// The arm that has the most of them.
  const ArmLines *Largest = nullptr;
};

/// A cell, and the gaps that it closes.
struct Patch {
  Cell Chosen;
  llvm::BitVector Closes;
};

std::vector<Gap> gapsOf(Space &S, const LineCoverage &Lines) {
  llvm::MapVector<uint32_t, Gap> ByCondition;
  for (const std::vector<ArmLines> &Arms : llvm::make_second_range(Lines.Files))
    for (const ArmLines &R : Arms)
      for (const auto &[Build, When] : R.Compiled) {
        if (Build != &S.Build || !R.isHole())
          continue;
        Gap &Same =
            ByCondition
                .try_emplace(When.literal(), Gap{When, S.onUsualMachine(When)})
                .first->second;
        Same.Lines += R.Lines.size();
        if (!Same.Largest || Same.Largest->Lines.size() < R.Lines.size())
          Same.Largest = &R;
      }
  std::vector<Gap> Result;
  llvm::append_range(Result, llvm::make_second_range(ByCondition));
  llvm::stable_sort(
      Result, [](const Gap &A, const Gap &B) { return A.Lines > B.Lines; });
  return Result;
}

/// A cell that closes the first of the \p Open gaps, and as many others as fit.
std::optional<Cell> packGaps(Space &S, llvm::ArrayRef<Gap> Gaps,
                             const llvm::BitVector &Open, const Origins &Near) {
  std::vector<Cond> Hard{S.OnLinux};
  if (S.Valid.possible(Gaps[Open.find_first()].Needs,
                       S.OnLinux & S.usesOneSdk()))
    Hard.push_back(S.usesOneSdk());
  std::optional<Evaluator> Holds;
  for (const unsigned Index : Open.set_bits()) {
    Hard.push_back(Gaps[Index].Needs);
    if (Holds && (*Holds)(Hard.back()))
      continue;
    if (auto Values = S.Valid.solve(Hard))
      Holds.emplace(S.L, std::move(*Values));
    else
      Hard.pop_back();
  }
  std::vector<const Cell *> From = Near.all();
  return S.nearestOfAll(Hard, From);
}

Patch patchOf(Space &S, Cell Chosen, llvm::ArrayRef<Gap> Gaps) {
  Patch Result{std::move(Chosen), llvm::BitVector(Gaps.size())};
  for (const Configuration &Values :
       bothPasses(S.L, S.onMachine(Result.Chosen))) {
    Evaluator Holds(S.L, Values);
    for (const auto [Index, Each] : llvm::enumerate(Gaps))
      if (Holds(Each.When))
        Result.Closes.set(Index);
  }
  return Result;
}

void dropNeedless(std::vector<Patch> &Patches) {
  for (size_t Index = Patches.size(); Index-- > 0;) {
    llvm::BitVector Own = Patches[Index].Closes;
    for (const Patch &Other : Patches)
      if (&Other != &Patches[Index])
        Own.reset(Other.Closes);
    if (Own.none())
      Patches.erase(Patches.begin() + static_cast<ptrdiff_t>(Index));
  }
}

} // namespace

std::vector<Cell> planGaps(Space &S, const LineCoverage &Lines,
                           const Origins &Near) {
  const std::vector<Gap> Gaps = gapsOf(S, Lines);
  llvm::BitVector Open(Gaps.size());
  for (const auto [Index, Each] : llvm::enumerate(Gaps))
    Open[Index] = S.Valid.possible(Each.Needs, S.OnLinux);
  std::vector<Patch> Patches;
  while (Open.any()) {
    const int First = Open.find_first();
    if (auto Next = packGaps(S, Gaps, Open, Near))
      Open.reset(
          Patches.emplace_back(patchOf(S, std::move(*Next), Gaps)).Closes);
    Open.reset(First);
  }
  dropNeedless(Patches);

  const auto Gain = [&](const Patch &P) {
    size_t Sum = 0;
    for (const unsigned Index : P.Closes.set_bits())
      Sum += Gaps[Index].Lines;
    return Sum;
  };
  std::vector<Cell> Plan;
  while (!Patches.empty()) {
    const auto Best =
        llvm::max_element(Patches, [&](const Patch &A, const Patch &B) {
          return Gain(A) < Gain(B);
        });
    const Patch Taken = std::move(*Best);
    Patches.erase(Best);
    for (Patch &Other : Patches)
      Other.Closes.reset(Taken.Closes);
    Plan.emplace_back(Taken.Chosen).Purpose =
        "adds " + std::to_string(Gain(Taken)) +
        (Gain(Taken) == 1 ? " line" : " lines") + ", as in " +
        relativePath(S.Build.Index.project().Files.root(),
                     Gaps[Taken.Closes.find_first()].Largest->File->Path);
  }
  return Plan;
}

} // namespace everyflag
