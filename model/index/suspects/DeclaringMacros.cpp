#include "model/index/suspects/DeclaringMacros.h"

namespace everyflag {

bool mayBeDeclaredByMacro(const SourceFile &File, const Outline &Shape,
                          Name Word, llvm::function_ref<bool(uint32_t)> IsOn) {
  const llvm::ArrayRef<Token> Code = File.Code;
  for (uint32_t P = 0; P + 1 < Code.size(); ++P) {
    const uint32_t End = Shape.Closers[P + 1];
    if (!Code[P].is(tok::identifier) || !Code[P + 1].is(tok::l_paren) ||
        End == NoIndex || !looksLikeMacro(Code[P].Word) ||
        (P > 0 && !Code[P - 1].is(tok::semi, tok::l_brace, tok::r_brace,
                                  tok::colon, tok::r_paren)))
      continue;
    bool IsGiven = false;
    for (uint32_t At = P + 2; At < End; ++At)
      IsGiven |= Code[At].Word == Word &&
                 Code[At - 1].is(tok::l_paren, tok::comma) &&
                 Code[At + 1].is(tok::r_paren, tok::comma);
    if (!IsGiven || !IsOn(File.armAt(Code[P].Offset)))
      continue;
    // In a function, only one among the members of a local class.
    if (const Region *Inner =
            Shape.around(P, [](const Region &) { return true; });
        !Inner || !Inner->Function || Inner->Begin == P)
      return true;
  }
  return false;
}

} // namespace everyflag
