#include "model/build/cmake/Regex.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag::cmake {

/// POSIX has bounds and back references, and forbids empty alternatives.
static std::string toPosix(StringRef Pattern) {
  std::string Result;
  for (size_t I = 0; I < Pattern.size(); ++I) {
    const char C = Pattern[I];
    const bool AtStart =
        Result.empty() || (StringRef("(|").contains(Result.back()) &&
                           !StringRef(Result).drop_back().ends_with("\\"));
    if (C == '[') {
      const size_t First = I + (Pattern.substr(I).starts_with("[^") ? 3 : 2);
      const size_t End = std::min(Pattern.find(']', First), Pattern.size());
      Result += Pattern.slice(I, End + 1);
      I = End;
    } else if (C == '\\' && I + 1 < Pattern.size()) {
      Result += llvm::Regex::escape(Pattern.substr(++I, 1));
    } else if (C == '{' || C == '}') {
      Result += {'\\', C};
    } else {
      Result += (C == '|' || C == ')') && AtStart ? "x{0}" : "";
      Result += C;
    }
  }
  return Result.empty() || Result.back() == '|' ? Result + "x{0}" : Result;
}

Regex::Regex(StringRef Pattern)
    : Pattern(Pattern), Compiled(toPosix(Pattern)) {}

bool Regex::decides(StringRef Text) const {
  return Compiled.isValid() && !Symbols::in(Text) && !Symbols::in(Pattern);
}

Regex::Groups Regex::find(StringRef Text) const {
  Groups Found;
  Compiled.match(Text, &Found);
  return Found;
}

std::vector<Regex::Groups> Regex::findAll(StringRef Text) const {
  std::vector<Groups> All;
  for (Groups Found = find(Text); !Found.empty() && !Found[0].empty();
       Found = find(Text)) {
    Text = Text.substr(Found[0].end() - Text.begin());
    All.push_back(std::move(Found));
  }
  return All;
}

std::string Regex::replaceAll(StringRef Text, StringRef With) const {
  std::string Result;
  const char *Done = Text.begin();
  for (const Groups &Found : findAll(Text)) {
    Result.append(Done, Found[0].begin());
    Done = Found[0].end();
    for (size_t I = 0; I < With.size(); ++I) {
      if (With[I] != '\\' || I + 1 == With.size())
        Result += With[I];
      else if (!llvm::isDigit(With[++I]))
        Result += With[I] == 'n' ? '\n' : With[I];
      else if (const size_t Group = With[I] - '0'; Group < Found.size())
        Result += Found[Group];
    }
  }
  return Result.append(Done, Text.end());
}

Cond Regex::matches(Symbols &Syms, StringRef Text) const {
  if (decides(Text))
    return Cond(Compiled.match(Text));
  // A pattern that only lists words names values of a free string.
  const StringRef Listed = StringRef(Pattern).ltrim("^(").rtrim(")$");
  if (Syms.lone(Text) && llvm::all_of(Listed, [](char C) {
        return llvm::isAlnum(C) || StringRef("_-|").contains(C);
      }))
    for (const StringRef Word : llvm::split(Listed, '|'))
      Syms.noteUse(Text, [&](Usage &U) { U.addWord(Word); });
  bool InPlainText = false;
  if (StringRef(Pattern).find_first_of("^$") == StringRef::npos)
    Syms.scan(Text, [&](StringRef Piece, const Symbols::Symbol *S) {
      InPlainText |= !S && decides(Piece) && Compiled.match(Piece);
    });
  return InPlainText ? Always : Syms.question("matches", {Text.str(), Pattern});
}

} // namespace everyflag::cmake
