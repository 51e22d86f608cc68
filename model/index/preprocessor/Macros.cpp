#include "model/index/preprocessor/Macros.h"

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

Cond MacroState::where(llvm::function_ref<bool(const Macro &)> Test) const {
  Cond Result = Never;
  for (const Entry &E : Entries)
    if (E.Meaning && Test(*E.Meaning))
      Result |= E.When;
  return Result;
}

static ArrayRef<MacroState::Entry>
sorted(std::vector<MacroState::Entry> &Entries) {
  llvm::stable_sort(Entries,
                    [](const MacroState::Entry &A, const MacroState::Entry &B) {
                      return A.When.literal() < B.When.literal();
                    });
  return Entries;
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
  for (const MacroState::Entry &E : sorted(New.Entries)) {
    New.Touched |= E.When;
    if (E.Meaning)
      New.Defined |= E.When;
  }
  New.Defined = S.simplify(New.Defined);
  return Known = intern(std::move(New));
}

const MacroState *MacroPool::intern(MacroState State) {
  if (State.Entries.empty())
    return undefined();
  Key Identity;
  for (const MacroState::Entry &E : sorted(State.Entries))
    Identity.emplace_back(E.When.literal(), E.Meaning);
  return &States.try_emplace(std::move(Identity), std::move(State))
              .first->second;
}

const MacroState *MacroPool::overlay(const MacroState *Old, Cond When,
                                     const MacroState *Change) {
  if (When.isTrue() && (Old == undefined() || Change->Touched.isTrue()))
    return Change;
  const MacroState *&Known = Overlays[{Old, When.literal(), Change}];
  if (!Known) {
    for (const MacroState::Entry &E : Change->Entries)
      Old = assign(Old, E.When & When, E.Meaning);
    Known = Old;
  }
  return Known;
}

const MacroState *MacroPool::assuming(const MacroState *State, Cond Given) {
  if (Given.isTrue() ||
      llvm::any_of(State->Entries, [](const MacroState::Entry &E) {
        return E.Meaning && (E.Meaning->Origin != MacroOrigin::Source ||
                             E.Meaning->isGenerated());
      }))
    return State;
  if (!S.possible(State->Touched, Given))
    return undefined();
  for (const MacroState::Entry &E : State->Entries)
    if (!E.When.isTrue() && S.implies(Given, E.When))
      return assign(undefined(), Always, E.Meaning);
  return State;
}

bool MacroPool::agree(const MacroState *A, const MacroState *B, Cond Given) {
  if (A == B || Given.isTrue())
    return A == B;
  const auto [It, New] = Differences.try_emplace({A, B});
  if (New)
    for (const auto &[One, Other] : {std::pair(A, B), {B, A}})
      for (const MacroState::Entry &E : One->Entries) {
        const auto Twin =
            llvm::find_if(Other->Entries, [&](const MacroState::Entry &O) {
              return O.Meaning == E.Meaning;
            });
        It->second |=
            Twin == Other->Entries.end() ? E.When : E.When - Twin->When;
      }
  return !S.possible(It->second, Given);
}

const Macro *MacroPool::fromSource(MacroSite Site) {
  const Macro *&Known = BySite[Site.At];
  if (Known)
    return Known;
  const std::string Text = spell(Site.At->Operands) +
                           (Site.isDefault() ? "\n?" : "\n") +
                           (Site.File->Template ? Site.File->Path : "");
  const auto [It, New] = InSources.try_emplace(Text);
  if (New) {
    It->second = parseMacro(Site.At->Operands, Words);
    It->second.Site = Site;
  }
  return Known = &It->second;
}

const Macro *MacroPool::fromCommand(StringRef Text) {
  const auto [It, New] = InCommands.try_emplace(Text);
  if (New) {
    const auto [Head, Body] = Text.split('=');
    const std::string Line =
        (Head + " " + (Text.contains('=') ? Body : "1")).str();
    It->second = parseMacro(Words.split(Line), Words);
    It->second.Origin = MacroOrigin::Command;
    It->second.Label = It->first();
  }
  return &It->second;
}

const Macro *MacroPool::fromOutside(StringRef Label,
                                    llvm::function_ref<Number()> Compute) {
  const auto [It, New] = FromOutside.try_emplace(Label);
  if (New)
    It->second = {.Origin = MacroOrigin::Outside,
                  .Value = Compute(),
                  .Label = It->first()};
  return &It->second;
}

} // namespace everyflag
