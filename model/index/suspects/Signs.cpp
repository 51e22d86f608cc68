#include "model/index/suspects/Signs.h"

#include "model/index/suspects/Slips.h"
#include "clang/Tooling/Inclusions/StandardLibrary.h"

namespace everyflag {

namespace {

llvm::StringRef originOf(const SourceFile &File) {
  return File.Template ? File.Template->File : File.Path;
}

class SignScan {
public:
  SignScan(Project &Subject, StrayNames &Strays, const SourceFile &File)
      : Names(Subject.names()), Strays(Strays), File(File),
        Shape(Names.outline(File)) {
    for (const Declaration &D : Shape.Declarations) {
      if (Name &Type = Types.try_emplace(D.Word, D.Type).first->second;
          Type != D.Type)
        Type = nullptr;
      if (D.In == Scope::Local)
        Locals[D.Word].push_back(&D);
    }
    for (const auto &Build : Subject.Builds)
      if (const Compilation *Unit = Build->Index.firstUnitWith(File);
          Unit && Unit->isClaimed())
        addIncluded(*Unit->Root);
  }

  std::optional<Sign> at(uint32_t P) {
    const Token &T = File.Code[P];
    if (!T.is(tok::identifier) || looksLikeMacro(T.Word) || isNamespace(P))
      return std::nullopt;
    if (restatesMember(P))
      return isDeclaredAlike(P) ? std::nullopt
                                : std::optional(Sign{T.Word, NameHasOtherForm});
    if (Shape.Declares.test(P))
      return std::nullopt;
    const llvm::ArrayRef<const Declarer *> Declared = Names.declarers(T.Word);
    if (Declared.empty())
      return mayBeStray(P) ? std::optional(Sign{T.Word, NameIsUndeclared})
                           : std::nullopt;
    if (isOutOfSight(P, Declared) || isLackedByClass(P, Declared))
      return Sign{T.Word, NameIsOutOfSight};
    const std::optional<uint32_t> Count = countAt(File, Shape, P);
    if (!Count || !callsProject(P) ||
        llvm::any_of(Declared,
                     [&](const Declarer *D) {
                       return isInSight(*D) && mayTake(*D, *Count);
                     }) ||
        llvm::none_of(Declared,
                      [&](const Declarer *D) { return isInSight(*D); }) ||
        !isInBody(P) || isLocalAt(P))
      return std::nullopt;
    return Sign{T.Word, *Count};
  }

  bool isTelling(uint32_t P, Sign Odd) {
    const llvm::StringRef Text = Odd.first->getName();
    if (Odd.second == NameIsUndeclared)
      return ((isMember(P) || isQualified(P)) && isInOwnClass(P)) ||
             (isQualified(P) && wordsOf(Text).size() > 1) ||
             Text.ends_with("_") || Text.starts_with("m_") ||
             (Text.size() >= ShortestMisspelt &&
              !Strays.lookalikes(Odd.first).empty());
    return !isMember(P) || isInOwnClass(P) || wordsOf(Text).size() > 1;
  }

private:
  void addIncluded(const Visit &V) {
    if (!Visited.insert(&V).second)
      return;
    Included.insert(originOf(*V.File));
    for (const Inclusion &I : V.Inclusions)
      if (I.Inner)
        addIncluded(*I.Inner);
  }

  bool isNamespace(uint32_t P) const {
    return File.token(P - 1).is(tok::kw_namespace) ||
           (Strays.isDeclared(File.Code[P].Word) &&
            Names.declarers(File.Code[P].Word).empty() &&
            File.token(P + 1).is(tok::coloncolon, tok::l_brace, tok::semi) &&
            (isQualified(P) || File.token(P + 1).is(tok::coloncolon)));
  }

  bool isInSight(const Declarer &D) const {
    return !D.File || Included.empty() || Included.contains(originOf(*D.File));
  }

