#include "model/verify/slice/Pieces.h"

#include "model/support/Limits.h"
#include "llvm/ADT/DenseSet.h"

namespace everyflag {
namespace {

/// For each opening bracket, its closing one; for other tokens, their own
/// position.
std::optional<std::vector<uint32_t>>
closersOf(llvm::ArrayRef<clang::Token> Tokens) {
  std::vector<uint32_t> Closers(Tokens.size());
  std::vector<std::pair<uint32_t, tok::TokenKind>> Open;
  for (uint32_t P = 0; P < Tokens.size(); ++P) {
    const clang::Token &T = Tokens[P];
    Closers[P] = P;
    if (T.is(tok::l_paren))
      Open.emplace_back(P, tok::r_paren);
    else if (T.is(tok::l_square))
      Open.emplace_back(P, tok::r_square);
    else if (T.is(tok::l_brace))
      Open.emplace_back(P, tok::r_brace);
    else if (!T.isOneOf(tok::r_paren, tok::r_square, tok::r_brace))
      continue;
    else if (Open.empty() || T.isNot(Open.back().second))
      return std::nullopt;
    else {
      Closers[Open.back().first] = P;
      Open.pop_back();
    }
    if (Open.size() > limit(Limit::Nesting))
      return std::nullopt;
  }
  return Open.empty() ? std::optional(std::move(Closers)) : std::nullopt;
}

class Cutter {
public:
  Cutter(llvm::ArrayRef<clang::Token> Tokens, std::vector<uint32_t> Closers,
         bool IsC)
      : Tokens(Tokens), Closers(std::move(Closers)), IsC(IsC) {}

  std::vector<Piece> run() {
    cutNamespace(0, Tokens.size(), false);
    // These are known only now that all types are.
    for (const uint32_t Index : FreeOperators)
      nameAfterOperands(Out[Index]);
    for (const uint32_t Index : Specializations)
      if (llvm::none_of(Out[Index].Names,
                        [&](Name Word) { return Primaries.contains(Word); }))
        Out[Index].Names.clear();
    return std::move(Out);
  }

private:
  /// What has been seen of one declaration so far.
  struct Head {
    Piece Made;
    enum : uint8_t {
      Declarator,
      Initializer,
      AfterColon,
      Trailing
    } In = Declarator;
    /// The `class`, `struct`, `union` or `enum` whose body may follow.
    uint32_t Key = NoIndex;
    uint32_t ClassBody = NoIndex;
    bool IsOperator = false, IsSpecialization = false, IsAlias = false,
         IsFriend = false, IsUnclear = false, MayBeLeftOut = false,
         IsForHost = false;
  };

  template <typename... Kinds> bool is(uint32_t P, Kinds... Any) const {
    return P < Tokens.size() && (Tokens[P].is(Any) || ...);
  }
  Name word(uint32_t P) const { return Tokens[P].getIdentifierInfo(); }
  uint32_t skip(uint32_t P) const { return Closers[P] + 1; }
  bool isClassKey(uint32_t P) const {
    return is(P, tok::kw_class, tok::kw_struct, tok::kw_union, tok::kw_enum);
  }

  /// The position after the `>` for the `<` at \p P, or NoIndex.
  uint32_t skipAngles(uint32_t P) const {
    for (int Open = 0; P < Tokens.size(); P = skip(P)) {
      if (is(P, tok::semi, tok::r_paren, tok::r_square, tok::r_brace) ||
          (is(P, tok::l_brace) && is(P - 1, tok::r_paren)))
        break;
      Open += is(P, tok::less) &&
              (Open == 0 || !is(P - 1, tok::r_paren, tok::numeric_constant));
      Open -= is(P, tok::greater) + (2 * is(P, tok::greatergreater)) +
              (3 * is(P, tok::greatergreatergreater));
      if (Open <= 0)
        return P + 1;
    }
    return NoIndex;
  }

  /// The `{` of the namespace or the `extern "C"` block at \p P, or NoIndex.
  uint32_t blockAt(uint32_t P) const {
    if (is(P, tok::kw_extern) && is(P + 1, tok::string_literal))
      return is(P + 2, tok::l_brace) ? P + 2 : NoIndex;
    if (!is(P + is(P, tok::kw_inline), tok::kw_namespace))
      return NoIndex;
    while (P < Tokens.size() && !is(P, tok::l_brace, tok::semi, tok::r_brace))
      P = skip(P);
    return is(P, tok::l_brace) ? P : NoIndex;
  }

