#include "model/index/Outline.h"

#include "model/index/Brackets.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace everyflag {

bool looksLikeMacro(Name Word) {
  return Word->getName().starts_with("__") ||
         (Word->getLength() > 2 &&
          llvm::none_of(Word->getName(), llvm::isLower));
}

const Region *
Outline::around(uint32_t Position,
                llvm::function_ref<bool(const Region &)> Wanted) const {
  const auto After = llvm::partition_point(
      Regions, [&](const Region &R) { return R.Begin <= Position; });
  for (const Region &R :
       llvm::reverse(llvm::make_range(Regions.begin(), After)))
    if (Position < R.End && Wanted(R))
      return &R;
  return nullptr;
}

llvm::SmallVector<Name, 4> Outline::namespacesAt(uint32_t Position) const {
  llvm::SmallVector<Name, 4> Result;
  for (const auto &[Open, Word] : NamespaceBodies)
    if (Open < Position && Position < Closers[Open])
      Result.push_back(Word);
  return Result;
}

std::string Outline::formOf(const SourceFile &File, uint32_t Position) const {
  uint32_t Open = Position;
  while (!File.token(Open).is(tok::l_paren, tok::eof))
    ++Open;
  if (Open >= Closers.size() || Closers[Open] == NoIndex)
    return "";
  std::string Result =
      File.token(Closers[Open] + 1).is(tok::kw_const) ? "const" : "";
  bool InDefault = false;
  for (uint32_t P = Position + 1; P < Closers[Open]; ++P) {
    const Token &T = File.Code[P];
    InDefault = T.is(tok::equal) || (InDefault && !T.is(tok::comma));
    if (InDefault && Closers[P] != NoIndex)
      P = Closers[P];
    else if (!InDefault && !Declares.test(P) &&
             !T.is(tok::kw_const, tok::kw_void, tok::coloncolon) &&
             !File.token(P + 1).is(tok::coloncolon))
      Result += T.text();
  }
  return Result;
}

namespace {

bool isSpecifier(const Token &T) {
  return T.is(tok::kw_const, tok::kw_volatile, tok::kw_static, tok::kw_inline,
              tok::kw_extern, tok::kw_virtual, tok::kw_explicit, tok::kw_friend,
              tok::kw_constexpr, tok::kw_consteval, tok::kw_constinit,
              tok::kw_mutable, tok::kw_typedef, tok::kw_typename,
              tok::kw_thread_local, tok::kw_register, tok::kw_restrict,
              tok::kw___thread, tok::kw___extension__);
}

bool isBuiltinType(const Token &T) {
  return T.is(tok::kw_void, tok::kw_bool, tok::kw_char, tok::kw_short,
              tok::kw_int, tok::kw_long, tok::kw_float, tok::kw_double,
              tok::kw_signed, tok::kw_unsigned, tok::kw_auto, tok::kw_wchar_t,
              tok::kw_char16_t, tok::kw_char32_t, tok::kw___int128);
}

bool isClassKey(const Token &T) {
  return T.is(tok::kw_class, tok::kw_struct, tok::kw_union, tok::kw_enum);
}

/// A recursive descent that gives up on a statement, never on the file. Each
/// function takes a position and returns the one after what it read.
class Scanner {
public:
  explicit Scanner(const SourceFile &File) : File(File), Code(File.Code) {
    Out.Closers = matchBrackets(File);
    Out.Declares.resize(Code.size());
  }

  Outline run() {
    const auto Size = static_cast<uint32_t>(Code.size());
    statements(0, {Scope::Namespace, nullptr, Size, Size});
    llvm::stable_sort(Out.Regions, [](const Region &A, const Region &B) {
      return A.Begin < B.Begin;
    });
    return std::move(Out);
  }

private:
  /// Notes the first position at which it is.
  bool isTooDeep(uint32_t I) {
    // A body counts twice: as brackets, and as statements.
    if (Depth <= 2 * limit(Limit::Nesting))
      return false;
    Out.TooDeep = std::min(Out.TooDeep, I);
    return true;
  }

  struct Context {
    Scope In;
    Name Owner;
    /// Where reading stops, and where locals stop being visible.
    uint32_t End, Visible;
    bool InParameters = false;
  };

  /// A name with its qualifiers and template arguments.
  struct Path {
    uint32_t Last = NoIndex, End = 0;
    Name Qualifier = nullptr;
  };

