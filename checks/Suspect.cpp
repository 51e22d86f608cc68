#include "checks/Suspect.h"

namespace everyflag {

bool Suspect::isOnLine(const Place &Line) const {
  const auto IsIt = [&](const Place &Own) {
    return Own.Line == Line.Line && Own.File == Line.File;
  };
  if (llvm::any_of(Others, [&](const Suspect &S) { return S.isOnLine(Line); }))
    return true;
  return File ? llvm::any_of(
                    Offsets,
                    [&](uint32_t Offset) { return IsIt(File->place(Offset)); })
              : IsIt(Where);
}

std::vector<ArmId> Suspect::arms() const {
  std::vector<ArmId> Result;
  const auto Add = [&](const SourceFile *In, uint32_t Arm) {
    while (Arm != 0 && In->Arms[Arm].IsGuard)
      Arm = In->Arms[Arm].Parent;
    if (Arm != 0)
      Result.emplace_back(In->Path, Arm);
  };
  if (File)
    Add(File, File->armAt(Offsets.front()));
  if (Result.empty())
    for (const auto &[In, Arm] : DecidedBy)
      Add(In, Arm);
  for (const Suspect &Each : Others)
    llvm::append_range(Result, Each.arms());
  return Result;
}

std::string outcomeOf(const Exemption &Why) {
  return ("dropped as " + Why.Name + ": " + Why.Reason).str();
}

void CheckResults::merge(CheckResults Other) {
  llvm::move(Other.Findings, std::back_inserter(Findings));
  llvm::append_range(Skipped, Other.Skipped);
  Dismissed.merge(Other.Dismissed);
  Verified += Other.Verified;
  LeftOpen += Other.LeftOpen;
  OpenArms.merge(Other.OpenArms);
  Compiled.merge(std::move(Other.Compiled));
  if (!Failure)
    Failure = std::move(Other.Failure);
  GaveUpParse |= Other.GaveUpParse;
}

} // namespace everyflag
