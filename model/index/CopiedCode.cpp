#include "model/index/CopiedCode.h"

#include "model/build/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <fnmatch.h>

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace everyflag {
namespace {

struct Notice {
  /// The first word of the holder's name, in lower case.
  std::string Holder;
  std::set<StringRef> Licences;
  auto operator<=>(const Notice &) const = default;
};

Notice noticeIn(StringRef Text) {
  constexpr size_t Head = 4096;
  static constexpr std::array<std::pair<StringRef, StringRef>, 10> Signs{
      {{"apache", "Apache"},
       {"llvm-exception", "LLVM"},
       {"llvm exception", "LLVM"},
       {"mit licen", "MIT"},
       {"identifier: mit", "MIT"},
       {"permission is hereby granted", "MIT"},
       {"boost software licen", "Boost"},
       {"general public licen", "GPL"},
       {"redistribution and use", "BSD"},
       {"public domain", "public domain"}}};
  const std::string Lower = Text.take_front(Head).lower();
  Notice Result;
  for (const auto &[Sign, Licence] : Signs)
    if (StringRef(Lower).contains(Sign))
      Result.Licences.insert(Licence);
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(
      StringRef(Lower).split("copyright").second.split('\n').first, Words,
      " \t\r,.:()-");
  for (const StringRef Word : Words)
    if (Result.Holder.empty() && Word.size() > 2 &&
        llvm::all_of(Word, llvm::isAlpha) &&
        !llvm::is_contained({"the", "text", "present"}, Word))
      Result.Holder = Word;
  return Result;
}

/// The last line that names the file decides, as in git.
std::optional<bool> attributeOf(StringRef Attributes, StringRef Relative) {
  std::optional<bool> Result;
  for (const StringRef Line : llvm::split(Attributes, '\n')) {
    llvm::SmallVector<StringRef> Words;
    llvm::SplitString(Line, Words);
    const auto *Said = llvm::find_if(Words, [](StringRef Word) {
      return Word.contains("linguist-vendored") ||
             Word.contains("linguist-generated");
    });
    if (Said == Words.end() || Words[0].starts_with("#"))
      continue;
    const std::string Name =
        (Words[0].contains('/') ? Relative : path::filename(Relative)).str();
    if (fnmatch(Words[0].ltrim('/').str().c_str(), Name.c_str(),
                Words[0].contains("**") ? 0 : FNM_PATHNAME) == 0)
      Result = !Said->starts_with("-") && !Said->ends_with("=false");
  }
  return Result;
}

StringRef prefixOfMacro(Name Macro) {
  return Macro->getName().ltrim('_').split('_').first;
}

/// Empty for another directive.
std::string includedName(const Directive &D) {
  return D.Kind == tok::pp_include
             ? path::filename(StringRef(spell(D.Operands)).trim("\"<>")).str()
             : "";
}

bool includes(const SourceFile &File, const SourceFile &Header) {
  return llvm::any_of(File.Directives, [&](const Directive &D) {
    return includedName(D) == path::filename(Header.Path);
  });
}

class CopySearch {
public:
  explicit CopySearch(Sources &Code) : Code(Code) {
    for (const SourceFile *File : Code.all())
      if (!Code.Files.isVendored(File->Path))
        Notices[File] = noticeIn(File->Text);
    findOwnNotice();
    for (const auto &[File, Found] : Notices) {
      const bool IsOwn = !isForeign(Found);
      if (IsOwn)
        OwnNames.insert(path::filename(File->Path));
      for (const Directive &D : File->Directives)
        if (D.Kind == tok::pp_define && D.macro())
          ++(IsOwn ? OwnMacros : ForeignMacros)[prefixOfMacro(D.macro())];
    }
  }

  /// The copies, each with the one that shows it to be one.
  llvm::MapVector<const SourceFile *, const SourceFile *> run() {
    llvm::MapVector<const SourceFile *, const SourceFile *> Result;
    for (const auto &[File, Found] : Notices)
      if (!Result.contains(File) && isForeign(Found) && hasOwnPrefix(*File) &&
          standsAlone(*File))
        for (const auto &[Other, Its] : Notices)
          if (Its == Found && standsAlone(*Other) &&
              isWithin(path::parent_path(File->Path), Other->Path))
            Result.try_emplace(Other, File);
    // A library's source may lie elsewhere than its header.
    for (const auto &[File, Found] : Notices)
      for (const SourceFile *Copy :
           llvm::to_vector(llvm::make_first_range(Result)))
        if (Notices.find(Copy)->second == Found && includes(*File, *Copy) &&
            standsAlone(*File))
          Result.try_emplace(File, Result.lookup(Copy));
    return Result;
  }

private:
  /// What a fifth of the files have is the project's, and so is what its own
  /// licence file starts with.
  void findOwnNotice() {
    llvm::StringMap<size_t> Counts;
    for (const Notice &Each : llvm::make_second_range(Notices)) {
      ++Counts[Each.Holder];
      for (const StringRef Licence : Each.Licences)
        ++Counts[Licence];
    }
    for (const auto &[Word, Count] : Counts)
      if (Count > 2 && 5 * Count >= Notices.size())
        Own.insert(Word);
    constexpr size_t Start = 1500;
    for (const char *Pattern : {"/LICEN[CS]E*", "/COPY*"})
      for (const std::string &Path :
           Code.Files.glob(Code.Files.root() + Pattern, false)) {
        const Notice Stated =
            noticeIn(textOf(Code.Files, Path).take_front(Start));
        Own.insert(Stated.Holder);
        Own.insert_range(Stated.Licences);
      }
    Own.insert("");
  }

  bool isForeign(const Notice &Found) const {
    // With no other notice to compare it with, a file's says nothing.
    return Own.size() > 1 && (!Own.contains(Found.Holder) ||
                              llvm::any_of(Found.Licences, [&](StringRef Each) {
                                return !Own.contains(Each);
                              }));
  }

  bool hasOwnPrefix(const SourceFile &File) const {
    constexpr size_t Several = 6;
    llvm::StringMap<llvm::DenseSet<Name>> ByPrefix;
    for (const Directive &D : File.Directives)
      if (D.Kind == tok::pp_define && D.macro())
        ByPrefix[prefixOfMacro(D.macro())].insert(D.macro());
    return llvm::any_of(ByPrefix, [&](const auto &Each) {
      return Each.second.size() >= Several &&
             ForeignMacros.lookup(Each.first()) >
                 4 * OwnMacros.lookup(Each.first());
    });
  }

  bool standsAlone(const SourceFile &File) const {
    return llvm::none_of(File.Directives, [&](const Directive &D) {
      return OwnNames.contains(includedName(D));
    });
  }

  Sources &Code;
  llvm::MapVector<const SourceFile *, Notice> Notices;
  /// The project's holders and licences, and the names of its own files.
  llvm::StringSet<> Own, OwnNames;
  /// How many `#define`s have each prefix.
  llvm::StringMap<size_t> OwnMacros, ForeignMacros;
};

} // namespace

void markCopiedCode(Sources &Code) {
  Tree &Files = Code.Files;
  const std::string AttributesFile = joinPath(Files.root(), ".gitattributes");
  const StringRef Attributes = textOf(Files, AttributesFile);
  const auto Copies = CopySearch(Code).run();
  std::map<std::string, size_t> Counts;
  for (const SourceFile *File : Code.all()) {
    const std::optional<bool> Said =
        Attributes.contains("linguist-")
            ? attributeOf(Attributes, relativePath(Files.root(), File->Path))
            : std::nullopt;
    if (Files.isVendored(File->Path) || !Said.value_or(Copies.contains(File)))
      continue;
    Files.markVendored(File->Path);
    ++Counts[Said ? AttributesFile : Copies.lookup(File)->Path];
  }
  for (const auto &[Path, Count] : Counts)
    Code.Copied.push_back(
        {{Path},
         Path == AttributesFile
             ? "nothing is reported in the sources that it marks as vendored "
               "or "
               "generated: " +
                   std::to_string(Count)
             : "by its licence and its macros this is another project's code, "
               "so nothing is reported in it" +
                   (Count > 1 ? " or in " + std::to_string(Count - 1) +
                                    " more beside it"
                              : "") +
                   "; -linguist-vendored in .gitattributes says otherwise"});
}

} // namespace everyflag
