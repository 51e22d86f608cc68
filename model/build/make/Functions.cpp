// Make's built-in functions.

#include "model/build/Machine.h"
#include "model/build/make/Reader.h"
#include "model/build/make/Shell.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::ArrayRef;
using llvm::StringRef;
namespace path = llvm::sys::path;

namespace everyflag::make {
namespace {

using Texts = ArrayRef<std::string>;

class Call {
public:
  Call(Reader &M, ArrayRef<StringRef> Args) : M(M), R(M.R), Args(Args) {}

  Value subst() {
    // Blanks are not words, so `$(space)` shows only in how it is spelt.
    const Value From = arg(0), To = arg(1), Words = arg(2);
    const StringRef Blank =
        Args[1].contains_insensitive("space") || Args[1].ends_with(" ") ? " "
                                                                        : "";
    if (From.empty())
      return R.apply({To, Words}, [](Texts T) {
        return literal(llvm::join(llvm::split(T[1], ' '), T[0]));
      });
    return R.apply({From, To}, [&](Texts T) {
      return R.split(
          transform(Words,
                    [&](StringRef Word) {
                      return R.Syms.edit(Word, [&](StringRef Plain) {
                        return T[0].empty()
                                   ? Plain.str()
                                   : llvm::join(llvm::split(Plain, T[0]),
                                                T[1].empty() ? Blank : T[1]);
                      });
                    }),
          " ");
    });
  }

  Value patsubst() {
    const Value From = arg(0), To = arg(1);
    return substitutePattern(R, From, To, arg(2));
  }

  Value strip() { return arg(0); }

  Value findstring() {
    const Value Needle = arg(0), Words = arg(1);
    return R.apply(Needle, [&](Texts T) {
      if (R.Syms.lone(T[0]))
        return filter(Words,
                      [&](StringRef Word) { return R.Syms.equal(T[0], Word); });
      const bool OneWord = !StringRef(T[0]).contains(' ');
      return either(anyElement(OneWord ? Words : R.strings(Words),
                               [&](StringRef Word) {
                                 return R.Syms.contains(Word, T[0]);
                               }),
                    T[0], "");
    });
  }

  Value filterIn() { return select(true); }
  Value filterOut() { return select(false); }

  Value sort() {
    Value Words = mergeEqual(arg(0));
    llvm::sort(Words, [](auto &A, auto &B) { return A.Text < B.Text; });
    return Words;
  }

  Value word() { return between(arg(0), arg(0), arg(1)); }
  Value wordlist() { return between(arg(0), arg(1), arg(2)); }
  Value words() { return R.length(arg(0)); }
  Value firstword() { return R.slice(arg(0), 0, 1); }
  Value lastword() { return R.last(arg(0)); }

  Value dir() {
    return each([](StringRef W) {
      return W.contains('/') ? W.take_front(W.rfind('/') + 1).str() : "./";
    });
  }
  Value notdir() {
    return each([](StringRef W) { return W.substr(W.rfind('/') + 1).str(); });
  }
  Value suffix() {
    return each([](StringRef W) { return path::extension(W).str(); });
  }
  Value basename() {
    return each([](StringRef W) {
      return W.drop_back(path::extension(W).size()).str();
    });
  }
  Value abspath() {
    return each([&](StringRef W) {
      return W.front() == Symbols::Open ? W.str() : joinPath(M.Folder, W);
    });
  }

  Value addprefix() { return affix(true); }
  Value addsuffix() { return affix(false); }

  Value wildcard() {
    Value Result;
    for (const Element &E : arg(0)) {
      const std::string Pattern = joinPath(M.Folder, E.Text);
      R.Syms.noteUse(E.Text, [](Usage &U) { U.Pasted = true; });
      if (Symbols::in(Pattern) || !isWithin(R.Files.root(), Pattern) ||
          R.Files.inAbsentSubmodule(Pattern)) {
        Result.push_back(
            {E.When & R.Syms.question("exists", E.Text, true), E.Text});
        continue;
      }
      for (const std::string &Path : R.Files.glob(Pattern, false))
        Result.push_back({E.When, StringRef(E.Text).starts_with("/")
                                      ? Path
                                      : relativePath(M.Folder, Path)});
    }
    return Result;
  }

