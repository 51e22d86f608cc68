#include "model/build/Machine.h"
#include "model/build/Options.h"
#include "model/build/python/Library.h"
#include "model/support/NamePattern.h"

using llvm::StringRef;

namespace everyflag::python {

bool isEnvironment(const Atom &A) {
  return A.Is == Type::External && A.Text == "os.environ";
}

/// The variable as the user may have set it, with no choice where it is not.
static Term passedByUser(Reading &R, const std::string &Name,
                         const Atom &Default) {
  // PyTorch and pip read some of these too, and 1 is no value for them.
  static const NamePattern NoSwitch(
      "(^|_)(ARCHS?|ARGS|JOBS|LIST|NAME|PACKAGE|TAG|THREADS|VERSION)$");
  R.Surveyed.Variables[Name].Pasted |= NoSwitch.match(Name);
  // Where a script tells "1" from unset, a third value is a third case.
  if (Usage &U = R.Surveyed.Variables[Name];
      R.Surveyed.Complete && U.TestedAsBoolean &&
      U.Words == std::vector<std::string>{"1"})
    U.addWord("0");
  std::string Usual = Default.isPlain() ? Default.Text : "";
  if (Default.Is == Type::Int)
    Usual = std::to_string(Default.Number);
  // With several defaults, none of the values is the same as leaving it unset.
  Usage &Defaults = R.Surveyed.Variables["the defaults of " + Name];
  if (!R.Surveyed.Complete && !Usual.empty())
    Defaults.addWord(Usual);
  if (R.Surveyed.Complete && Defaults.Words.size() > 1) {
    for (const std::string &Word : Defaults.Words)
      R.Surveyed.Variables[Name].addWord(Word);
    Usual.clear();
  }
  Setting Passed = declareString(R, Name, literal(Usual), true);
  // A path, a tool or a list of flags is no option, but may still be set.
  if (Passed.Given.isFalse()) {
    const std::string Text = R.Syms.probe("$" + Name, false);
    Passed = {literal(Text), R.Syms.isSet(Text)};
  }
  Term Result;
  for (const Element &E : R.strings(Passed.Text))
    addChoices(Result, text(E.Text), E.When & Passed.Given);
  return Result;
}

Term environmentValue(Interpreter &I, const Atom &Name, const Atom &Default) {
  if (!Name.isPlain())
    return I.unknown("getenv", Name);
  Term Result = I.entry(I.Environment, Name);
  if (const Cond Untouched = !whereAny(Result); I.R.possible(Untouched))
    addChoices(Result, passedByUser(I.R, Name.Text, Default), Untouched);
  llvm::erase_if(Result, [](auto &C) { return C.What.Is == Type::None; });
  return pick(whereAny(Result), Result, only(Default));
}

static Outcome readEnvironment(const Call &C) {
  Term Result = environmentValue(C.I, C(0, "key"), C(1, "default"));
  if (C.verb() == "setdefault" || C.verb() == "pop")
    C.I.setEntry(C.I.Environment, C(0), C.verb() == "pop" ? none() : Result);
  return Result;
}

static Outcome onPlatform(const Call &C, StringRef Linux, StringRef Windows,
                          StringRef Darwin) {
  Logic &L = C.I.R.L;
  return pick(platformIs(L, "Linux"), text(Linux),
              pick(platformIs(L, "Windows"), text(Windows), text(Darwin)));
}

static Outcome processor(const Call &C) {
  Logic &L = C.I.R.L;
  Term Result;
  for (const StringRef Name : processorNames()) {
    const bool IsArm = Name == "aarch64";
    addChoices(
        Result,
        *onPlatform(C, Name, IsArm ? "ARM64" : "AMD64", IsArm ? "arm64" : Name),
        processorIs(L, Name));
  }
  return Result;
}

static Outcome runCommand(const Call &C) {
  std::string Line;
  for (const Choice &Word :
       C(0).Is == Type::List ? C.I.itemsOf(only(C(0))) : only(C(0, "args")))
    Line += C.I.R.Syms.display(C.I.spell(Word.What)) + " ";
  // A command whose output is taken only answers a question, and git fetches
  // submodules, which are known to be absent.
  if (C.Named.contains("stdout") || C.Named.contains("capture_output") ||
      Line.starts_with("git "))
    return std::nullopt;
  C.I.R.skip("the script runs a command, which may write sources",
             Facts::Sources | Facts::SourceText);
  return std::nullopt;
}

Handlers hostValues() {
  using C = const Call &;
  static const std::array Table{
      Handler{"sys.platform",
              [](C X) { return onPlatform(X, "linux", "win32", "darwin"); }},
      Handler{"os.name",
              [](C X) { return onPlatform(X, "posix", "nt", "posix"); }},
      Handler{"os.sep os.path.sep", [](C) -> Outcome { return text("/"); }},
      Handler{"sys.path", [](C X) -> Outcome { return X.I.ImportFolders; }},
      Handler{"sys.argv",
              [](C X) -> Outcome {
                Term Words = text("setup.py");
                llvm::append_range(Words, X.I.itemsOf(X.I.unknown(X.Name)));
                return X.I.list(Words);
              }},
      Handler{"typing.TYPE_CHECKING",
              [](C) -> Outcome { return boolean(Never); }},
  };
  return Table;
}

Handlers hostFunctions() {
  using C = const Call &;
  static const std::array Table{
      Handler{"os.getenv os.environ.get os.environ.setdefault os.environ.pop",
              readEnvironment},
      Handler{
          "os.environ.update",
          [](C X) -> Outcome { return updateDict(X, X.I.Environment, X(0)); }},
      Handler{"platform.system",
              [](C X) { return onPlatform(X, "Linux", "Windows", "Darwin"); }},
      Handler{"platform.machine", processor},
      Handler{"shutil.which",
              [](C X) -> Outcome {
                Symbols &Syms = X.I.R.Syms;
                const std::string Found = Syms.probe(X.I.spell(X(0)));
                return pick(Syms.isSet(Found), text("/" + Found), none());
              }},
      Handler{"os.system subprocess.run subprocess.call subprocess.check_call "
              "subprocess.Popen",
              runCommand},
      Handler{"sys.exit exit quit",
              [](C X) -> Outcome {
                X.I.R.refuse(Always,
                             X(0).isText() ? X(0).Text : "the script exits");
                return none();
              }},
  };
  return Table;
}

} // namespace everyflag::python
