#include "model/index/preprocessor/Expression.h"

#include "model/build/Arithmetic.h"
#include "model/index/preprocessor/GeneratedSource.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag {
namespace {

/// A token, or the value of a macro whose definition depends on the
/// configuration. Such a macro is read as if its body were in parentheses, so
/// that n of them in one expression cost n and not 2^n.
struct Item {
  Token T;
  std::optional<Number> Value = std::nullopt;
  /// Where that macro's body is empty.
  Cond Empty = Never;
  /// Marks the end of the expansion of T.Word.
  bool EndsMacro = false;
};
using Items = std::vector<Item>;

Items itemsOf(ArrayRef<Token> Tokens) {
  Items Result;
  for (const Token &T : Tokens)
    Result.push_back({T});
  return Result;
}

std::string textOf(ArrayRef<Item> List) {
  std::string Result;
  for (const Item &I : List)
    Result += I.T.text();
  return Result;
}

std::optional<int64_t> valueOfLiteral(const Token &T) {
  const StringRef Text = T.text();
  if (T.is(tok::char_constant))
    return Text.size() == 3 ? std::optional<int64_t>(Text[1]) : std::nullopt;
  std::string Digits = Text.rtrim("uUlLzZ").str();
  llvm::erase(Digits, '\'');
  uint64_t Value = 0;
  if (StringRef(Digits).getAsInteger(0, Value))
    return std::nullopt;
  return static_cast<int64_t>(std::min<uint64_t>(Value, INT64_MAX));
}

class Calculator {
public:
  explicit Calculator(const ExpressionContext &C) : C(C), L(C.S.logic()) {}

  Cond Hole = Never;
  bool Failed = false;
  std::optional<Limit> Reached;

  Number valueOf(const Items &Expanded) {
    ArrayRef<Item> Rest = Expanded;
    const Number Result = conditional(Rest);
    Failed |= !Rest.empty();
    return Result;
  }

  Items expand(const Items &Input) {
    const auto Restore = descend();
    Items Pending(Input.rbegin(), Input.rend()), Out;
    while (const std::optional<Item> Next = take(Pending)) {
      if (Next->Value || !Next->T.isWord() ||
          llvm::is_contained(Active, Next->T.Word))
        Out.push_back(*Next);
      else if (Next->T.text() == "defined")
        Out.push_back({Next->T, defined(Pending)});
      else
        expandWord(Next->T, Pending, Out);
    }
    return Out;
  }

private:
  void count(uint64_t Used, Limit Id) {
    if (Used > limit(Id) && !std::exchange(Failed, true))
      Reached = Id;
  }

  llvm::scope_exit<std::function<void()>> descend() {
    count(++Depth, Limit::Nesting);
    return llvm::scope_exit<std::function<void()>>([this] { --Depth; });
  }

  /// \p Pending is a stack: the next item is last.
  std::optional<Item> take(Items &Pending) {
    count(++Steps, Limit::ExpansionTokens);
    while (!Pending.empty() && !Failed) {
      Item Next = std::move(Pending.back());
      Pending.pop_back();
      if (!Next.EndsMacro)
        return Next;
      llvm::erase(Active, Next.T.Word);
    }
    return std::nullopt;
  }

  Number defined(Items &Pending) {
    std::optional<Item> Operand = take(Pending);
    if (Operand && Operand->T.is(tok::l_paren)) {
      Operand = take(Pending);
      take(Pending);
    }
    Failed |= !Operand || !Operand->T.isWord();
    return Operand && !Failed ? oneIf(C.Lookup(Operand->T.Word)->Defined)
                              : Number();
  }

  std::optional<std::vector<Items>> takeArguments(Items &Pending) {
    const auto Next = llvm::find_if(llvm::reverse(Pending),
                                    [](const Item &I) { return !I.EndsMacro; });
    if (Next == Pending.rend() || !Next->T.is(tok::l_paren))
      return std::nullopt;
    take(Pending);
    std::vector<Items> Arguments(1);
    int Open = 0;
    while (const std::optional<Item> I = take(Pending)) {
      Open += (I->T.is(tok::l_paren) ? 1 : 0) - (I->T.is(tok::r_paren) ? 1 : 0);
      if (Open < 0)
        return Arguments;
      if (Open == 0 && I->T.is(tok::comma))
        Arguments.emplace_back();
      else
        Arguments.back().push_back(*I);
    }
    Failed = true;
    return Arguments;
  }

