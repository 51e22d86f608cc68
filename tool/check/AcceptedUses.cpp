#include "tool/check/AcceptedUses.h"

#include "checks/Check.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace everyflag {

static bool isInName(char C) { return clang::isAsciiIdentifierContinue(C); }

/// A formatter may change all white space, and a comment is no code.
static std::string hashOfLine(StringRef Line) {
  constexpr unsigned Digits = 8;
  std::string Code = Line.split("//").first.str();
  llvm::erase_if(Code, llvm::isSpace);
  return llvm::utohexstr(llvm::xxh3_64bits(Code) >> 32, true, Digits);
}

static StringRef nameAt(const Reported &F) {
  return F.Where.Column == 0 ? ""
                             : StringRef(F.Line)
                                   .substr(F.Where.Column - 1)
                                   .take_while(isInName);
}

bool AcceptedUses::hasNameOf(const Reported &F) const {
  return llvm::is_contained(Names, nameAt(F));
}

bool AcceptedUses::hasLineOf(const Reported &F) const {
  const std::string Hash = hashOfLine(F.Line);
  return llvm::any_of(
      Lines, [&](const auto &InFile) { return InFile.second.contains(Hash); });
}

namespace {

/// The lines of the project's sources that have one of some names.
class NamingLines {
public:
  NamingLines(Workspace &Space, llvm::ArrayRef<std::string> Names) {
    for (const std::string &Name : Names)
      ByName[Name];
    for (const std::string &File : Space.Files.files())
      if (!Names.empty() && fileTypeOf(File) != FileType::Other &&
          Space.isWanted(File) && Space.Files.locate(File) == File)
        scan(File,
             llvm::expectedToOptional(Space.Files.read(File)).value_or(""));
  }

  /// The hash of each line with one of \p Names that \p F may stand for.
  std::map<Place, std::string> behind(const Reported &F,
                                      llvm::ArrayRef<std::string> Names) {
    std::map<Place, std::string> Result;
    for (const std::string &Name : Names)
      for (const auto &[Where, Line] : ByName[Name])
        if (F.Anchor || Where.File == F.Where.File)
          Result.emplace(Where, hashOfLine(Line));
    return Result;
  }

private:
  void scan(const std::string &File, StringRef Text) {
    unsigned Number = 0;
    for (const StringRef Line : llvm::split(Text, '\n')) {
      ++Number;
      for (StringRef Rest = Line; !Rest.empty();) {
        Rest = Rest.drop_until(isInName);
        const StringRef Word = Rest.take_while(isInName);
        Rest = Rest.drop_front(Word.size());
        if (const auto It = ByName.find(Word); It != ByName.end())
          It->second.push_back({{File, Number}, Line});
      }
    }
  }

  llvm::StringMap<std::vector<std::pair<Place, StringRef>>> ByName;
};

} // namespace

/// A check about a name reports it once for a project, or once for a file.
static bool standsForSeveral(const Reported &F) {
  const Directness Sees = checkWithId(F.Check).Sees;
  return F.Anchor ||
         (Sees != Directness::Unranked && Sees != Directness::AnyError);
}

std::vector<AcceptedUses> usesOf(Workspace &Space,
                                 llvm::ArrayRef<const Reported *> Findings) {
  std::vector<AcceptedUses> Result(Findings.size());
  std::vector<std::string> Names;
  for (auto [F, Uses] : llvm::zip(Findings, Result)) {
    // The two differ where a macro has the use.
    for (const StringRef Name : {nameAt(*F), StringRef(F->Subject)})
      if (standsForSeveral(*F) && clang::isValidAsciiIdentifier(Name) &&
          !llvm::is_contained(Uses.Names, Name))
        Uses.Names.push_back(Name.str());
    llvm::append_range(Names, Uses.Names);
  }
  NamingLines All(Space, Names);
  for (auto [F, Uses] : llvm::zip(Findings, Result)) {
    for (const auto &[Where, Hash] : All.behind(*F, Uses.Names))
      Uses.Lines[Where.File].insert(Hash);
    if (F->Anchor && !Uses.hasLineOf(*F))
      Uses.Lines[F->Where.File].insert(hashOfLine(F->Line));
  }
  return Result;
}

