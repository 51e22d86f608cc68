#include "model/verify/ParsePlan.h"

#include "model/logic/Witness.h"

namespace everyflag {

static size_t sizeOf(const Compilation &Unit) {
  llvm::DenseSet<const SourceFile *> Files;
  size_t Bytes = 0;
  for (const Reached &R : Unit.visits())
    Bytes += Files.insert(R.In->File).second ? R.In->File->Text.size() : 0;
  return Bytes;
}

Trials planParses(IndexedBuild &Build, llvm::ArrayRef<Suspicion> Suspects) {
  Solver &S = Build.compiling();
  Trials Result;
  std::vector<Trial> &Planned = Result.Planned;
  std::vector<Cond> Goals;
  size_t Bytes = 0;
  for (const bool Usual : {true, false})
    for (const auto [Index, Each] : llvm::enumerate(Suspects)) {
      const Cond Goal = Each.When & (Usual ? Build.plain() : Always);
      if (!S.possible(Goal) || (!Usual && S.possible(Goal, Build.plain())))
        continue;
      size_t Shared = 0;
      while (Shared < Planned.size() && (Planned[Shared].Unit != Each.Unit ||
                                         !S.possible(Goals[Shared], Goal)))
        ++Shared;
      if (Shared == Planned.size() &&
          (Shared == Trials::Max || Bytes > Trials::MaxBytes)) {
        Result.LeftOpen.push_back(Index);
        continue;
      }
      if (Shared == Planned.size()) {
        Planned.push_back({Each.Unit, Configuration(), {}});
        Goals.push_back(Always);
        Bytes += sizeOf(*Each.Unit);
      }
      Goals[Shared] &= Goal;
      Planned[Shared].Suspects.push_back(Index);
    }
  for (auto [T, Goal] : llvm::zip(Planned, Goals))
    if (auto Example = findWitness(S, Goal))
      T.Values = std::move(Example->Values);
  return Result;
}

} // namespace everyflag