  void cutNamespace(uint32_t P, uint32_t End, bool IsAnonymous) {
    while (P < End) {
      if (const uint32_t Brace = blockAt(P); Brace != NoIndex) {
        cutNamespace(Brace + 1, Closers[Brace],
                     IsAnonymous || is(Brace - 1, tok::kw_namespace));
        P = skip(Brace);
      } else if (is(P, tok::semi) || Tokens[P].isAnnotation()) {
        ++P;
      } else {
        Head H = readHead(P, End, nullptr);
        P = H.Made.End;
        H.Made.IsAlwaysEmitted = H.Made.IsFunction && !H.Made.IsTemplated &&
                                 !H.MayBeLeftOut && !IsAnonymous;
        nameTags(H.Made);
        add(std::move(H));
      }
    }
  }

  /// Whether the class at \p Brace has a constructor, or a virtual function.
  bool takesNoList(uint32_t Brace, Name Own) const {
    for (uint32_t P = Brace + 1; P < Closers[Brace]; P = skip(P))
      if (is(P, tok::kw_virtual) ||
          (is(P, tok::identifier) && word(P) == Own &&
           is(P + 1, tok::l_paren) && !is(P - 1, tok::tilde) &&
           !is(skip(P + 1), tok::equal)))
        return true;
    return false;
  }

  void cutClass(uint32_t Class, uint32_t Brace, Name Own) {
    const bool HasFields = takesNoList(Brace, Own);
    for (uint32_t P = Brace + 1; P < Closers[Brace];) {
      if (is(P, tok::kw_public, tok::kw_protected, tok::kw_private, tok::colon,
             tok::semi) ||
          Tokens[P].isAnnotation()) {
        ++P;
        continue;
      }
      Head H = readHead(P, Closers[Brace], Own);
      P = H.Made.End;
      H.Made.Parent = Class;
      H.Made.IsTemplated |= Out[Class].IsTemplated;
      if (H.Made.RunsUnnamed || H.IsFriend || H.ClassBody != NoIndex)
        H.Made.Names.clear();
      const bool TakesRoom =
          !H.Made.IsFunction && !H.IsAlias && H.ClassBody == NoIndex;
      H.Made.IsField = TakesRoom && HasFields;
      if (is(P - 1, tok::semi, tok::r_brace) && (!TakesRoom || HasFields))
        add(std::move(H));
    }
  }

  void add(Head H) {
    const uint32_t Index = Out.size();
    if (H.IsUnclear)
      H.Made.Names.clear();
    else if (H.Made.Parent != NoIndex)
      H.Made.Qualifier = nullptr;
    else if (H.IsOperator && !H.Made.Qualifier)
      FreeOperators.push_back(Index);
    else if (H.IsSpecialization && !H.Made.Qualifier)
      Specializations.push_back(Index);
    else
      Primaries.insert_range(H.Made.Names);
    Out.push_back(std::move(H.Made));
    if (H.ClassBody != NoIndex) {
      const Name Own = classNameAt(H.Key);
      Types.insert(Own);
      if (!is(H.Key, tok::kw_enum) && !IsC)
        cutClass(Index, H.ClassBody, Own);
    }
    Out[Index].Next = Out.size();
  }

  Name classNameAt(uint32_t Key) const {
    Name Last = nullptr;
    for (uint32_t P = Key; !is(P, tok::l_brace, tok::colon, tok::less);
         P = skip(P))
      if (is(P, tok::identifier) && !word(P)->isStr("final"))
        Last = word(P);
    return Last;
  }

  /// `struct X` declares X where it is first spelt, however deep inside, and C
  /// gives nested types and their enumerators to the whole file.
  void nameTags(Piece &Made) {
    if (Made.Names.empty())
      return;
    for (uint32_t P = Made.Begin; P < Made.Body; ++P) {
      if (!isClassKey(P))
        continue;
      const uint32_t Brace = P + 1 + is(P + 1, tok::identifier);
      const bool Defines = IsC && is(Brace, tok::l_brace);
      if (is(P + 1, tok::identifier) &&
          (Defines || is(P + 2, tok::star, tok::amp)) &&
          (Tags.insert(word(P + 1)).second || Defines) &&
          (Defines || !Types.contains(word(P + 1))))
        Made.Names.push_back(word(P + 1));
      if (Defines && is(P, tok::kw_enum))
        nameEnumerators(Made, Brace);
    }
  }

  void nameEnumerators(Piece &Made, uint32_t Brace) const {
    for (uint32_t P = Brace + 1; P < Closers[Brace]; P = skip(P))
      if (is(P, tok::identifier) && is(P - 1, tok::l_brace, tok::comma))
        Made.Names.push_back(word(P));
  }