/// Those of \p Now that \p Accepted lacks. A line that has left one file may
/// turn up in another.
static std::set<Place> unaccepted(std::map<Place, std::string> Now,
                                  AcceptedUses Accepted) {
  const auto Take = [](std::multiset<std::string> &From, StringRef Hash) {
    return !From.extract(Hash.str()).empty();
  };
  std::erase_if(Now, [&](const auto &Line) {
    return Take(Accepted.Lines[Line.first.File], Line.second);
  });
  std::multiset<std::string> Moved;
  for (auto &InFile : Accepted.Lines)
    Moved.merge(InFile.second);
  std::set<Place> Result;
  for (const auto &[Where, Hash] : Now)
    if (!Take(Moved, Hash))
      Result.insert(Where);
  return Result;
}

/// Gives the use a name of the same length that nothing declares.
static void mask(const Reported &F, Tree &Files, Texts &Masked) {
  std::string &Text =
      Masked
          .try_emplace(
              F.Where.File,
              llvm::expectedToOptional(Files.read(F.Where.File)).value_or(""))
          .first->second;
  StringRef Rest = Text;
  for (unsigned Line = 1; Line < F.Where.Line; ++Line)
    Rest = Rest.split('\n').second;
  Rest = Rest.substr(F.Where.Column - 1).take_while(isInName);
  Text.replace(Rest.empty() ? 0 : Rest.data() - Text.data(), Rest.size(),
               Rest.size(), '_');
}

static llvm::Error reportFirstOf(const std::set<Place> &New,
                                 const HiddenFinding &Old, Linter &Lint,
                                 Workspace &Space, Arguments Args,
                                 Report &Out) {
  const auto &[Accepted, Uses] = Old;
  Args.Checks = {"-*", Accepted->Check};
  std::vector<std::string> Files;
  for (const Place &Where : New)
    if (!llvm::is_contained(Files, Where.File))
      Files.push_back(Where.File);
  Texts Masked;
  for (uint64_t Passed = 0; Passed <= limit(Limit::AcceptedUses); ++Passed) {
    auto Copy = Workspace::survey(Space.Files.root(), Files, Args, {Masked});
    if (!Copy)
      return Copy.takeError();
    auto Found = Lint.run(**Copy, Args);
    if (!Found)
      return Found.takeError();
    llvm::erase_if(Found->Findings, [&](const Reported &F) {
      return F.Level == Severity::Note || !Uses->hasNameOf(F);
    });
    if (Found->Findings.empty())
      return llvm::Error::success();
    for (Reported &F : Found->Findings) {
      if (New.contains({F.Where.File, F.Where.Line})) {
        // Nobody has tried the fix on the real text.
        F.Fix.reset();
        Out.Findings.push_back(std::move(F));
        return llvm::Error::success();
      }
      mask(F, Space.Files, Masked);
    }
  }
  Out.Skipped.push_back({*New.begin(),
                         "it is left open whether this line is a new case of a "
                         "finding in the baseline",
                         Limit::AcceptedUses});
  Out.Done.OpenSuspects += 1;
  return llvm::Error::success();
}

llvm::Expected<Report> checkNewUses(Linter &Lint, Workspace &Space,
                                    const Arguments &Args,
                                    llvm::ArrayRef<HiddenFinding> Hidden) {
  std::vector<std::string> Names;
  for (const HiddenFinding &Each : Hidden)
    llvm::append_range(Names, Each.second->Names);
  NamingLines All(Space, Names);
  Report Result;
  for (const HiddenFinding &Each : Hidden) {
    std::set<Place> New =
        unaccepted(All.behind(*Each.first, Each.second->Names), *Each.second);
    std::erase_if(New, [&](const Place &Where) {
      return !Space.isAskedAbout(Where.File);
    });
    if (!New.empty())
      if (llvm::Error Problem =
              reportFirstOf(New, Each, Lint, Space, Args, Result))
        return Problem;
  }
  return Result;
}

} // namespace everyflag
