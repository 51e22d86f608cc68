#include "model/build/make/Shell.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag::make {
namespace {

struct Unquoted {
  std::string Text;
  /// Whether a quote is still open at the end.
  bool Open = false;
  bool Expands = false;
};

Unquoted unquote(StringRef Word) {
  Unquoted Result;
  char Quote = 0;
  for (size_t At = 0; At < Word.size(); ++At) {
    const char C = Word[At];
    if (C == '\\' && At + 1 < Word.size() &&
        (!Quote ||
         (Quote == '"' && StringRef("\"\\$`").contains(Word[At + 1]))))
      Result.Text += Word[++At];
    else if (Quote ? C == Quote : C == '"' || C == '\'')
      Quote = Quote ? '\0' : C;
    else {
      Result.Text += C;
      Result.Expands |= Quote != '\'' && (C == '$' || C == '`');
    }
  }
  Result.Open = Quote != 0;
  return Result;
}

/// Joins the pieces of each quoted string. One with too many forms is unknown.
/// If one never ends, the line stays as it is.
Value joinQuoted(Reading &R, const Value &Line) {
  Value Result, Open;
  for (const Element &E : Line) {
    Value Next;
    Cond Fresh = E.When;
    const auto Add = [&](Cond When, std::string Text) {
      if (R.possible(When))
        (unquote(Text).Open ? Next : Result).push_back({When, std::move(Text)});
    };
    for (const Element &Start : Open) {
      Add(Start.When & E.When, Start.Text + " " + E.Text);
      Add(Start.When - E.When, Start.Text);
      Fresh = Fresh - Start.When;
    }
    Add(Fresh, E.Text);
    Open = std::move(Next);
    if (Open.size() > Algebra::maxAlternatives()) {
      R.noteTooLarge(Limit::Alternatives);
      Cond Any = Never;
      for (const Element &Form : Open)
        Any |= Form.When;
      Open = {{Any, Open.front().Text + R.Syms.unknown("a long string")}};
    }
  }
  return Open.empty() ? Result : Line;
}

bool steersShell(StringRef Word) {
  Word = Word.ltrim("@+-");
  return Word.starts_with("(") ||
         llvm::is_contained(
             {"if", "for", "while", "case", "{", "test", "[", "cd", "||"},
             Word);
}

/// The words of \p Command after those that only lead into it.
llvm::ArrayRef<Element> ownWords(const ShellCommand &Command) {
  return llvm::ArrayRef(Command.Words).drop_while([](const Element &E) {
    return llvm::is_contained({"", "do", "then", "else"},
                              StringRef(E.Text).ltrim("@+-("));
  });
}

bool startsWith(const ShellCommand &Command, StringRef Keyword) {
  const llvm::ArrayRef<Element> Words = ownWords(Command);
  return !Words.empty() && StringRef(Words[0].Text).ltrim("@+-(") == Keyword;
}

std::string substitute(StringRef Text, StringRef Variable, StringRef Item) {
  std::string Result;
  while (Text.contains('$')) {
    const auto [Before, After] = Text.split('$');
    Result += Before;
    Text = After;
    const StringRef Name =
        Text.take_while([](char C) { return llvm::isAlnum(C) || C == '_'; });
    const bool IsIt = Name == Variable
                          ? Text.consume_front(Name)
                          : Text.consume_front(("{" + Variable + "}").str());
    Result += IsIt ? Item : "$";
  }
  return Result + Text.str();
}

} // namespace

std::vector<ShellCommand> ShellLoop::roundFor(StringRef Item) const {
  std::vector<ShellCommand> Round(Body.begin(), Body.end());
  for (ShellCommand &Command : Round)
    Command.Words = transform(Command.Words, [&](StringRef Word) {
      return substitute(Word, Variable, Item);
    });
  return Round;
}

std::optional<ShellLoop> takeLoop(llvm::ArrayRef<ShellCommand> &Commands) {
  const llvm::ArrayRef<Element> Head = ownWords(Commands.front());
  if (!startsWith(Commands.front(), "for") || Head.size() < 3 ||
      Head[2].Text != "in")
    return std::nullopt;
  int Depth = 0;
  for (const auto [Index, Command] : llvm::enumerate(Commands)) {
    Depth += static_cast<int>(startsWith(Command, "for") ||
                              startsWith(Command, "while")) -
             static_cast<int>(startsWith(Command, "done"));
    if (Depth > 0)
      continue;
    ShellLoop Loop{Head[1].Text, Head.drop_front(3).vec(),
                   Commands.slice(1, Index - 1)};
    Commands = Commands.drop_front(Index + 1);
    return Loop;
  }
  return std::nullopt;
}

std::vector<ShellCommand> splitCommands(Reading &R, const Value &Line) {
  std::vector<ShellCommand> Result(1);
  Cond Redirected = Never;
  bool Steered = false;
  for (const Element &E : joinQuoted(R, Line)) {
    StringRef Word = E.Text;
    ShellCommand &Current = Result.back();
    const bool Alone =
        Word.front() == '\n' || llvm::is_contained({"&&", "||", "|"}, Word);
    const bool Ends = Word.consume_back(";") || Alone;
    if (Alone || Current.Words.empty())
      Steered = Word.starts_with("\n") ? false : Steered || steersShell(Word);
    Current.OpensSubshell |=
        ownWords(Current).empty() && Word.ltrim("@+-").starts_with("(");
    // One that is not quoted, and that no `$(` of this command has opened.
    if (Word.ends_with(")") && !Word.drop_front().contains('(') &&
        llvm::none_of(Current.Words, [](const Element &Earlier) {
          return StringRef(Earlier.Text).contains("$(");
        })) {
      Current.ClosesSubshell = true;
      Word = Word.drop_back();
    }
    if (Word.consume_front(">")) {
      Current.Appends = Word.consume_front(">");
      Redirected |= E.When;
    }
    if (!Alone && !Word.empty()) {
      const Unquoted Plain = unquote(Word);
      Current.Dynamic |= Steered || Plain.Expands;
      appendUnder(Current.Output, {{E.When, Plain.Text}}, Redirected);
      appendUnder(Current.Words, {{E.When, Plain.Text}}, !Redirected);
      Redirected = Redirected - E.When;
    }
    if (Ends)
      Result.emplace_back().Piped = E.Text == "|";
  }
  return Result;
}

} // namespace everyflag::make