  Value ifElse() {
    const Cond Test = R.simplify(!R.isEmpty(arg(0)));
    Value Result;
    M.when(Test, [&] { appendUnder(Result, arg(1), Test); });
    M.when(!Test, [&] { appendUnder(Result, arg(2), !Test); });
    return Result;
  }

  Value anyOf() { return shortCircuit(true); }
  Value allOf() { return shortCircuit(false); }

  Value foreach () {
    const StringRef Name = Args[0].trim();
    Value Result;
    for (const Element &E : arg(1)) {
      auto Old = M.Vars.bind(Name, literal(E.Text));
      M.when(E.When, [&] { appendUnder(Result, arg(2), E.When); });
      M.Vars.restore(Name, std::move(Old));
    }
    return Result;
  }

  Value call() {
    // Parameters beyond those given must hide the caller's.
    constexpr size_t Hidden = 10;
    std::vector<Value> Values;
    for (size_t I = 0; I < std::max(Args.size(), Hidden); ++I)
      Values.push_back(arg(I));
    std::vector<std::optional<MakeVariable>> Old;
    for (const auto [I, V] : llvm::enumerate(Values))
      Old.push_back(M.Vars.bind(std::to_string(I), V));
    Value Result =
        R.apply(Values[0], [&](Texts Name) { return M.valueOf(Name[0]); });
    for (const auto [I, V] : llvm::enumerate(Old))
      M.Vars.restore(std::to_string(I), std::move(V));
    return Result;
  }

  Value eval() {
    const Value Words = [&] {
      const llvm::SaveAndRestore Inside(M.InEval, true);
      return arg(0);
    }();
    if (llvm::none_of(Words, [](const Element &E) {
          return !E.When.isTrue() && StringRef(E.Text).find_first_of(
                                         "$(){}=:\n") != StringRef::npos;
        }))
      return evalWords(Words);
    // The syntax itself depends on the configuration.
    const auto Versions = R.cases(Words);
    if (!Versions)
      M.skipText("this $(eval) has too many versions to be read",
                 Limit::Alternatives);
    for (const Case &C : Versions.value_or(std::vector<Case>())) {
      Value Fixed;
      for (const std::string &Word : C.Items)
        Fixed.push_back({Always, Word});
      M.when(C.When, [&] { evalWords(Fixed); });
    }
    return {};
  }

  Value evalWords(const Value &Words) {
    // Line by line, so that the alternatives of one do not multiply another's.
    std::vector<Value> Lines(1);
    for (const Element &E : Words) {
      if (E.Text.front() == '\n')
        Lines.emplace_back();
      Lines.back().push_back(E);
    }
    std::string Text;
    for (const Value &Line : Lines) {
      Text += Line.empty() || Line[0].Text[0] != '\n' ? "" : Line[0].Text;
      for (const Element &E : Line)
        if (E.Text.front() != '\n')
          Text += (E.When.isTrue() ? E.Text : M.hide({E})) + " ";
    }
    M.readText(Text, false);
    return {};
  }

  Value origin() {
    return R.apply(arg(0), [&](Texts Name) {
      const MakeVariable &V = M.Vars.find(Name[0], true);
      const bool BuiltIn = Name[0] == "CC" || Name[0] == "CXX";
      Value Result =
          under(either(V.Defined, BuiltIn ? "default" : "file", "undefined"),
                !V.Passed.Given);
      appendUnder(Result, {{Always, "command"}, {Always, "line"}},
                  V.Passed.Given);
      return Result;
    });
  }

