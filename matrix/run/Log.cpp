#include "matrix/run/Log.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using llvm::Regex;
using llvm::StringRef;

namespace everyflag {

using Groups = llvm::SmallVector<StringRef, 8>;

std::string plainText(StringRef Text) {
  std::string Result;
  while (!Text.empty()) {
    if (Text.consume_front("\x1b[")) {
      Text = Text.drop_until(llvm::isAlpha).substr(1);
    } else if (Text.consume_front("\u2018") || Text.consume_front("\u2019")) {
      Result += '\'';
    } else {
      Result += Text.front();
      Text = Text.drop_front();
    }
  }
  return Result;
}

std::optional<std::string> capture(StringRef Pattern, StringRef Text) {
  Groups Found;
  if (!Regex(Pattern, Regex::Newline).match(Text, &Found))
    return std::nullopt;
  const auto *First = llvm::find_if(llvm::drop_begin(Found),
                                    [](StringRef G) { return !G.empty(); });
  return (First == Found.end() ? Found.front() : *First).str();
}

static Place placeOf(StringRef File, StringRef Line) {
  Place Result{File.str()};
  llvm::to_integer(Line, Result.Line, 10);
  return Result;
}

/// CMake indents its message under the heading; the first paragraph says most.
static std::string paragraph(llvm::ArrayRef<StringRef> Lines) {
  llvm::SmallVector<StringRef> Words;
  for (const StringRef Line : Lines) {
    const bool Goes = !Words.empty() && Words.back().ends_with(":");
    if (!Line.starts_with(" ") && !(Line.empty() && (Goes || Words.empty())))
      break;
    llvm::SplitString(Line, Words);
  }
  return llvm::join(Words, " ");
}

static std::optional<LoggedError> errorAt(llvm::ArrayRef<StringRef> Lines) {
  static const Regex Compiler(
      "^([^:]+)(:([0-9]+)(:[0-9]+)?|\\(([0-9]+)\\)): "
      "(fatal |catastrophic )?error( #[0-9]+(-D)?)?: (.*)");
  static const Regex CMake("^CMake Error( at (.*):([0-9]+)| in )?[^:]*:(.*)");
  static const Regex Make("^([^:]+):([0-9]+): \\*\\*\\* (.*)\\.  Stop\\.");
  static const Regex Python("^ +([A-Z][A-Za-z]*Error: .*)");
  static const Regex Linker(
      "(undefined (reference to|symbol:) .*|multiple definition of [^;]*|"
      "duplicate symbol: .*|cannot find -l[^ :]*|unable to find library .*|"
      "nvlink (error|fatal).*|relocation [^ ]* against .*)");
  static const Regex Other(
      "^(g?make(\\[[0-9]+\\])?: \\*\\*\\* (No .*)\\.(  Stop\\.)$|"
      "g?make(\\[[0-9]+\\])?: ([^*].*: (No such file|Command not found).*)|"
      "[^ ]+: (line )?[0-9]+: (eval: )?(.*(not found|No such file.*))$|"
      "([^ ]+(: (fatal )?error| fatal *| error *): .*)|(env: .*))");
  const StringRef Line = Lines.front();
  Groups G;
  if (Line.starts_with("CMake Error") && CMake.match(Line, &G))
    return LoggedError{
        placeOf(G[2], G[3]), "",
        StringRef(G[4].str() + " " + paragraph(Lines.drop_front()))
            .trim()
            .str()};
  // pip indents the output of the build.
  if (Compiler.match(Line.ltrim(), &G))
    return LoggedError{placeOf(G[1], G[3].empty() ? G[5] : G[3]), "",
                       G[9].str()};
  if (Make.match(Line, &G))
    return LoggedError{placeOf(G[1], G[2]), "", G[3].str()};
  if (Python.match(Line, &G))
    return LoggedError{{}, "", G[1].str()};
  if (Linker.match(Line, &G))
    return LoggedError{{}, "", G[1].str(), true};
  if (Other.match(Line, &G))
    for (const unsigned Index : {3, 6, 10, 12, 15})
      if (!G[Index].empty())
        return LoggedError{
            {}, "", G[Index].str(), Line.starts_with("collect2")};
  return std::nullopt;
}

std::vector<LoggedError> errorsIn(StringRef Log) {
  constexpr size_t MaxErrors = 200, MaxLine = 2000;
  static constexpr std::array Signs{
      "rror",  "fatal",   "***",       "undefined ", "definition", "duplicate",
      "find ", "No such", "not found", "relocation", "env: "};
  llvm::SmallVector<StringRef> Lines;
  for (const StringRef Line : llvm::split(Log, '\n'))
    Lines.push_back(Line.take_front(MaxLine).rtrim());
  std::vector<LoggedError> Result;
  std::vector<StringRef> Folders{""};
  for (size_t At = 0; At < Lines.size() && Result.size() < MaxErrors; ++At) {
    const StringRef Line = Lines[At];
    if (const StringRef Entered = Line.split(": Entering directory '").second;
        !Entered.empty())
      Folders.push_back(Entered.drop_back());
    else if (Line.contains(": Leaving directory '") && Folders.size() > 1)
      Folders.pop_back();
    else if (llvm::any_of(Signs, [&](StringRef S) { return Line.contains(S); }))
      if (auto Found = errorAt(llvm::ArrayRef(Lines).drop_front(At))) {
        Found->Folder = Folders.back();
        Result.push_back(std::move(*Found));
      }
  }
  return Result;
}

std::vector<FailedTest> failedTestsIn(StringRef Log) {
  static const Regex Verdict("^ *[0-9]+/[0-9]+ Test +#[0-9]+: (.*[^.]) \\.+");
  std::vector<FailedTest> Result;
  bool Inside = false;
  for (const StringRef Line : llvm::split(Log, '\n')) {
    Groups G;
    if (Line.contains(" Test ") && Verdict.match(Line, &G)) {
      Inside = Line.contains("***") && !Line.contains("***Skipped") &&
               !Line.contains("(Disabled)");
      if (Inside)
        Result.push_back({G[1].str(), StringRef(Line.end(), 0)});
    } else if (Inside) {
      StringRef &Output = Result.back().Output;
      Output = StringRef(Output.begin(), Line.end() - Output.begin());
    }
  }
  return Result;
}

} // namespace everyflag
