#include "model/index/suspects/StrayNames.h"

#include "model/index/suspects/Slips.h"
#include "model/packages/Package.h"
#include "clang/Tooling/Inclusions/StandardLibrary.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag {

static std::string prefixOf(StringRef Word) {
  // As in `FLAGS_verbose`, which a macro of another project has pasted.
  if (const StringRef First = Word.split('_').first;
      First.size() > 2 && First == First.upper())
    return First.str();
  const std::vector<std::string> Words = wordsOf(Word);
  return Words.empty() ? "" : Words.front();
}

bool isNamedAfter(StringRef Word, StringRef Header) {
  constexpr size_t Shortest = 3;
  const std::string Prefix = StringRef(prefixOf(Word)).lower(),
                    Path = Header.lower();
  const std::vector<std::string> Words = wordsOf(Word);
  llvm::SmallVector<StringRef> Parts;
  llvm::SplitString(
      StringRef(Path).drop_back(llvm::sys::path::extension(Path).size()), Parts,
      "/_-.");
  return llvm::any_of(Parts, [&](StringRef Part) {
    return Part == Prefix ||
           (Part.size() > Shortest && (llvm::is_contained(Words, Part) ||
                                       Word.starts_with_insensitive(Part))) ||
           (Prefix.size() >= Shortest && Part.size() >= Shortest &&
            (Part.starts_with(Prefix) || Part.ends_with(Prefix) ||
             StringRef(Prefix).contains(Part)));
  });
}

/// The arms that stand in for another project's header, which another arm of
/// their chain includes.
static llvm::BitVector polyfillsIn(const SourceFile &File, Project &Subject) {
  const auto IncludesForeign = [&](uint32_t Arm) {
    return llvm::any_of(File.directivesIn(Arm), [&](const Directive &D) {
      const std::string Spelling =
          D.Kind == tok::pp_include ? spell(D.Operands) : "";
      const StringRef Name =
          llvm::sys::path::filename(StringRef(Spelling).trim("\"<>"));
      return Name.contains('.') && !Subject.mayHave(Name) &&
             !clang::tooling::stdlib::Header::named(Spelling);
    });
  };
  llvm::BitVector Result(File.Arms.size());
  for (uint32_t Arm = 1; Arm < File.Arms.size(); ++Arm) {
    bool HasOther = false;
    for (uint32_t Other = Arm; (Other = File.Arms[Other].Previous) != 0;)
      HasOther = HasOther || IncludesForeign(Other);
    for (uint32_t Other = Arm; (Other = File.nextInChain(Other)) != 0;)
      HasOther = HasOther || IncludesForeign(Other);
    Result[Arm] =
        Result[File.Arms[Arm].Parent] || (HasOther && !IncludesForeign(Arm));
  }
  return Result;
}

/// The macro may paste or quote it, as in `TEST(Pool, Grows)`, or hand it to
/// one that does.
static bool isArgumentOfMacro(const SourceFile &File, uint32_t Position) {
  return File.token(Position - 1).is(tok::l_paren, tok::comma) &&
         File.token(Position + 1).is(tok::r_paren, tok::comma) &&
         llvm::any_of(File.leadUpTo(Position), [&](const Token &T) {
           return T.is(tok::identifier) && (&T)[1].is(tok::l_paren) &&
                  llvm::any_of(prefixOf(T.text()), llvm::isUpper);
         });
}

/// The libraries of the SDKs, and their runtimes' further headers, have names
/// with no prefix, such as `hexp` and `gesvdjInfo_t`.
static bool hasBareNames(StringRef Header) {
  const auto OfSdk = findVendorHeader(Header);
  return OfSdk && OfSdk->Libraries.size() == 1 && !OfSdk->OnBoth;
}

static bool hasUnknownNames(StringRef Header) {
  return !isKnownWhole(Header) || hasBareNames(Header);
}

void StrayNames::addDeclarations(const SourceFile &File) {
  const llvm::BitVector IsPolyfill = polyfillsIn(File, Subject);
  const Outline &Shape = Subject.names().outline(File);
  Declared.insert_range(Shape.Namespaces);
  for (const Declaration &D : Shape.Declarations)
    (IsPolyfill[File.armAt(File.Code[D.Position].Offset)] ? Polyfilled
                                                          : Declared)
        .insert(D.Word);
  for (const Directive &D : File.Directives)
    if (D.Kind == tok::pp_define && D.macro())
      (IsPolyfill[D.Arm] ? Polyfilled : Declared).insert(D.macro());
  for (const auto [P, T] : llvm::enumerate(File.Code))
    if (const Token &Macro = File.token(P - 2);
        T.is(tok::identifier) && Macro.is(tok::identifier) &&
        File.token(P - 1).is(tok::l_paren) && looksLikeMacro(Macro.Word) &&
        isArgumentOfMacro(File, P) && !Shape.functionAround(P) &&
        Subject.Code.definitionsOf(Macro.Word).empty())
      GivenToMacros.insert(T.Word);
}

