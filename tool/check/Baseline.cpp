#include "tool/check/Baseline.h"

#include "model/support/Tree.h"
#include "tool/JsonText.h"
#include "tool/Overwrite.h"
#include "tool/Paths.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Support/ConvertUTF.h"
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
  if (llvm::hasUTF16ByteOrderMark({Text.data(), Text.size()}))
    return Refuse("the file is UTF-16; save it as UTF-8");
  auto Top = llvm::json::parse(Text);
  if (!Top)
    return Refuse("not a baseline: " + llvm::toString(Top.takeError()));
  const llvm::json::Object *Fields = Top->getAsObject();
  const auto Version = Fields ? Fields->getInteger("version") : std::nullopt;
  if (Version > BaselineVersion)
    return Refuse("this baseline needs a newer everyflag");
  if (!Version || !Fields->getArray("accepted"))
    return Refuse("not a baseline: it needs the number 'version' and the list "
                  "'accepted'");
  Baseline Result(File);
  for (const llvm::json::Value &Each : *Fields->getArray("accepted")) {
    llvm::json::Path::Root Problem;
    llvm::json::ObjectMapper Map(Each, Problem);
    auto &[Known, Message, Uses] = Result.Entries.emplace_back();
    std::map<std::string, std::string> Lines;
    if (!Map || !Map.map("file", Known.File) ||
        !Map.map("check", Known.Check) || !Map.map("code", Known.Code) ||
        !Map.mapOptional("subject", Known.Subject) ||
        !Map.mapOptional("message", Message) ||
        !Map.mapOptional("names", Uses.Names) ||
        !Map.mapOptional("uses", Lines))
      return Refuse("entry " + llvm::Twine(Result.size()) + ": " +
                    llvm::toString(Problem.getError()));
    const StringRef Folder = llvm::sys::path::parent_path(File);
    Known.File = joinPath(Folder, Known.File);
    for (const auto &[Path, Hashes] : Lines)
      for (const StringRef Hash : llvm::split(Hashes, ' '))
        Uses.Lines[joinPath(Folder, Path)].insert(Hash.str());
  }
  return Result;
}

/// A formatter may change all white space. A file's name may not be UTF-8.
static FindingKey comparable(FindingKey M, bool WithFile) {
  llvm::erase(M.Code, ' ');
  M.File = WithFile ? jsonText(M.File) : "";
  return M;
}

bool Baseline::Entry::hides(const Reported &F, Covered WasSought) const {
  if (Uses.Lines.empty() || Uses.hasLineOf(F))
    return true;
  // With no subject, several names can have one key, and a run on a part of the
  // project may come upon another of them first.
  return !Uses.hasNameOf(F) && (!Known.Subject.empty() || !WasSought(Known));
}

std::vector<std::optional<size_t>> Baseline::match(const Report &R,
                                                   Covered WasSought) const {
  std::vector<std::optional<size_t>> Result(R.Findings.size());
  llvm::BitVector Taken(Entries.size());
  // An entry whose file is gone may be for a file that was renamed.
  for (const bool WithFile : {true, false}) {
    std::multimap<FindingKey, size_t> Open;
    for (const auto [Index, E] : llvm::enumerate(Entries))
      if (!Taken[Index] && (WithFile || !llvm::sys::fs::exists(E.Known.File)))
        Open.emplace(comparable(E.Known, WithFile), Index);
    for (auto [F, Found] : llvm::zip(R.Findings, Result)) {
      const auto [First, Last] =
          Open.equal_range(comparable(F.Known, WithFile));
      const auto It = std::find_if(First, Last, [&](const auto &Each) {
        return Entries[Each.second].hides(F, WasSought);
      });
      if (!Found && It != Last && F.Level != Severity::Note) {
        Found = Open.extract(It).mapped();
        Taken.set(*Found);
      }
    }
  }
  return Result;
}

void Baseline::apply(Report &R, Covered WasSought) const {
  const std::vector<std::optional<size_t>> Matches = match(R, WasSought);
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
    // A new use may stand in front of the accepted one.
    if (!Taken[Index] && WasSought(E.Known) &&
        llvm::none_of(R.Findings,
                      [&](const Reported &F) { return F.Known == E.Known; }))
      R.Stale.push_back(E.Known);
}

std::vector<HiddenFinding> Baseline::hiddenWithUses(const Report &R,
                                                    Covered WasSought) const {
  std::vector<HiddenFinding> Result;
  for (const auto [F, Found] : llvm::zip(R.Findings, match(R, WasSought)))
    if (Found && !Entries[*Found].Uses.Names.empty())
      Result.emplace_back(&F, &Entries[*Found].Uses);
  return Result;
}

void Baseline::renew(Workspace &Space, const Report &R, Covered WasSought) {
  llvm::BitVector Taken(Entries.size());
  for (const std::optional<size_t> Found : match(R, WasSought))
    if (Found)
      Taken.set(*Found);
  std::vector<Entry> Kept;
  for (const auto [Index, E] : llvm::enumerate(Entries))
    if (!Taken[Index] && !WasSought(E.Known))
      Kept.push_back(E);
  std::vector<const Reported *> Faults;
  for (const Reported &F : R.Findings)
    if (F.Level != Severity::Note)
      Faults.push_back(&F);
  for (auto [F, Uses] : llvm::zip(Faults, usesOf(Space, Faults)))
    Kept.push_back({F->Known, F->Message, std::move(Uses)});
  llvm::sort(Entries = std::move(Kept));
}

llvm::Error Baseline::save() const {
  // A stream has no folder, so its paths start where its reader stands.
  const bool IsStream =
      isStandardOutput(File) ||
      (llvm::sys::fs::exists(File) && !llvm::sys::fs::is_regular_file(File));
  const auto Relative = [&](StringRef Path) {
    return jsonText(
        IsStream ? shown(Path)
                 : relativePath(llvm::sys::path::parent_path(File), Path));
  };
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  llvm::json::OStream J(Out, 2);
  J.object([&] {
    J.attribute("version", BaselineVersion);
    J.attributeArray("accepted", [&] {
      for (const auto &[Known, Message, Uses] : Entries)
        J.object([&] {
          J.attribute("file", Relative(Known.File));
          J.attribute("check", Known.Check);
          if (!Known.Subject.empty())
            J.attribute("subject", Known.Subject);
          J.attribute("code", Known.Code);
          J.attribute("message", jsonText(Message));
          if (!Uses.Names.empty())
            J.attribute("names", Uses.Names);
          if (!Uses.Lines.empty())
            J.attributeObject("uses", [&] {
              for (const auto &[Path, Hashes] : Uses.Lines)
                J.attribute(Relative(Path), llvm::join(Hashes, " "));
            });
        });
    });
  });
  return overwrite(File, Text + "\n");
}

llvm::Expected<Baseline> baselineOf(Workspace &Space, const Arguments &Args) {
  const std::string Given = Args.Baseline + Args.WriteBaseline;
  const std::string File =
      Given.empty() ? Space.Saved.Baseline : joinPath(workingFolder(), Given);
  if (File.empty() ||
      (!Args.WriteBaseline.empty() &&
       (!llvm::sys::fs::is_regular_file(File) || isStandardOutput(File))))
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
