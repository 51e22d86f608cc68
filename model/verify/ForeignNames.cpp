#include "model/verify/ForeignNames.h"

#include "clang/Tooling/Inclusions/StandardLibrary.h"

namespace everyflag {

namespace {

/// Tells, for a name that is spelt like a macro, what one of its uses says.
class AttributeTest {
public:
  AttributeTest(const SourceFile &File, NameIndex &Names, uint32_t Position)
      : File(File), Names(Names), Shape(Names.outline(File)),
        Position(Position), After(Position + 1) {
    if (takesArguments())
      After = Shape.Closers[After] + 1;
  }

  bool takesArguments() const {
    return at(Position + 1).is(tok::l_paren) &&
           Shape.Closers[Position + 1] != NoIndex;
  }

  /// Whether nothing but an attribute can stand here.
  bool confirms() const {
    const Token &Before = at(Position - 1), &Next = at(After);
    if (Before.is(tok::kw_class, tok::kw_struct, tok::kw_union, tok::kw_enum))
      return Next.is(tok::identifier) && Next.text() != "final" &&
             (Before.is(tok::kw_class) || isClass(Next) ||
              at(After + 1).is(tok::l_brace, tok::colon));
    if (startsDeclaration(Next))
      return true;
    if (Next.is(tok::identifier) && at(After + 1).is(tok::l_paren))
      return isBuiltinType(Before) || isClass(Next);
    if (Before.is(tok::r_paren, tok::kw_const) &&
        Next.is(tok::semi, tok::l_brace))
      return endsFunctionHead();
    return !Shape.functionAround(Position) && isTypeAndName(After);
  }

  /// Whether it is used as a type or as a value here.
  bool rulesOut() const {
    const Token &Next = at(After);
    if (Next.is(tok::identifier))
      return !takesArguments() && !isBuiltinType(at(Position - 1)) &&
             at(After + 1).is(tok::equal, tok::comma, tok::r_paren);
    return Next.is(tok::star, tok::amp, tok::greater, tok::comma, tok::r_paren,
                   tok::period, tok::arrow, tok::r_square);
  }

private:
  const Token &at(uint32_t P) const { return File.token(P); }

  static bool isBuiltinType(const Token &T) {
    return T.is(tok::kw_void, tok::kw_bool, tok::kw_char, tok::kw_short,
                tok::kw_int, tok::kw_long, tok::kw_float, tok::kw_double,
                tok::kw_signed, tok::kw_unsigned, tok::kw_auto);
  }
  static bool startsDeclaration(const Token &T) {
    return isBuiltinType(T) ||
           T.is(tok::kw_static, tok::kw_inline, tok::kw_extern, tok::kw_virtual,
                tok::kw_constexpr, tok::kw_explicit, tok::kw_friend,
                tok::kw_template, tok::kw_typename, tok::kw_class,
                tok::kw_struct, tok::kw_enum, tok::kw_namespace, tok::kw_using,
                tok::kw_typedef);
  }
  bool isClass(const Token &T) const {
    return llvm::any_of(Names.declarers(T.Word),
                        [&](const Declarer *D) { return D->Type == T.Word; });
  }

  /// As in `void flush() const X_NOEXCEPT;`, and not in `n = (int) X_MAX;`.
  bool endsFunctionHead() const {
    const Region *Function = Shape.functionAround(Position);
    if (Function)
      return at(After).is(tok::l_brace) &&
             Shape.Closers[After] + 1 == Function->End;
    return !takesArguments() &&
           llvm::none_of(File.leadUpTo(Position),
                         [](const Token &T) { return T.is(tok::equal); });
  }

  /// As in `const std::string &name`, or the same with template arguments.
  bool isTypeAndName(uint32_t P) const {
    P += at(P).is(tok::kw_const);
    while (at(P).is(tok::identifier) && at(P + 1).is(tok::coloncolon))
      P += 2;
    if (!at(P).is(tok::identifier) || looksLikeMacro(at(P).Word))
      return false;
    if (at(++P).is(tok::less))
      return at(P - 2).is(tok::coloncolon) && at(P - 3).text() == "std";
    while (at(P).is(tok::star, tok::amp, tok::kw_const))
      ++P;
    return at(P).is(tok::identifier, tok::kw_operator);
  }