  void expandWord(const Token &Word, Items &Pending, Items &Out) {
    const MacroState &State = *C.Lookup(Word.Word);
    const bool IsObject =
        !State.where([](const Macro &M) { return !M.IsFunction && !M.Value; })
             .isFalse();
    const auto Arguments = IsObject ? std::nullopt : takeArguments(Pending);
    const auto IsFunction = [](const Macro &M) { return M.IsFunction; };
    if (Arguments && State.where(IsFunction).isFalse())
      return Out.push_back({Word, query(Word.text(), *Arguments)});
    if (State.Defined.isFalse())
      return Out.push_back({Word});

    const Macro *Only = State.Defined.isTrue() && State.Entries.size() == 1
                            ? State.Entries[0].Meaning
                            : nullptr;
    if (Only && !Only->Value && (!Only->Body.empty() || Arguments)) {
      if (Only->IsFunction && !Arguments)
        return Out.push_back({Word});
      const Items Body = substitute(*Only, Arguments.value_or(NoArguments));
      Active.push_back(Word.Word);
      Pending.push_back({.T = Word, .EndsMacro = true});
      Pending.insert(Pending.end(), Body.rbegin(), Body.rend());
      return;
    }
    Out.push_back(merge(Word, State, Arguments));
  }

  Item merge(const Token &Word, const MacroState &State,
             const std::optional<std::vector<Items>> &Arguments) {
    Number Value;
    Cond Empty = Never;
    for (const auto &[When, M] : State.Entries) {
      if (!M || (M->IsFunction && !Arguments))
        continue;
      if (M->Value) {
        addTerms(Value, Arguments ? query(Word.text(), *Arguments) : *M->Value,
                 When);
        continue;
      }
      const Items Body = substitute(*M, Arguments.value_or(NoArguments));
      Active.push_back(Word.Word);
      const Items Expanded = expand(Body);
      llvm::erase(Active, Word.Word);
      if (Expanded.empty()) {
        Empty |= When;
      } else if (Expanded.size() == 1 && Expanded[0].Value) {
        Empty |= When & Expanded[0].Empty;
        addTerms(Value, *Expanded[0].Value, When);
      } else {
        const Cond Before = std::exchange(Hole, Never);
        addTerms(Value, valueOf(Expanded), When);
        Hole = Before | (Hole & When);
      }
    }
    return {Word, Value, Empty};
  }

  Items substitute(const Macro &M, const std::vector<Items> &Arguments) {
    Items Out;
    bool Pasting = false;
    for (const auto [Index, T] : llvm::enumerate(M.Body)) {
      if (T.is(tok::hashhash)) {
        Pasting = !Out.empty();
        continue;
      }
      Items Piece{{T}};
      const auto Parameter = llvm::find(M.Parameters, T.Word);
      if (Parameter != M.Parameters.end()) {
        Piece = argument(M, Parameter - M.Parameters.begin(), Arguments);
        const bool BeforePaste =
            Index + 1 < M.Body.size() && M.Body[Index + 1].is(tok::hashhash);
        if (!Pasting && !BeforePaste)
          Piece = expand(Piece);
      }
      if (std::exchange(Pasting, false) && !Piece.empty() &&
          !Out.back().T.is(tok::comma)) {
        paste(Out.back(), Piece.front());
        Piece.erase(Piece.begin());
      }
      Steps += Piece.size();
      llvm::append_range(Out, Piece);
    }
    return Out;
  }

  Items argument(const Macro &M, size_t Position,
                 const std::vector<Items> &Arguments) {
    const bool TakesRest = M.IsVariadic && Position + 1 == M.Parameters.size();
    Items Result;
    for (size_t I = Position; I < Arguments.size(); ++I) {
      if (I > Position && !TakesRest)
        break;
      if (I > Position)
        Result.push_back({{C.Words.name(","), 0, tok::comma}});
      llvm::append_range(Result, Arguments[I]);
    }
    return Result;
  }

  void paste(Item &Left, const Item &Right) {
    const std::vector<Token> Joined = C.Words.split(textOf({Left, Right}));
    Failed |= Left.Value || Right.Value || Joined.size() != 1;
    if (!Failed)
      Left.T = Joined.front();
  }