  const Token &at(uint32_t I) const { return File.token(I); }
  uint32_t closer(uint32_t I) const {
    return I < Code.size() ? Out.Closers[I] : NoIndex;
  }
  uint32_t skip(uint32_t I) const {
    return (closer(I) == NoIndex ? I : closer(I)) + 1;
  }

  void declare(uint32_t I, const Context &C, Name Type = nullptr) {
    Out.Declares.set(I);
    Out.Declarations.push_back(
        {Code[I].Word, I, C.In, C.Owner, Type, C.Visible});
    Out.Declarations.back().IsParameter = C.InParameters;
  }

  void statements(uint32_t I, const Context &C) {
    const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    while (I < C.End && !isTooDeep(I))
      I = std::max(statement(I, C), I + 1);
  }

  uint32_t body(uint32_t I, Scope In, Name Owner) {
    if (closer(I) != NoIndex)
      statements(I + 1, {In, Owner, closer(I), closer(I)});
    return skip(I);
  }

  uint32_t parameters(uint32_t I, uint32_t Visible) {
    if (closer(I) != NoIndex)
      statements(I + 1, {Scope::Local, nullptr, closer(I), Visible, true});
    return skip(I);
  }

  uint32_t endOfStatement(uint32_t I, uint32_t End) const {
    for (; I < End; I = skip(I))
      if (at(I).is(tok::semi) ||
          (at(I).is(tok::l_brace) &&
           !at(skip(I)).is(tok::kw_else, tok::comma, tok::l_brace)))
        return skip(I);
    return End;
  }

  uint32_t statement(uint32_t I, const Context &C) {
    switch (at(I).Kind) {
    case tok::l_brace:
      return body(I, C.In, C.Owner);
    case tok::kw_namespace:
      return namespaceDefinition(I, C);
    case tok::kw_template:
      return templateHead(I + 1, C);
    case tok::kw_using:
      return usingDeclaration(I, C);
    case tok::kw_if:
    case tok::kw_for:
    case tok::kw_while:
    case tok::kw_switch:
    case tok::kw_catch:
      I += at(I + 1).is(tok::kw_constexpr) ? 2 : 1;
      if (closer(I) != NoIndex)
        statements(I + 1, {Scope::Local, nullptr, closer(I),
                           endOfStatement(skip(I), C.End)});
      return skip(I);
    case tok::kw_case:
      while (I < C.End && !at(I).is(tok::colon))
        ++I;
      return I + 1;
    case tok::kw_else:
    case tok::kw_do:
    case tok::kw_try:
    case tok::kw_default:
    case tok::kw_public:
    case tok::kw_protected:
    case tok::kw_private:
    case tok::colon:
    case tok::semi:
    case tok::comma:
    case tok::r_brace:
      return I + 1;
    default:
      return declaration(I, C);
    }
  }

  uint32_t namespaceDefinition(uint32_t I, const Context &C) {
    Name Owner = C.Owner;
    const size_t First = Out.Namespaces.size();
    for (++I; I < C.End && !at(I).is(tok::l_brace, tok::semi, tok::equal); ++I)
      if (at(I).is(tok::identifier)) {
        Out.Declares.set(I);
        Out.Namespaces.push_back(at(I).Word);
        Owner = at(I).Word;
      }
    if (!at(I).is(tok::l_brace))
      return expression(I, C);
    if (First == Out.Namespaces.size())
      Out.NamespaceBodies.emplace_back(I, nullptr);
    for (const Name Each : llvm::drop_begin(Out.Namespaces, First))
      Out.NamespaceBodies.emplace_back(I, Each);
    return body(I, Scope::Namespace, Owner);
  }

  uint32_t templateHead(uint32_t I, const Context &C) {
    const uint32_t After = skipAngles(I);
    const Context Inside{Scope::Local, nullptr, After,
                         endOfStatement(After, C.End)};
    for (uint32_t P = I + 1; P < After;
         P = at(P).is(tok::less) ? std::max(skipAngles(P), P + 1) : skip(P))
      if (at(P).is(tok::identifier) &&
          at(P + 1).is(tok::comma, tok::greater, tok::equal) &&
          !at(P - 1).is(tok::equal, tok::coloncolon, tok::less, tok::comma))
        declare(P, Inside);
    return After;
  }

  uint32_t usingDeclaration(uint32_t I, const Context &C) {
    const uint32_t End = expression(I + 1, C);
    if (at(I + 1).is(tok::identifier) &&
        !at(I + 2).is(tok::coloncolon, tok::less)) {
      declare(I + 1, C);
    } else if (!at(I + 1).is(tok::kw_namespace) &&
               at(End - 1).is(tok::identifier)) {
      declare(End - 1, C);
      Out.Declares.reset(End - 1);
    }
    return End;
  }