  /// An operator applies only where one of its operands' types is in use.
  void nameAfterOperands(Piece &Made) const {
    Made.Names.clear();
    uint32_t P = Made.Begin;
    while (!is(P, tok::kw_operator))
      ++P;
    for (; P < Made.Body; ++P)
      if (is(P, tok::identifier) && Types.contains(word(P)))
        Made.Names.push_back(word(P));
  }

  /// \p Class is the name of the one around it, if any.
  Head readHead(uint32_t Begin, uint32_t End, Name Class) {
    Head H;
    H.Made.Begin = Begin;
    H.Made.Body = NoIndex;
    uint32_t P = Begin;
    while (P < End && !is(P, tok::semi) && !startsNext(H, P)) {
      if (is(P, tok::l_brace) && opensBody(H, P)) {
        H.Made.Body = std::min(H.Made.Body, P);
        for (P = skip(P); is(P, tok::kw_catch) && is(P + 1, tok::l_paren) &&
                          is(skip(P + 1), tok::l_brace);)
          P = skip(skip(P + 1));
        H.Made.End = P;
        return H;
      }
      P = readToken(H, P, Class);
    }
    H.Made.End = H.Made.Body = std::min(End, P + is(P, tok::semi));
    return H;
  }

  /// A macro that nothing defines has no semicolon.
  bool startsNext(const Head &H, uint32_t P) const {
    return P > H.Made.Begin && is(P - 1, tok::identifier, tok::r_paren) &&
           (blockAt(P) != NoIndex ||
            (is(P, tok::kw_template) && is(P + 1, tok::less)));
  }

  bool opensBody(const Head &H, uint32_t Brace) const {
    if (!H.Made.IsFunction || H.In == Head::Initializer ||
        (H.In == Head::AfterColon &&
         !is(Brace - 1, tok::r_paren, tok::r_brace, tok::ellipsis)))
      return false;
    // As in `requires requires(T a) { a + a; }`.
    for (uint32_t P = H.Made.Begin; P < Brace; P = skip(P))
      if (is(P, tok::kw_requires) &&
          (P + 1 == Brace || (is(P + 1, tok::l_paren) && skip(P + 1) == Brace &&
                              is(P - 1, tok::kw_requires, tok::ampamp))))
        return false;
    return true;
  }

  /// Returns the position after what it has read.
  uint32_t readToken(Head &H, uint32_t P, Name Class) {
    switch (Tokens[P].getKind()) {
    case tok::kw_template:
      if (!is(P + 1, tok::less) || H.In != Head::Declarator)
        break;
      H.Made.IsTemplated = true;
      return afterAngles(H, P + 1);
    case tok::identifier:
      return H.In == Head::Declarator ? readName(H, P, Class) : P + 1;
    case tok::kw_operator:
      return H.In == Head::Declarator ? readOperator(H, P) : P + 1;
    case tok::l_paren:
      if (H.In == Head::Declarator && isDeclaratorGroup(P))
        for (uint32_t Inner = P; Inner < Closers[P]; ++Inner)
          if (is(Inner, tok::identifier))
            H.Made.Names.push_back(word(Inner));
      break;
    case tok::l_brace:
      if (H.Key == NoIndex || H.ClassBody != NoIndex || H.Made.IsFunction ||
          H.In == Head::Initializer)
        break;
      H.ClassBody = P;
      H.In = Head::Declarator;
      if (is(H.Key, tok::kw_enum))
        nameEnumerators(H.Made, P);
      break;
    default:
      readMark(H, P);
    }
    return skip(P);
  }

  void readMark(Head &H, uint32_t P) const {
    if (is(P, tok::equal) && H.In != Head::AfterColon) {
      H.In = Head::Initializer;
    } else if (is(P, tok::comma) && H.In == Head::Initializer) {
      H.In = Head::Declarator;
    } else if (is(P, tok::colon, tok::kw_try) && H.In != Head::Initializer) {
      H.In = is(P, tok::colon) ? Head::AfterColon : H.In;
      H.Made.Body = H.Made.IsFunction ? std::min(H.Made.Body, P) : NoIndex;
    } else if (is(P, tok::arrow) && H.In == Head::Declarator) {
      H.In = Head::Trailing;
    } else if (isClassKey(P) && H.Key == NoIndex) {
      H.Key = P;
    }
    H.Made.HasVitalBody |= is(P, tok::kw_constexpr, tok::kw_consteval,
                              tok::kw_auto, tok::kw_decltype);
    H.Made.RunsUnnamed |= is(P, tok::kw_virtual);
    H.MayBeLeftOut |= is(P, tok::kw_static, tok::kw_inline, tok::kw_constexpr,
                         tok::kw_consteval);
    H.IsAlias |= is(P, tok::kw_typedef) ||
                 (is(P, tok::kw_using) && is(P + 2, tok::equal));
    H.IsFriend |= is(P, tok::kw_friend);
    H.IsUnclear |= is(P, tok::kw_namespace) ||
                   (is(P, tok::kw_using) && is(P + 1, tok::kw_enum));
    if (is(P, tok::kw___attribute) && is(P + 3, tok::identifier)) {
      H.IsForHost |= word(P + 3)->isStr("host");
      H.Made.RunsOnlyOnGpu = !H.IsForHost && (H.Made.RunsOnlyOnGpu ||
                                              word(P + 3)->isStr("global") ||
                                              word(P + 3)->isStr("device"));
    }
    // It checks something, and declares nothing.
    if (is(P, tok::kw_static_assert, tok::kw__Static_assert))
      H.Made.Names.push_back(word(P));
  }

