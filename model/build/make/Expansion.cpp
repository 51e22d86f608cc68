// Expands variable references into words.

#include "model/build/make/Reader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace everyflag::make {

size_t findOutside(StringRef Text, StringRef Characters, bool Parentheses) {
  unsigned Depth = 0;
  for (size_t At = 0; At < Text.size(); ++At) {
    const char C = Text[At];
    if (Depth == 0 && Characters.contains(C))
      return At;
    const bool Counts =
        Depth > 0 || Parentheses || (At > 0 && Text[At - 1] == '$');
    if (Counts && (C == '(' || C == '{'))
      ++Depth;
    else if (Depth > 0 && (C == ')' || C == '}'))
      --Depth;
  }
  return StringRef::npos;
}

std::optional<StringRef> matchPattern(StringRef Pattern, StringRef Word) {
  if (!Pattern.contains('%'))
    return Pattern == Word ? std::optional<StringRef>("") : std::nullopt;
  const auto [Prefix, Suffix] = Pattern.split('%');
  if (Word.consume_front(Prefix) && Word.consume_back(Suffix))
    return Word;
  return std::nullopt;
}

std::string fillPattern(StringRef Pattern, StringRef Stem) {
  const auto [Prefix, Suffix] = Pattern.split('%');
  return Pattern.contains('%') ? (Prefix + Stem + Suffix).str() : Pattern.str();
}

std::string normalName(StringRef Target) {
  while (Target.consume_front("./"))
    Target = Target.ltrim('/');
  return Target.str();
}

Value substitutePattern(Reading &R, const Value &From, const Value &To,
                        const Value &Words) {
  return R.apply({From, To}, [&](llvm::ArrayRef<std::string> Texts) {
    return R.split(transform(Words,
                             [&](StringRef Word) {
                               const auto Stem = matchPattern(Texts[0], Word);
                               return Stem ? fillPattern(Texts[1], *Stem)
                                           : Word.str();
                             }),
                   " ");
  });
}

Value Reader::valueOf(StringRef Name, bool Tested) {
  // A copy, since expanding it can assign to it.
  const MakeVariable V = Vars.find(Name, Tested);
  Value Result = V.Words;
  if (!V.Deferred.empty() &&
      (Depth >= limit(Limit::CallDepth) || Endless.contains(Name))) {
    if (Endless.insert(Name).second)
      R.skip("the variable " + Name + " refers to itself", Facts::None,
             Limit::CallDepth);
    return literal(R.Syms.unknown(Name));
  }
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  for (const Element &Part : V.Deferred)
    when(Part.When - V.Passed.Given,
         [&] { appendUnder(Result, expand(Part.Text), Part.When); });
  if (!V.Passed.Given.isFalse()) {
    Result = under(Result, !V.Passed.Given);
    appendUnder(Result, V.Passed.Text, V.Passed.Given);
  }
  return R.bounded(Name, R.narrow(Result));
}

Value Reader::reference(StringRef Inside) {
  if (!R.step())
    return {};
  if (auto Result = callFunction(Inside))
    return std::move(*Result);
  const size_t Colon = findOutside(Inside, ":");
  const size_t Equals = findOutside(Inside.substr(Colon), "=");
  const StringRef Name =
      Equals == StringRef::npos ? Inside : Inside.take_front(Colon);
  Value Words =
      Name.contains('$')
          ? R.apply(expand(Name),
                    [&](llvm::ArrayRef<std::string> Names) {
                      return Symbols::in(Names[0])
                                 ? literal(R.Syms.derived("value", Names))
                                 : valueOf(Names[0]);
                    })
          : valueOf(Name);
  if (Equals == StringRef::npos)
    return Words;
  const StringRef From = Inside.substr(Colon + 1, Equals - 1);
  const std::string Implied = From.contains('%') ? "" : "%";
  const Value Pattern = expand(Implied + From.str());
  return substitutePattern(
      R, Pattern, expand(Implied + Inside.substr(Colon + Equals + 1).str()),
      Words);
}

std::string Reader::hide(const Value &Words) {
  const std::string Name = ".word" + std::to_string(Vars.All.size());
  Vars.bind(Name, Words);
  return "$(" + Name + ")";
}

/// Line breaks stay, as the words "\n" and "\n\t", for `$(eval)` and recipes.
Value Reader::expand(StringRef Text) {
  Value Result, Word;
  // Inside `$$(`, which a later `$(eval)` reads, conditional words would make
  // the closing bracket conditional too.
  const bool Deferred = Text.contains("$$(") && !Text.contains('\n') && InEval;
  const auto Insert = [&](const Value &Words) {
    const bool Hidden = Deferred && llvm::any_of(Words, [](const Element &E) {
                          return !E.When.isTrue();
                        });
    Word = R.concat(Word, Hidden ? literal(hide(Words)) : Words);
  };
  const auto EndWord = [&] {
    llvm::append_range(Result, Word);
    Word.clear();
  };
  while (!Text.empty()) {
    size_t Length = 1;
    if (Text.front() == '\n') {
      EndWord();
      Result.push_back({Always, Text.starts_with("\n\t") ? "\n\t" : "\n"});
    } else if (llvm::isSpace(Text.front())) {
      EndWord();
    } else if (Text.starts_with("$(") || Text.starts_with("${")) {
      const size_t End =
          findOutside(Text.substr(2), Text[1] == '(' ? ")" : "}", true);
      if (End == StringRef::npos) {
        R.fail(R.Here, "this variable reference is never closed");
        break;
      }
      Insert(reference(Text.substr(2, End)));
      Length = End + 3;
    } else if (Text.front() == '$') {
      Insert(Text.starts_with("$$") ? literal("$")
                                    : valueOf(Text.substr(1, 1)));
      Length = 2;
    } else {
      Length = Text.find_first_of("$ \t\n\r\v\f");
      Word = R.concat(Word, literal(Text.take_front(Length)));
    }
    Text = Text.substr(Length);
  }
  EndWord();
  return Result;
}

} // namespace everyflag::make
