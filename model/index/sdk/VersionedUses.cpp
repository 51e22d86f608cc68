#include "model/index/sdk/VersionedUses.h"

#include "model/index/sdk/ConstantUses.h"
#include "llvm/ADT/StringExtras.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag {

/// Whether \p Word is a macro that may stand for several arguments, or none.
static bool mayChangeCount(Sources &Code, Name Word, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 3;
  return llvm::any_of(Code.definitionsOf(Word), [&](const MacroSite &Site) {
    const Macro M = parseMacro(Site.At->Operands, Code.Words);
    int Brackets = 0;
    return M.Body.empty() || M.IsVariadic || Depth == MaxDepth ||
           llvm::any_of(M.Body, [&](const Token &T) {
             Brackets += int{T.is(tok::l_paren)} - int{T.is(tok::r_paren)};
             return Brackets == 0 && (T.is(tok::comma) ||
                                      mayChangeCount(Code, T.Word, Depth + 1));
           });
  });
}

std::optional<size_t> countArguments(Sources &Code, const SourceFile &File,
                                     ArrayRef<Token> Tokens) {
  if (Tokens.size() < 2 || !Tokens.front().is(tok::l_paren))
    return std::nullopt;
  const uint32_t Arm = File.armAt(Tokens.front().Offset);
  size_t Count = Tokens[1].is(tok::r_paren) ? 0 : 1;
  // The count at the last `<` that may be open.
  std::vector<size_t> Angles;
  int Depth = 0;
  for (const Token &T : Tokens) {
    Depth += int{T.is(tok::l_paren, tok::l_square, tok::l_brace)} -
             int{T.is(tok::r_paren, tok::r_square, tok::r_brace)};
    if (File.armAt(T.Offset) != Arm)
      return std::nullopt;
    if (Depth == 0)
      return Count;
    if (Depth > 1)
      continue;
    if (T.is(tok::ellipsis) || T.text() == "__VA_ARGS__" ||
        mayChangeCount(Code, T.Word))
      return std::nullopt;
    Count += T.is(tok::comma);
    if (T.is(tok::less))
      Angles.push_back(Count);
    for (size_t Closed = T.is(tok::greater, tok::greatergreater)
                             ? std::min(T.text().size(), Angles.size())
                             : 0;
         Closed > 0; --Closed, Angles.pop_back())
      if (Angles.back() != Count)
        return std::nullopt;
  }
  return std::nullopt;
}

static bool hasRow(StringRef Word, std::initializer_list<StringRef> Kinds) {
  return llvm::any_of(findVersionedNames(Word), [&](const ApiName *Row) {
    return llvm::is_contained(Kinds, Row->Kind);
  });
}

VersionedUses::VersionedUses(Project &Subject) : Subject(Subject) {
  constexpr unsigned MaxDepth = 3;
  constexpr size_t MaxWays = 8;
  for (unsigned Round = 0; Round < MaxDepth; ++Round) {
    decltype(Carriers) Next;
    for (const auto &[Word, Sites] : Subject.Code.macros())
      for (const MacroSite &Site : Sites) {
        const ArrayRef<Token> All = Site.At->Operands;
        if (All.size() > 1 && All[1].is(tok::l_paren) && !All[1].AfterSpace)
          continue;
        for (size_t I = 1; I < All.size(); ++I) {
          std::vector<Carrier> Ways = Carriers.lookup(All[I].Word);
          if (hasRow(All[I].text(), {"constant", "form", "argument"}))
            Ways.push_back({All[I].Word, {}});
          for (Carrier &Way : Ways)
            if ((All.size() == 2 ||
                 (hasRow(Way.Word->getName(), {"constant"}) &&
                  !All[I - 1].is(tok::period, tok::arrow, tok::coloncolon))) &&
                Next[Word].size() < MaxWays) {
              Way.Through.push_back(Site);
              Next[Word].push_back(std::move(Way));
            }
        }
      }
    Carriers = std::move(Next);
  }
}