  /// Returns \p I if no template argument list starts there.
  uint32_t skipAngles(uint32_t I) const {
    constexpr unsigned MaxTokens = 1000;
    if (!at(I).is(tok::less))
      return I;
    int Open = 0;
    for (uint32_t P = I; P < I + MaxTokens; P = skip(P)) {
      const Token &T = at(P);
      if (T.is(tok::semi, tok::r_paren, tok::r_brace, tok::r_square, tok::eof))
        break;
      Open += T.is(tok::less) ? 1 : 0;
      Open -= T.is(tok::greater) ? 1 : 0;
      Open -= T.is(tok::greatergreater) ? 2 : 0;
      if (Open <= 0)
        return P + 1;
    }
    return I;
  }

  Path path(uint32_t I) const {
    Path P;
    I += at(I).is(tok::coloncolon) ? 1 : 0;
    while (true) {
      I += at(I).is(tok::kw_template, tok::tilde) ? 1 : 0;
      if (!at(I).is(tok::identifier, tok::kw_operator))
        break;
      P.Qualifier = P.Last == NoIndex ? nullptr : at(P.Last).Word;
      P.Last = I;
      if (at(I).is(tok::kw_operator)) {
        for (I += 2; !at(I).is(tok::l_paren, tok::semi, tok::eof);)
          ++I;
        break;
      }
      I = skipAngles(I + 1);
      if (!at(I).is(tok::coloncolon))
        break;
      ++I;
    }
    P.End = I;
    return P;
  }

  uint32_t skipAttribute(uint32_t I) const {
    if (at(I).is(tok::l_square) && at(I + 1).is(tok::l_square))
      return skip(I);
    return at(I).is(tok::kw___attribute, tok::kw_alignas) ? skip(I + 1) : I;
  }

  /// Reads the specifiers, then the declarators; or else an expression.
  uint32_t declaration(uint32_t Start, const Context &C) {
    bool Typed = false;
    Name Type = nullptr;
    for (uint32_t I = Start; I < C.End;) {
      const Token &T = at(I);
      if (const uint32_t After = skipAttribute(I); After != I) {
        I = After;
      } else if (isSpecifier(T) || isBuiltinType(T) ||
                 (Typed &&
                  T.is(tok::star, tok::amp, tok::ampamp, tok::ellipsis))) {
        Typed |= isBuiltinType(T);
        ++I;
      } else if (T.is(tok::kw_decltype, tok::kw_typeof)) {
        Typed = true;
        I = skip(I + 1);
      } else if (isClassKey(T)) {
        Typed = true;
        I = classSpecifier(I, C, Type);
      } else if (Typed && T.is(tok::l_square, tok::l_paren)) {
        return bracketedNames(I, C);
      } else if (I > Start && at(I - 1).is(tok::kw_extern) &&
                 T.is(tok::string_literal)) {
        return I + 1;
      } else if (I > Start &&
                 (T.is(tok::kw_namespace, tok::kw_template, tok::semi))) {
        return I;
      } else {
        const Path P = path(I);
        if (P.Last == NoIndex)
          break;
        if (!continuesType(P, Typed))
          return Typed || C.In != Scope::Local ? declarators(P, C, Type, Typed)
                                               : call(Start, P, C);
        Typed = true;
        if (!Type || !looksLikeMacro(at(P.Last).Word))
          Type = at(P.Last).Word;
        I = P.End;
      }
    }
    return expression(Start, C, /*Skim=*/Typed);
  }

  bool continuesType(const Path &P, bool Typed) const {
    const Token &Next = at(P.End);
    // In `int count UNUSED;` the name comes before the macro.
    if (Typed && Next.is(tok::identifier) && looksLikeMacro(Next.Word) &&
        (isBuiltinType(at(P.Last - 1)) ||
         at(P.Last - 1).is(tok::star, tok::amp)) &&
        !looksLikeMacro(at(P.Last).Word))
      return false;
    return Next.is(tok::identifier, tok::kw_operator, tok::star, tok::amp,
                   tok::ampamp, tok::ellipsis, tok::tilde, tok::kw_decltype) ||
           isSpecifier(Next) || isBuiltinType(Next) || isClassKey(Next) ||
           Next.is(tok::kw_namespace, tok::kw_template) ||
           skipAttribute(P.End) != P.End;
  }

