#include "model/verify/CompiledCode.h"

namespace everyflag {

/// Whether each function that has tokens from \p Begin to \p End keeps its
/// body.
static bool parsesWhole(const ParseInput &Input, const SourceFile &File,
                        const Outline &Shape, uint32_t Begin, uint32_t End) {
  if (Input.WithBodies.contains(File.Path))
    return true;
  const auto Keeps = [&](const Region &R) {
    return !R.Function ||
           Input.parsesBodyAt(File.Path, File.Code[R.Begin].Offset);
  };
  if (const Region *Around = Shape.functionAround(Begin);
      Around && !Keeps(*Around))
    return false;
  const auto From = [&](uint32_t Position) {
    return llvm::partition_point(
        Shape.Regions, [&](const Region &R) { return R.Begin < Position; });
  };
  return std::all_of(From(Begin), From(End), Keeps);
}

CompiledCode compiledBy(const ParseInput &Input, Project &Subject,
                        const Compilation &Unit, Evaluator &Holds,
                        const Place &Watched) {
  CompiledCode Result;
  for (const auto &[V, When] : Unit.visits()) {
    const SourceFile &File = *V->File;
    if (File.Template || !Subject.isWanted(File) || !Holds(When))
      continue;
    const Outline &Shape = Subject.names().outline(File);
    for (uint32_t Arm = 1; Arm < File.Arms.size(); ++Arm) {
      if (File.Arms[Arm].IsGuard || !Holds(V->Arms[Arm]))
        continue;
      const llvm::ArrayRef<Token> Code = File.codeIn(Arm);
      const uint32_t Begin = Code.data() - File.Code.data();
      if (Code.empty() ||
          parsesWhole(Input, File, Shape, Begin, Begin + Code.size()))
        Result.Arms.emplace(File.Path, Arm);
    }
    if (File.Path != Watched.File)
      continue;
    const uint32_t Start = File.offsetOfLine(Watched.Line),
                   End =
                       std::min(File.Text.find('\n', Start), File.Text.size());
    Result.HasWatchedPlace |=
        Holds(V->Arms[File.armAt(End)]) &&
        parsesWhole(Input, File, Shape, File.positionAt(Start),
                    File.positionAt(End));
  }
  return Result;
}

} // namespace everyflag