  Value flavor() {
    return R.apply(arg(0), [&](Texts Name) {
      const MakeVariable &V = M.Vars.find(Name[0], true);
      const Cond Defined = V.Defined | V.Passed.Given;
      Value Result = under(
          either(V.Simple - V.Passed.Given, "simple", "recursive"), Defined);
      appendUnder(Result, literal("undefined"), !Defined);
      return Result;
    });
  }

  Value join() {
    const Value Left = arg(0), Right = arg(1);
    Value Result;
    for (size_t At = 0; At < std::max(Left.size(), Right.size()) && R.step();
         ++At)
      llvm::append_range(Result, R.concat(R.slice(Left, At, At + 1),
                                          R.slice(Right, At, At + 1)));
    return Result;
  }

  Value error() {
    const Value Message = arg(0);
    std::string Text;
    for (const Element &E : Message)
      Text += (Text.empty() ? "" : " ") + E.Text;
    R.refuse(Always, Text);
    return {};
  }

  Value shell() {
    const Value Line = arg(0);
    followWrites(R, M.Folder, splitCommands(R, Line));
    return R.apply(Line, [&](Texts Command) {
      const StringRef Text = Command[0];
      if (Text == "pwd")
        return literal(M.Folder);
      if (Text == "uname" || Text == "uname -s")
        return either(platformIs(R.L, "Darwin"), "Darwin", "Linux");
      if (const auto Real = R.recorded("$(shell " + Text + ")"))
        return R.split(literal(*Real), " \t\n");
      if (const std::optional<Value> Found = whichCompiler(Text))
        return *Found;
      return literal(R.Syms.probe("$(shell " + Text + ")", false));
    });
  }

  /// `which nvcc || which hipcc` gives the first of those that the machine has.
  std::optional<Value> whichCompiler(StringRef Command) {
    static const llvm::Regex Search(
        "^ *(which|command -v) +(nvcc|hipcc) *(2> */dev/null)? *$");
    Value Result;
    for (const StringRef Part : llvm::split(Command, "||")) {
      llvm::SmallVector<StringRef, 4> Found;
      if (!Search.match(Part, &Found))
        return std::nullopt;
      const Cond Has = R.L.flag(("found(" + Found[2] + ")").str(),
                                VariableKind::Probe, true);
      Result.push_back({Has - present(Result), "/usr/bin/" + Found[2].str()});
    }
    return Result;
  }

  Value ignored() { return {}; }
  Value unknown() { return literal(R.Syms.unknown(llvm::join(Args, ","))); }

private:
  Value arg(size_t Index) {
    return Index < Args.size() ? M.expand(Args[Index]) : Value();
  }

  Value each(llvm::function_ref<std::string(StringRef)> Fn) {
    return R.split(transform(arg(0), Fn), " ");
  }

  Value affix(bool InFront) {
    const Value Extra = arg(0), Words = arg(1);
    return R.apply(Extra, [&](Texts T) {
      return R.split(transform(Words,
                               [&](StringRef Word) {
                                 return InFront ? T[0] + Word.str()
                                                : Word.str() + T[0];
                               }),
                     " ");
    });
  }

  Value select(bool Keep) {
    const Value Patterns = arg(0);
    return filter(arg(1), [&](StringRef Word) {
      R.Syms.noteUse(Word, [](Usage &U) { U.SplitIntoWords = true; });
      const Cond Match = anyElement(Patterns, [&](StringRef Pattern) {
        if (Pattern.contains('%'))
          return R.Syms.lone(Word)
                     ? R.Syms.question("filter", {Pattern.str(), Word.str()})
                     : Cond(matchPattern(Pattern, Word).has_value());
        // A variable that is filtered for one word is a list of words; one that
        // is filtered for any of several is a choice among them.
        return Patterns.size() == 1 ? R.hasElement(literal(Word), Pattern)
                                    : R.Syms.equal(Word, Pattern);
      });
      return Keep ? Match : !Match;
    });
  }

