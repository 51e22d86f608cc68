#include "matrix/plan/Goals.h"

#include "llvm/ADT/Sequence.h"

namespace everyflag {

static std::string nameOfPlace(const SourceIndex &Index, const Place &Where) {
  return relativePath(Index.project().Files.root(), Where.File) +
         (Where.Line == 0 ? "" : ":" + std::to_string(Where.Line));
}

static void addUnreadSources(Space &S, std::vector<CellGoal> &Goals) {
  for (const Uncertainty &U : unreadFor(S.Model, Facts::Sources))
    Goals.push_back(
        {U.When, "the sources of " + nameOfPlace(S.Build.Index, U.Where)});
}

static CellGoal valueGoal(Space &S, const Option &O, VariableId Id,
                          int64_t Value) {
  return {O.Read & S.L.equals(Id, Value),
          O.Separator.empty() ? O.Name + "=" + shellQuote(O.Values[Value])
                              : (Value ? "" : "no ") + S.L.variable(Id).Name};
}

/// Adds where \p Arm is compiled and, if \p BothWays, where its test fails.
static void addArm(const SourceIndex &Index, const SourceFile &File,
                   uint32_t Arm, bool BothWays, std::vector<CellGoal> &Goals) {
  Cond Taken = Never, Passed = Never;
  BothWays &= Arm != 0 && !File.Arms[Arm].IsGuard;
  for (const Visit *V : Index.visitsOf(&File)) {
    if (!V->Claimed)
      continue;
    Taken |= V->compiled(Arm);
    if (BothWays)
      Passed |= (V->Built & V->evaluated(Arm)) - V->Arms[Arm];
  }
  const std::string Name =
      nameOfPlace(Index, Arm == 0 || File.Arms[Arm].IsGuard
                             ? Place{File.place(0).File}
                             : File.place(File.opener(Arm).Begin));
  Goals.insert(Goals.end(), {{Taken, Name}, {Passed, "the way past " + Name}});
}

std::vector<CellGoal> allGoals(Space &S, Project &Subject) {
  std::vector<CellGoal> Goals;
  for (const auto &Entry : S.Build.Index.visitsByFile())
    if (const SourceFile &File = *Entry.first; Subject.isWanted(File))
      for (const uint32_t Arm : llvm::seq<uint32_t>(File.Arms.size()))
        // A config header's arms stand for the options, which are goals anyway.
        if (!File.Template || File.Arms[Arm].HasCode)
          addArm(S.Build.Index, File, Arm, true, Goals);
  for (const Unit &U : S.Model.Units)
    Goals.push_back({U.When, nameOfPlace(S.Build.Index, {U.File})});
  addUnreadSources(S, Goals);
  for (const Option &O : S.Model.Options)
    for (const VariableId Id : O.Variables)
      if (S.L.variable(Id).Max == 1)
        for (const int64_t Value : {0, 1})
          Goals.push_back(valueGoal(S, O, Id, Value));
  return Goals;
}

std::vector<CellGoal> choiceGoals(Space &S) {
  std::vector<CellGoal> Goals;
  for (const Option &O : S.Model.Options)
    if (O.Separator.empty() && O.Values.size() > 2)
      for (const int64_t Value : llvm::seq<int64_t>(O.Values.size()))
        Goals.push_back(valueGoal(S, O, O.Variables.front(), Value));
  return Goals;
}

std::optional<std::vector<CellGoal>> changedGoals(Space &S,
                                                  const AffectedCode &Changed) {
  if (llvm::any_of(
          llvm::make_first_range(Changed.Edit), [&](llvm::StringRef File) {
            return S.Model.FilesRead.contains(File) ||
                   (fileTypeOf(File) != FileType::Other &&
                    S.Build.Index.project().Files.locate(File).empty());
          }))
    return std::nullopt;
  std::vector<CellGoal> Goals;
  for (const Site &Each : Changed.Sites)
    addArm(S.Build.Index, *Each.File, Each.Arm,
           Changed.hasOtherTest(*Each.File, Each.Arm), Goals);
  // No arm shows where a source that a tool translates is compiled.
  if (llvm::any_of(llvm::make_first_range(Changed.Edit),
                   [](llvm::StringRef File) {
                     return fileTypeOf(File) != FileType::Other;
                   }))
    addUnreadSources(S, Goals);
  return Goals;
}

} // namespace everyflag