  const SourceFile &File;
  NameIndex &Names;
  const Outline &Shape;
  uint32_t Position, After;
};

} // namespace

ForeignNames::ForeignNames(Project &Subject)
    : Strays(Subject), Subject(Subject) {
  findAttributes();
  findTypes();
  findValues();
}

bool ForeignNames::isForeign(Name Word) {
  namespace stdlib = clang::tooling::stdlib;
  const llvm::StringRef Text = Word->getName();
  // The outline takes an unknown macro for a declaration at times, so only
  // the project's macros and types count here.
  return (Strays.isPolyfill(Word) ||
          llvm::none_of(Subject.names().declarers(Word),
                        [&](const Declarer *D) {
                          return !D->File || D->Define || !looksLikeMacro(Word);
                        })) &&
         !Text.starts_with("_") && !findApiName(Text) &&
         !stdlib::Symbol::named("", Text, stdlib::Lang::C) &&
         !stdlib::Symbol::named("std::", Text);
}

void ForeignNames::findAttributes() {
  llvm::MapVector<Name, bool> Confirmed;
  llvm::DenseSet<Name> RuledOut;
  for (const SourceFile *File : Subject.Code.all())
    for (const auto [Position, T] : llvm::enumerate(File->Code))
      if (T.is(tok::identifier) && looksLikeMacro(T.Word) &&
          !RuledOut.contains(T.Word)) {
        const AttributeTest Use(*File, Subject.names(), Position);
        if (Use.rulesOut())
          RuledOut.insert(T.Word);
        else if (!Confirmed.contains(T.Word) && Use.confirms())
          Confirmed[T.Word] = Use.takesArguments();
      }
  // The list grows: in `#define MY_API ACME_EXPORT`, both are attributes.
  for (size_t Next = 0; Next < Confirmed.size(); ++Next) {
    const auto [Word, TakesArguments] = Confirmed.begin()[Next];
    if (RuledOut.contains(Word))
      continue;
    if (isForeign(Word) && !Strays.isPolyfill(Word))
      Attributes[Word] = TakesArguments;
    for (const MacroSite &Site : Subject.Code.definitionsOf(Word))
      if (const auto Body = llvm::ArrayRef(Site.At->Operands).drop_front();
          llvm::all_of(Body, std::mem_fn(&Token::isWord)))
        for (const Token &T : Body)
          if (T.is(tok::identifier) && looksLikeMacro(T.Word))
            Confirmed.try_emplace(T.Word, TakesArguments);
  }
}

/// As in `using A = T;`, `vector<T>` and `(T *)`.
static bool isOnlyForTypes(const SourceFile &File, uint32_t P) {
  const Token &Next = File.token(P + 1);
  return (File.token(P - 1).is(tok::equal) && Next.is(tok::semi, tok::star) &&
          File.token(P - 3).is(tok::kw_using)) ||
         (File.token(P - 1).is(tok::less, tok::comma) &&
          Next.is(tok::greater, tok::greatergreater) &&
          !looksLikeMacro(File.Code[P].Word)) ||
         (Next.is(tok::star) && !File.token(P - 1).is(tok::coloncolon) &&
          File.token(P + 2).is(tok::greater, tok::r_paren, tok::comma));
}

void ForeignNames::findTypes() {
  llvm::DenseMap<Name, unsigned> Used, Calls;
  for (const SourceFile *File : Subject.Code.all())
    for (const Declaration &D : Subject.names().outline(*File).Declarations)
      if (D.Type)
        ++Used[D.Type];
  for (const SourceFile *File : Subject.Code.all())
    for (const auto [Position, T] : llvm::enumerate(File->Code))
      if (T.is(tok::identifier) && isOnlyForTypes(*File, Position) &&
          !Strays.isDeclared(T.Word))
        ++Used[T.Word];
  for (const Name Word : Used.keys())
    if (!Strays.isDeclared(Word) && !Attributes.contains(Word) &&
        isForeign(Word))
      Types.insert(Word);
  // A stand-in can be no template, and what is mostly called is a function.
  for (const SourceFile *File : Subject.Code.all())
    for (const auto [Position, T] : llvm::enumerate(File->Code))
      if (T.is(tok::less) ||
          (T.is(tok::l_paren) && !File->token(Position + 1).is(tok::star) &&
           ++Calls[File->token(Position - 1).Word] >
               Used.lookup(File->token(Position - 1).Word)))
        Types.erase(File->token(Position - 1).Word);
      else if (Types.contains(T.Word) && Strays.looksForeign(*File, Position))
        PlainlyForeign.insert(T.Word);
}

void ForeignNames::findValues() {
  llvm::DenseSet<Name> Seen;
  for (const SourceFile *File : Subject.Code.all())
    for (const auto [Position, T] : llvm::enumerate(File->Code)) {
      if (!T.is(tok::identifier) || Strays.isDeclared(T.Word))
        continue;
      if (Seen.insert(T.Word).second && !Types.contains(T.Word) &&
          !Attributes.contains(T.Word) && isForeign(T.Word) &&
          (Strays.isInFamily(T.Word) || sdkMayDeclare(T.text())))
        Values.insert(T.Word);
      if (File->token(Position + 1)
              .is(tok::identifier, tok::coloncolon, tok::less, tok::l_brace))
        Values.erase(T.Word);
    }
}

llvm::ArrayRef<Name> ForeignNames::usedIn(const SourceFile &File) {
  const auto [It, New] = ByFile.try_emplace(&File);
  if (!New)
    return It->second;
  llvm::SetVector<Name> Words;
  const auto Add = [&](const Token &T) {
    if (T.is(tok::identifier) &&
        (Types.contains(T.Word) || Values.contains(T.Word) ||
         Attributes.contains(T.Word)))
      Words.insert(T.Word);
  };
  llvm::for_each(File.Code, Add);
  for (const Directive &D : File.Directives)
    if (D.Kind == tok::pp_define)
      llvm::for_each(D.Operands, Add);
  return It->second = {Words.begin(), Words.end()};
}

void ForeignNames::declare(llvm::ArrayRef<const SourceFile *> Files,
                           llvm::ArrayRef<std::string> Unread,
                           ParseInput &Input) {
  std::map<llvm::StringRef, Name> Sorted;
  for (const SourceFile *File : Files)
    for (const Name Word : usedIn(*File))
      Sorted[Word->getName()] = Word;
  for (const auto &[Text, Word] : Sorted) {
    const auto Attribute = Attributes.find(Word);
    const bool IsGone = WasDeclared && WasDeclared(Word) &&
                        Subject.names().declarers(Word).empty();
    if (Attribute == Attributes.end() &&
        (IsGone || (Unread.empty() && Strays.isPolyfill(Word))))
      continue;
    if (Attribute != Attributes.end())
      Input.Arguments.push_back(
          ("-D" + Text + (Attribute->second ? "(...)=" : "=")).str());
    else if (Values.contains(Word))
      Input.StandInValues.push_back(Text.str());
    else if (Unread.empty() || PlainlyForeign.contains(Word) ||
             !Strays.isUnlikelyIn(Word, Unread, Files))
      Input.StandInTypes.push_back(Text.str());
  }
}

} // namespace everyflag