  /// Whether only headers declare it that the unit never includes.
  bool isOutOfSight(uint32_t P, llvm::ArrayRef<const Declarer *> Declared) {
    const auto [It, New] = InSight.try_emplace(File.Code[P].Word);
    if (New)
      It->second =
          Included.empty() || isStandard(File.Code[P].text()) ||
          llvm::any_of(Declared,
                       [&](const Declarer *D) { return isInSight(*D); }) ||
          llvm::none_of(Declared, [](const Declarer *D) {
            return fileTypeOf(D->File->Path) == FileType::Header;
          });
    return !It->second && mayBeStray(P) &&
           !Strays.isPolyfill(File.Code[P].Word);
  }

  /// Whether it is a member of a local whose class has no bases, and has no
  /// such member.
  bool isLackedByClass(uint32_t P, llvm::ArrayRef<const Declarer *> Declared) {
    const auto Object = File.token(P - 1).is(tok::period) && !isMember(P - 2)
                            ? Locals.find(File.token(P - 2).Word)
                            : Locals.end();
    if (Object == Locals.end())
      return false;
    const auto Own =
        llvm::find_if(llvm::reverse(Object->second), [&](const Declaration *D) {
          return D->Position < P && P < D->End;
        });
    const Name Class = Own == Object->second.rend() ? nullptr : (*Own)->Type;
    const auto IsPlainClass = [&](const Declarer *D) {
      return D->File && D->Type == Class &&
             D->File->token(D->File->positionAt(D->Offset) + 1)
                 .is(tok::l_brace, tok::semi);
    };
    return isClass(Class) &&
           llvm::all_of(Names.declarers(Class),
                        [&](const Declarer *D) {
                          return D->Owner == Class || IsPlainClass(D);
                        }) &&
           llvm::none_of(Declared,
                         [&](const Declarer *D) { return D->Owner == Class; });
  }

  /// Whether it is a member's definition outside its class, or an override.
  bool restatesMember(uint32_t P) const {
    if (!File.token(P + 1).is(tok::l_paren) || Shape.Closers[P + 1] == NoIndex)
      return false;
    const uint32_t After = Shape.Closers[P + 1] + 1;
    if (File.token(After + File.token(After).is(tok::kw_const)).text() ==
        "override")
      return !File.token(P - 1).is(tok::tilde);
    const Region *Function = isQualified(P) ? Shape.functionAround(P) : nullptr;
    // The outline has no declarations of constructors.
    return Function && Function->Begin == P && isClass(Function->Class) &&
           Function->Class != File.Code[P].Word;
  }

  /// Whether the class has it in this form, or for an override some base that
  /// is the project's.
  bool isDeclaredAlike(uint32_t P) {
    const std::string Form = Shape.formOf(File, P);
    bool HasVirtual = false;
    for (const Declarer *D : Names.declarers(File.Code[P].Word)) {
      if (!D->File || D->Define)
        return true;
      const uint32_t At = D->File->positionAt(D->Offset);
      if (D->In != Scope::Class ||
          (isQualified(P)
               ? D->Owner != Shape.functionAround(P)->Class
               : llvm::none_of(D->File->leadUpTo(At), [](const Token &T) {
                   return T.is(tok::kw_virtual);
                 })))
        continue;
      if (Names.outline(*D->File).formOf(*D->File, At) == Form)
        return true;
      HasVirtual = true;
    }
    return !isQualified(P) && !HasVirtual &&
           Strays.lookalikes(File.Code[P].Word).empty();
  }

  bool isInBody(uint32_t P) const {
    const Region *Function = Shape.functionAround(P);
    return Function && Function->Begin != P;
  }

  bool isClass(Name Word) const {
    return Word && llvm::any_of(Names.declarers(Word), [&](const Declarer *D) {
             return D->Type == Word;
           });
  }
  bool isMember(uint32_t P) const {
    return File.token(P - 1).is(tok::period, tok::arrow);
  }
  bool isQualified(uint32_t P) const {
    return File.token(P - 1).is(tok::coloncolon);
  }
  /// Whether what stands before `.`, `->` or `::` is a class of the project.
  bool isInOwnClass(uint32_t P) const {
    const Token &Left = File.token(P - 2);
    return Left.is(tok::kw_this) ||
           isClass(isQualified(P) ? Left.Word : Types.lookup(Left.Word));
  }

  bool mayBeStray(uint32_t P) {
    const Name Word = File.Code[P].Word;
    return !isLocalAt(P) && !isStandard(Word->getName()) &&
           !Strays.looksForeign(File, P) &&
           (!isMember(P) || !hasForeignType(File.token(P - 2).Word));
  }

