#include "model/index/suspects/BreakSigns.h"

#include "model/index/suspects/Signs.h"
#include "model/logic/Witness.h"

namespace everyflag {

BreakSigns::BreakSigns(Project &Subject, StrayNames &Strays, bool TakesAll) {
  std::vector<std::pair<IndexedBuild *, Evaluator>> Defaults;
  for (const auto &Build : Subject.Builds)
    if (const auto Plain = findWitness(Build->compiling(), Always))
      Defaults.emplace_back(Build.get(),
                            Evaluator(Build->Index.logic(), Plain->Values));
  const auto IsDefault = [&](const SourceFile &File, uint32_t Arm) {
    return llvm::any_of(Defaults, [&](auto &Each) {
      return llvm::any_of(Each.first->Index.visitsOf(&File),
                          [&](const Visit *V) {
                            return V->Claimed && Each.second(V->Built) &&
                                   Each.second(V->Arms[Arm]);
                          });
    });
  };
  llvm::DenseSet<Sign> Harmless;
  using ArmOfFile = std::pair<const SourceFile *, uint32_t>;
  llvm::MapVector<std::pair<Sign, ArmOfFile>, bool> Found;
  for (const SourceFile *File : Subject.Code.all()) {
    if (!Subject.isWanted(*File) || !Subject.isClaimed(*File))
      continue;
    forEachSign(
        Subject, Strays, *File,
        [&](Sign Odd, uint32_t Arm, llvm::function_ref<bool()> IsTelling) {
          if (Harmless.contains(Odd) || IsDefault(*File, Arm))
            Harmless.insert(Odd);
          else if (Subject.isAffected(*File))
            Found[{Odd, {File, Arm}}] |= IsTelling();
        });
  }
  Found.remove_if(
      [&](const auto &Each) { return Harmless.contains(Each.first.first); });
  // An edit leaves few behind. A file with many uses a library that is not
  // read.
  llvm::DenseMap<const SourceFile *, size_t> Counts;
  for (const auto &[Odd, Where] : llvm::make_first_range(Found))
    ++Counts[Where.first];
  auto Ranked = Found.takeVector();
  const auto Rank = [&](const auto &Each) {
    // Most undeclared names are the system's, or are pasted together.
    return std::tuple(!Each.second, Each.first.first.second == NameIsUndeclared,
                      Counts[Each.first.second.first]);
  };
  llvm::stable_sort(
      Ranked, [&](const auto &A, const auto &B) { return Rank(A) < Rank(B); });
  // One arm tells as much of a sign as all that have it.
  llvm::DenseSet<Sign> Covered;
  llvm::DenseSet<ArmOfFile> Added;
  for (const auto &[Key, IsTelling] : Ranked) {
    const auto &[Odd, Where] = Key;
    if (!Covered.insert(Odd).second ||
        (!IsTelling && !TakesAll && Sites.size() >= limit(Limit::SignParses)))
      continue;
    Names.insert(Odd.first);
    if (Added.insert(Where).second)
      Sites.push_back({Where.first, Where.second, &Names, false, true});
  }
}

} // namespace everyflag
