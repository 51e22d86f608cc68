#include "tool/lsp/Diagnostics.h"

#include "tool/JsonText.h"
#include "tool/check/Baseline.h"
#include "tool/check/Lint.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;
namespace json = llvm::json;

namespace everyflag {

uint64_t stampOf(llvm::ArrayRef<std::string> Paths) {
  uint64_t Sum = 0;
  for (const std::string &Path : Paths)
    if (llvm::sys::fs::file_status Now; !llvm::sys::fs::status(Path, Now))
      Sum += llvm::xxh3_64bits(
          pack(Path, Now.getSize(),
               Now.getLastModificationTime().time_since_epoch().count()));
  return Sum;
}

/// An editor's own compiler sees that too.
static bool failsEverywhere(const Finding &F) {
  return F.Condition == "always" &&
         fileTypeOf(F.Where.File) != FileType::Other &&
         (F.Check == "compile-error" || F.Check == "undeclared-in-branch");
}

static int severityOf(Severity Level) {
  static constexpr std::array ByLevel{lsp::DiagnosticSeverity::Information,
                                      lsp::DiagnosticSeverity::Warning,
                                      lsp::DiagnosticSeverity::Error};
  return static_cast<int>(ByLevel[static_cast<size_t>(Level)]);
}

static json::Value diagnosticOf(const Reported &F, const Buffers &Open,
                                Tree &Files) {
  json::Array Related;
  for (const Remark &Note : F.Notes)
    Related.push_back(
        json::Object{{"location", Open.locationOf(Files, Note.Where)},
                     {"message", jsonText(Note.Message)}});
  return json::Object{
      {"range",
       *Open.locationOf(Files, F.Where, F.Length).getAsObject()->get("range")},
      {"severity", severityOf(F.Level)},
      {"code", F.Check},
      {"source", "everyflag"},
      {"message",
       jsonText(F.Message +
                (F.Command.empty() ? "" : "\nreproduce: " + F.Command))},
      {"relatedInformation", std::move(Related)}};
}

static json::Value actionOf(const Reported &F, const Buffers &Open,
                            Tree &Files) {
  const Edit &Fix = *F.Fix;
  const StringRef Text =
      llvm::expectedToOptional(Files.read(Fix.File)).value_or("");
  const StringRef Break =
      Text.split('\n').first.ends_with("\r") ? "\r\n" : "\n";
  const lsp::TextEdit Change{
      {positionAt(Text, Fix.Offset), positionAt(Text, Fix.Offset + Fix.Length)},
      jsonText(llvm::join(llvm::split(Fix.Text, '\n'), Break))};
  const std::string Elsewhere =
      Fix.File == F.Where.File ? ""
                               : " in " + relativePath(Files.root(), Fix.File);
  return json::Object{
      {"title", jsonText("Fix " + F.Check + Elsewhere)},
      {"kind", "quickfix"},
      {"diagnostics", json::Array{diagnosticOf(F, Open, Files)}},
      {"edit", json::Object{{"changes", json::Object{{Open.uriOf(Fix.File),
                                                      json::Array{Change}}}}}}};
}

static std::string textOf(const json::Value &Data) {
  return llvm::formatv("{0}", Data);
}

/// A message such as `CMakeLists.txt:3: ...` goes to its line.
static void addFailure(StringRef Message, const Buffers &Open,
                       EditorReport &Out) {
  llvm::SmallVector<StringRef> Parts;
  int Line = 0;
  if (!llvm::Regex("^([^\n]+):([0-9]+)(:[0-9]+)?: (.*)$")
           .match(Message, &Parts) ||
      Parts[2].getAsInteger(10, Line) || Line < 1) {
    Out.Failures.push_back(jsonText(Message));
    return;
  }
  Out.Files[Open.uriOf(joinPath(workingFolder(), Parts[1]))]
      .Diagnostics.push_back(
          textOf(json::Object{{"range", lsp::Range({Line - 1, 0}, {Line, 0})},
                              {"severity", severityOf(Severity::Error)},
                              {"source", "everyflag"},
                              {"message", jsonText(Parts[4])}}));
}

static void watch(llvm::ArrayRef<std::string> Paths, EditorReport &Out) {
  llvm::append_range(Out.Watched, Paths);
  Out.Stamp += stampOf(Paths);
}

static llvm::Error checkProject(const std::string &Root,
                                const std::vector<std::string> &Paths,
                                const Buffers &Open, const Arguments &Args,
                                EditorReport &Out) {
  watch({Root, joinPath(Root, SettingsName)}, Out);
  auto Opened = Open.survey(Root, Paths, Args);
  if (!Opened)
    return Opened.takeError();
  Workspace &Space = **Opened;
  std::set<std::string> Folders;
  for (const std::string &File : Space.Files.files())
    Folders.insert(llvm::sys::path::parent_path(File).str());
  watch(Space.Files.files(), Out);
  watch(std::vector(Folders.begin(), Folders.end()), Out);

  auto Accepted = baselineOf(Space, Args);
  if (!Accepted)
    return Accepted.takeError();
  auto Found = Linter(Args).run(Space, Args);
  if (!Found)
    return Found.takeError();
  Accepted->apply(*Found, [](const FindingKey &) { return false; });
  Found->mergeRepeats();
  for (const Reported &F : Found->Findings) {
    if (failsEverywhere(F))
      continue;
    EditorReport::OfFile &To = Out.Files[Open.uriOf(F.Where.File)];
    To.Diagnostics.push_back(textOf(diagnosticOf(F, Open, Space.Files)));
    if (F.Fix)
      To.Fixes.push_back(textOf(actionOf(F, Open, Space.Files)));
  }
  return llvm::Error::success();
}

EditorReport diagnose(const Buffers &Open, const Arguments &Args) {
  EditorReport Result;
  for (const auto &[Root, Paths] : Open.byProject())
    if (llvm::Error Problem = checkProject(Root, Paths, Open, Args, Result))
      addFailure(llvm::toString(std::move(Problem)), Open, Result);
  return Result;
}

} // namespace everyflag
