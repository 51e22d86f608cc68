#include "model/build/ci/Shell.h"

#include "model/build/Spelling.h"
#include "model/packages/Package.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag::ci {

void Shell::runText(StringRef Text) {
  run(parseScript(Text));
  Pending = Jump::None;
}

std::string Shell::resolve(StringRef Path) const {
  return Folder.empty() || Path.contains(NotKnown) || Path.starts_with("/") ||
                 Path.starts_with("~") || Path == "-"
             ? ""
             : joinPath(Folder, Path);
}

void Shell::startIn(StringRef Start) {
  Folder = Files.root();
  Folder = resolve(Start);
}

void Shell::changeFolder(StringRef Program, ArrayRef<std::string> Args) {
  if (Program == "pushd")
    Pushed.push_back(Folder);
  if (Program != "popd") {
    Folder = Args.empty() ? "" : resolve(Args.back());
  } else if (!Pushed.empty()) {
    Folder = Pushed.back();
    Pushed.pop_back();
  }
}

void Shell::noteBuild() {
  for (BuildCommand &Command : Commands)
    if (Command.System == "CMake")
      Command.Goals = {"all"};
}

void Shell::record(BuildCommand Command) {
  // After cmake, make only runs what that has generated.
  if (Command.System == "Make" && !Commands.empty() &&
      Commands.back().System == "CMake" && !Commands.back().IsForDownload)
    return noteBuild();
  for (const std::string &Script : Command.Scripts)
    if (const StringRef Path = fileNamed(Script);
        Path.empty() ||
        !readInitialCache(textOf(Files, Path), Command.Settings))
      Command.Settings[{NotKnown}];
  Command.Source = resolve(Command.Source);
  Command.IsForDownload = HasDownloaded && !Command.Source.empty() &&
                          Command.Source != Files.root() &&
                          !Files.isFolder(Command.Source);
  for (const auto &[Name, Items] : Variables.Named)
    Command.Environment[Name] = llvm::join(Items, " ");
  Commands.push_back(std::move(Command));
}

void Shell::finish(Job &To) {
  To.Commands = std::move(Commands);
  To.Unfollowed = std::move(Unfollowed);
}

Shell::Status Shell::run(const Statement &S) {
  // No real job has so many commands; one that waits in a loop would.
  constexpr uint64_t MostSteps = 20000;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (Pending != Jump::None || ++Steps > MostSteps ||
      Depth > limit(Limit::CallDepth))
    return std::nullopt;
  Status Last = true;
  switch (S.Kind) {
  case Statement::Simple:
    return runSimple(S);
  case Statement::Sequence:
    for (const Statement &Part : S.Parts)
      Last = run(Part);
    return Last;
  case Statement::Subshell: {
    const llvm::SaveAndRestore Outer(Folder);
    return run(S.Parts[0]);
  }
  case Statement::And:
    Last = run(S.Parts[0]);
    // As in `[ -f done ] && exit`, which is no step of the usual run.
    if (Last == false ||
        (!Last && !S.Parts[0].Words.empty() &&
         llvm::is_contained({"[", "[[", "test"}, S.Parts[0].Words[0])))
      return Last;
    if (const Status Second = run(S.Parts[1]); Last || Second == false)
      return Second;
    return std::nullopt;
  case Statement::Or:
    Last = run(S.Parts[0]);
    return Last == false ? run(S.Parts[1]) : Last;
  case Statement::Not:
    Last = run(S.Parts[0]);
    return Last ? Status(!*Last) : Last;
  case Statement::If:
    for (size_t At = 0; At < S.Parts.size(); At += 2)
      if (At + 1 == S.Parts.size() || run(S.Parts[At]) == true)
        return run(S.Parts[std::min(At + 1, S.Parts.size() - 1)]);
    return true;
  case Statement::Case:
    return runCase(S);
  case Statement::For:
    for (const std::string &Item :
         Variables.expand(ArrayRef(S.Words).drop_front())) {
      Variables.set(S.Words[0], Item);
      if (!runTurn(S.Parts[0]))
        break;
    }
    return true;
  case Statement::While:
    for (unsigned Turn = 0;
         Turn < MostCells && run(S.Parts[0]) == true && runTurn(S.Parts[1]);)
      ++Turn;
    return true;
  case Statement::Function:
    Functions[S.Words[0]] = S.Parts[0];
    return true;
  }
  return Last;
}