  Value between(const Value &First, const Value &Last, const Value &Words) {
    return R.apply({First, Last}, [&](Texts T) {
      size_t From = 0, To = 0;
      if (StringRef(T[0]).getAsInteger(10, From) ||
          StringRef(T[1]).getAsInteger(10, To) || From == 0 ||
          llvm::any_of(Words, [&](auto &E) { return R.Syms.lone(E.Text); }))
        return unknown();
      return R.slice(Words, From - 1, To);
    });
  }

  Value shortCircuit(bool StopAtSet) {
    Value Result;
    Cond Going = Always;
    for (size_t I = 0; I < Args.size(); ++I)
      M.when(Going, [&] {
        const Value Words = arg(I);
        if (StopAtSet || I + 1 == Args.size())
          appendUnder(Result, Words, Going);
        Going &= StopAtSet ? R.isEmpty(Words) : !R.isEmpty(Words);
      });
    return Result;
  }

  Reader &M;
  Reading &R;
  ArrayRef<StringRef> Args;
};

struct Function {
  /// Commas past the last argument are text.
  size_t Arity;
  Value (Call::*Run)();
};

} // namespace

std::optional<Value> Reader::callFunction(StringRef Text) {
  static const llvm::StringMap<Function> Functions{
      {"subst", {3, &Call::subst}},
      {"patsubst", {3, &Call::patsubst}},
      {"strip", {1, &Call::strip}},
      {"findstring", {2, &Call::findstring}},
      {"filter", {2, &Call::filterIn}},
      {"filter-out", {2, &Call::filterOut}},
      {"sort", {1, &Call::sort}},
      {"word", {2, &Call::word}},
      {"wordlist", {3, &Call::wordlist}},
      {"words", {1, &Call::words}},
      {"firstword", {1, &Call::firstword}},
      {"lastword", {1, &Call::lastword}},
      {"dir", {1, &Call::dir}},
      {"notdir", {1, &Call::notdir}},
      {"suffix", {1, &Call::suffix}},
      {"basename", {1, &Call::basename}},
      {"abspath", {1, &Call::abspath}},
      {"realpath", {1, &Call::abspath}},
      {"addprefix", {2, &Call::addprefix}},
      {"addsuffix", {2, &Call::addsuffix}},
      {"wildcard", {1, &Call::wildcard}},
      {"if", {3, &Call::ifElse}},
      {"or", {SIZE_MAX, &Call::anyOf}},
      {"and", {SIZE_MAX, &Call::allOf}},
      {"foreach", {3, &Call::foreach}},
      {"call", {SIZE_MAX, &Call::call}},
      {"eval", {1, &Call::eval}},
      {"origin", {1, &Call::origin}},
      {"error", {1, &Call::error}},
      {"shell", {1, &Call::shell}},
      {"info", {1, &Call::ignored}},
      {"warning", {1, &Call::ignored}},
      {"file", {1, &Call::unknown}},
      {"value", {1, &Call::unknown}},
      {"flavor", {1, &Call::flavor}},
      {"join", {2, &Call::join}},
      {"let", {1, &Call::unknown}},
      {"intcmp", {1, &Call::unknown}}};
  const StringRef Name = Text.take_until(llvm::isSpace);
  const auto It = Functions.find(Name);
  if (It == Functions.end() || Name == Text)
    return std::nullopt;
  llvm::SmallVector<StringRef> Args{Text.drop_front(Name.size()).ltrim()};
  while (Args.size() < It->second.Arity) {
    const size_t Comma = findOutside(Args.back(), ",", true);
    if (Comma == StringRef::npos)
      break;
    const StringRef Last = Args.pop_back_val();
    Args.append({Last.take_front(Comma), Last.drop_front(Comma + 1)});
  }
  if (It->second.Arity <= 3)
    Args.resize(It->second.Arity);
  return (Call(*this, Args).*It->second.Run)();
}

} // namespace everyflag::make