  uint32_t afterAngles(Head &H, uint32_t P) const {
    const uint32_t After = skipAngles(P);
    H.IsUnclear |= After == NoIndex;
    return After == NoIndex ? P + 1 : After;
  }

  /// As in `void (*callback)(int)` and `int (max)(int, int)`.
  bool isDeclaratorGroup(uint32_t P) const {
    return is(P + 1, tok::star, tok::amp, tok::ampamp) ||
           (is(skip(P), tok::l_paren) &&
            !is(P - 1, tok::kw_decltype, tok::kw___attribute));
  }

  uint32_t readName(Head &H, uint32_t P, Name Class) {
    const uint32_t After = is(P + 1, tok::less) ? afterAngles(H, P + 1) : P + 1;
    if (word(P)->isStr("override") || word(P)->isStr("final")) {
      H.Made.RunsUnnamed |= H.Made.IsFunction;
      return After;
    }
    const bool InClassHead = H.Key != NoIndex && H.ClassBody == NoIndex;
    const bool Calls = is(After, tok::l_paren) && !isDeclaratorGroup(After);
    if (!Calls &&
        !is(After, tok::l_square, tok::equal, tok::semi, tok::comma,
            tok::l_brace, tok::colon, tok::kw___attribute, tok::kw_asm) &&
        !(is(After, tok::identifier) &&
          (word(After)->isStr("final") || is(P - 1, tok::star, tok::amp))))
      return After;
    H.Made.Names.push_back(word(P));
    H.IsSpecialization |= After != P + 1;
    const uint32_t Start = P - is(P - 1, tok::tilde);
    H.Made.Qualifier =
        H.Made.Names.size() == 1 ? qualifierOf(H, Start) : nullptr;
    if (!Calls || (InClassHead && P == H.Key + 1))
      return After;
    H.Made.IsFunction = true;
    H.Made.RunsUnnamed |= word(P) == Class || word(P) == H.Made.Qualifier;
    return skip(After);
  }

  uint32_t readOperator(Head &H, uint32_t P) const {
    H.IsOperator = H.Made.RunsUnnamed = true;
    H.Made.Qualifier = qualifierOf(H, P);
    H.Made.Names.clear();
    if (H.Made.Qualifier)
      H.Made.Names.push_back(H.Made.Qualifier);
    // The first brackets may be those of `operator()`.
    for (P = skip(std::min<size_t>(P + 1, Tokens.size() - 1));
         P < Tokens.size() && !is(P, tok::l_paren, tok::semi, tok::r_brace);)
      P = skip(P);
    H.Made.IsFunction = is(P, tok::l_paren);
    H.IsUnclear |= !H.Made.IsFunction;
    return H.Made.IsFunction ? skip(P) : P;
  }

  /// The last name before the `::` that stands before \p Position.
  Name qualifierOf(const Head &H, uint32_t Position) const {
    Name Last = nullptr;
    if (!is(Position - 1, tok::coloncolon) || is(H.Made.Begin, tok::kw_using))
      return nullptr;
    for (uint32_t P = H.Made.Begin; P < Position;) {
      Last = is(P, tok::identifier) ? word(P) : Last;
      P = is(P, tok::less) ? skipAngles(P) : skip(P);
    }
    return Last;
  }

  llvm::ArrayRef<clang::Token> Tokens;
  std::vector<uint32_t> Closers;
  bool IsC;
  std::vector<Piece> Out;
  std::vector<uint32_t> FreeOperators, Specializations;
  llvm::DenseSet<Name> Types, Tags;
  /// The names that are declared other than by a specialization.
  llvm::DenseSet<Name> Primaries;
};

} // namespace

std::optional<std::vector<Piece>> piecesOf(llvm::ArrayRef<clang::Token> Tokens,
                                           bool IsC) {
  auto Closers = closersOf(Tokens);
  if (!Closers)
    return std::nullopt;
  return Cutter(Tokens, std::move(*Closers), IsC).run();
}

} // namespace everyflag