Shell::Status Shell::runCase(const Statement &S) {
  const std::string Word = Variables.expandWhole(S.Words[0]);
  for (const Statement &Arm : S.Parts)
    if (llvm::any_of(Arm.Words, [&](StringRef Pattern) {
          return Globs{{Variables.expandWhole(Pattern)}}.match(Word);
        }))
      return run(Arm);
  return true;
}

bool Shell::runTurn(const Statement &Body) {
  run(Body);
  const Jump Taken = Pending;
  Pending = Taken <= Jump::Break ? Jump::None : Taken;
  return Taken < Jump::Break;
}

void Shell::assign(ArrayRef<std::string> &Words) {
  while (!Words.empty()) {
    auto [Name, Text] = StringRef(Words.front()).split('=');
    const bool Appends = Name.consume_back("+");
    if (!StringRef(Words.front()).contains('=') || !isVariableName(Name))
      return;
    Words = Words.drop_front();
    ShellWords Items = Appends ? Variables.Named[Name.str()] : ShellWords();
    if (Text == "(") {
      const auto Listed =
          Words.take_until([](StringRef Word) { return Word == ")"; });
      llvm::append_range(Items, Variables.expand(Listed));
      Words = Words.drop_front(std::min(Listed.size() + 1, Words.size()));
    } else {
      Items = {llvm::join(Items, " ") + Variables.expandWhole(Text)};
    }
    Variables.Named[Name.str()] = std::move(Items);
  }
}

Shell::Status Shell::runSimple(const Statement &S) {
  ArrayRef<std::string> Written = S.Words;
  if (!Written.empty() &&
      llvm::is_contained({"export", "local", "declare", "readonly"},
                         Written.front())) {
    Written = Written.drop_front().drop_while(
        [](StringRef Word) { return Word.starts_with("-"); });
    assign(Written);
    return true;
  }
  const ShellVariables Outer =
      Written.size() > 1 && StringRef(Written.front()).contains('=')
          ? Variables
          : ShellVariables();
  assign(Written);
  // An assignment before a command is for that command alone, and make takes it
  // like an argument.
  if (const size_t Count = S.Words.size() - Written.size();
      Count > 0 && !Written.empty()) {
    Statement Bare{Statement::Simple, Written.vec()};
    if (Written.front() == "make")
      llvm::append_range(Bare.Words, ArrayRef(S.Words).take_front(Count));
    const Status Last = runSimple(Bare);
    Variables = Outer;
    return Last;
  }
  if (Written.size() > 1 && Written.front() == "[[") {
    ShellWords Operands;
    for (const std::string &Word : Written.drop_front().drop_back())
      Operands.push_back(Variables.expandWhole(Word));
    return evaluateTest(Operands);
  }
  ShellWords Words = Variables.expand(Written);
  if (Words.empty())
    return true;
  // As in `"$CMAKE_BIN" -B build`, where another step has found the program.
  if ((Words[0].empty() || Words[0].ends_with(NotKnown)) &&
      StringRef(Written.front()).contains_insensitive("cmake"))
    Words[0] = "cmake";
  const StringRef Program = Words.front();
  const ArrayRef<std::string> Args = ArrayRef(Words).drop_front();
  if (Program == "[" || Program == "test")
    return evaluateTest(Args.drop_back(Program == "[" && !Args.empty()));
  if (Program == "echo") {
    if (!S.Output.empty())
      Echoed[StringRef(S.Output).trim("\"${}").str()].push_back(
          llvm::join(Args, " "));
  } else if (Program == "cd" || Program == "pushd" || Program == "popd") {
    changeFolder(Program, Args);
  } else if (Program == "shift") {
    size_t Count = 1;
    StringRef(Args.empty() ? "1" : Args[0]).getAsInteger(10, Count);
    Variables.Arguments =
        ArrayRef(Variables.Arguments)
            .drop_front(std::min(Count, Variables.Arguments.size()))
            .vec();
  } else if (Program == "break" || Program == "continue") {
    Pending = Program == "break" ? Jump::Break : Jump::Continue;
  } else if (Program == "return" || Program == "exit") {
    // A job that CI runs does not fail, so a check that fails here is misread.
    if (Args.empty() || Args[0] == "0")
      Pending = Program == "exit" ? Jump::Exit : Jump::Return;
  } else if (Program != "true" && Program != ":") {
    return Program == "false" ? Status(false) : runProgram(Words);
  }
  return true;
}

