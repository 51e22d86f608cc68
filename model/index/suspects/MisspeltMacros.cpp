#include "model/index/suspects/MisspeltMacros.h"

#include "model/index/preprocessor/Predefined.h"
#include "model/index/suspects/Slips.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag {

/// What a name says, whatever the order of its words and its choice of verb.
static std::string gistOf(StringRef Macro) {
  std::vector<std::string> Words = wordsOf(Macro);
  llvm::erase_if(Words, [](const std::string &Word) {
    return llvm::is_contained(
        {"use", "using", "have", "has", "with", "enable", "enabled"}, Word);
  });
  llvm::sort(Words);
  return Words.size() < 2 ? "" : llvm::join(Words, " ");
}

Dictionary::Dictionary(Project &Subject) : Subject(Subject) {
  const auto Add = [&](StringRef Word) -> Entry & {
    return Entries.try_emplace(Word.str(), Entry{Word.str(), std::nullopt})
        .first->second;
  };
  const auto AddSites = [&](const Sources::MacroMap &Macros, bool FromBuild) {
    for (const auto &[Macro, Sites] : Macros) {
      Entry &E = Add(Macro->getName());
      E.Where = Sites.front().File->place(Sites.front().At->Begin);
      E.FromBuild |= FromBuild;
    }
  };
  AddSites(Subject.Code.macros(), false);
  for (const auto &Build : Subject.Builds) {
    AddSites(Build->Index.Scope.GeneratedMacros, true);
    for (const StringRef Macro : Build->Index.Scope.CommandMacros.keys())
      Add(Macro).FromBuild = true;
  }
  for (const StringRef Macro : predefinedNames())
    Add(Macro).FromCompiler = true;
  for (const auto &[Word, E] : Entries) {
    Vocabulary.insert_range(wordsOf(Word));
    if (E.FromBuild && !Word.starts_with("_") && !gistOf(Word).empty())
      ByGist.emplace(gistOf(Word), &E);
  }
}

bool Dictionary::isDefined(Name Macro) const {
  return Entries.contains(Macro->getName()) || findApiName(Macro->getName());
}

bool Dictionary::isDefinedInText(StringRef Macro) {
  const auto [It, New] = InText.try_emplace(Macro);
  if (!New)
    return It->second;
  Tree &Files = Subject.Code.Files;
  // In a document, `-DX` for a build's own option is meant for the build tool.
  const bool IsVariable = llvm::any_of(Subject.Builds, [&](const auto &Build) {
    return Build->Model.Variables.contains(Macro) ||
           llvm::any_of(Build->Model.Options,
                        [&](const Option &O) { return O.Name == Macro; });
  });
  for (const std::string &Path : Files.files()) {
    const StringRef Text =
        llvm::expectedToOptional(Files.read(Path)).value_or("");
    for (size_t At = Text.find(Macro); At != StringRef::npos;
         At = Text.find(Macro, At + 1)) {
      const StringRef Before = Text.take_front(At).take_back(16),
                      After = Text.substr(At + Macro.size(), 1);
      if (After == "_" || llvm::any_of(After, llvm::isAlnum))
        continue;
      if (Before.rtrim().ends_with("define") ||
          Before.rtrim().ends_with("define01") ||
          (!IsVariable && Before.ends_with("-D")) ||
          (!Before.ends_with("{") &&
           Text.take_front(At).rsplit('\n').second.contains_insensitive(
               "_definitions(") &&
           !Before.ends_with("BOOL:")))
        return It->second = true;
    }
  }
  return false;
}

bool Dictionary::isSlip(StringRef Word, const Entry &Entry) const {
  const StringRef Meant = Entry.Word;
  if (Meant.size() < ShortestMisspelt || Meant.size() > Word.size() + 4 ||
      Word.size() > Meant.size() + 4)
    return false;
  if (Entry.FromCompiler) {
    // Host compilers define most names in several spellings; GPU ones do not.
    const bool OfGpu = Meant.starts_with("__") &&
                       (Meant.contains("CUDA") || Meant.contains("HIP") ||
                        Meant.contains("NVCC"));
    if (Word.trim('_') == Meant.trim('_'))
      return OfGpu ? Word.starts_with("_") || Word.ends_with("_")
                   : Word.starts_with("_") &&
                         ((Word.ends_with("_") &&
                           Word.starts_with("__") != Word.ends_with("__")));
    if (Word.starts_with("_") && lettersOf(Word) == lettersOf(Meant) &&
        Word.trim('_').lower() != Meant.trim('_').lower())
      return true;
    return Word.size() > ShortestMisspelt + 1 && isOneEditApart(Word, Meant) &&
           (OfGpu || Meant.trim('_').size() > 4);
  }
  return isSlipFor(Word, Meant, Vocabulary, Entry.FromBuild);
}

