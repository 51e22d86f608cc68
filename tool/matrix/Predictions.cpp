#include "tool/matrix/Predictions.h"

#include "tool/JsonText.h"
#include "tool/check/Lint.h"

using llvm::StringRef;

namespace everyflag {

static bool hasNoChecks(const Arguments &Args) {
  return !Args.Checks.empty() && Args.Checks.back() == "-*";
}

llvm::Expected<std::vector<Reported>> findingsIn(const std::string &Root,
                                                 std::vector<std::string> Paths,
                                                 const Arguments &Args) {
  if (hasNoChecks(Args))
    return std::vector<Reported>();
  Arguments Whole = Args;
  Whole.Since.clear();
  auto Space = Workspace::survey(Root, std::move(Paths), Whole);
  if (!Space)
    return Space.takeError();
  auto Result = Linter(Whole).run(**Space, Whole);
  if (!Result)
    return Result.takeError();
  return std::move(Result->Findings);
}

/// The place of the cell's first error; empty if its reason names none.
static Place placeOfFailure(const CellResult &C) {
  const auto [File, Rest] = StringRef(C.Reason).split(':');
  unsigned Line = 0;
  return llvm::to_integer(Rest.split(':').first, Line, 10)
             ? Place{joinPath(workingFolder(), File), Line}
             : Place();
}

/// How well \p F accounts for the failure of \p C; 0 if not at all.
static unsigned fitOf(const Finding &F, const CellResult &C) {
  const Place Failed = placeOfFailure(C);
  const auto IsThere = [&](const Place &P) {
    return P.File == Failed.File && P.Line == Failed.Line;
  };
  const bool HasWitness = llvm::all_of(F.Witness, [&](const auto &Wanted) {
    return llvm::is_contained(C.Options, Wanted);
  });
  if (IsThere(F.Where) ||
      llvm::any_of(F.Notes, [&](const Remark &N) { return IsThere(N.Where); }))
    return (IsThere(F.Where) ? 4 : 2) + HasWitness;
  // A linker names no line, and one cause may show on several.
  const StringRef Quoted =
      StringRef(F.Message).split('\'').second.split('\'').first;
  const bool SameName =
      Quoted.size() > 2 && StringRef(C.Reason).contains(Quoted);
  return HasWitness && F.Reproduce &&
         (SameName ||
          (F.Where.File == Failed.File && F.Level == Severity::Error));
}

llvm::Error addPredictions(llvm::MutableArrayRef<CellResult> Cells,
                           const std::string &Root, const Arguments &Args) {
  std::vector<CellResult *> Left;
  for (CellResult &C : Cells)
    if (C.State == Status::Failed && C.Stopped < Stage::Test && !C.TimedOut &&
        !hasNoChecks(Args))
      Left.push_back(&C);
  Arguments Asked = Args;
  for (std::set<std::string> Paths{Root}; !Left.empty() && !Paths.empty();
       Asked.Deep = true) {
    auto Findings = findingsIn(Root, {Paths.begin(), Paths.end()}, Asked);
    if (!Findings)
      return Findings.takeError();
    Paths.clear();
    llvm::erase_if(Left, [&](CellResult *C) {
      const auto Best =
          llvm::max_element(*Findings, [&](const Finding &A, const Finding &B) {
            return fitOf(A, *C) < fitOf(B, *C);
          });
      const bool Fits = Best != Findings->end() && fitOf(*Best, *C) > 0;
      C->Predicted = Fits ? jsonText(shown(Best->Where) + ": " + Best->Message +
                                     " [" + Best->Check + "]")
                          : "";
      if (const std::string File = placeOfFailure(*C).File;
          !Fits && !Asked.Deep && isWithin(Root, File) &&
          fileTypeOf(File) != FileType::Other)
        Paths.insert(File);
      return Fits;
    });
  }
  return llvm::Error::success();
}

} // namespace everyflag