  /// The outline may miss a local, so any in the same function will do.
  bool isLocalAt(uint32_t P) const {
    const auto It = Locals.find(File.Code[P].Word);
    if (It == Locals.end() || isMember(P))
      return false;
    const Region *Function = Shape.functionAround(P);
    return !Function || llvm::any_of(It->second, [&](const Declaration *D) {
      return Function->Begin <= D->Position && D->Position < Function->End;
    });
  }

  bool hasForeignType(Name Object) const {
    const Name Type = Types.lookup(Object);
    return Type && !Strays.isDeclared(Type) &&
           !Type->getName().ends_with("_ptr");
  }

  static bool isStandard(llvm::StringRef Text) {
    namespace stdlib = clang::tooling::stdlib;
    return stdlib::Symbol::named("std::", Text) ||
           stdlib::Symbol::named("", Text, stdlib::Lang::C);
  }

  bool callsProject(uint32_t P) const {
    const llvm::StringRef Text = File.Code[P].text();
    if (isMember(P))
      return !hasForeignType(File.token(P - 2).Word);
    return !File.token(P - 1).is(tok::identifier, tok::greater) &&
           !sdkMayDeclare(Text) && !isStandard(Text);
  }

  /// Of the arguments after the name at \p P. Nothing if there are no brackets,
  /// or if a comma may be a template's or an arm's.
  static std::optional<uint32_t> countAt(const SourceFile &In,
                                         const Outline &Of, uint32_t P,
                                         uint32_t *Required = nullptr) {
    if (!In.token(P + 1).is(tok::l_paren) || Of.Closers[P + 1] == NoIndex)
      return std::nullopt;
    const uint32_t End = Of.Closers[P + 1];
    if (In.armAt(In.Code[P].Offset) != In.armAt(In.Code[End].Offset))
      return std::nullopt;
    uint32_t Count = End > P + 2 &&
                     (End != P + 3 || !In.Code[P + 2].is(tok::kw_void)),
             Defaults = 0;
    int Angles = 0;
    for (uint32_t Q = P + 2; Q < End; ++Q) {
      const Token &T = In.Code[Q];
      if (T.is(tok::ellipsis))
        return std::nullopt;
      Angles += T.is(tok::less) - T.is(tok::greater) -
                (2 * T.is(tok::greatergreater));
      Count += T.is(tok::comma) && Angles <= 0;
      Defaults += T.is(tok::equal);
      if (Of.Closers[Q] != NoIndex)
        Q = Of.Closers[Q];
    }
    if (Angles != 0)
      return std::nullopt;
    if (Required)
      *Required = Count - std::min(Count, Defaults);
    return Count;
  }

  /// A macro, a class, a variable or an unclear head may take any number.
  bool mayTake(const Declarer &D, uint32_t Count) {
    if (!D.File || D.Define)
      return true;
    const uint32_t P = D.File->positionAt(D.Offset);
    uint32_t Required = 0;
    const auto Most = countAt(*D.File, Names.outline(*D.File), P, &Required);
    return !Most || (Required <= Count && Count <= *Most);
  }

  NameIndex &Names;
  StrayNames &Strays;
  const SourceFile &File;
  const Outline &Shape;
  /// The names that the file declares, with their type if they have only one.
  llvm::DenseMap<Name, Name> Types;
  llvm::DenseMap<Name, std::vector<const Declaration *>> Locals;
  /// All that its first unit includes, in any configuration.
  llvm::DenseSet<const Visit *> Visited;
  llvm::StringSet<> Included;
  llvm::DenseMap<Name, bool> InSight;
};

} // namespace

void forEachSign(Project &Subject, StrayNames &Strays, const SourceFile &File,
                 SignReceiver Receive) {
  SignScan Scan(Subject, Strays, File);
  for (uint32_t P = 0; P < File.Code.size(); ++P)
    if (const std::optional<Sign> Odd = Scan.at(P))
      Receive(*Odd, File.armAt(File.Code[P].Offset),
              [&] { return Scan.isTelling(P, *Odd); });
}

} // namespace everyflag