StrayNames::StrayNames(Project &Subject) : Subject(Subject) {
  for (const SourceFile *File : Subject.Code.all())
    addDeclarations(*File);
  llvm::DenseSet<Name> Seen;
  llvm::DenseSet<std::pair<Name, Name>> SeenQualified;
  for (const SourceFile *File : Subject.Code.all())
    for (const auto [P, T] : llvm::enumerate(File->Code)) {
      if (!T.is(tok::identifier))
        continue;
      // The build's macros, and the names in the files that it writes.
      if (!Seen.contains(T.Word) && !Polyfilled.contains(T.Word) &&
          !Subject.names().declarers(T.Word).empty())
        Declared.insert(T.Word);
      const bool IsOwn = Declared.contains(T.Word);
      const auto Count = [&](Tally &In) {
        ++(IsOwn ? In.Declared : In.Undeclared);
      };
      const Token &Before = File->token(P - 1);
      if (Before.is(tok::coloncolon) &&
          SeenQualified.insert({File->token(P - 2).Word, T.Word}).second)
        Count(ByQualifier[File->token(P - 2).Word]);
      if ((!IsOwn && Before.is(tok::coloncolon, tok::period, tok::arrow)) ||
          !Seen.insert(T.Word).second)
        continue;
      Count(ByPrefix[prefixOf(T.text())]);
      if (IsOwn)
        for (const std::string &Part : wordsOf(T.text()))
          ByWord[Part].push_back(T.Word);
    }
}

/// A project opens another's namespace too, to specialise a template there.
bool StrayNames::isOwnScope(Name Word) const {
  const Tally Members = ByQualifier.lookup(Word);
  return Declared.contains(Word) && Word->getName() != "std" &&
         (Members.Undeclared <= 1 ||
          4 * Members.Undeclared <= Members.Declared);
}

bool StrayNames::isInFamily(Name Word) const {
  const std::string Prefix = prefixOf(Word->getName());
  const Tally Family = ByPrefix.lookup(Prefix);
  return (Family.Undeclared >= 2 || llvm::any_of(Prefix, llvm::isUpper)) &&
         2 * Family.Undeclared > Family.Declared;
}

bool StrayNames::opensForeignNamespace(const SourceFile &File) {
  const auto [It, New] = OpensForeign.try_emplace(&File);
  if (New)
    for (const auto [P, T] : llvm::enumerate(File.Code))
      It->second |= T.is(tok::kw_using) &&
                    File.token(P + 1).is(tok::kw_namespace) &&
                    File.token(P + 2).text() != "std" &&
                    !isOwnScope(File.token(P + 2).Word);
  return It->second;
}

bool StrayNames::looksForeign(const SourceFile &File, uint32_t Position) {
  const Name Word = File.Code[Position].Word;
  if (Word->getName().starts_with("_") || sdkMayDeclare(Word->getName()) ||
      (GivenToMacros.contains(Word) && !isDeclared(Word)))
    return true;
  if (File.token(Position - 1).is(tok::period, tok::arrow))
    return false;
  if (looksLikeMacro(Word) ||
      (!isDeclared(Word) && Subject.Code.isOfPackage(Word->getName())) ||
      ByQualifier.lookup(Word).Undeclared > 0)
    return true;
  uint32_t First = Position;
  for (; File.token(First - 1).is(tok::coloncolon) &&
         File.token(First - 2).is(tok::identifier);
       First -= 2)
    if (!isOwnScope(File.Code[First - 2].Word))
      return true;
  if (File.token(First - 1).is(tok::coloncolon))
    return true;
  return First == Position &&
         ((!isDeclared(Word) && isInFamily(Word)) ||
          isArgumentOfMacro(File, Position) || opensForeignNamespace(File) ||
          llvm::any_of(Subject.names().outline(File).namespacesAt(Position),
                       [&](Name Each) { return Each && !isOwnScope(Each); }));
}

bool StrayNames::hasNamesFrom(StringRef Header) {
  const auto [It, New] = HasNames.try_emplace(Header);
  if (New)
    It->second = llvm::any_of(ByPrefix, [&](const auto &Each) {
      return Each.second.Undeclared > 0 && isNamedAfter(Each.first(), Header);
    });
  return It->second;
}

bool StrayNames::isUnlikelyIn(Name Word, llvm::ArrayRef<std::string> Unread,
                              llvm::ArrayRef<const SourceFile *> Files) {
  if (llvm::any_of(Unread,
                   [&](StringRef Header) {
                     return headerDeclares(Header, Word->getName()) ||
                            (hasUnknownNames(Header) &&
                             isNamedAfter(Word->getName(), Header));
                   }) ||
      llvm::any_of(Files, [&](const SourceFile *File) {
        return opensForeignNamespace(*File);
      }))
    return false;
  // C libraries have types such as `idx_t`, with no prefix.
  if (Word->getName().ends_with("_t") && llvm::any_of(Unread, hasUnknownNames))
    return false;
  return !lookalikes(Word).empty() || areAccountedFor(Unread);
}

bool StrayNames::areAccountedFor(llvm::ArrayRef<std::string> Headers) {
  return llvm::all_of(Headers, [&](StringRef Header) {
    return !hasBareNames(Header) &&
           (isKnownWhole(Header) || hasNamesFrom(Header)) &&
           !Subject.mayHave(llvm::sys::path::filename(Header));
  });
}

llvm::ArrayRef<Name> StrayNames::lookalikes(Name Word) {
  const auto [It, New] = Lookalikes.try_emplace(Word);
  if (!New)
    return It->second;
  const std::vector<std::string> Words = wordsOf(Word->getName());
  llvm::MapVector<Name, size_t> Shared;
  for (const std::string &Part : Words)
    if (const auto Others = ByWord.find(Part); Others != ByWord.end())
      for (const Name Other : Others->second)
        ++Shared[Other];
  for (const auto &[Other, Count] : Shared) {
    // One word is added, dropped or changed, and it is not the only one.
    const bool SharesWords =
        Count >= std::min<size_t>(2, Words.size()) &&
        Count + 1 >= std::max(Words.size(), wordsOf(Other->getName()).size());
    if (Other != Word &&
        (SharesWords || (Word->getLength() >= ShortestMisspelt &&
                         isOneEditApart(Word->getName(), Other->getName()))))
      It->second.push_back(Other);
  }
  return It->second;
}

} // namespace everyflag
