// Reads a package config as its users would run it. They have none of the
// build's variables or targets, only what `@...@` has put into the text.

#include "model/build/cmake/Commands.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace everyflag::cmake {
namespace {

/// Where an answer is not known, the config is taken to do all that it can.
class ConfigReader {
public:
  ConfigReader(Interpreter &I, PackageConfig &Out) : I(I), R(I.R), Out(Out) {}

  void readFile(const std::string &Path, Cond When) {
    static const llvm::Regex Alone("^[ \t]*@([A-Za-z0-9_]+)@[ \t\r]*$");
    const auto Source = llvm::expectedToOptional(R.Files.read(Path));
    if (!Source || !Open.insert(Path).second) {
      doubt("the config " + path::filename(Path) + " cannot be read",
            Source ? Never : When);
      return;
    }
    std::string Text;
    for (const StringRef Line : llvm::split(*Source, '\n')) {
      llvm::SmallVector<StringRef, 2> Found;
      Text += Alone.match(Line, &Found)
                  ? "everyflag_code(" + Found[1].str() + ")\n"
                  : Line.str() + "\n";
    }
    const ParsedFile Parsed = parse(Text);
    doubt("the config " + path::filename(Path) + " cannot be parsed",
          Parsed.Error ? When : Never);
    readBlock(Parsed.Commands, When);
  }

private:
  void doubt(const llvm::Twine &Reason, Cond When) {
    addUncertainty(Out.Unread,
                   {Out.Template, Reason.str(), Facts::Packages, When});
  }

  /// Nothing if it rests on what only the user's CMake knows.
  std::optional<Value> valueOf(const Argument &A) {
    const StringRef Text = A.Text;
    if (!Text.contains("${"))
      return Text.contains('@') ? configureLine(I, Text, true) : literal(Text);
    const StringRef Name = Text.drop_front(2).drop_back();
    return Text.starts_with("${") && Known.contains(Name) ? Known[Name]
                                                          : std::nullopt;
  }

  std::optional<Cond> exactly(llvm::ArrayRef<Argument> Test) {
    static const llvm::Regex Keyword("^(NOT|AND|OR|[()]|(STR|VERSION_)?(EQUAL|"
                                     "LESS|GREATER)(_EQUAL)?|MATCHES)$");
    std::vector<Operand> Args;
    bool Compared = false;
    for (const Argument &A : Test) {
      const bool Bare = A.Kind == Argument::Unquoted;
      if (Bare && Keyword.match(A.Text)) {
        Args.push_back({literal(A.Text), false, true});
        Compared = A.Text.size() > 3;
        continue;
      }
      const bool IsName =
          Bare && StringRef(A.Text).find_first_of("@$") == StringRef::npos;
      std::optional<Value> Text = valueOf(A);
      if (IsName && (Known.contains(A.Text) || !Compared))
        Text = Known.lookup(A.Text);
      if (!Text)
        return std::nullopt;
      Args.push_back({std::move(*Text), true});
    }
    return I.evaluate(Args);
  }

  /// Holds at least where the test does.
  Cond atMost(llvm::ArrayRef<Argument> Test) {
    const auto Is = [](StringRef Word) {
      return [=](const Argument &A) { return A.Text == Word; };
    };
    if (llvm::any_of(Test, Is("OR")) || llvm::any_of(Test, Is("(")))
      return Always;
    Cond Result = Always;
    while (!Test.empty()) {
      const auto Part = Test.take_until(Is("AND"));
      Result &= exactly(Part).value_or(Always);
      Test = Test.drop_front(std::min(Part.size() + 1, Test.size()));
    }
    return Result;
  }

  void readIf(const Command &C, Cond When) {
    for (const Command &Arm : C.Body) {
      const auto Test = Arm.Name == "else" ? Always : exactly(Arm.Arguments);
      const bool WasSure = std::exchange(Sure, Sure && Test);
      readBlock(Arm.Body, When & Test.value_or(atMost(Arm.Arguments)));
      // After a test that is not known, no later arm is sure either.
      When = When - Test.value_or(Never);
      Sure &= WasSure;
    }
  }

  void provide(const std::optional<Value> &Names, Cond When) {
    const StringRef Reason =
        "the config finds a package whose name is not known";
    doubt(Reason, Names ? Never : When);
    for (const Element &E : Names.value_or(Value())) {
      doubt(Reason, Symbols::in(E.Text) ? When & E.When : Never);
      Out.Provides.push_back({When & E.When, E.Text});
    }
  }

  /// Code that the build has put together counts with each of its words.
  void readCode(StringRef Variable, Cond When) {
    if (Variable == "PACKAGE_INIT")
      return;
    doubt("the config runs the code in " + Variable + ", which is not known",
          R.Model.Variables.contains(Variable) ? Never : When);
    provide(R.split(I.Vars.get(Variable), " \t\n()\""), When);
  }

  void include(StringRef Spelling, Cond When) {
    static const llvm::Regex Harmless(
        "^(CMake|Check|Find|GNU)[A-Za-z]*$|targets?|export|version",
        llvm::Regex::IgnoreCase);
    const StringRef Name = path::filename(Spelling);
    Out.Includes.push_back({When, Name.str()});
    for (const std::string &File : R.Files.files())
      if (path::filename(File) == Name ||
          path::filename(File) == Name.str() + ".in")
        return readFile(File, When);
    if (Name.starts_with("Find"))
      provide(literal(Name.drop_front(4).split('.').first), When);
    doubt("the config includes " + Name + ", which is not in the project",
          Harmless.match(Name) ? Never : When);
  }

  void readBlock(llvm::ArrayRef<Command> Commands, Cond When) {
    for (const Command &C : Commands) {
      const bool WasSure = Sure;
      if (C.Name == "if") {
        readIf(C, When);
      } else if (!C.Body.empty()) {
        Sure = false;
        readBlock(C.Body, When);
      } else if (!C.Arguments.empty()) {
        readCommand(C, When);
      }
      Sure = WasSure;
    }
  }

  void readCommand(const Command &C, Cond When) {
    const StringRef Name = C.Name, First = C.Arguments[0].Text;
    if (Name == "set") {
      const auto Text =
          C.Arguments.size() == 2 ? valueOf(C.Arguments[1]) : std::nullopt;
      Known[First] = Sure && When.isTrue() ? Text : std::nullopt;
    } else if (Name == "everyflag_code") {
      readCode(First, When);
    } else if (Name == "include") {
      include(First, When);
    } else if (Name == "add_library" || Name.starts_with("pkg_") ||
               (Name.contains("find") &&
                (Name.contains("pack") || Name.contains("dep")))) {
      provide(valueOf(C.Arguments[0]), When);
    }
  }

  Interpreter &I;
  Reading &R;
  PackageConfig &Out;
  llvm::StringMap<std::optional<Value>> Known;
  llvm::StringSet<> Open;
  /// Whether the current command runs just where its condition says.
  bool Sure = true;
};

} // namespace

void readPackageConfig(Interpreter &I, const std::string &From, StringRef To) {
  if (!I.R.Surveyed.Complete ||
      (!To.ends_with("Config.cmake") && !To.ends_with("-config.cmake")))
    return;
  PackageConfig &Config = I.Project.Configs.emplace_back();
  Config.Template = {From};
  Config.Installed = I.R.Path;
  ConfigReader(I, Config).readFile(From, Always);
}

} // namespace everyflag::cmake
