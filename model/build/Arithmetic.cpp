#include "model/build/Arithmetic.h"

#include "llvm/ADT/StringSwitch.h"

using llvm::StringRef;

namespace everyflag {

int precedenceOf(StringRef Operator) {
  return llvm::StringSwitch<int>(Operator)
      .Case("||", 1)
      .Case("&&", 2)
      .Case("|", 3)
      .Case("^", 4)
      .Case("&", 5)
      .Cases({"==", "!="}, 6)
      .Cases({"<", ">", "<=", ">="}, 7)
      .Cases({"<<", ">>"}, 8)
      .Cases({"+", "-"}, 9)
      .Cases({"*", "/", "%"}, 10)
      .Default(0);
}

std::optional<int64_t> applyOperator(int64_t A, StringRef Operator, int64_t B) {
  if (Operator == "/" || Operator == "%") {
    if (B == 0 || (B == -1 && A == INT64_MIN))
      return std::nullopt;
    return Operator == "/" ? A / B : A % B;
  }
  const auto X = static_cast<uint64_t>(A), Y = static_cast<uint64_t>(B);
  const auto Bit = [](bool Holds) { return Holds ? 1U : 0U; };
  return static_cast<int64_t>(llvm::StringSwitch<uint64_t>(Operator)
                                  .Case("+", X + Y)
                                  .Case("-", X - Y)
                                  .Case("*", X * Y)
                                  .Case("&", X & Y)
                                  .Case("|", X | Y)
                                  .Case("^", X ^ Y)
                                  .Case("<<", X << (Y % 64))
                                  .Case(">>", A >> (Y % 64))
                                  .Case("==", Bit(A == B))
                                  .Case("!=", Bit(A != B))
                                  .Case("<", Bit(A < B))
                                  .Case(">", Bit(A > B))
                                  .Case("<=", Bit(A <= B))
                                  .Case(">=", Bit(A >= B))
                                  .Case("&&", Bit(A != 0 && B != 0))
                                  .Default(Bit(A != 0 || B != 0)));
}

static std::optional<int64_t> readBinary(StringRef &Text, int Above);

static std::optional<int64_t> readUnary(StringRef &Text) {
  Text = Text.ltrim();
  if (Text.consume_front("(")) {
    const auto Inner = readBinary(Text, 0);
    return Text.consume_front(")") ? Inner : std::nullopt;
  }
  if (Text.find_first_of("+-~") == 0) {
    const StringRef Sign = Text.take_front();
    Text = Text.drop_front();
    const auto Inner = readUnary(Text);
    if (!Inner)
      return Inner;
    return Sign == "~" ? ~*Inner : applyOperator(0, Sign, *Inner);
  }
  int64_t Number = 0;
  if (Text.consumeInteger(Text.consume_front("0x") ? 16 : 10, Number))
    return std::nullopt;
  return Number;
}

static std::optional<int64_t> readBinary(StringRef &Text, int Above) {
  for (auto Left = readUnary(Text);;) {
    Text = Text.ltrim();
    const StringRef Operator =
        Text.take_front(precedenceOf(Text.take_front(2)) ? 2 : 1);
    if (!Left || precedenceOf(Operator) <= Above)
      return Left;
    Text = Text.drop_front(Operator.size());
    const auto Right = readBinary(Text, precedenceOf(Operator));
    Left = Right ? applyOperator(*Left, Operator, *Right) : std::nullopt;
  }
}

std::optional<int64_t> evaluateArithmetic(StringRef Text) {
  const auto Result = readBinary(Text, 0);
  return Text.empty() ? Result : std::nullopt;
}

} // namespace everyflag