  /// A statement that starts with a name. A macro's call may need no semicolon.
  uint32_t call(uint32_t Start, const Path &P, const Context &C) {
    if (at(P.End).is(tok::l_paren) && looksLikeMacro(at(P.Last).Word) &&
        at(skip(P.End)).isWord())
      return nested(P.End, C);
    return at(P.End).is(tok::colon) && !C.InParameters ? P.End + 1
                                                       : expression(Start, C);
  }

  /// `auto [a, b]` and `void (*f)(int)`.
  uint32_t bracketedNames(uint32_t I, const Context &C) {
    if (at(I).is(tok::l_square) || at(I + 1).is(tok::star, tok::amp))
      for (uint32_t P = I + 1; P + 1 < skip(I); P = skip(P))
        if (at(P).is(tok::identifier))
          declare(P, C);
    return expression(I, C);
  }

  uint32_t classSpecifier(uint32_t I, const Context &C, Name &Type) {
    const bool IsEnum = at(I).is(tok::kw_enum);
    const bool IsScoped = IsEnum && isClassKey(at(I + 1));
    const bool IsFriend = I > 0 && at(I - 1).is(tok::kw_friend);
    I += IsScoped ? 2 : 1;
    while (skipAttribute(I) != I ||
           (at(I).is(tok::identifier) && looksLikeMacro(at(I).Word) &&
            (at(I + 1).is(tok::l_paren) ||
             (at(I + 1).is(tok::identifier) && at(I + 1).text() != "final" &&
              at(I + 2).is(tok::l_brace, tok::colon, tok::identifier,
                           tok::less)))))
      I = skipAttribute(I) != I        ? skipAttribute(I)
          : at(I + 1).is(tok::l_paren) ? skip(I + 1)
                                       : I + 1;
    const Path P = path(I);
    Type = P.Last == NoIndex ? nullptr : at(P.Last).Word;
    I = P.End + (at(P.End).text() == "final" ? 1 : 0);
    if (at(I).is(tok::colon))
      while (I < C.End && !at(I).is(tok::l_brace, tok::semi))
        I = skip(I);
    if (Type && !IsFriend && at(I).is(tok::l_brace, tok::semi) &&
        !at(P.Last + 1).is(tok::less))
      declare(P.Last, C, Type);
    if (!at(I).is(tok::l_brace))
      return I;
    if (IsEnum)
      return enumerators(I, C, Type, IsScoped);
    if (Type)
      Out.Regions.push_back({I, skip(I), Type, nullptr});
    return body(I, Scope::Class, Type ? Type : C.Owner);
  }

  uint32_t enumerators(uint32_t I, const Context &C, Name Enum, bool IsScoped) {
    for (uint32_t P = I + 1; P + 1 < skip(I); P = skip(P))
      if (at(P).is(tok::identifier) &&
          (at(P - 1).is(tok::l_brace, tok::comma) ||
           (at(P).StartsLine &&
            at(P - 1).is(tok::identifier, tok::numeric_constant)))) {
        declare(P, IsScoped ? Context{Scope::Class, Enum, 0, 0} : C, Enum);
        Out.Declarations.back().IsEnumerator = true;
      }
    return skip(I);
  }

  uint32_t declarators(Path P, const Context &C, Name Type, bool Typed) {
    while (true) {
      const bool IsPlain = at(P.Last).is(tok::identifier) && !P.Qualifier &&
                           !at(P.Last + 1).is(tok::less);
      if (Typed && IsPlain)
        declare(P.Last, C, Type);
      uint32_t I = P.End;
      if (at(I).is(tok::l_paren) && C.In != Scope::Local) {
        if (const uint32_t After = function(P, C, Typed); After != NoIndex)
          return After;
        I = skip(I);
      } else if (!Typed && at(I).StartsLine) {
        return I;
      }
      I = expression(I, C, false, /*ToComma=*/true);
      if (!at(I).is(tok::comma) || C.InParameters)
        return I;
      while (at(++I).is(tok::star, tok::amp, tok::kw_const))
        ;
      P = path(I);
      if (P.Last == NoIndex)
        return I;
    }
  }