  /// A call of something that no file here defines.
  Number query(StringRef Function, const std::vector<Items> &Arguments) {
    if (Function.starts_with("__has_include"))
      return oneIf(C.HasInclude(textOf(Arguments.front())));
    const std::string Label =
        Function.str() + "(" +
        llvm::join(llvm::map_range(Arguments, textOf), ", ") + ")";
    const bool Sanitizer = Function == "__has_feature";
    return oneIf(L.flag(Label,
                        Function.starts_with("__") ? VariableKind::Version
                                                   : VariableKind::Unknown,
                        !Sanitizer));
  }

  static bool consume(ArrayRef<Item> &Rest, tok::TokenKind Kind) {
    if (Rest.empty() || Rest.front().Value || !Rest.front().T.is(Kind))
      return false;
    Rest = Rest.drop_front();
    return true;
  }

  Number conditional(ArrayRef<Item> &Rest) {
    const auto Restore = descend();
    Number Test = binary(Rest, 0);
    if (Failed || !consume(Rest, tok::question))
      return Test;
    const Cond If = isNonzero(L, Test);
    Number Result;
    addTerms(Result, conditional(Rest), If);
    Failed |= !consume(Rest, tok::colon);
    addTerms(Result, conditional(Rest), !If);
    return Result;
  }

  Number binary(ArrayRef<Item> &Rest, int Above) {
    Number Left = unary(Rest);
    while (!Rest.empty() && !Failed) {
      const char *Operator = tok::getPunctuatorSpelling(Rest.front().T.Kind);
      if (!Operator || precedenceOf(Operator) <= Above)
        break;
      Rest = Rest.drop_front();
      const Number Right = binary(Rest, precedenceOf(Operator));
      const bool IsLogic = precedenceOf(Operator) <= precedenceOf("&&");
      if (IsLogic || Left.size() * Right.size() <= limit(Limit::ValuePairs)) {
        Left = combine(C.S, Left, Operator, Right);
        continue;
      }
      Reached = Limit::ValuePairs;
      Left = opaque(L, "a large expression " + std::to_string(L.nodeCount()),
                    VariableKind::Unknown, 0);
    }
    return Left;
  }

  Number unary(ArrayRef<Item> &Rest) {
    const auto Restore = descend();
    Failed |= Rest.empty();
    if (Failed)
      return {};
    const Item &First = Rest.consume_front();
    if (First.Value) {
      // `X + 0` is the idiom for a macro that may be empty.
      if (Rest.empty() || !Rest.front().T.is(tok::plus, tok::minus))
        Hole |= First.Empty;
      return *First.Value;
    }
    switch (First.T.Kind) {
    case tok::exclaim:
      return oneIf(!isNonzero(L, unary(Rest)));
    case tok::plus:
      return unary(Rest);
    case tok::minus:
      return combine(C.S, constant(0), "-", unary(Rest));
    case tok::tilde:
      return combine(C.S, constant(-1), "^", unary(Rest));
    case tok::l_paren: {
      Number Inner = conditional(Rest);
      Failed |= !consume(Rest, tok::r_paren);
      return Inner;
    }
    default:
      return atom(First.T);
    }
  }

  Number atom(const Token &T) {
    StringRef Text = T.text();
    if (Text.contains(UnknownName))
      return opaque(
          L, "a value from the build (" + Text.rsplit('_').second.str() + ")",
          VariableKind::Unknown, 1);
    if (uint32_t Literal = 0; C.Generated &&
                              Text.consume_front(ConditionName) &&
                              !Text.getAsInteger(10, Literal))
      return oneIf(Cond(&L, Literal));
    if (T.isWord())
      return constant(T.is(tok::kw_true) ? 1 : 0);
    const std::optional<int64_t> Value = valueOfLiteral(T);
    Failed |= !Value;
    return constant(Value.value_or(0));
  }

  const ExpressionContext &C;
  Logic &L;
  const std::vector<Items> NoArguments;
  llvm::SmallVector<Name> Active;
  size_t Steps = 0;
  unsigned Depth = 0;
};

} // namespace

Evaluation evaluate(ArrayRef<Token> Expression, const ExpressionContext &C) {
  Calculator Calc(C);
  const Number Value = Calc.valueOf(Calc.expand(itemsOf(Expression)));
  Logic &L = C.S.logic();
  if (Calc.Failed)
    return {L.flag(spell(Expression), VariableKind::Unknown), Never, false,
            Calc.Reached};
  return {isNonzero(L, Value), Calc.Hole, true, Calc.Reached};
}

} // namespace everyflag
