#include "model/index/sdk/ConstantUses.h"

#include "llvm/ADT/STLExtras.h"

using llvm::ArrayRef;

namespace everyflag {

/// No comparison can go on like `<warpSize>::` or `, warpSize><<<`.
static bool endsTemplateArguments(ArrayRef<Token> Tokens, size_t Position) {
  if (Position == 0 || Position + 2 >= Tokens.size() ||
      !Tokens[Position + 1].is(tok::greater))
    return false;
  const Token &Before = Tokens[Position - 1], &Then = Tokens[Position + 2];
  return Before.is(tok::less) ||
         (Before.is(tok::comma) &&
          (Then.is(tok::coloncolon, tok::lessless, tok::semi) ||
           (Then.is(tok::l_paren) && !Tokens[Position + 1].AfterSpace)));
}

bool hasToBeConstant(ArrayRef<Token> Tokens, size_t Position) {
  if (endsTemplateArguments(Tokens, Position))
    return true;
  // Goes back to the start of the statement, and out of each bracket.
  bool IsValue = false, IsSize = false;
  int Closed = 0;
  for (size_t I = Position; I-- > 0;) {
    const Token &T = Tokens[I];
    if (T.is(tok::semi, tok::l_brace, tok::r_brace))
      return false;
    if (T.is(tok::r_paren, tok::r_square)) {
      ++Closed;
    } else if (Closed > 0) {
      Closed -= T.is(tok::l_paren, tok::l_square);
    } else if (T.is(tok::l_paren) && I > 0) {
      const Token &Head = Tokens[I - 1];
      if (Head.is(tok::kw_sizeof, tok::kw_decltype))
        return false;
      if (Head.is(tok::kw_static_assert, tok::kw_constexpr) ||
          Head.text() == "__launch_bounds__")
        return true;
      // An `=` inside brackets is a default argument, or part of a loop.
      IsValue = false;
    } else if (T.is(tok::kw_constexpr)) {
      return IsValue && (I == 0 || !Tokens[I - 1].is(tok::kw_if));
    } else if (T.text() == "__shared__") {
      return IsSize && !IsValue;
    } else {
      IsValue |= T.is(tok::equal);
      IsSize |= T.is(tok::l_square);
    }
  }
  return false;
}

} // namespace everyflag