  /// The `{` of the body that follows the parameters, which end before \p I.
  uint32_t bodyAfter(uint32_t I, uint32_t End, bool IsLambda) const {
    bool Initializers = false, Trailing = false;
    for (; I < End;
         I = at(I).is(tok::less) ? std::max(skipAngles(I), I + 1) : skip(I)) {
      const Token &T = at(I);
      if (T.is(tok::l_brace) &&
          !(Initializers && at(I - 1).is(tok::identifier, tok::greater)))
        return I;
      Initializers |= T.is(tok::colon) && !IsLambda;
      Trailing |= T.is(tok::arrow, tok::kw_requires);
      const bool Suffix =
          T.is(tok::kw_const, tok::kw_noexcept, tok::kw_mutable,
               tok::kw_constexpr, tok::kw_try, tok::kw_throw,
               tok::kw___attribute) ||
          (!IsLambda && T.is(tok::amp, tok::ampamp, tok::l_paren, tok::l_square,
                             tok::kw_volatile)) ||
          (T.is(tok::identifier) &&
           (looksLikeMacro(T.Word) || T.text() == "override" ||
            T.text() == "final"));
      if (T.is(tok::semi, tok::equal, tok::r_paren, tok::r_brace) ||
          (IsLambda && T.is(tok::comma)) ||
          !(Suffix || Initializers || Trailing))
        break;
    }
    return NoIndex;
  }

  /// NoIndex if it is a declaration that goes on after its parameters.
  uint32_t function(const Path &P, const Context &C, bool Typed) {
    const uint32_t After = skip(P.End);
    const Name Word = at(P.Last).Word;
    const bool IsMacro = !Typed && !P.Qualifier && Word != C.Owner &&
                         at(P.Last).is(tok::identifier);
    const uint32_t Brace = IsMacro && !at(After).is(tok::l_brace)
                               ? NoIndex
                               : bodyAfter(After, C.End, false);
    if (IsMacro && Brace == NoIndex)
      return After;
    parameters(P.End,
               Brace == NoIndex ? endOfStatement(After, C.End) : skip(Brace));
    if (uint32_t Next = After; Brace == NoIndex && C.In == Scope::Namespace) {
      while (at(Next).is(tok::kw_const, tok::kw_noexcept))
        ++Next;
      if (at(Next).is(tok::identifier))
        Out.BeforeMacros.push_back({P.Last, Next, P.Qualifier, Word, C.Owner});
    }
    if (Brace == NoIndex)
      return at(After).is(tok::identifier, tok::kw_template) &&
                     at(After).StartsLine
                 ? After
                 : NoIndex;
    Name Class = P.Qualifier;
    if (!Class && C.In == Scope::Class)
      Class = C.Owner;
    Out.Regions.push_back({P.Last, skip(Brace), Class, Word,
                           C.In == Scope::Namespace ? C.Owner : nullptr});
    expression(After, {Scope::Local, nullptr, Brace, Brace});
    return body(Brace, Scope::Local, nullptr);
  }

  /// Reads the brackets at \p I, and the lambda's body if one follows.
  uint32_t nested(uint32_t I, const Context &C) {
    const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    if (closer(I) == NoIndex || isTooDeep(I))
      return skip(I);
    if (at(I).is(tok::l_brace) && at(I - 1).is(tok::l_paren, tok::r_square))
      return body(I, Scope::Local, nullptr);
    if (at(I).is(tok::l_paren))
      if (const uint32_t Brace = bodyAfter(skip(I), C.End, true);
          Brace != NoIndex) {
        parameters(I, skip(Brace));
        return body(Brace, Scope::Local, nullptr);
      }
    for (uint32_t P = I + 1; P < closer(I);)
      P = expression(P, {Scope::Local, nullptr, closer(I), closer(I)}) + 1;
    return skip(I);
  }

  /// Stops at the semicolon. If \p Skim, what is in brackets was read already.
  uint32_t expression(uint32_t I, const Context &C, bool Skim = false,
                      bool ToComma = false) {
    ToComma |= C.InParameters;
    while (I < C.End && !at(I).is(tok::semi) &&
           !(ToComma && at(I).is(tok::comma))) {
      if (closer(I) == NoIndex || Skim) {
        I = ToComma && at(I).is(tok::less) ? std::max(skipAngles(I), I + 1)
                                           : skip(I);
        continue;
      }
      const bool WasCall = at(I).is(tok::l_paren);
      I = nested(I, C);
      // `FOR_EACH(x) { ... }` is a whole statement.
      if (WasCall && at(I - 1).is(tok::r_brace) && at(I).isWord())
        break;
    }
    return I;
  }

  const SourceFile &File;
  llvm::ArrayRef<Token> Code;
  Outline Out;
  unsigned Depth = 0;
};

} // namespace

Outline outlineOf(const SourceFile &File) { return Scanner(File).run(); }

} // namespace everyflag
