// Commands that set variables and declare options.

#include "model/build/cmake/Commands.h"
#include "model/support/NamePattern.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using llvm::StringRef;

namespace everyflag::cmake {

/// Runs \p Body with each name that the first argument can be.
static Handler named(void (*Body)(Interpreter &, StringRef, Operands)) {
  return [=](Interpreter &I, Operands Args) {
    if (!Args.empty())
      I.forEachCase(Args.take_front(), [&](Words Names) {
        if (!Names.empty())
          Body(I, Names.front(), Args.drop_front());
      });
  };
}

void uncoverCacheEntry(Interpreter &I, StringRef Name) {
  if (!I.Vars.normal(Name).Defined.isFalse() &&
      !I.Project.isNew("CMP0126", "3.21"))
    I.Vars.unset(Name);
}

/// Unlike option(), `set(X 1 CACHE BOOL)` leaves the number in the variable.
static Setting withDefaultSpelt(Setting S, const Value &Default,
                                bool IsPinned) {
  for (const auto &[Word, Number] : {std::pair("ON", "1"), {"OFF", "0"}})
    for (Element &E : S.Text)
      if (!IsPinned && E.Text == Word && Default == literal(Number))
        E.Text = Number;
  return S;
}

static void setCached(Interpreter &I, StringRef Name, const Value &Text,
                      StringRef Type, bool Force) {
  // `HAS_GPU`, set in one arm of an if(), is a result and no choice.
  static const NamePattern Result("(^|_)(HAS|HAVE|FOUND)(_|$)");
  if (Type == "BOOL" && !Force && !I.Vars.local().isTrue() &&
      Result.match(Name) && !I.R.Pinned.contains(Name.str()))
    return I.when(!I.Vars.cached(Name).Defined, [&] {
      I.Vars.setCached(Name, {Text, Always});
      uncoverCacheEntry(I, Name);
    });
  if (Force || Type == "INTERNAL") {
    I.Vars.setCached(Name, {Text, Always});
    uncoverCacheEntry(I, Name);
    return;
  }
  // `set(X "${X}" CACHE ...)` only gives a type to what the user passed.
  if (Type == "BOOL" && !Text.empty() &&
      I.R.Surveyed.Variables.lookup(Name).DeclaredBoolean &&
      Text == I.Vars.find(Name, Scopes::Mention::Declared).Text)
    return;
  I.Vars.declare(Name, [&](Cond Before) -> Setting {
    I.when(!Before, [&] { uncoverCacheEntry(I, Name); });
    if (Type == "BOOL")
      return withDefaultSpelt(declareBoolean(I.R, Name, I.isTrue(Text), Before),
                              Text, I.R.Pinned.contains(Name.str()));
    if (auto Folder = Text.empty() ? declareFolder(I.R, Name) : std::nullopt)
      return *Folder;
    if (Type == "STRING")
      return declareString(I.R, Name, Text, true);
    return {pinnedValue(I.R, Name).value_or(Text), Never};
  });
}

/// Reads `set(X "${X} more")` as an append, which adds no alternatives.
static bool setByAppending(Interpreter &I, StringRef Name) {
  const std::vector<Argument> &Source = I.Current->Arguments;
  if (I.Current->Name != "set" || Source.size() != 2 ||
      Source[0].Text != Name || Source[1].Kind != Argument::Quoted)
    return false;
  StringRef Text = Source[1].Text;
  const std::string Self = "${" + Name.str() + "}";
  const bool Appends = Text.consume_front(Self);
  if ((!Appends && !Text.consume_back(Self)) || Text.contains(';') ||
      I.lookUp(Name, false) != I.Vars.get(Name))
    return false;
  I.Vars.appendText(Name, I.expand(Text), !Appends);
  return true;
}

static void set(Interpreter &I, StringRef Name, Operands Args) {
  const auto Bind = [](Operands Values) {
    Cond Defined = Never;
    for (const Operand &Arg : Values)
      Defined |= Arg.Quoted ? Always : present(Arg.Text);
    return Binding{flatten(Values), Defined};
  };
  if (Name.consume_front("ENV{"))
    return I.Vars.setEnvironment(Name.rtrim('}'), Bind(Args));
  const size_t Count = Args.size();
  if (constant(Args, Count - 1) == "PARENT_SCOPE")
    return I.Vars.setInParent(Name, Bind(Args.drop_back()));
  const bool Force = constant(Args, Count - 1) == "FORCE";
  if (const size_t Cache = Count - (Force ? 4 : 3);
      constant(Args, Cache) == "CACHE")
    return I.forEachCase(Args[Cache + 1], [&](Words Type) {
      setCached(I, Name, flatten(Args.take_front(Cache)),
                Type.empty() ? "" : StringRef(Type[0]).upper(), Force);
    });
  if (!setByAppending(I, Name))
    I.Vars.assign(Name, Bind(Args));
}

static void unset(Interpreter &I, StringRef Name, Operands Args) {
  if (constant(Args, 0) == "CACHE")
    I.Vars.setCached(Name, {});
  else
    set(I, Name, Args);
}

static void option(Interpreter &I, StringRef Name, Operands Args) {
  // A normal variable of the same name turns option() off (policy CMP0077).
  I.when(!I.Vars.normal(Name).Defined, [&] {
    setCached(I, Name, flatten(Args.drop_front(Args.empty() ? 0 : 1)), "BOOL",
              false);
  });
}

static void dependentOption(Interpreter &I, StringRef Name, Operands Args) {
  const auto GiveUp = [&](const llvm::Twine &Reason) {
    I.R.skip(Reason, Facts::None);
    I.Vars.set(Name, I.R.Syms.unknown(Name));
  };
  if (Args.size() < 4)
    return GiveUp("cmake_dependent_option() has too few arguments");
  Cond Available = Always;
  std::vector<std::string> Spellings;
  for (const Element &Test : flatten(Args.slice(2, Args.size() - 3))) {
    Spellings.push_back(Test.Text);
    const ParsedFile Parsed = parse("test(" + Test.Text + ")");
    if (Parsed.Error || Parsed.Commands.size() != 1)
      return GiveUp("the condition '" + Test.Text + "' is not well formed");
    const Command *Outer = std::exchange(I.Current, Parsed.Commands.data());
    Available &= (!Test.When) | I.evaluate(I.expand(I.Current->Arguments));
    I.Current = Outer;
  }
  Available = I.R.simplify(Available);
  const Cond Forced = I.isTrue(Args.back().Text);
  if (!Available.isFalse())
    I.when(!I.Vars.normal(Name).Defined, [&] {
      I.Vars.declare(Name, [&](Cond Before) {
        Setting S = declareBoolean(
            I.R, Name, choose(Available, I.isTrue(Args[1].Text), Forced),
            Before);
        if (!S.Given.isTrue() && Before.isFalse())
          I.R.refuse(S.Given - Available, Name + " can only be set if " +
                                              llvm::join(Spellings, " and "));
        return S;
      });
    });
  I.when(!Available, [&] { I.Vars.set(Name, Args.back().Text); });
}

static void parseArguments(Interpreter &I, Operands Args) {
  Value Rest;
  if (constant(Args, 0) == "PARSE_ARGV" && Args.size() >= 6) {
    size_t From = 0;
    constant(Args, 1).getAsInteger(10, From);
    Rest = I.R.slice(I.Vars.get("ARGV"), From);
    Args = Args.drop_front(2);
  } else if (Args.size() >= 4) {
    Rest = flatten(Args.drop_front(4));
  } else {
    return;
  }
  std::array<std::vector<StringRef>, 3> Keywords;
  for (size_t Kind = 0; Kind < Keywords.size(); ++Kind)
    for (const Element &E : Args[Kind + 1].Text)
      Keywords[Kind].emplace_back(E.Text);
  const Sections Found(I.R, Rest, Keywords[0], Keywords[1], Keywords[2]);
  const std::string Prefix = constant(Args, 0).str() + "_";
  const auto Bind = [&](StringRef Keyword, StringRef Name) {
    I.Vars.assign(Prefix + Name.str(),
                  {Found[Keyword], present(Found[Keyword])});
  };
  for (const StringRef Flag : Keywords[0])
    I.Vars.set(Prefix + Flag.str(), either(Found.has(Flag), "TRUE", "FALSE"));
  for (const StringRef Keyword :
       llvm::concat<StringRef>(Keywords[1], Keywords[2]))
    Bind(Keyword, Keyword);
  Bind("", "UNPARSED_ARGUMENTS");
  I.Vars.unset(Prefix + "KEYWORDS_MISSING_VALUES");
}

static void separateArguments(Interpreter &I, StringRef Name, Operands Args) {
  Value Result;
  for (const Element &E : Args.empty() ? I.Vars.get(Name) : Args.back().Text) {
    // Only a command line has quotes.
    if (Args.empty() || E.Text.find_first_of("'\"") == std::string::npos) {
      llvm::append_range(Result, I.R.split({E}, " \t\n"));
      continue;
    }
    llvm::BumpPtrAllocator Memory;
    llvm::StringSaver Saver(Memory);
    llvm::SmallVector<const char *> Tokens;
    llvm::cl::TokenizeGNUCommandLine(E.Text, Saver, Tokens);
    for (const char *Word : Tokens)
      Result.push_back({E.When, Word});
  }
  I.Vars.set(Name, Result);
}

void addVariableCommands(CommandTable &Table) {
  Table["set"] = named(set);
  Table["unset"] = named(unset);
  Table["option"] = named(option);
  Table["cmake_dependent_option"] = named(dependentOption);
  Table["cmake_parse_arguments"] = parseArguments;
  Table["separate_arguments"] = named(separateArguments);
}

} // namespace everyflag::cmake
