#include "model/build/SdkMove.h"

#include "model/build/Machine.h"
#include "model/build/PackedBuild.h"
#include "model/logic/Witness.h"
#include "llvm/ADT/Sequence.h"

using llvm::StringRef;

namespace everyflag {

static std::string nameShownToBuild(Vendor V) {
  return (sdkName(V) + " of the build files").str();
}

static Cond whereSdkIsUsed(const BuildModel &Build, Vendor V) {
  const bool IsCuda = V == Vendor::Nvidia;
  Cond Result = Never;
  for (const Unit &U : Build.Units)
    Result |= U.When & (IsCuda ? U.Command->Nvcc : U.Command->Hipcc);
  for (const Binary &B : Build.Binaries)
    Result |= B.When & anyElement(B.Libraries, [&](StringRef Name) {
                return Cond(Name.starts_with(IsCuda ? "cu" : "hip"));
              });
  return Result;
}

void liftRefusal(BuildModel &Build, Vendor V, int64_t Wanted) {
  Logic &L = *Build.Conditions;
  const VariableId Id = sdkVersion(L, V);
  // What is not known could make any compiler a GPU's.
  const Cond Used =
      (whereSdkIsUsed(Build, V) - whereSdkIsUsed(Build, otherThan(V))) &
      usualValues(L, VariableKind::Unknown);
  int64_t Accepted = Wanted;
  for (Solver Valid(L, Build.Valid);
       Accepted >= 0 && !Valid.possible(Used, L.equals(Id, Accepted));)
    --Accepted;
  if (Accepted < 0 || Accepted == Wanted)
    return;
  Build.Valid &= L.equals(Id, Accepted);
  L.variable(Id).Usual = Accepted;
  L.variable(Id).Name = nameShownToBuild(V);
  // In the copy the old name is free, so the sources get a variable of their
  // own.
  Build = unpackBuild(packBuild(Build));
}

const Constraint *liftedRefusal(const BuildModel &Build, Vendor V) {
  Logic &L = *Build.Conditions;
  for (const VariableId Id : llvm::seq(L.variableCount())) {
    if (L.variable(Id).Name != nameShownToBuild(V))
      continue;
    const int64_t Accepted = L.variable(Id).Usual;
    for (const Constraint &Each : Build.Constraints)
      if (L.substitute(Each.Refused, {{Id, Accepted}}).isFalse() &&
          !L.substitute(Each.Refused, {{Id, Accepted + 1}}).isFalse())
        return &Each;
  }
  return nullptr;
}

} // namespace everyflag
