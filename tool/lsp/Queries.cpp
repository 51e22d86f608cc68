#include "tool/lsp/Queries.h"

#include "model/logic/Describe.h"
#include "tool/JsonText.h"
#include "tool/check/Lint.h"

using llvm::StringRef;
namespace json = llvm::json;

namespace everyflag {

llvm::Expected<Queries> Queries::about(const std::string &Path,
                                       const Buffers &Open,
                                       const Arguments &Args) {
  Queries Result;
  Result.Open = &Open;
  if (llvm::Error Problem =
          Open.survey(findRoot(Path), {Path}, Args).moveInto(Result.Space))
    return Problem;
  Linter Lint(Args);
  if (llvm::Error Problem = Result.Space->readBuilds(Args, Lint.cache()))
    return Problem;
  if (llvm::Error Problem =
          Result.Space->Files.read(Path).moveInto(Result.Text))
    return Problem;
  Result.Subject = Lint.index(*Result.Space);
  for (const SourceFile *Each : Result.Subject->Code.all())
    if (Each->Path == Path)
      Result.File = Each;
  return Result;
}

StringRef Queries::wordAt(size_t Offset) const {
  const auto IsLetter = [](char C) { return llvm::isAlnum(C) || C == '_'; };
  while (Offset > 0 && IsLetter(Text[Offset - 1]))
    --Offset;
  return Text.substr(Offset).take_while(IsLetter);
}

Queries::Meaning Queries::meaningOf(StringRef Word, uint32_t Offset,
                                    IndexedBuild &Build) {
  Meaning Result;
  SourceIndex &Index = Build.Index;
  const Name Sought = Subject->Code.Words.name(Word);
  const auto Add = [&](const MacroState *State, Cond Where) {
    for (const auto &[When, M] :
         State ? State->Entries : std::vector<MacroState::Entry>())
      if (M)
        Result.Values[M] |= When & Where;
  };
  // The index knows a macro where a directive tests it: here, or else
  // elsewhere.
  const auto AddTests = [&](const SourceFile &In, bool OnlyHere) {
    for (const auto [Number, Test] : llvm::enumerate(In.Tests))
      if (Test.At.Word == Sought &&
          (!OnlyHere || Offset - Test.At.Offset <= Word.size()))
        for (const Visit *V : Index.visitsOf(&In))
          Add(V->Tested[Number], V->Claimed ? Always : Never);
  };
  if (File)
    AddTests(*File, true);
  for (const auto &Entry : Index.visitsByFile())
    if (Result.Values.empty())
      AddTests(*Entry.first, false);
  Result.Values.remove_if(
      [&](const auto &Each) { return !Build.valid().possible(Each.second); });

  llvm::DenseSet<VariableId> Deciding;
  for (const Cond When : llvm::make_second_range(Result.Values))
    Deciding.insert_range(Index.logic().support(When));
  for (const Option &O : Build.Model.Options)
    if (O.Name == Word || llvm::any_of(O.Variables, [&](VariableId Id) {
          return Deciding.contains(Id);
        }))
      Result.Options.push_back(&O);
  return Result;
}

std::string Queries::placeOf(const Place &Where) const {
  return relativePath(Space->Files.root(), Where.File) + ":" +
         std::to_string(Where.Line);
}

std::string Queries::describeWord(StringRef Word, uint32_t Offset,
                                  IndexedBuild &Build) {
  const Meaning Means = meaningOf(Word, Offset, Build);
  std::string Result;
  for (const auto &[M, When] : Means.Values) {
    const std::string Condition = describe(Build.valid(), When);
    Result += Word.str() + " is " +
              (M->Body.empty() ? "defined" : spell(M->Body)) +
              (Condition == "always" ? "" : " if " + Condition);
    if (M->Site.File)
      Result += ", at " + placeOf(M->Site.File->place(M->Site.At->Begin));
    Result += M->Origin == MacroOrigin::Command ? ", by -D\n" : "\n";
  }
  for (const Option *O : Means.Options)
    Result += "option " + O->Name + ": " + llvm::join(O->Values, ", ") +
              "; at " + placeOf(O->Where) + "\n";
  return Result;
}

std::string Queries::describeLine(uint32_t Offset, IndexedBuild &Build) {
  if (!File || !Build.Index.claims(File))
    return "";
  // A directive's own line counts as part of the arm that it opens.
  const uint32_t Arm =
      File->armAt(std::min(Text.find('\n', Offset), Text.size()));
  const auto Proof = findEvidence(Build, Build.valid(), *File,
                                  [&](const Visit &V) { return V.Arms[Arm]; });
  if (!Proof)
    return "This line is never compiled.\n";
  Finding F;
  Proof->describe(F);
  std::string Result = F.Condition == "always"
                           ? "This line is always compiled.\n"
                           : "This line is compiled if " + F.Condition + ".\n";
  std::set<std::string> Jobs;
  bool HasJobs = false;
  for (const TrustedConfiguration &Each :
       TrustedJobs(Space->Files, Space->Saved.Trusted)
           .configurationsOf(Build.Model)) {
    if (Each.From != TrustedConfiguration::CiJob &&
        Each.From != TrustedConfiguration::SettingsFile)
      continue;
    HasJobs = true;
    if (Build.valid().possible(Proof->When & Build.noSwitches(), Each.Is))
      Jobs.insert(Each.Name);
  }
  if (HasJobs)
    Result += "CI jobs that compile it: " +
              (Jobs.empty() ? "none" : llvm::join(Jobs, ", ")) + "\n";
  if (F.Reproduce)
    Result += "Compile it: " + F.Reproduce->command(Space->Files.root()) + "\n";
  return Result;
}

json::Value Queries::hover(lsp::Position At) {
  const size_t Offset = offsetAt(Text, At);
  std::vector<std::pair<std::string, std::string>> ByBuild;
  for (const auto &Build : Subject->Builds)
    if (std::string Part = (!File || Build->Index.claims(File)
                                ? describeWord(wordAt(Offset), Offset, *Build)
                                : "") +
                           describeLine(Offset, *Build);
        !Part.empty())
      ByBuild.emplace_back(relativePath(Space->Files.root(), Build->Model.File),
                           std::move(Part));
  std::string All = File && !Subject->isClaimed(*File)
                        ? "No target builds or includes this file."
                        : "";
  for (const auto &[Name, Part] : ByBuild)
    All += (ByBuild.size() > 1 ? Name + ":\n" : "") + Part + "\n";
  if (All.empty())
    return nullptr;
  // Not Markdown, in which the project's text could become a link or a picture.
  return json::Object{
      {"contents", json::Object{{"kind", "plaintext"},
                                {"value", jsonText(withoutInternalNames(
                                              StringRef(All).rtrim()))}}}};
}

json::Value Queries::definitions(lsp::Position At) {
  const size_t Offset = offsetAt(Text, At);
  const StringRef Word = wordAt(Offset);
  std::vector<Place> Places;
  for (const auto &Build : Subject->Builds) {
    const Meaning Means = meaningOf(Word, Offset, *Build);
    for (const Option *O : Means.Options)
      Places.push_back(O->Where);
    for (const MacroSite &Site : Build->Index.Scope.GeneratedMacros.lookup(
             Subject->Code.Words.name(Word)))
      Places.push_back(Site.File->place(Site.At->Begin));
    for (const Macro *M : llvm::make_first_range(Means.Values))
      if (M->Site.File)
        Places.push_back(M->Site.File->place(M->Site.At->Begin));
  }
  json::Array Result;
  std::set<std::pair<std::string, unsigned>> Lines;
  for (const Place &Each : Places)
    if (Each.Line != 0 && Lines.emplace(Each.File, Each.Line).second)
      Result.push_back(Open->locationOf(Space->Files, Each));
  return Result;
}

json::Value Queries::hints(lsp::Range Shown) {
  json::Array Result;
  const auto Build = llvm::find_if(Subject->Builds, [&](const auto &Each) {
    return File && Each->Index.claims(File);
  });
  if (Build == Subject->Builds.end())
    return Result;
  const SourceIndex &Index = (*Build)->Index;
  const size_t First = offsetAt(Text, {Shown.start.line, 0}),
               Last = offsetAt(Text, {Shown.end.line + 1, 0});
  const auto Add = [&](const Directive &At, uint32_t Arm) {
    if (At.Begin >= First && At.Begin < Last)
      Result.push_back(json::Object{
          {"position", positionAt(Text, At.End)},
          {"label", jsonText(withoutInternalNames(
                        describe((*Build)->valid(), Index.compiled(File, Arm),
                                 Index.compiled(File, 0))))},
          {"paddingLeft", true}});
  };
  for (uint32_t Arm = 1; Arm < File->Arms.size(); ++Arm) {
    if (File->Arms[Arm].IsGuard)
      continue;
    if (File->opener(Arm).Kind == tok::pp_else)
      Add(File->opener(Arm), Arm);
    if (File->nextInChain(Arm) == 0)
      Add(File->Directives[File->Arms[Arm].Closer], Arm);
  }
  return Result;
}

} // namespace everyflag
