// The commands whose arguments say something: test, cmake and make.

#include "model/build/ci/Shell.h"
#include "model/packages/Package.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag::ci {

static std::optional<bool> compareWords(StringRef A, StringRef Operator,
                                        StringRef B) {
  if (Operator == "=" || Operator == "==" || Operator == "!=")
    return Globs{{B.str()}}.match(A) == (Operator != "!=");
  int64_t X = 0, Y = 0;
  if (A.getAsInteger(10, X) || B.getAsInteger(10, Y))
    return std::nullopt;
  for (const auto &[Name, Holds] : {std::pair("-eq", X == Y),
                                    {"-ne", X != Y},
                                    {"-lt", X < Y},
                                    {"-le", X <= Y},
                                    {"-gt", X > Y},
                                    {"-ge", X >= Y}})
    if (Operator == Name)
      return Holds;
  return std::nullopt;
}

std::optional<bool> evaluateTest(llvm::ArrayRef<std::string> Words) {
  if (Words.size() > limit(Limit::Nesting))
    return std::nullopt;
  for (const StringRef Operator : {"||", "-o", "&&", "-a"})
    if (const auto *At = llvm::find(Words, Operator); At != Words.end()) {
      const bool Decides = Operator == "||" || Operator == "-o";
      const auto Left = evaluateTest({Words.begin(), At}),
                 Right = evaluateTest({At + 1, Words.end()});
      if (Left == Decides || Right == Decides)
        return Decides;
      return Left ? Right : Left;
    }
  if (Words.size() > 1 && Words[0] == "!") {
    const auto Inner = evaluateTest(Words.drop_front());
    return Inner ? std::optional(!*Inner) : std::nullopt;
  }
  if (Words.size() > 3 || llvm::any_of(Words, [](StringRef Word) {
        return Word.contains(NotKnown);
      }))
    return std::nullopt;
  if (Words.size() == 3)
    return compareWords(Words[0], Words[1], Words[2]);
  if (Words.size() < 2)
    return !Words.empty() && !Words[0].empty();
  if (Words[0] == "-n" || Words[0] == "-z")
    return Words[1].empty() == (Words[0] == "-z");
  return std::nullopt;
}

static std::optional<BuildCommand>
readCMakeCommand(llvm::ArrayRef<std::string> Args) {
  BuildCommand Result{"CMake"};
  for (size_t At = 0; At < Args.size(); ++At) {
    StringRef Word = Args[At];
    const auto Argument = [&] {
      return Word.empty() && At + 1 < Args.size() ? StringRef(Args[++At])
                                                  : Word;
    };
    if (llvm::is_contained(
            {"--build", "--install", "--version", "--help", "-E", "-P"}, Word))
      return std::nullopt;
    if (Word.consume_front("-D")) {
      const auto [Name, Text] = Argument().split('=');
      Result.Settings[Name.split(':').first.str()] = Text;
    } else if (Word.consume_front("--preset")) {
      Word.consume_front("=");
      Result.Preset = Argument();
    } else if (Word.starts_with("-C") || Word == StringRef(&NotKnown, 1)) {
      // A file of settings, or a word that may be any number of them. The last
      // word is mostly the source folder.
      const bool IsFolder =
          At + 1 == Args.size() ||
          (At > 0 && llvm::is_contained({"-S", "-B", "-G"}, Args[At - 1]));
      if (!IsFolder)
        Result.Settings[{NotKnown}];
    }
  }
  return Args.empty() ? std::nullopt : std::optional(Result);
}

static std::optional<BuildCommand>
readMakeCommand(llvm::ArrayRef<std::string> Args) {
  BuildCommand Result{"Make"};
  for (const StringRef Word : Args) {
    if (Word.contains("clean") || Word == "--version")
      return std::nullopt;
    if (const auto [Name, Text] = Word.split('=');
        Word.contains('=') && isVariableName(Name))
      Result.Settings[Name.str()] = Text;
  }
  return Result;
}

std::optional<BuildCommand>
readBuildCommand(llvm::ArrayRef<std::string> Words) {
  const StringRef Program = llvm::sys::path::filename(Words.front());
  if (Program == "cmake" || Program == "cmake3" || Program == "cmake.exe")
    return readCMakeCommand(Words.drop_front());
  if (Program == "make" || Program == "gmake")
    return readMakeCommand(Words.drop_front());
  return std::nullopt;
}

} // namespace everyflag::ci