/// Looks through the code of a file, or through the body of one of its macros.
class VersionedUses::Search {
public:
  Search(VersionedUses &Owner, const SourceFile &File, const Directive *Define,
         std::vector<VersionedUse> &Found)
      : Owner(Owner), Names(Owner.Subject.names()), File(File), Define(Define),
        Tokens(Define ? ArrayRef(Define->Operands).drop_front()
                      : ArrayRef(File.Code)),
        Found(Found) {}

  void run() {
    if (!Define)
      for (const Mention &M : Owner.Subject.mentions(File))
        addDeclared(M);
    for (size_t I = 0; I < Tokens.size(); ++I) {
      const Token &T = Tokens[I];
      if (!T.is(tok::identifier))
        continue;
      for (const ApiName *Row : findVersionedNames(T.text()))
        if (matches(*Row, I))
          Found.push_back({mentionAt(Row, T), Define});
      if (const ApiName *Row = Define ? findApiName(T.text()) : nullptr;
          Row && isPlain(I) && !Names.declares(T.Word))
        addDeclared(mentionAt(Row, T));
      if (const auto It = Owner.Carriers.find(T.Word);
          It != Owner.Carriers.end())
        for (const Carrier &Way : It->second)
          addCarried(Way, I);
    }
  }

private:
  Mention mentionAt(const ApiName *Row, const Token &T) const {
    return {Row, &T, Define ? Define->Arm : File.armAt(T.Offset)};
  }

  /// The namespaces before Tokens[I], as in `cuda::std`.
  std::string qualifierOf(size_t I) const {
    std::string Result;
    for (; I > 1 && Tokens[I - 1].is(tok::coloncolon) &&
           Tokens[I - 2].is(tok::identifier);
         I -= 2)
      Result.insert(0,
                    Tokens[I - 2].text().str() + (Result.empty() ? "" : "::"));
    return Result;
  }

  /// Whether Tokens[I] is a whole name that is no member.
  bool isPlain(size_t I) const {
    return (I == 0 || !Tokens[I - 1].is(tok::period, tok::arrow, tok::hash,
                                        tok::hashhash)) &&
           (I + 1 == Tokens.size() || !Tokens[I + 1].is(tok::hashhash)) &&
           qualifierOf(I).empty();
  }

  /// For the rows that are no declarations, and for fields.
  bool matches(const ApiName &Row, size_t I) const {
    if (Row.Kind == "constant")
      return isPlain(I) && isConstantUse(Tokens[I].Word, I);
    if (Row.Kind == "field") {
      StringRef Type = Row.Owner;
      Type.consume_back("R0600");
      Type.consume_back("_st");
      return !Define && I > 0 && Tokens[I - 1].is(tok::period, tok::arrow) &&
             isSpelt(Type);
    }
    if (Row.Kind != "scoped" || Row.Owner.empty())
      return Row.Kind == "scoped" && isPlain(I);
    if (qualifierOf(I) != Row.Owner)
      return false;
    // Many projects have a namespace `cuda` of their own.
    if (Row.Owner == "cuda" && !includesFrom("<cuda/"))
      return false;
    return Owner.Subject.Code.definitionsOf(Tokens[I - 2].Word).empty() &&
           llvm::none_of(Names.declarers(Tokens[I].Word),
                         [&](const Declarer *D) {
                           return D->Owner == Tokens[I - 2].Word;
                         });
  }

  /// The project may also paste it together, as `cuda##name` does.
  bool isSpelt(StringRef Type) const {
    const Tokenizer &Words = Owner.Subject.Code.Words;
    return Words.hasSeen(Type) || Words.hasSeen(Type.drop_while(llvm::isLower));
  }

  bool includesFrom(StringRef Folder) const {
    return llvm::any_of(File.Directives, [&](const Directive &D) {
      return D.Kind == tok::pp_include &&
             StringRef(spell(D.Operands)).starts_with(Folder);
    });
  }

  bool isConstantUse(Name Word, size_t I) const {
    return hasToBeConstant(Tokens, I) &&
           llvm::none_of(Names.declarers(Word),
                         [](const Declarer *D) {
                           return !D->Define && D->In == Scope::Namespace;
                         }) &&
           llvm::none_of(Names.outline(File).Declarations,
                         [&](const Declaration &D) { return D.Word == Word; });
  }

