// The commands whose arguments say something: test, and the build tools.

#include "model/build/ci/Shell.h"
#include "model/packages/Package.h"
#include "model/support/NamePattern.h"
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
    if (Word.consume_front("-S") || Word.consume_front("-H")) {
      Result.Source = Argument();
    } else if (Word.consume_front("-C")) {
      Result.Scripts.push_back(Argument().str());
    } else if (Word.consume_front("-B") || Word.consume_front("-G") ||
               Word.consume_front("-A") || Word.consume_front("-T") ||
               Word.consume_front("-U")) {
      Argument();
    } else if (Word.consume_front("-D")) {
      const auto [Name, Text] = Argument().split('=');
      Result.Settings[Name.split(':').first.str()] = Text;
    } else if (Word.consume_front("--preset")) {
      Word.consume_front("=");
      Result.Preset = Argument();
    } else if (Word == StringRef(&NotKnown, 1)) {
      // It may be any number of settings, but the last word is mostly the
      // folder.
      if (At + 1 < Args.size())
        Result.Settings[{NotKnown}];
      else if (Result.Source.empty())
        Result.Source = Word;
    } else if (!Word.starts_with("-") && Result.Source.empty()) {
      Result.Source = Word;
    }
  }
  return Args.empty() ? std::nullopt : std::optional(Result);
}

static std::optional<BuildCommand>
readMakeCommand(llvm::ArrayRef<std::string> Args) {
  BuildCommand Result{"Make"};
  while (!Args.empty()) {
    StringRef Word = Args.consume_front();
    if (Word.contains("clean") || Word == "--version")
      return std::nullopt;
    if (const auto [Name, Text] = Word.split('=');
        Word.contains('=') && isVariableName(Name))
      Result.Settings[Name.str()] = Text;
    else if (Word.consume_front("-C") || Word.consume_front("--directory="))
      Result.Source = Word.empty() && !Args.empty()
                          ? StringRef(Args.consume_front())
                          : Word;
    else if (Word == "-f")
      Args = Args.drop_front(!Args.empty());
    else if (!Word.empty() && llvm::isAlpha(Word.front()))
      Result.Goals.push_back(Word.str());
  }
  static const NamePattern Chore(
      "lint|format|style|spell|^(docs?|html|latexpdf|doxygen)$");
  if (!Result.Goals.empty() && llvm::all_of(Result.Goals, [](StringRef Goal) {
        return Chore.match(Goal);
      }))
    return std::nullopt;
  return Result;
}

/// \p Args are those of python, or those of pip with `pip` before them.
static std::optional<BuildCommand>
readPythonCommand(llvm::ArrayRef<std::string> Args) {
  const bool IsModule = Args.size() > 1 && Args[0] == "-m";
  Args = Args.drop_front(IsModule);
  if (Args.empty())
    return std::nullopt;
  const StringRef Tool = llvm::sys::path::filename(Args[0]);
  const auto *Here = llvm::find_if(Args, [](StringRef Word) {
    return Word.split('[').first.rtrim('/') == ".";
  });
  const bool Builds =
      (Tool == "setup.py" && Args.size() > 1 && Args[1] != "sdist") ||
      (IsModule && Tool == "build") ||
      (Tool.starts_with("pip") && Here != Args.end() &&
       (llvm::is_contained(Args, "install") ||
        llvm::is_contained(Args, "wheel")));
  if (!Builds)
    return std::nullopt;
  BuildCommand Result{"pip"};
  for (const StringRef Word : Args)
    if (const auto [Name, Text] = Word.split("cmake.define.").second.split('=');
        !Name.empty())
      Result.Settings[Name.str()] = Text;
  return Result;
}

bool readInitialCache(StringRef Text, Pins &Settings) {
  static const llvm::Regex Set(
      "^set *\\( *([A-Za-z0-9_]+) +(\"([^\"]*)\"|([^ \"]+)) +CACHE .*\\)$",
      llvm::Regex::IgnoreCase);
  llvm::SmallVector<StringRef> Parts;
  for (StringRef Line : llvm::split(Text, '\n')) {
    Line = Line.trim();
    if (Line.empty() || Line.starts_with("#"))
      continue;
    if (!Set.match(Line, &Parts))
      return false;
    Settings.emplace(Parts[1], Parts[2].contains('$')
                                   ? std::string{NotKnown}
                                   : (Parts[3] + Parts[4]).str());
  }
  return true;
}

StringRef otherBuilderIn(llvm::ArrayRef<std::string> Words) {
  const StringRef Program = llvm::sys::path::filename(Words.front());
  const auto Has = [&](StringRef Word) {
    return llvm::is_contained(Words, Word);
  };
  const bool Builds =
      llvm::is_contained({"bazel", "bazelisk", "meson", "scons", "msbuild",
                          "cibuildwheel", "rattler-build", "conda-build"},
                         Program) ||
      (Program == "configure" && Words.front() != Program) ||
      (Program == "spack" && (Has("install") || Has("dev-build"))) ||
      (Program == "conda" && (Has("build") || Has("mambabuild"))) ||
      (Program == "ctest" && Has("-S"));
  if (Builds)
    return Program;
  static const NamePattern Script(
      "(build|configure|uberenv).*\\.(py|ps1|bat)$");
  for (const StringRef Word :
       Words.take_front(Program.starts_with("python") ? 2 : 1))
    if (Script.match(llvm::sys::path::filename(Word)))
      return llvm::sys::path::filename(Word);
  return "";
}

std::optional<BuildCommand>
readBuildCommand(llvm::ArrayRef<std::string> Words) {
  const StringRef Program = llvm::sys::path::filename(Words.front());
  if (Program == "cmake" || Program == "cmake3" || Program == "cmake.exe")
    return readCMakeCommand(Words.drop_front());
  if (Program == "make" || Program == "gmake")
    return readMakeCommand(Words.drop_front());
  if (Program.starts_with("python") || Program == "pip" || Program == "pip3")
    return readPythonCommand(Words.drop_front(Program.starts_with("python")));
  return std::nullopt;
}

} // namespace everyflag::ci
