// The conditions of if(), elseif() and while().

#include "model/build/cmake/Commands.h"
#include "model/build/cmake/Regex.h"
#include "model/logic/Describe.h"
#include "model/support/NamePattern.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace everyflag::cmake {

bool isFalseConstant(StringRef Text) {
  static constexpr std::array Words{"",  "0",     "OFF",    "NO",
                                    "N", "FALSE", "IGNORE", "NOTFOUND"};
  return Text.ends_with("-NOTFOUND") || llvm::is_contained(Words, Text.upper());
}

static bool isTrueConstant(StringRef Text) {
  static constexpr std::array Words{"ON", "YES", "TRUE", "Y"};
  double Number = 0;
  return llvm::is_contained(Words, Text.upper()) ||
         (!Text.getAsDouble(Number) && Number != 0);
}

Cond Interpreter::isTrue(const Value &V) {
  Cond Seen = Never, Result = Never;
  for (const Element &E : R.split(V, "")) {
    // A list of two elements is true whatever they are.
    const Cond Alone = Symbols::in(E.Text) ? R.Syms.isSet(E.Text)
                                           : Cond(!isFalseConstant(E.Text));
    Result |= E.When & (Alone | Seen);
    Seen |= E.When;
  }
  return R.simplify(Result);
}

/// `A >= B`, as versions or as numbers.
static Cond atLeast(Symbols &Syms, StringRef A, StringRef B, bool IsVersion) {
  const auto Number = [&](StringRef Text) -> std::optional<double> {
    if (IsVersion)
      return static_cast<double>(packVersion(Text));
    // CMake reads as much as is a number, so 12.4.131 is 12.4.
    const std::string Whole = Text.str();
    char *End = nullptr;
    const double Result = std::strtod(Whole.c_str(), &End);
    return End == Whole.c_str() ? std::nullopt : std::optional(Result);
  };
  if (Symbols::in(A) && Symbols::in(B))
    return A == B ? Always
                  : Syms.question("at-least", {A.str(), B.str()}, true);
  const auto X = Number(A), Y = Number(B);
  if (Symbols::in(A) && Y)
    return Syms.atLeast(A, static_cast<int64_t>(*Y), IsVersion);
  if (Symbols::in(B) && X)
    return !Syms.atLeast(B, static_cast<int64_t>(*X) + 1, IsVersion);
  return Cond(X && Y && *X >= *Y);
}

Cond compare(Symbols &Syms, StringRef A, StringRef Operator, StringRef B) {
  if (Operator == "STREQUAL" || Operator == "PATH_EQUAL")
    return Syms.equal(A, B);
  const bool IsVersion = Operator.consume_front("VERSION_");
  const bool IsText = Operator.consume_front("STR");
  if (Operator == "EQUAL" && Syms.lone(A) && Syms.lone(A)->Placeholder)
    return Syms.equal(A, B);
  const auto AtLeast = [&](StringRef X, StringRef Y) {
    if (!IsText)
      return atLeast(Syms, X, Y, IsVersion);
    return Symbols::in(X) || Symbols::in(Y)
               ? Syms.question("sorts-after", {X.str(), Y.str()})
               : Cond(X >= Y);
  };
  const Cond Above = AtLeast(A, B), Below = AtLeast(B, A);
  if (Operator == "EQUAL")
    return Above & Below;
  if (Operator.ends_with("_EQUAL"))
    return Operator.starts_with("LESS") ? Below : Above;
  return Operator == "LESS" ? Below - Above : Above - Below;
}

namespace {

class ConditionReader {
public:
  ConditionReader(Interpreter &I, Operands Args) : I(I), R(I.R), Rest(Args) {}

  /// AND and OR have the same precedence, and go from left to right.
  Cond sequence() {
    Cond Result = negation();
    while (true) {
      if (accept("AND"))
        Result &= negation();
      else if (accept("OR"))
        Result |= negation();
      else
        return Result;
    }
  }

private:
  StringRef keyword(size_t Index) const {
    return Index < Rest.size() && !Rest[Index].Quoted ? constant(Rest, Index)
                                                      : "";
  }

  bool accept(StringRef Word) {
    if (keyword(0) != Word)
      return false;
    Rest = Rest.drop_front();
    return true;
  }

  const Operand &take() { return Rest.consume_front(); }

  Cond negation() {
    if (Rest.size() > 1 && accept("NOT"))
      return !negation();
    if (accept("(")) {
      const Cond Inner = sequence();
      accept(")");
      return Inner;
    }
    static const NamePattern Unary(
        "^(DEFINED|TARGET|COMMAND|POLICY|TEST|EXISTS|IS_[A-Z]+)$");
    static const NamePattern Binary(
        "^(MATCHES|IN_LIST|IS_NEWER_THAN|PATH_EQUAL|"
        "(STR|VERSION_)?(EQUAL|(LESS|GREATER)(_EQUAL)?))$");
    if (Rest.empty() || keyword(0) == ")")
      return Never;
    if (Rest.size() > 1 && Unary.match(keyword(0))) {
      const StringRef Operator = keyword(0);
      take();
      const Operand &Arg = take();
      return R.test(Arg.Text, [&](Words Texts) {
        return Operator == "DEFINED" ? isDefined(Texts[0], Arg.Spelled)
                                     : unary(Operator, Texts[0]);
      });
    }
    if (Rest.size() > 2 && Binary.match(keyword(1))) {
      const StringRef Operator = keyword(1);
      const Operand &Left = take();
      take();
      return binary(Left, Operator, take());
    }
    // An operand that expanded to nothing has left its operator first.
    if (Rest.size() > 1 && Binary.match(keyword(0))) {
      Rest = Rest.drop_front(2);
      return Never;
    }
    return truth(take());
  }

