// The string() and math() commands.

#include "model/build/Arithmetic.h"
#include "model/build/cmake/Commands.h"
#include "model/build/cmake/Regex.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/SHA1.h"
#include "llvm/Support/SHA256.h"

using llvm::StringRef;

namespace everyflag::cmake {

static Value concatenate(Reading &R, Operands Args) {
  Value Result;
  for (const Operand &Arg : Args)
    Result = R.concat(Result, Arg.Quoted ? Arg.Text : join(R, Arg.Text, {}));
  return Result;
}

void setMatchVariables(Interpreter &I, const Regex &Compiled, StringRef Pattern,
                       StringRef Text) {
  const Regex::Groups Found =
      Compiled.decides(Text) ? Compiled.find(Text) : Regex::Groups();
  // The whole match is rarely read, and would cost every test.
  for (size_t Group = I.R.Surveyed.MentionsWholeMatch ? 0 : 1;
       Group <= Pattern.count('('); ++Group) {
    const std::string Name = "CMAKE_MATCH_" + std::to_string(Group);
    if (!Compiled.decides(Text))
      I.Vars.set(Name, I.R.Syms.derived(Name, {Text.str(), Pattern.str()}));
    else
      I.Vars.set(Name, Group < Found.size() ? Found[Group] : "");
  }
}

static void regex(Interpreter &I, Operands Args) {
  const StringRef Mode = constant(Args, 0);
  const size_t Fixed = Mode == "REPLACE" ? 4 : 3;
  if (Args.size() < Fixed)
    return;
  const Value Input = concatenate(I.R, Args.drop_front(Fixed));
  I.forEachCase(Args.slice(1, Fixed - 1), [&](Words Head) {
    if (Head.size() != Fixed - 1)
      return;
    const Regex Compiled(Head[0]);
    I.Vars.set(Head.back(), I.R.apply(Input, [&](Words Text) -> Value {
      if (!Compiled.decides(Text[0]))
        return literal(I.R.Syms.derived(Mode.lower(), {Text[0], Head[0]}));
      if (Mode == "REPLACE")
        return Interpreter::toList(Compiled.replaceAll(Text[0], Head[1]));
      Value Matches;
      for (const Regex::Groups &Found : Compiled.findAll(Text[0]))
        if (Matches.empty() || Mode == "MATCHALL")
          llvm::append_range(Matches, Interpreter::toList(Found[0]));
      return Matches;
    }));
    if (Mode == "MATCH" &&
        (StringRef(Head[0]).contains('(') || I.R.Surveyed.MentionsWholeMatch))
      for (const Element &E : I.R.strings(Input))
        I.when(E.When,
               [&] { setMatchVariables(I, Compiled, Head[0], E.Text); });
  });
}

static Value replace(Reading &R, StringRef From, StringRef To,
                     const Value &Input) {
  if (From == ";")
    return join(R, Input, literal(To));
  if (From.empty())
    return Input;
  if (From.size() == 1 && To == ";")
    return R.split(Input, From);
  Value Result;
  for (const Element &E : Input) {
    const std::string Text = R.Syms.edit(E.Text, [&](StringRef Plain) {
      return llvm::join(llvm::split(Plain, From), To);
    });
    appendUnder(Result, Interpreter::toList(Text), E.When);
  }
  return Result;
}

/// The modes whose last argument, or last but a keyword, names the result.
static std::optional<std::string> compute(Words Args) {
  const StringRef Mode = Args[0], Text = Args[1];
  size_t From = 0;
  int Length = 0;
  if (Mode == "LENGTH")
    return std::to_string(Text.size());
  if (Mode == "SUBSTRING" && Args.size() == 5 &&
      !StringRef(Args[2]).getAsInteger(10, From) &&
      !StringRef(Args[3]).getAsInteger(10, Length))
    return Text.substr(From, Length < 0 ? StringRef::npos : Length).str();
  constexpr size_t FewBytes = 4096;
  if (size_t Count = 0; Mode == "REPEAT" && Args.size() == 4 &&
                        !StringRef(Args[2]).getAsInteger(10, Count) &&
                        Count <= FewBytes / (Text.size() + 1))
    return llvm::join(std::vector(Count, Text), "");
  if (Mode == "MAKE_C_IDENTIFIER") {
    std::string Name = (!Text.empty() && llvm::isDigit(Text[0])) ? "_" : "";
    for (const char C : Text)
      Name += llvm::isAlnum(C) ? C : '_';
    return Name;
  }
  return std::nullopt;
}

/// Scripts use hashes as keys, for which that of a symbol's stand-in will do.
static std::string hash(StringRef Mode, StringRef Text) {
  const llvm::ArrayRef<uint8_t> Bytes = llvm::arrayRefFromStringRef(Text);
  if (Mode == "MD5")
    return llvm::toHex(llvm::MD5::hash(Bytes), true);
  return Mode == "SHA1" ? llvm::toHex(llvm::SHA1::hash(Bytes), true)
                        : llvm::toHex(llvm::SHA256::hash(Bytes), true);
}

static void findText(Interpreter &I, Words Args) {
  const StringRef Text = Args[1], Part = Args[2];
  const size_t At = Args.size() > 4 ? Text.rfind(Part) : Text.find(Part);
  const bool Known = !Symbols::in(Text.take_front(At)) && !Symbols::in(Part);
  const std::string Position =
      Known ? std::to_string(At)
            : I.R.Syms.derived("position", Args.slice(1, 2));
  I.Vars.set(Args[3], either(I.R.Syms.contains(Text, Part), Position, "-1"));
}

static void stringByCase(Interpreter &I, Words Args) {
  const StringRef Mode = Args[0];
  if (Mode == "FIND" && Args.size() >= 4)
    return findText(I, Args);
  if (Mode == "COMPARE" && Args.size() == 5) {
    const Cond Holds =
        Args[1] == "NOTEQUAL"
            ? !I.R.Syms.equal(Args[2], Args[3])
            : compare(I.R.Syms, Args[2], "STR" + Args[1], Args[3]);
    return I.Vars.set(Args[4], either(Holds, "1", "0"));
  }
  if (Mode == "CONFIGURE" && Args.size() >= 3) {
    Value Result;
    for (const Element &E :
         configureLine(I, Args[1], llvm::is_contained(Args, "@ONLY")))
      appendUnder(Result, Interpreter::toList(E.Text), E.When);
    return I.Vars.set(Args[2], Result);
  }
  if (Args.size() == 3 && (Mode == "MD5" || Mode == "SHA1" || Mode == "SHA256"))
    return I.Vars.set(Args[1], hash(Mode, Args[2]));
  const bool NamedFirst = Mode == "TIMESTAMP" || Mode == "JSON" ||
                          Mode == "UUID" || Mode.starts_with("SHA");
  const auto Result =
      llvm::any_of(Args, Symbols::in) ? std::nullopt : compute(Args);
  if (Result)
    I.Vars.set(Args.back(), Interpreter::toList(*Result));
  else
    I.Vars.set(NamedFirst ? Args[1] : Args.back(),
               I.R.Syms.derived("string", Args));
}

/// An expression with a list inside spans several elements.
static Value withoutExpressions(const Value &List) {
  unsigned Open = 0;
  const Value Stripped = transform(List, [&](StringRef Text) {
    std::string Kept;
    for (; !Text.empty(); Text = Text.drop_front())
      if (Text.starts_with("$<"))
        ++Open;
      else if (Open == 0)
        Kept += Text.front();
      else if (Text.front() == '>')
        --Open;
    return Kept;
  });
  return filter(Stripped, [](StringRef Text) { return Cond(!Text.empty()); });
}

static void string(Interpreter &I, Operands Args) {
  const StringRef Mode = constant(Args, 0);
  const auto WithHead = [&](size_t Count,
                            llvm::function_ref<void(Words, Operands)> Body) {
    if (Args.size() > Count)
      I.forEachCase(Args.slice(1, Count), [&](Words Head) {
        if (Head.size() == Count)
          Body(Head, Args.drop_front(Count + 1));
      });
  };
  if (Mode == "REGEX")
    return regex(I, Args.drop_front());
  if (Mode == "APPEND" || Mode == "PREPEND")
    return WithHead(1, [&](Words Head, Operands Rest) {
      I.Vars.appendText(Head[0], concatenate(I.R, Rest), Mode == "PREPEND");
    });
  if (Mode == "CONCAT")
    return WithHead(1, [&](Words Head, Operands Rest) {
      I.Vars.set(Head[0], concatenate(I.R, Rest));
    });
  if (Mode == "JOIN")
    return WithHead(2, [&](Words Head, Operands Rest) {
      I.Vars.set(Head[1], replace(I.R, ";", Head[0], flatten(Rest)));
    });
  if (Mode == "REPLACE")
    return WithHead(3, [&](Words Head, Operands Rest) {
      I.Vars.set(Head[2],
                 replace(I.R, Head[0], Head[1], concatenate(I.R, Rest)));
    });
  if (Mode == "GENEX_STRIP" && Args.size() > 1)
    return I.Vars.set(
        constant(Args, Args.size() - 1),
        withoutExpressions(flatten(Args.drop_front().drop_back())));
  if (Mode == "TOUPPER" || Mode == "TOLOWER" || Mode == "STRIP")
    return I.Vars.set(
        constant(Args, Args.size() - 1),
        transform(flatten(Args.drop_front().drop_back(Args.size() > 1 ? 1 : 0)),
                  [&](StringRef Text) {
                    if (Mode == "STRIP")
                      return Text.trim().str();
                    return I.R.Syms.edit(Text, [&](StringRef Plain) {
                      return Mode == "TOUPPER" ? Plain.upper() : Plain.lower();
                    });
                  }));
  eachCase(2, stringByCase)(I, Args);
}

static void math(Interpreter &I, Words Args) {
  const auto Result = evaluateArithmetic(Args[2]);
  if (!Result)
    I.Vars.set(Args[1], I.R.Syms.derived("math", Args[2]));
  else if (after(Args, "OUTPUT_FORMAT") == "HEXADECIMAL")
    I.Vars.set(Args[1], "0x" + llvm::utohexstr(*Result, true));
  else
    I.Vars.set(Args[1], std::to_string(*Result));
}

void addStringCommands(CommandTable &Table) {
  Table["string"] = string;
  Table["math"] = eachCase(3, math);
}

} // namespace everyflag::cmake
