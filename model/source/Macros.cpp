#include "model/source/Macros.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag {

Macro parseMacro(ArrayRef<Token> Operands, Tokenizer &Words) {
  Macro M;
  ArrayRef<Token> Rest = Operands.drop_front(Operands.empty() ? 0 : 1);
  M.IsFunction =
      !Rest.empty() && Rest[0].is(tok::l_paren) && !Rest[0].AfterSpace;
  for (bool Open = M.IsFunction, AfterWord = false; Open && !Rest.empty();) {
    const Token &T = Rest.consume_front();
    if (T.isWord())
      M.Parameters.push_back(T.Word);
    if (T.is(tok::ellipsis) && !AfterWord)
      M.Parameters.push_back(Words.name("__VA_ARGS__"));
    M.IsVariadic |= T.is(tok::ellipsis);
    AfterWord = T.isWord();
    Open = !T.is(tok::r_paren);
  }
  M.Body = Rest;
  return M;
}

Cond MacroState::touched() const {
  Cond Result = Never;
  for (const Entry &E : Entries)
    Result |= E.When;
  return Result;
}

Cond MacroState::where(llvm::function_ref<bool(const Macro &)> Test) const {
  Cond Result = Never;
  for (const Entry &E : Entries)
    if (E.Meaning && Test(*E.Meaning))
      Result |= E.When;
  return Result;
}

const MacroState *MacroPool::assign(const MacroState *Old, Cond When,
                                    const Macro *Meaning) {
  if (When.isFalse())
    return Old;
  const MacroState *&Known = Assignments[{Old, When.literal(), Meaning}];
  if (Known)
    return Known;
  MacroState New;
  Cond Same = When;
  for (const MacroState::Entry &E : Old->Entries) {
    if (E.Meaning == Meaning)
      Same = S.implies(E.When, When) ? When : S.simplify(When | E.When);
    else if (S.possible(E.When, !When))
      New.Entries.push_back(
          {S.possible(E.When, When) ? E.When - When : E.When, E.Meaning});
  }
  New.Entries.push_back({Same, Meaning});
  Key Identity;
  for (const MacroState::Entry &E : New.Entries) {
    Identity.emplace_back(E.When.literal(), E.Meaning);
    if (E.Meaning)
      New.Defined |= E.When;
  }
  New.Defined = S.simplify(New.Defined);
  Known =
      &States.try_emplace(std::move(Identity), std::move(New)).first->second;
  return Known;
}

const Macro *MacroPool::fromSource(MacroSite Site) {
  const auto [It, New] = InSources.try_emplace(Site.At);
  if (New) {
    It->second = parseMacro(Site.At->Operands, Words);
    It->second.Site = Site;
  }
  return &It->second;
}

const Macro *MacroPool::fromCommand(StringRef Text) {
  const auto [It, New] = InCommands.try_emplace(Text);
  if (New) {
    const auto [Head, Body] = Text.split('=');
    const std::string Line =
        (Head + " " + (Text.contains('=') ? Body : "1")).str();
    It->second = parseMacro(Words.split(Line), Words);
    It->second.Origin = MacroOrigin::Command;
  }
  return &It->second;
}

const Macro *MacroPool::fromOutside(StringRef Label,
                                    llvm::function_ref<Number()> Compute) {
  const auto [It, New] = FromOutside.try_emplace(Label);
  if (New)
    It->second = {.Origin = MacroOrigin::Outside, .Value = Compute()};
  return &It->second;
}

} // namespace everyflag
