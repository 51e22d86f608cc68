#include "model/build/make/Shell.h"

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

} // namespace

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
