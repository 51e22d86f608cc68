#include "model/build/ci/GitHubExpression.h"

#include "model/build/ci/Job.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace everyflag::ci {
namespace {

/// Every value is kept as the text that it prints as.
class ExpressionReader {
public:
  ExpressionReader(StringRef Text, const Yaml &Contexts)
      : Rest(Text), Contexts(Contexts) {}

  std::string all() {
    const std::string Result = either();
    return Rest.trim().empty() ? Result : unknown();
  }

  static bool isKnown(StringRef Text) { return !Text.contains(NotKnown); }
  static bool isFalse(StringRef Text) {
    return Text.empty() || Text == "false" || Text == "0";
  }

private:
  static std::string unknown() { return {NotKnown}; }
  static std::string truth(bool Holds) { return Holds ? "true" : "false"; }

  bool accept(StringRef Token) {
    Rest = Rest.ltrim();
    return Rest.consume_front(Token);
  }

  std::string either() {
    std::string Left = both();
    while (accept("||"))
      if (std::string Right = both(); isFalse(Left))
        Left = std::move(Right);
    return Left;
  }

  std::string both() {
    std::string Left = comparison();
    while (accept("&&"))
      if (std::string Right = comparison();
          !isFalse(Left) && (isKnown(Left) || isFalse(Right)))
        Left = std::move(Right);
    return Left;
  }

  std::string comparison() {
    std::string Left = operand();
    const bool Equal = accept("==");
    if (!Equal && !accept("!="))
      return Left;
    const std::string Right = operand();
    return isKnown(Left + Right)
               ? truth(StringRef(Left).equals_insensitive(Right) == Equal)
               : unknown();
  }

  std::string operand() {
    const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    if (Depth > limit(Limit::Nesting))
      return unknown();
    if (accept("!")) {
      const std::string Inner = operand();
      return isKnown(Inner) ? truth(isFalse(Inner)) : Inner;
    }
    if (accept("(")) {
      const std::string Inner = either();
      return accept(")") ? Inner : unknown();
    }
    if (accept("'")) {
      StringRef Text;
      std::tie(Text, Rest) = Rest.split('\'');
      return Text.str();
    }
    const StringRef Word = Rest.take_while([](char C) {
      return llvm::isAlnum(C) || StringRef("_-.").contains(C);
    });
    Rest = Rest.drop_front(Word.size());
    if (accept("("))
      return call(Word);
    if (Word == "true" || Word == "false" || llvm::all_of(Word, llvm::isDigit))
      return Word.str();
    const Yaml *Found = &Contexts;
    for (const StringRef Part : llvm::split(Word, '.'))
      Found = &(*Found)[Part];
    return Contexts[Word.split('.').first] && Found->Items.empty() ? Found->Text
                                                                   : unknown();
  }

  std::string call(StringRef Function) {
    std::vector<std::string> Args;
    do
      Args.push_back(either());
    while (accept(","));
    if (!accept(")") || !llvm::all_of(Args, isKnown))
      return unknown();
    if (Function == "format") {
      for (size_t At = 1; At < Args.size(); ++At)
        Args[0] = llvm::join(
            llvm::split(Args[0], "{" + std::to_string(At - 1) + "}"), Args[At]);
      return Args[0];
    }
    const StringRef Text = Args[0], Part = Args.back();
    if (Function == "contains")
      return truth(Text.contains_insensitive(Part));
    if (Function == "startsWith")
      return truth(Text.starts_with_insensitive(Part));
    if (Function == "endsWith")
      return truth(Text.ends_with_insensitive(Part));
    return unknown();
  }

  StringRef Rest;
  const Yaml &Contexts;
  unsigned Depth = 0;
};

} // namespace

std::string substitute(StringRef Text, const Yaml &Contexts) {
  std::string Result;
  while (Text.contains("${{")) {
    const auto [Before, After] = Text.split("${{");
    const auto [Expression, Rest] = After.split("}}");
    Result += Before.str() + ExpressionReader(Expression, Contexts).all();
    Text = Rest;
  }
  return Result + Text.str();
}

bool mayHold(StringRef Condition, const Yaml &Contexts) {
  return Condition.empty() ||
         !ExpressionReader::isFalse(
             Condition.contains("${{")
                 ? substitute(Condition.trim(), Contexts)
                 : ExpressionReader(Condition, Contexts).all());
}

} // namespace everyflag::ci
