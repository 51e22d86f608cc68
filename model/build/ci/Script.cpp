#include "model/build/ci/Script.h"

#include "model/support/Limits.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace everyflag::ci {

size_t lengthOfPiece(StringRef Text) {
  // The characters that end the pieces which are open.
  std::string Open;
  for (size_t At = 0; At < Text.size(); ++At) {
    const char C = Text[At], Inside = Open.empty() ? '\0' : Open.back();
    const StringRef Rest = Text.drop_front(At);
    if (C == Inside)
      Open.pop_back();
    else if (Inside == '\'')
      continue;
    else if (C == '\\')
      ++At;
    else if (Rest.starts_with("${") || Rest.starts_with("$("))
      Open += Text[++At] == '{' ? '}' : ')';
    else if (C == '"' || C == '`' || (C == '\'' && Inside != '"'))
      Open += C;
    else if (C == '(' && Inside == ')')
      Open += ')';
    if (Open.empty())
      return std::min(At + 1, Text.size());
  }
  return Text.size();
}

namespace {

/// A line break is the operator `;`.
std::vector<std::string> tokensOf(StringRef Text) {
  std::vector<std::string> Result, HereDocuments;
  while (!(Text = Text.ltrim(" \t\r")).empty()) {
    if (Text.consume_front("\\\n") || Text.consume_front("\\\r\n"))
      continue;
    if (Text.starts_with("#")) {
      Text = Text.substr(Text.find('\n'));
      continue;
    }
    if (Text.consume_front("\n")) {
      for (const std::string &End : std::exchange(HereDocuments, {}))
        for (StringRef Line; !Text.empty() && Line.trim() != End;)
          std::tie(Line, Text) = Text.split('\n');
      Result.emplace_back(";");
      continue;
    }
    size_t Length = 0;
    for (const StringRef Operator :
         {"<<<", "<<-", "2>>", "&&", "||", ";;", "<<", ">>", "2>&", "1>&",
          ">&",  "&>",  "2>",  ";",  "|",  "&",  "(",  ")",  "<",   ">"})
      if (Length == 0 && Text.starts_with(Operator))
        Length = Operator.size();
    std::string Word = Text.take_front(Length).str();
    for (const bool IsOperator = Length > 0;
         !IsOperator && Length < Text.size() &&
         !StringRef(" \t\r\n;&|()<>").contains(Text[Length]);) {
      const StringRef Piece =
          Text.substr(Length, lengthOfPiece(Text.drop_front(Length)));
      Word += Piece == "\\\n" ? "" : Piece;
      Length += Piece.size();
    }
    if (!Result.empty() && llvm::is_contained({"<<", "<<-"}, Result.back()))
      HereDocuments.push_back(StringRef(Word).trim("\\'\"").str());
    Result.push_back(std::move(Word));
    Text = Text.drop_front(Length);
  }
  return Result;
}

class ScriptParser {
public:
  explicit ScriptParser(llvm::ArrayRef<std::string> Tokens) : Rest(Tokens) {}

  Statement all() {
    Statement Result;
    for (; !Rest.empty(); take())
      Result.Parts.push_back(sequence());
    return Result;
  }

private:
  StringRef next(size_t Ahead = 0) const {
    return Ahead < Rest.size() ? Rest[Ahead] : StringRef();
  }
  std::string take() {
    const StringRef Token = next();
    Rest = Rest.drop_front(Rest.empty() ? 0 : 1);
    return Token.str();
  }
  bool accept(StringRef Token) {
    const bool Found = next() == Token;
    Rest = Rest.drop_front(Found ? 1 : 0);
    return Found;
  }
  void skipBreaks() {
    while (accept(";") || accept("&"))
      ;
  }
  bool atOperator() const {
    return llvm::is_contained({"", ";", ";;", "&", "&&", "||", "|", "(", ")"},
                              next());
  }

  Statement sequence() {
    Statement Result;
    for (skipBreaks();
         !llvm::is_contained({"", "then", "elif", "else", "fi", "do", "done",
                              "esac", "}", ")", ";;"},
                             next());
         skipBreaks())
      Result.Parts.push_back(chain());
    return Result;
  }