StringRef Shell::scriptNamed(StringRef Word) {
  return Word.ends_with("sh") && llvm::sys::path::filename(Word).contains('.')
             ? fileNamed(Word)
             : "";
}

StringRef Shell::fileNamed(StringRef Word) {
  Word = Word.substr(Word.rfind(NotKnown) + 1);
  while (Word.consume_front("./") || Word.consume_front("../") ||
         Word.consume_front("/"))
    ;
  StringRef Best;
  const std::string End = "/" + Word.str();
  for (const StringRef Path :
       llvm::concat<const std::string>(Files.files(), Files.ciFiles()))
    if (Path.ends_with(End) && (Best.empty() || Path.size() < Best.size()))
      Best = Path;
  return Best;
}

void Shell::runFile(StringRef Path, ShellWords Arguments, bool IsSourced) {
  const ShellVariables Outer = Variables;
  const std::string Start = Folder;
  if (!IsSourced || !Arguments.empty())
    Variables.Arguments = std::move(Arguments);
  run(parseScript(textOf(Files, Path)));
  if (!IsSourced || Pending != Jump::Exit)
    Pending = Jump::None;
  if (IsSourced)
    Variables.Arguments = Outer.Arguments;
  else
    std::tie(Variables, Folder) = std::tie(Outer, Start);
}

Shell::Status Shell::runProgram(ArrayRef<std::string> Words) {
  if (const auto It = Functions.find(Words.front()); It != Functions.end()) {
    const llvm::SaveAndRestore Own(Variables.Arguments,
                                   Words.drop_front().vec());
    // A copy, since the body may define the function again.
    const Status Last = run(Statement(It->second));
    Pending = Pending == Jump::Exit ? Pending : Jump::None;
    return Last;
  }
  const StringRef First = llvm::sys::path::filename(Words.front());
  if (First == "eval") {
    run(parseScript(llvm::join(Words.drop_front(), " ")));
    return std::nullopt;
  }
  HasDownloaded |= llvm::any_of(Words.take_front(2), [](StringRef Word) {
    return Word == "tar" || Word == "unzip" || Word == "clone";
  });
  // These start the command that stands somewhere among their arguments.
  const bool Wraps = llvm::is_contained(
      {"sudo", "env", "time", "exec", "timeout", "nice", "bash", "sh", "source",
       ".", "docker", "podman", "srun", "flux", "scl"},
      First);
  for (ArrayRef<std::string> Rest = Words; !Rest.empty();
       Rest = Wraps ? Rest.drop_front() : ArrayRef<std::string>()) {
    const auto [Name, Text] = StringRef(Rest[0]).split('=');
    if (llvm::is_contained(
            {"ninja", "msbuild", "nmake", "mingw32-make", "xcodebuild"},
            StringRef(Rest[0]).lower()) ||
        (Rest.size() > 1 && (Rest[1] == "--build" || Rest[1] == "--workflow")))
      noteBuild();
    // After these, a tool's name is that of a package or a file.
    if (llvm::is_contained(
            {"install", "remove", "ln", "cp", "mv", "rm", "mkdir", "chmod"},
            Rest[0]))
      break;
    if (Unfollowed.empty())
      Unfollowed = otherBuilderIn(Rest);
    if (Rest[0] == "build" && (First == "docker" || First == "podman")) {
      runDockerBuild(Rest.drop_front());
      break;
    }
    if (!Text.empty() && isVariableName(Name)) {
      Variables.set(Name, Text);
    } else if (Rest.size() > 1 && StringRef(Rest[0]).starts_with("-") &&
               StringRef(Rest[0]).ends_with("c") &&
               StringRef(Rest[1]).contains(' ')) {
      run(parseScript(Rest[1]));
      break;
    } else if (auto Command = readBuildCommand(Rest)) {
      record(std::move(*Command));
      break;
    } else if (const StringRef Path = scriptNamed(Rest[0]); !Path.empty()) {
      runFile(Path, Rest.drop_front().vec(), First == "source" || First == ".");
      break;
    }
  }
  return std::nullopt;
}

} // namespace everyflag::ci
