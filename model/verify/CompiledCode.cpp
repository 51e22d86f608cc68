#include "model/verify/CompiledCode.h"

namespace everyflag {

/// Whether Clang got all tokens from \p Begin to \p End, and the body of the
/// function that they start in.
static bool parsesWhole(const ParseResult &Parse, const SourceFile &File,
                        const Outline &Shape, uint32_t Begin, uint32_t End) {
  const auto Ranges = Parse.LeftOut.find(File.Path);
  if (Ranges == Parse.LeftOut.end() || Begin >= End)
    return true;
  const Region *Around = Shape.functionAround(Begin);
  const uint32_t First = File.Code[Around ? Around->Begin : Begin].Offset;
  return llvm::none_of(Ranges->second, [&](const auto &Range) {
    return Range.first <= File.Code[End - 1].Offset && First <= Range.second;
  });
}

CompiledCode compiledBy(const ParseResult &Parse, Project &Subject,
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
          parsesWhole(Parse, File, Shape, Begin, Begin + Code.size()))
        Result.Arms.emplace(File.Path, Arm);
    }
    if (File.Path != Watched.File)
      continue;
    const uint32_t Start = File.offsetOfLine(Watched.Line),
                   End =
                       std::min(File.Text.find('\n', Start), File.Text.size());
    Result.HasWatchedPlace |=
        Holds(V->Arms[File.armAt(End)]) &&
        parsesWhole(Parse, File, Shape, File.positionAt(Start),
                    File.positionAt(End));
  }
  return Result;
}

} // namespace everyflag
