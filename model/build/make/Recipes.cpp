// Recognises the compilers and the other makes in a recipe's shell commands.

#include "model/build/CompileFlags.h"
#include "model/build/make/Reader.h"
#include "model/build/make/Shell.h"
#include "model/support/NamePattern.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag::make {

static bool isCompiler(Reading &R, StringRef Program) {
  static const NamePattern Name(
      "(^|[/-])(cc|CC|c\\+\\+|gcc|g\\+\\+|(amd)?clang(\\+\\+)?|nvcc(_wrapper)?|"
      "hipcc|nvc(\\+\\+)?|ic[cx]|icp[cx]|dpcpp|mpi(cc|CC|cxx|c\\+\\+))"
      "(-[0-9.]+)?$");
  return Name.match(Program) || R.Syms.lone(Program);
}

static void inherit(Reader &Parent, Reader &Child) {
  Child.Unread = Parent.Unread;
  std::vector<std::string> Exported;
  for (const StringRef Name : Parent.Vars.All.keys())
    if (Parent.R.possible(Parent.Vars.whereExported(Name)))
      Exported.push_back(Name.str());
  llvm::sort(Exported);
  for (const std::string &Name : Exported) {
    const Cond When = Parent.R.simplify(Parent.Vars.whereExported(Name));
    Child.Vars.bind(Name, under(Parent.valueOf(Name), When));
    MakeVariable &Own = Child.Vars.All[Name];
    Own.Defined = Own.Simple = When;
    Own.Passed = Parent.Vars.All[Name].Passed;
    // What comes from the environment is passed on again.
    Child.Vars.setExported({{When, Name}}, true);
  }
}

static void subMake(Reader &M, std::string Folder,
                    llvm::ArrayRef<std::string> Args) {
  Reading &R = M.R;
  std::string File;
  Value Goals;
  std::vector<std::pair<StringRef, StringRef>> Passed;
  for (size_t I = 0; I < Args.size(); ++I) {
    StringRef Word = Args[I];
    const auto Argument = [&] {
      return Word.empty() && I + 1 < Args.size() ? Args[++I] : Word.str();
    };
    if (Word.consume_front("-C") || Word.consume_front("--directory=") ||
        Word.consume_front("--directory"))
      Folder = joinPath(Folder, Argument());
    else if (Word.consume_front("-f") || Word.consume_front("--file=") ||
             Word.consume_front("--file"))
      File = Argument();
    else if (Word.contains('=') && !Word.starts_with("-"))
      Passed.push_back(Word.split('='));
    else if (!Word.starts_with("-") && !Symbols::in(Word))
      Goals.push_back({Always, Word.str()});
  }
  for (const StringRef Name : DefaultMakefiles)
    if (File.empty() && !R.Files.locate(joinPath(Folder, Name)).empty())
      File = Name;
  const StringRef Path = R.Files.locate(joinPath(Folder, File));
  if (File.empty() || Path.empty())
    return R.skip("the make that this line starts is not read", Facts::Sources);
  if (M.Level >= limit(Limit::MakeDepth))
    return R.skip(
        "the make that this line starts is nested too deeply to be read",
        Facts::Sources, Limit::MakeDepth);
  Reader Child(R, Folder, M.Level + 1);
  inherit(M, Child);
  for (const auto &[Name, Text] : Passed)
    Child.Vars.All[Name].Passed = {R.split(literal(Text), " "), Always};
  Child.Vars.bind("MAKECMDGOALS", Goals);
  Child.readFile(Path);
  makeGoals(Child, Goals);
}

/// Adds what hipcc runs where HIP_PLATFORM is `nvidia`.
static void addHipOnNvidia(Reader &M, Value &Program, Value &Arguments) {
  const Cond Hipcc = anyElement(Program, [&](StringRef Word) {
    return Cond(StringRef(M.R.Syms.display(Word)).contains("hipcc"));
  });
  if (Hipcc.isFalse() || !M.Vars.All.contains("HIP_PLATFORM"))
    return;
  const Cond Nvidia =
      Hipcc & M.R.equal(M.valueOf("HIP_PLATFORM"), literal("nvidia"));
  appendUnder(Program, literal("nvcc"), Nvidia);
  for (const StringRef Flag : {"-x=cu", "-D__HIP_PLATFORM_NVIDIA__", "-lcuda"})
    appendUnder(Arguments, literal(Flag), Nvidia);
}

static void readCommand(Reader &M, StringRef Target, std::string &Folder,
                        Value Words) {
  static const NamePattern Prefix(
      "^((.*/)?(s?ccache|distcc|env|time)|then|else|do|[A-Za-z_]+=.*)?$");
  Reading &R = M.R;
  // Drops what stands before the program, wherever it comes first.
  Cond Started = Never;
  for (Element &E : Words) {
    const StringRef Bare = StringRef(E.Text).ltrim("@+(");
    if (!R.possible(E.When - Started))
      continue;
    if (Prefix.match(Bare))
      E.When &= Started;
    else if (!R.possible(E.When & Started))
      E.Text = Bare.ltrim('-').str();
    Started |= E.When;
  }
  llvm::erase_if(Words, [](const Element &E) { return E.When.isFalse(); });
  const Value Program = R.slice(Words, 0, 1), Arguments = R.slice(Words, 1);
  const auto Is = [&](StringRef Name) {
    return anyElement(Program,
                      [&](StringRef Word) { return Cond(Word == Name); });
  };
  if (R.possible(Is("cd")) && !Arguments.empty())
    Folder = joinPath(Folder, Arguments.front().Text);
  M.when(Is("make") | Is("gmake"), [&] {
    const auto Cases = R.cases(Arguments);
    if (!Cases)
      return R.skip("the make that this line starts has too many forms",
                    Facts::Sources, Limit::Alternatives);
    for (const Case &C : *Cases)
      M.when(C.When, [&] { subMake(M, Folder, C.Items); });
  });
  M.when(anyElement(Program,
                    [&](StringRef Word) { return Cond(isCompiler(R, Word)); }),
         [&] {
           Value Programs = Program, All = Arguments;
           addHipOnNvidia(M, Programs, All);
           readCompileCommand(R, Target, Folder, Programs, All, M.Unread);
           readLink(M, Target, Programs, All);
         });
  M.when(Is("ar") | Is("gcc-ar") | Is("llvm-ar"),
         [&] { readLink(M, Target, {}, Arguments); });
}

/// A subshell's `cd` ends with it.
static void readInOrder(Reader &M, StringRef Target, std::string Folder,
                        llvm::ArrayRef<ShellCommand> Commands) {
  std::vector<std::string> Outer;
  while (!Commands.empty()) {
    if (const std::optional<ShellLoop> Loop = takeLoop(Commands)) {
      for (const Element &Item : Loop->Items)
        M.when(Item.When, [&] {
          if (M.R.step())
            readInOrder(M, Target, Folder, Loop->roundFor(Item.Text));
        });
      continue;
    }
    const ShellCommand &Command = Commands.consume_front();
    if (Command.OpensSubshell)
      Outer.push_back(Folder);
    readCommand(M, Target, Folder, Command.Words);
    if (Command.ClosesSubshell && !Outer.empty()) {
      Folder = Outer.back();
      Outer.pop_back();
    }
  }
}

void readCommands(Reader &M, StringRef Target, const Value &Words) {
  const std::vector<ShellCommand> Commands = splitCommands(M.R, Words);
  followWrites(M.R, M.Folder, Commands);
  readInOrder(M, Target, M.Folder, Commands);
}

} // namespace everyflag::make
