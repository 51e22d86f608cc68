#include "model/build/cmake/Syntax.h"

#include "model/support/Limits.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag::cmake {
namespace {

class Parser {
public:
  explicit Parser(StringRef Text) : Rest(Text) {}

  ParsedFile run() {
    ParsedFile File;
    if (const auto Stray = block(File.Commands, 0))
      fail(Stray->Line, Stray->Name + "() has no block to belong to");
    File.Error = Error;
    return File;
  }

private:
  void fail(unsigned At, const std::string &Message) {
    if (!Error)
      Error = {At, Message};
    Rest = "";
  }

  StringRef take(size_t Count) {
    const StringRef Taken = Rest.take_front(Count);
    Line += Taken.count('\n');
    Rest = Rest.drop_front(Taken.size());
    return Taken;
  }

  /// Reads `[==[ ... ]==]`, if that comes next.
  std::optional<StringRef> bracket() {
    const size_t Second = Rest.find_first_not_of('=', 1);
    if (!Rest.starts_with("[") || !Rest.substr(Second).starts_with("["))
      return std::nullopt;
    const std::string Closer = "]" + std::string(Second - 1, '=') + "]";
    const size_t End = Rest.find(Closer, Second);
    if (End == StringRef::npos) {
      fail(Line, "this bracket is never closed with " + Closer);
      return "";
    }
    StringRef Text = take(End + Closer.size()).slice(Second + 1, End);
    Text.consume_front("\r");
    Text.consume_front("\n");
    return Text;
  }

  void skipSpace() {
    while (true) {
      take(Rest.find_first_not_of(" \t\r\n"));
      if (!Rest.consume_front("#"))
        return;
      if (!bracket())
        take(Rest.find('\n'));
    }
  }

  /// The length of the quoted text at \p From, quotes included; 0 if unclosed.
  size_t quotedLength(size_t From) const {
    for (size_t I = From + 1; I < Rest.size(); I += Rest[I] == '\\' ? 2 : 1)
      if (Rest[I] == '"')
        return I + 1 - From;
    return 0;
  }

  size_t unquotedLength() const {
    size_t I = 0;
    while (I < Rest.size() && !StringRef(" \t\r\n()#").contains(Rest[I])) {
      const StringRef Here = Rest.substr(I);
      // CMake still accepts -DX="a b" and $(MAKE_VARIABLE) as one argument.
      if (Here.starts_with("\"")) {
        const size_t Length = quotedLength(I);
        if (Length == 0 || Here.take_front(Length).contains('\n'))
          break;
        I += Length;
      } else if (Here.starts_with("$(") &&
                 Here.substr(2).drop_while(isNameCharacter).starts_with(")")) {
        I += Here.find(')') + 1;
      } else {
        I += Here.starts_with("\\") ? 2 : 1;
      }
    }
    return I;
  }

  static bool isNameCharacter(char C) { return llvm::isAlnum(C) || C == '_'; }

  static std::string withUnixLineEnds(StringRef Text) {
    return llvm::join(llvm::split(Text, "\r\n"), "\n");
  }

  void arguments(Command &C) {
    for (unsigned Depth = 1;;) {
      skipSpace();
      if (Rest.empty())
        return fail(C.Line, C.Name + "( is never closed");
      if (Rest.front() == '(' || Rest.front() == ')') {
        Depth += Rest.front() == '(' ? 1 : -1;
        const StringRef Parenthesis = take(1);
        if (Depth == 0)
          return;
        C.Arguments.push_back({Argument::Unquoted, Parenthesis.str()});
      } else if (const auto Text = bracket()) {
        C.Arguments.push_back({Argument::Bracket, withUnixLineEnds(*Text)});
      } else if (Rest.front() != '"') {
        C.Arguments.push_back(
            {Argument::Unquoted, take(unquotedLength()).str()});
      } else if (const size_t Length = quotedLength(0)) {
        C.Arguments.push_back(
            {Argument::Quoted,
             withUnixLineEnds(take(Length).drop_front().drop_back())});
      } else {
        return fail(Line, "this quote is never closed");
      }
    }
  }

  std::optional<Command> command() {
    skipSpace();
    if (Rest.empty())
      return std::nullopt;
    Command C{Rest.take_while(isNameCharacter).lower(), {}, Line};
    const StringRef Found = Rest.take_until(llvm::isSpace).take_front(40);
    take(C.Name.size());
    take(Rest.find_first_not_of(" \t"));
    if (C.Name.empty() || !Rest.consume_front("(")) {
      fail(C.Line, "expected a command, found '" + Found.str() + "'");
      return std::nullopt;
    }
    arguments(C);
    return C;
  }

  /// Fills in the body of \p C. An `if` becomes the parent of its arms.
  void body(Command &C, unsigned Depth) {
    if (Depth > limit(Limit::Nesting))
      return fail(C.Line, "blocks are nested more than " +
                              std::to_string(limit(Limit::Nesting)) + " deep" +
                              howToLift(Limit::Nesting));
    std::optional<Command> End;
    if (C.Name != "if") {
      End = block(C.Body, Depth);
    } else {
      for (End = C; End && !StringRef(End->Name).starts_with("end");) {
        C.Body.push_back(std::move(*End));
        End = block(C.Body.back().Body, Depth);
      }
    }
    if (!End || End->Name != "end" + C.Name)
      fail(C.Line, C.Name + "() has no end" + C.Name + "()");
  }

  /// Reads commands up to one that ends a block or an arm, and returns that.
  std::optional<Command> block(std::vector<Command> &Out, unsigned Depth) {
    static constexpr std::array Blocks{"if",       "foreach", "while",
                                       "function", "macro",   "block"};
    while (auto C = command()) {
      StringRef Opener = C->Name;
      if (Opener == "else" || Opener == "elseif" ||
          (Opener.consume_front("end") && llvm::is_contained(Blocks, Opener)))
        return C;
      if (llvm::is_contained(Blocks, C->Name))
        body(*C, Depth + 1);
      Out.push_back(std::move(*C));
    }
    return std::nullopt;
  }

  StringRef Rest;
  unsigned Line = 1;
  std::optional<SyntaxError> Error;
};

} // namespace

ParsedFile parse(StringRef Text) { return Parser(Text).run(); }

} // namespace everyflag::cmake
