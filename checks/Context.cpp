#include "checks/Context.h"
#include "model/verify/Render.h"

namespace everyflag {

void Context::run(const Check &C) {
  Current = C.Id;
  C.Run(*this);
  for (const auto &Build : Subject.Builds)
    if (Build->Index.logic().Undecided)
      Skipped.push_back({{Build->Model.File.empty() ? Subject.Code.Files.root()
                                                    : Build->Model.File},
                         "some conditions are too hard for the solver, so "
                         "findings that depend on them are missing"});
}

Finding &Context::report(Severity Level, Place Where, size_t Length,
                         const llvm::Twine &Message) {
  Finding &F = Findings.emplace_back();
  F.Check = Current;
  F.Level = Level;
  F.Where = std::move(Where);
  F.Length = Length;
  F.Message = Message.str();
  F.Build = Subject.Builds.front()->Model.File;
  return F;
}

Finding &Context::report(Severity Level, const SourceFile &File,
                         const Token &At, const llvm::Twine &Message) {
  return report(Level, File.place(At.Offset), At.text().size(), Message);
}

Finding &Context::report(Severity Level, const SourceFile &File,
                         const Directive &At, const llvm::Twine &Message) {
  return report(Level, File.place(At.Begin), At.End - At.Begin, Message);
}

void Context::forEachFile(
    llvm::function_ref<void(IndexedBuild &, const SourceFile &)> Visit) {
  for (const auto &Build : Subject.Builds)
    forEachFile(*Build, [&](const SourceFile &File) { Visit(*Build, File); });
}

void Context::forEachFile(IndexedBuild &Build,
                          llvm::function_ref<void(const SourceFile &)> Visit) {
  for (const auto &Entry : Build.Index.visitsByFile())
    if (Subject.isInFocus(*Entry.first) &&
        Subject.isWanted(*Entry.first, Build))
      Visit(*Entry.first);
}

std::vector<Trial> Context::plan(IndexedBuild &Build,
                                 llvm::ArrayRef<Suspicion> Suspects) {
  auto [Planned, LeftOpen] = planParses(Build, Suspects);
  for (const size_t Index : LeftOpen)
    Skipped.push_back({{Suspects[Index].Unit->Root->File->place(0).File},
                       "there are too many suspects to parse, so " +
                           Current.str() + " left some in this unit open"});
  return std::move(Planned);
}

std::vector<ParseResult>
Context::parse(size_t Count, llvm::function_ref<ParseInput(size_t)> Prepare,
               Extractor Extract) {
  std::vector<std::string> Mains(Count);
  auto Results = Clang.run(
      Count,
      [&](size_t Index) {
        ParseInput Input = Prepare(Index);
        Mains[Index] = Input.Main;
        return Input;
      },
      Extract);
  if (!Results) {
    Failure = llvm::toString(Results.takeError());
    return {};
  }
  for (const auto [Main, Result] : llvm::zip(Mains, *Results))
    if (Result.Crashed) {
      Interrupted = true;
      Skipped.push_back(
          {{Main},
           "Clang crashed on this file, or ran out of time or memory, so " +
               Current.str() + " passed it over"});
    }
  return std::move(*Results);
}

ParseInput inputOf(const Evidence &Proof, bool AllBodies) {
  ParseInput Input =
      render(Proof.Build->Index, *Proof.Unit, Proof.Example.Values);
  Input.WithBodies.insert(Proof.In->File->Path);
  if (AllBodies)
    Input.WithBodies.insert_range(llvm::make_first_range(Input.Files));
  return Input;
}

ParseResult Context::parse(const Evidence &Proof) {
  const std::vector<ParseResult> Results =
      parse(1, [&](size_t) { return inputOf(Proof); });
  return Results.empty() ? ParseResult() : Results.front();
}

void restOn(Finding &F, const SourceFile &File, uint32_t Arm) {
  for (const SourceFile::Step Step : File.stepsTo(Arm)) {
    const Directive &D = File.opener(Step.Arm);
    const Place First = File.place(D.Begin);
    for (unsigned Line = First.Line; Line <= File.place(D.End).Line; ++Line)
      F.RestsOn.emplace_back(First.File, Line);
  }
}

void noteDefinition(Finding &F, const Macro &M, const llvm::Twine &Message) {
  if (M.Site.File)
    F.Notes.push_back({M.Site.File->place(M.Site.At->Begin), Message.str()});
}

} // namespace everyflag