  void addCarried(const Carrier &Way, size_t I) {
    for (const ApiName *Row : findVersionedNames(Way.Word->getName())) {
      Mention M = mentionAt(Row, Tokens[I]);
      M.Word = Way.Word;
      M.Through = Way.Through;
      if (Row->Kind == "constant" ? isConstantUse(Way.Word, I)
                                  : fitsCall(*Row, M))
        Found.push_back({M, Define});
    }
  }

  /// Whether \p Row is about calls with as many arguments as \p M has.
  bool fitsCall(const ApiName &Row, const Mention &M) const {
    if (!M.Last || (Row.Kind != "form" && (Row.Kind != "argument" || Define)))
      return false;
    const auto Count =
        countArguments(Owner.Subject.Code, File,
                       Tokens.drop_front(M.Last + 1 - Tokens.data()));
    return Count && std::to_string(*Count) == Row.Owner.split(':').first;
  }

  void addDeclared(const Mention &M) {
    // The headers also declare a few names that are not the vendors' own.
    if (llvm::none_of(std::array{"cu", "hip", "nvml", "nccl"},
                      [&](StringRef Prefix) {
                        return M.Row->Name.starts_with_insensitive(Prefix);
                      }))
      return;
    for (const ApiName *Row : findVersionedNames(M.Row->Name))
      if (Row == M.Row || fitsCall(*Row, M)) {
        Found.push_back({M, Define});
        Found.back().Row = Row;
      }
  }

  VersionedUses &Owner;
  NameIndex &Names;
  const SourceFile &File;
  const Directive *Define;
  ArrayRef<Token> Tokens;
  std::vector<VersionedUse> &Found;
};

std::vector<VersionedUse> VersionedUses::in(const SourceFile &File) {
  std::vector<VersionedUse> Found;
  Search(*this, File, nullptr, Found).run();
  for (const Directive &D : File.Directives) {
    if (D.Kind == tok::pp_define && D.macro())
      Search(*this, File, &D, Found).run();
    if (D.Kind != tok::pp_include)
      continue;
    for (const ApiName *Row :
         findVersionedNames(StringRef(spell(D.Operands)).trim("<>\"")))
      if (Row->Kind == "header")
        Found.push_back(
            {{Row, &D.Operands.front(), D.Arm,
              Subject.Code.Words.name(Row->Name), &D.Operands.back()},
             &D});
  }
  llvm::stable_sort(Found, [](const Mention &A, const Mention &B) {
    return A.At->Offset < B.At->Offset;
  });
  return Found;
}

Cond VersionedUses::whereExpanded(const SourceIndex &Index, Name Macro) {
  if (!UsersOf) {
    UsersOf.emplace();
    const Sources &Code = Subject.Code;
    for (const SourceFile *File : Code.all())
      for (const Token &T : File->Code)
        if (!Code.definitionsOf(T.Word).empty())
          (*UsersOf)[T.Word].Arms.emplace(File, File->armAt(T.Offset));
    for (const auto &Entry : Code.macros())
      for (const MacroSite &Site : Entry.second)
        for (const Token &T : llvm::drop_begin(Site.At->Operands))
          if (!Code.definitionsOf(T.Word).empty())
            (*UsersOf)[T.Word].Macros.push_back(Site);
  }
  // A macro that leads back to itself finds Never here.
  const auto [It, New] = Expanded.try_emplace({&Index, Macro}, Never);
  const auto Own = UsersOf->find(Macro);
  if (!New || Own == UsersOf->end())
    return It->second;
  Cond Result = Never;
  for (const auto &[File, Arm] : Own->second.Arms)
    Result |= Index.compiled(File, Arm);
  for (const MacroSite &Site : Own->second.Macros)
    Result |= Index.compiled(Site.File, Site.At->Arm) &
              whereExpanded(Index, Site.At->macro());
  return It->second = Result;
}

Cond VersionedUses::whereCounts(const SourceIndex &Index,
                                const VersionedUse &Use) {
  return whereMeant(Index, Use) & (Use.In && Use.In->Kind == tok::pp_define
                                       ? whereExpanded(Index, Use.In->macro())
                                       : Always);
}

} // namespace everyflag
