#include "tool/check/Baseline.h"

#include "matrix/run/Process.h"
#include "model/support/Tree.h"
#include "tool/JsonText.h"
#include "tool/Paths.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag {

static constexpr int64_t BaselineVersion = 1;

llvm::Expected<Baseline> Baseline::parse(const std::string &File,
                                         StringRef Text) {
  const auto Refuse = [&](const llvm::Twine &Why) {
    return llvm::createStringError(shown(File) + ": " + Why);
  };
  Text.consume_front("\xEF\xBB\xBF");
  auto Top = llvm::json::parse(Text);
  if (!Top)
    return Refuse("not a baseline: " + llvm::toString(Top.takeError()));
  const llvm::json::Object *Fields = Top->getAsObject();
  const auto Version = Fields ? Fields->getInteger("version") : std::nullopt;
  if (Version > BaselineVersion)
    return Refuse("this baseline needs a newer everyflag");
  if (!Version || !Fields->getArray("accepted"))
    return Refuse("not a baseline: it needs 'version' and 'accepted'");
  Baseline Result(File);
  for (const llvm::json::Value &Each : *Fields->getArray("accepted")) {
    llvm::json::Path::Root Problem;
    llvm::json::ObjectMapper Map(Each, Problem);
    auto &[Known, Message] = Result.Entries.emplace_back();
    if (!Map || !Map.map("file", Known.File) ||
        !Map.map("check", Known.Check) || !Map.map("code", Known.Code) ||
        !Map.mapOptional("subject", Known.Subject) ||
        !Map.mapOptional("message", Message))
      return Refuse("entry " + llvm::Twine(Result.size()) + ": " +
                    llvm::toString(Problem.getError()));
    Known.File = joinPath(llvm::sys::path::parent_path(File), Known.File);
  }
  return Result;
}

/// A formatter may change all white space. A file's name may not be UTF-8.
static FindingKey comparable(FindingKey M, bool WithFile) {
  llvm::erase(M.Code, ' ');
  M.File = WithFile ? jsonText(M.File) : "";
  return M;
}

std::vector<std::optional<size_t>> Baseline::match(const Report &R) const {
  std::vector<std::optional<size_t>> Result(R.Findings.size());
  llvm::BitVector Taken(Entries.size());
  // An entry whose file is gone may be for a file that was renamed.
  for (const bool WithFile : {true, false}) {
    std::multimap<FindingKey, size_t> Open;
    for (const auto [Index, E] : llvm::enumerate(Entries))
      if (!Taken[Index] && (WithFile || !llvm::sys::fs::exists(E.Known.File)))
        Open.emplace(comparable(E.Known, WithFile), Index);
    for (auto [F, Found] : llvm::zip(R.Findings, Result))
      if (const auto It = Open.find(comparable(F.Known, WithFile));
          !Found && It != Open.end() && F.Level != Severity::Note) {
        Found = Open.extract(It).mapped();
        Taken.set(*Found);
      }
  }
  return Result;
}

void Baseline::apply(Report &R, Covered WasSought) const {
  const std::vector<std::optional<size_t>> Matches = match(R);
  llvm::BitVector Taken(Entries.size());
  std::vector<Reported> New;
  for (auto [F, Found] : llvm::zip(R.Findings, Matches))
    if (Found)
      Taken.set(*Found);
    else
      New.push_back(std::move(F));
  R.Findings = std::move(New);
  R.Hidden += Taken.count();
  for (const auto [Index, E] : llvm::enumerate(Entries))
    if (!Taken[Index] && WasSought(E.Known))
      R.Stale.push_back(E.Known);
}

void Baseline::renew(const Report &R, Covered WasSought) {
  llvm::BitVector Taken(Entries.size());
  for (const std::optional<size_t> Found : match(R))
    if (Found)
      Taken.set(*Found);
  std::vector<Entry> Kept;
  for (const auto [Index, E] : llvm::enumerate(Entries))
    if (!Taken[Index] && !WasSought(E.Known))
      Kept.push_back(E);
  for (const Reported &F : R.Findings)
    if (F.Level != Severity::Note)
      Kept.push_back({F.Known, F.Message});
  llvm::sort(Entries = std::move(Kept));
}

llvm::Error Baseline::save() const {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  llvm::json::OStream J(Out, 2);
  J.object([&] {
    J.attribute("version", BaselineVersion);
    J.attributeArray("accepted", [&] {
      for (const auto &[Known, Message] : Entries)
        J.object([&] {
          J.attribute("file",
                      jsonText(relativePath(llvm::sys::path::parent_path(File),
                                            Known.File)));
          J.attribute("check", Known.Check);
          if (!Known.Subject.empty())
            J.attribute("subject", Known.Subject);
          J.attribute("code", Known.Code);
          J.attribute("message", jsonText(Message));
        });
    });
  });
  return writeFile(File, Text + "\n");
}

llvm::Expected<Baseline> baselineOf(Workspace &Space, const Arguments &Args) {
  const std::string Given = Args.Baseline + Args.WriteBaseline;
  const std::string File =
      Given.empty() ? Space.Saved.Baseline : joinPath(workingFolder(), Given);
  if (File.empty() ||
      (!Args.WriteBaseline.empty() && !llvm::sys::fs::is_regular_file(File)))
    return Baseline(File);
  if (Given.empty() && Space.Files.locate(File).empty())
    return llvm::createStringError(
        "the baseline " + shown(File) +
        " is not in the project; --write-baseline makes it");
  const auto Text = llvm::MemoryBuffer::getFile(File);
  if (!Text)
    return llvm::createFileError(shown(File), Text.getError());
  if (!Args.WriteBaseline.empty() && (*Text)->getBufferSize() == 0)
    return Baseline(File);
  return Baseline::parse(File, (*Text)->getBuffer());
}

} // namespace everyflag
