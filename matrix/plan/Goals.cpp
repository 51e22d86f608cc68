#include "matrix/plan/Goals.h"

#include "llvm/ADT/Sequence.h"

namespace everyflag {

/// Adds where \p Arm is compiled and, if \p BothWays, where its test fails.
static void addArm(const SourceIndex &Index, const SourceFile &File,
                   uint32_t Arm, bool BothWays, std::vector<Cond> &Goals) {
  Cond Taken = Never, Passed = Never;
  BothWays &= Arm != 0 && !File.Arms[Arm].IsGuard;
  for (const Visit *V : Index.visitsOf(&File)) {
    if (!V->Claimed)
      continue;
    Taken |= V->compiled(Arm);
    if (BothWays)
      Passed |= (V->Built & V->evaluated(Arm)) - V->Arms[Arm];
  }
  Goals.insert(Goals.end(), {Taken, Passed});
}

std::vector<Cond> allGoals(Space &S, Project &Subject) {
  std::vector<Cond> Goals;
  for (const auto &Entry : S.Build.Index.visitsByFile())
    if (const SourceFile &File = *Entry.first; Subject.isWanted(File))
      for (const uint32_t Arm : llvm::seq<uint32_t>(File.Arms.size()))
        addArm(S.Build.Index, File, Arm, true, Goals);
  for (const Unit &U : S.Model.Units)
    Goals.push_back(U.When);
  for (const Uncertainty &U : unreadFor(S.Model, Facts::Sources))
    Goals.push_back(U.When);
  for (const Option &O : S.Model.Options)
    for (const VariableId Id : O.Variables)
      if (S.L.variable(Id).Max == 1)
        for (const int64_t Value : {0, 1})
          Goals.push_back(O.Read & S.L.equals(Id, Value));
  return Goals;
}

std::vector<Cond> choiceGoals(Space &S) {
  std::vector<Cond> Goals;
  for (const Option &O : S.Model.Options)
    if (O.Separator.empty() && O.Values.size() > 2)
      for (const int64_t Value : llvm::seq<int64_t>(O.Values.size()))
        Goals.push_back(O.Read & S.L.equals(O.Variables.front(), Value));
  return Goals;
}

std::optional<std::vector<Cond>> changedGoals(Space &S,
                                              const AffectedCode &Changed) {
  if (llvm::any_of(
          llvm::make_first_range(Changed.Edit), [&](llvm::StringRef File) {
            return S.Model.FilesRead.contains(File) ||
                   (fileTypeOf(File) != FileType::Other &&
                    S.Build.Index.project().Files.locate(File).empty());
          }))
    return std::nullopt;
  std::vector<Cond> Goals;
  for (const Site &Each : Changed.Sites)
    addArm(S.Build.Index, *Each.File, Each.Arm,
           Changed.hasOtherTest(*Each.File, Each.Arm), Goals);
  // No arm shows where a source that a tool translates is compiled.
  if (llvm::any_of(llvm::make_first_range(Changed.Edit),
                   [](llvm::StringRef File) {
                     return fileTypeOf(File) != FileType::Other;
                   }))
    for (const Uncertainty &U : unreadFor(S.Model, Facts::Sources))
      Goals.push_back(U.When);
  return Goals;
}

} // namespace everyflag