  Statement chain() {
    Statement Result = command();
    for (size_t Links = 0; Links < limit(Limit::Nesting) &&
                           llvm::is_contained({"&&", "||", "|"}, next());
         ++Links) {
      const std::string Operator = take();
      skipBreaks();
      Statement Joined{Operator == "&&"   ? Statement::And
                       : Operator == "||" ? Statement::Or
                                          : Statement::Sequence};
      Joined.Parts.push_back(std::move(Result));
      Joined.Parts.push_back(command());
      Result = std::move(Joined);
    }
    return Result;
  }

  Statement bodyUntil(StringRef End) {
    Statement Body = sequence();
    accept(End);
    return Body;
  }

  Statement command() {
    const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    if (Depth > limit(Limit::Nesting)) {
      Rest = {};
      return {};
    }
    if (accept("!"))
      return {Statement::Not, {}, {command()}};
    if (accept("if"))
      return conditional();
    if (accept("case"))
      return choice();
    if (accept("for"))
      return loop();
    if (accept("while"))
      return {Statement::While, {}, {bodyUntil("do"), bodyUntil("done")}};
    if (accept("{"))
      return bodyUntil("}");
    if (accept("("))
      return {Statement::Subshell, {}, {bodyUntil(")")}};
    if (accept("function") ||
        (next(1) == "(" && next(2) == ")" && !next().ends_with("="))) {
      const std::string Name = take();
      if (accept("("))
        accept(")");
      skipBreaks();
      return {Statement::Function, {Name}, {command()}};
    }
    return simple();
  }

  Statement conditional() {
    Statement Result{Statement::If};
    do {
      Result.Parts.push_back(bodyUntil("then"));
      Result.Parts.push_back(sequence());
    } while (accept("elif"));
    if (accept("else"))
      Result.Parts.push_back(sequence());
    accept("fi");
    return Result;
  }

  Statement choice() {
    Statement Result{Statement::Case, {take()}};
    accept("in");
    for (skipBreaks(); !Rest.empty() && !accept("esac"); skipBreaks()) {
      std::vector<std::string> Patterns;
      accept("(");
      while (!Rest.empty() && !accept(")"))
        if (!accept("|"))
          Patterns.push_back(take());
      Result.Parts.push_back(bodyUntil(";;"));
      Result.Parts.back().Words = std::move(Patterns);
    }
    return Result;
  }

  Statement loop() {
    Statement Result{Statement::For, {take()}};
    if (!accept("in"))
      Result.Words.emplace_back("\"$@\"");
    while (!Rest.empty() && !accept("do"))
      if (!accept(";"))
        Result.Words.push_back(take());
    Result.Parts.push_back(bodyUntil("done"));
    return Result;
  }

  /// The items of `X=(a b)` become the words `X=(`, `a`, `b` and `)`.
  Statement simple() {
    Statement Result{Statement::Simple};
    if (atOperator())
      take();
    while (!atOperator()) {
      std::string Word = take();
      if (StringRef(Word).find_first_not_of("<>&12-") == StringRef::npos &&
          StringRef(Word).find_first_of("<>") != StringRef::npos) {
        const std::string Target = take();
        Result.Output = Word == ">" || Word == ">>" ? Target : Result.Output;
        continue;
      }
      const bool IsArray = Word.ends_with("=") && accept("(");
      const StringRef End = IsArray ? ")" : Word == "[[" ? "]]" : "";
      Result.Words.push_back(IsArray ? Word + "(" : Word);
      while (!End.empty() && !Rest.empty() && Result.Words.back() != End)
        if (!accept(";"))
          Result.Words.push_back(take());
    }
    return Result;
  }

  llvm::ArrayRef<std::string> Rest;
  unsigned Depth = 0;
};

} // namespace

Statement parseScript(StringRef Text) {
  return ScriptParser(tokensOf(Text)).all();
}

} // namespace everyflag::ci