const Dictionary::Entry *Dictionary::prefixed(StringRef Word) const {
  for (const auto &[Known, E] : Entries)
    if (E.FromBuild && StringRef(Known).split('_').second == Word)
      return &E;
  return nullptr;
}

const Dictionary::Entry *Dictionary::sibling(StringRef Word) const {
  for (const auto &[Known, E] : Entries)
    if (!E.FromCompiler && Known.size() >= ShortestMisspelt &&
        isOneEditApart(Word, Known, /*OrDigit=*/true))
      return &E;
  return nullptr;
}

bool Dictionary::isOfFamily(StringRef Word, const Entry &Near) const {
  const auto DiffersAt = [&](StringRef Other) -> std::optional<size_t> {
    if (Other.size() != Word.size())
      return std::nullopt;
    const size_t At = std::ranges::mismatch(Word, Other).in1 - Word.begin();
    return Word.substr(At + 1) == Other.substr(At + 1) ? std::optional(At)
                                                       : std::nullopt;
  };
  const std::optional<size_t> Letter = DiffersAt(Near.Word);
  return Letter && llvm::any_of(Entries, [&](const auto &Known) {
           return &Known.second != &Near && DiffersAt(Known.first) == Letter;
         });
}

const Dictionary::Entry *Dictionary::withOwnPrefix(StringRef Word) const {
  constexpr size_t MinLength = 4, MinTests = 3;
  const auto [Prefix, Rest] = Word.split('_');
  if (Prefix.size() < MinLength || Rest.size() < MinLength ||
      Vocabulary.contains(Prefix.lower()))
    return nullptr;
  const auto Meant = llvm::find_if(Entries, [&](const auto &Known) {
    return Known.second.Where && !Known.second.FromBuild &&
           StringRef(Known.first).split('_').second == Rest;
  });
  if (Meant == Entries.end())
    return nullptr;
  size_t Tests = 0;
  const auto IsOfPrefix = [&](const Token &T) {
    return T.text() != Word &&
           T.text().ltrim('"').starts_with_insensitive(Prefix);
  };
  for (const SourceFile *File : Subject.Code.all()) {
    if (llvm::any_of(File->Directives, [&](const Directive &D) {
          return llvm::any_of(D.Operands, IsOfPrefix);
        }))
      return nullptr;
    Tests += llvm::count_if(File->Tests, [&](const MacroTest &Test) {
      return Test.At.text() == Meant->first;
    });
  }
  return Tests >= MinTests ? &Meant->second : nullptr;
}

const Dictionary::Entry *Dictionary::nearest(StringRef Word) {
  const auto [It, New] = Nearest.try_emplace(Word);
  if (!New)
    return It->second;
  for (const auto &Known : Entries)
    if (isSlip(Word, Known.second))
      return It->second = &Known.second;
  const auto Renamed =
      Word.starts_with("_") ? ByGist.end() : ByGist.find(gistOf(Word));
  return It->second =
             Renamed == ByGist.end() ? withOwnPrefix(Word) : Renamed->second;
}

Cond whereSet(IndexedBuild &Build, Name Macro) {
  Cond Result = Never;
  for (const Unit &U : Build.Model.Units)
    for (const Definition &D : U.Command->Definitions)
      if (D.Name == Macro->getName() && !D.Text.empty() &&
          !D.Text.ends_with("=0"))
        Result |= U.When & D.When;
  const auto Generated = Build.Index.Scope.GeneratedMacros.lookup(Macro);
  for (const MacroSite &Site : llvm::concat<const MacroSite>(
           Generated, Build.Index.project().definitionsOf(Macro)))
    if (Site.At->Kind == tok::pp_define &&
        Site.At->Operands.back().text() != "0")
      Result |= Build.Index.compiled(Site.File, Site.At->Arm);
  return Result;
}

} // namespace everyflag