  Binding variable(StringRef Name, bool MayBeOption) {
    return I.Vars.find(Name, MayBeOption ? Scopes::Mention::Tested
                                         : Scopes::Mention::Computed);
  }

  Cond truth(const Operand &Arg) {
    return R.test(Arg.Text, [&](Words Texts) {
      const StringRef Text = Texts[0];
      if (R.Syms.lone(Text))
        return R.Syms.isSet(Text);
      if (isTrueConstant(Text) || isFalseConstant(Text) || Arg.Quoted)
        return Cond(isTrueConstant(Text));
      return I.isTrue(Symbols::in(Text) ? I.lookUp(Text, false)
                                        : variable(Text, Arg.Spelled).Text);
    });
  }

  /// An unquoted word stands for the variable of that name, if there is one.
  Value dereference(const Operand &Arg, bool MayBeOption) {
    if (Arg.Quoted)
      return Arg.Text;
    return R.apply(Arg.Text, [&](Words Texts) {
      Binding B = variable(Texts[0], MayBeOption && Arg.Spelled);
      appendUnder(B.Text, literal(Texts[0]), !B.Defined);
      return B.Text;
    });
  }

  Cond unary(StringRef Operator, StringRef Text) {
    if (Operator == "POLICY")
      return Always;

    if (Operator == "EXISTS" || Operator == "IS_DIRECTORY")
      return pathExists(I, Text, Operator == "IS_DIRECTORY");
    if (Operator == "IS_ABSOLUTE" &&
        !Text.starts_with(StringRef(&Symbols::Open, 1)))
      return Cond(Text.starts_with("/"));
    if (Symbols::in(Text))
      return R.Syms.question(Operator, Text.str(), true);
    if (Operator == "COMMAND")
      return I.defines(Text) | Cond(isBuiltin(Text.lower()));
    return Operator == "TARGET" ? targetExists(I, Text) : Never;
  }

  Cond isDefined(StringRef Name, bool Spelled) {
    if (Name.consume_front("ENV{"))
      return I.Vars.environment(Name.rtrim('}')).Defined;
    if (Name.consume_front("CACHE{"))
      return I.Vars.cached(Name.rtrim('}')).Defined;
    if (Symbols::in(Name))
      return R.Syms.question("defined", Name.str());
    return variable(Name, Spelled).Defined;
  }

  Cond binary(const Operand &Left, StringRef Operator, const Operand &Right) {
    const Value Subject = dereference(Left, Operator != "IN_LIST");
    if (Operator == "MATCHES")
      return matches(Subject, Right.Text);
    if (Operator == "IN_LIST")
      return R.test({Subject, Right.Text}, [&](Words Texts) {
        return R.hasElement(variable(Texts[1], Right.Spelled).Text, Texts[0]);
      });
    if (Operator == "STREQUAL")
      return R.equal(Subject, dereference(Right, false));
    return R.test({Subject, dereference(Right, false)}, [&](Words Texts) {
      return Operator == "IS_NEWER_THAN"
                 ? R.Syms.question(Operator, Texts)
                 : compare(R.Syms, Texts[0], Operator, Texts[1]);
    });
  }

  Cond matches(const Value &Subject, const Value &Patterns) {
    Cond Result = Never;
    for (const Element &Pattern : R.strings(Patterns)) {
      const Regex Compiled(Pattern.Text);
      // A long list of flags is too many strings, but matches if a piece does.
      const Value Pieces = R.split(Subject, "");
      const bool Piecewise =
          Pieces.size() > Subject.size() || !R.cases(Subject);
      for (const Element &E : Piecewise ? Pieces : R.strings(Subject)) {
        const Cond Match =
            Pattern.When & E.When & Compiled.matches(R.Syms, E.Text);
        Result |= Match;
        I.when(Match,
               [&] { setMatchVariables(I, Compiled, Pattern.Text, E.Text); });
      }
    }
    return Result;
  }

  Interpreter &I;
  Reading &R;
  Operands Rest;
};

} // namespace

Cond Interpreter::evaluate(Operands Args) {
  // An operand that is sometimes absent, or several words, changes the parse.
  for (const auto [Index, Arg] : llvm::enumerate(Args)) {
    if (Arg.Quoted || !constant(Args, Index).empty())
      continue;
    const auto Cases = R.cases(Arg.Text);
    if (!Cases) {
      R.noteTooLarge(Limit::Alternatives);
      return R.Syms.isSet(
          R.Syms.unknown("the test at line " + llvm::Twine(R.Here.Line)));
    }
    Cond Result = Never;
    Value Single;
    const auto Under = [&](Cond If, Operands Replacement) {
      std::vector<Operand> Settled(Args.take_front(Index));
      llvm::append_range(Settled, Replacement);
      llvm::append_range(Settled, Args.drop_front(Index + 1));
      when(If, [&] { Result |= If & evaluate(Settled); });
    };
    for (const Case &C : *Cases) {
      if (C.Items.size() == 1) {
        Single.push_back({C.When, C.Items.front()});
        continue;
      }
      std::vector<Operand> Several;
      Several.reserve(C.Items.size());
      for (const std::string &Item : C.Items)
        Several.push_back({literal(Item)});
      Under(C.When, Several);
    }
    if (Single.size() == Cases->size())
      continue;
    Under(present(Single), Operand{Single});
    return Result;
  }
  return ConditionReader(*this, Args).sequence();
}

} // namespace everyflag::cmake
