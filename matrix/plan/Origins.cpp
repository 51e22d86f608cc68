#include "matrix/plan/Plans.h"

#include "model/logic/Witness.h"

namespace everyflag {

std::vector<const Cell *> Origins::all() const {
  std::vector<const Cell *> Result;
  for (const Cell &Each : llvm::concat<const Cell>(Plain, Trusted))
    Result.push_back(&Each);
  return Result;
}

std::vector<Cell> Origins::worthBuilding(Space &S,
                                         llvm::ArrayRef<CellGoal> Goals) const {
  std::vector<CellGoal> Left = Goals.vec();
  std::vector<Cell> Result;
  for (const Cell *Each : all()) {
    Evaluator Holds(S.L, Each->Values);
    const size_t Before = Left.size();
    llvm::erase_if(Left, [&](const CellGoal &G) { return Holds(G.When); });
    if (Result.size() < Plain.size() || Left.size() < Before)
      Result.push_back(*Each);
  }
  return Result;
}

/// The sources that a script translates to HIP may not be known, so an option
/// that is named after the SDK counts where the build goes on to look for it.
static Cond whereChosen(Space &S, Vendor V) {
  const SdkUse::Ways &Sdk = S.Build.sdks()[V];
  return S.uses(V) | S.onUsualMachine(Sdk.Asked & Sdk.Sought);
}

Origins findOrigins(Space &S, llvm::ArrayRef<TrustedConfiguration> Trusted) {
  Origins Result;
  llvm::StringSet<> Ids;
  const auto Add = [&](std::vector<Cell> &To, Cond When, std::string Purpose) {
    if (auto Found = S.Valid.possible(When) ? S.nearest(std::vector{When})
                                            : std::nullopt;
        Found && Ids.insert(Found->Id).second)
      To.emplace_back(std::move(*Found)).Purpose = std::move(Purpose);
  };
  Add(Result.Plain, Always, "what a user gets who passes nothing");
  for (const Vendor V : {Vendor::Nvidia, Vendor::Amd})
    if (const auto Fewest = findWitness(S.Valid, S.OnLinux & S.usesOneSdk() &
                                                     whereChosen(S, V)))
      Add(Result.Plain, S.exactly(S.cellOf(Fewest->Values)),
          "the nearest to the defaults that uses " + sdkName(V).str());
  for (const TrustedConfiguration &Each : Trusted)
    Add(Result.Trusted, Each.Is & S.OnLinux, "as " + Each.phrase());
  return Result;
}

} // namespace everyflag
