// The jobs of GitHub Actions, with the project's own actions and reusable
// workflows.

#include "model/build/ci/GitHubExpression.h"
#include "model/build/ci/Shell.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag::ci {
namespace {

bool isSame(const Yaml &A, const Yaml &B);

/// Whether \p Cell has each value of \p Wanted.
bool hasAll(const Yaml &Cell, const Yaml &Wanted) {
  return llvm::all_of(Wanted.Items, [&](const Yaml &Item) {
    return isSame(Cell[Item.Key], Item);
  });
}

bool isSame(const Yaml &A, const Yaml &B) {
  return A.Kind == B.Kind && A.Text == B.Text && hasAll(A, B);
}

/// An entry of `include` adds to each cell whose own values it leaves alone,
/// and is a new cell if there is none.
std::vector<Yaml> cellsOf(const Yaml &Matrix) {
  Yaml Axes = Matrix;
  llvm::erase_if(Axes.Items, [](const Yaml &Axis) {
    return Axis.Key == "include" || Axis.Key == "exclude";
  });
  std::vector<Yaml> Cells = Axes.Items.empty() && Matrix["include"]
                                ? std::vector<Yaml>()
                                : combinationsOf(Axes);
  for (const Yaml &Excluded : Matrix["exclude"].Items)
    llvm::erase_if(Cells,
                   [&](const Yaml &Cell) { return hasAll(Cell, Excluded); });
  const size_t Original = Cells.size();
  for (const Yaml &Entry : Matrix["include"].Items) {
    bool Added = false;
    for (Yaml &Cell : llvm::MutableArrayRef(Cells).take_front(Original))
      if (llvm::all_of(Entry.Items, [&](const Yaml &Item) {
            return !Axes[Item.Key] || isSame(Cell[Item.Key], Item);
          })) {
        for (const Yaml &Item : Entry.Items)
          Cell.put(Item);
        Added = true;
      }
    if (!Added && Cells.size() < MostCells)
      Cells.push_back(Entry);
  }
  return Cells;
}

/// Sets the values of \p From, as \p Seen gives them, in one of \p Contexts.
void setIn(Yaml &Contexts, StringRef Name, const Yaml &From, const Yaml &Seen) {
  Yaml Context = Contexts[Name];
  Context.Kind = Yaml::Map;
  Context.Key = Name;
  for (Yaml Item : From.Items) {
    Item.Text = substitute(Item.Text, Seen);
    Context.put(std::move(Item));
  }
  Contexts.put(std::move(Context));
}

/// What a workflow or an action sees that is used with \p With.
Yaml contextsOfCallee(const Yaml &Declared, const Yaml &With,
                      const Yaml &Caller) {
  Yaml Defaults{Yaml::Map}, Result{Yaml::Map};
  for (const Yaml &Input : Declared.Items)
    Defaults.put({Yaml::Scalar, Input["default"].Text, Input.Key});
  setIn(Result, "inputs", Defaults, Caller);
  setIn(Result, "inputs", With, Caller);
  return Result;
}

/// Other repositories' actions are not read, but the inputs of a few say what
/// they run.
void runKnownAction(const Yaml &Step, const Yaml &Contexts, Shell &Steps) {
  const StringRef Action = StringRef(Step["uses"].Text).split('@').first;
  const auto Input = [&](StringRef Name) {
    return substitute(Step["with"][Name].Text, Contexts);
  };
  const auto WordsOf = [&](StringRef Name) {
    const std::string Text = Input(Name);
    llvm::SmallVector<StringRef> Words;
    llvm::SplitString(Text, Words);
    return ShellWords(Words.begin(), Words.end());
  };
  if (Action == "docker/build-push-action") {
    Steps.runDockerfile(Input("file"), Input("target"), WordsOf("build-args"));
  } else if (Action == "threeal/cmake-action") {
    std::string Line = "cmake -S './" + Input("source-dir") + "' " +
                       llvm::join(WordsOf("args"), " ");
    for (const std::string &Setting : WordsOf("options"))
      Line += " -D" + Setting;
    Steps.runText(Line + "\ncmake --build .");
  } else if (Action == "lukka/run-cmake" && Step["with"]["configurePreset"]) {
    Steps.runText("cmake --preset " + Input("configurePreset") +
                  "\ncmake --build .");
  } else if (Action == "github/codeql-action/autobuild") {
    Steps.runText("cmake --build .");
  } else if (Action == "pypa/cibuildwheel") {
    Steps.runText("cibuildwheel");
  }
}

class WorkflowReader {
public:
  WorkflowReader(Tree &Files, std::vector<Unchecked> &Skipped)
      : Files(Files), Skipped(Skipped) {}

  std::vector<Job> Found;

  void readWorkflow(const std::string &Path) {
    const Yaml &Workflow = load(Path), &Events = Workflow["on"];
    // Such a one runs only as others call it.
    if (Events.Text == "workflow_call" ||
        (Events["workflow_call"].Line && Events.Items.size() == 1))
      return;
    readJobs(Path, Workflow,
             contextsOfCallee(Events["workflow_dispatch"]["inputs"], {}, {}),
             nullptr, 0);
  }

private:
  /// As deep as GitHub lets workflows call one another.
  static constexpr unsigned MostLevels = 4;
  static constexpr size_t MostJobs = 16 * MostCells;

  const Yaml &load(const std::string &Path) {
    const auto [It, New] = Loaded.try_emplace(Path);
    if (New)
      It->second = readJobFile(Files, Path, Skipped);
    return It->second;
  }

  void readJobs(const std::string &Path, const Yaml &Workflow, Yaml Outer,
                const Job *Caller, unsigned Level) {
    setIn(Outer, "env", Workflow["env"], Outer);
    for (const Yaml &Each : Workflow["jobs"].Items) {
      // A matrix that an expression computes leaves `matrix` unknown.
      const Yaml &Matrix = Each["strategy"]["matrix"];
      const bool IsComputed =
          Matrix.Kind == Yaml::Scalar ||
          (Matrix["include"].Kind == Yaml::Scalar && Matrix.Items.size() == 1);
      for (const Yaml &Cell : cellsOf(IsComputed ? Yaml() : Matrix)) {
        Yaml Contexts = Outer;
        if (!IsComputed)
          setIn(Contexts, "matrix", Cell, Outer);
        if (++Tried > MostJobs || !mayHold(Each["if"].Text, Contexts))
          continue;
        const std::string Name = Each.Key + labelOf(Contexts["matrix"]);
        Job New = Caller ? *Caller : Job{"", {Path, Each.Line}};
        New.Name += (Caller ? " / " : "") + Name;
        if (IsComputed)
          New.Unfollowed = "a matrix that another job computes";
        readJob(Each, std::move(Contexts), std::move(New), Level);
      }
    }
  }

  void readJob(const Yaml &Text, Yaml Contexts, Job Result, unsigned Level) {
    if (StringRef Used = Text["uses"].Text; Used.consume_front("./")) {
      const std::string Path = joinPath(Files.root(), Used);
      const Yaml &Callee = load(Path);
      if (Level < MostLevels)
        readJobs(Path, Callee,
                 contextsOfCallee(Callee["on"]["workflow_call"]["inputs"],
                                  Text["with"], Contexts),
                 &Result, Level + 1);
      return;
    }
    if (Text["uses"]) {
      Result.Unfollowed = "a workflow of another repository";
      return Found.push_back(std::move(Result));
    }
    std::string Machine;
    for (const Yaml &Label : Text["runs-on"].asList())
      Machine += substitute(Label.Text, Contexts) + " ";
    Result.runOn(Machine);
    const bool OnMac = Result.Platform == "Darwin";
    Contexts.put(
        {.Kind = Yaml::Map,
         .Key = "runner",
         .Items = {{Yaml::Scalar, OnMac ? "macOS" : Result.Platform, "os"}}});
    setIn(Contexts, "env", Text["env"], Contexts);
    Shell Steps(Files);
    DefaultFolder = Text["defaults"]["run"]["working-directory"].Text;
    Steps.Unfollowed = Result.Unfollowed;
    readSteps(Text["steps"], Contexts, Steps, Level);
    Steps.finish(Result);
    Found.push_back(std::move(Result));
  }

  void readSteps(const Yaml &List, Yaml &Contexts, Shell &Steps,
                 unsigned Level) {
    for (const Yaml &Step : List.Items) {
      Yaml Own = Contexts;
      setIn(Own, "env", Step["env"], Contexts);
      if (!mayHold(Step["if"].Text, Own))
        continue;
      if (StringRef Used = Step["uses"].Text;
          Used.consume_front("./") && Level < MostLevels)
        readAction(joinPath(Files.root(), Used), Step["with"], Own, Steps,
                   Level + 1);
      Steps.Variables = {};
      for (const Yaml &Variable : Own["env"].Items)
        Steps.Variables.set(Variable.Key, Variable.Text);
      Steps.startIn(substitute(Step["working-directory"]
                                   ? Step["working-directory"].Text
                                   : DefaultFolder,
                               Own));
      Steps.runText(substitute(Step["run"].Text, Own));
      runKnownAction(Step, Own, Steps);
      Yaml Exported{Yaml::Map};
      for (const StringRef Line : Steps.Echoed["GITHUB_ENV"])
        Exported.put({Yaml::Scalar, Line.split('=').second.str(),
                      Line.split('=').first.str()});
      setIn(Contexts, "env", Exported, Own);
    }
  }

  void readAction(const std::string &Folder, const Yaml &With,
                  const Yaml &Caller, Shell &Steps, unsigned Level) {
    for (const char *Name : {"/action.yml", "/action.yaml"})
      if (!Files.locate(Folder + Name).empty() && ++Tried <= MostJobs) {
        const Yaml &Action = load(Folder + Name);
        Yaml Contexts = Caller;
        Contexts.put(
            contextsOfCallee(Action["inputs"], With, Caller)["inputs"]);
        readSteps(Action["runs"]["steps"], Contexts, Steps, Level);
      }
  }

  Tree &Files;
  std::vector<Unchecked> &Skipped;
  std::map<std::string, Yaml> Loaded;
  std::string DefaultFolder;
  size_t Tried = 0;
};

} // namespace

std::vector<Job> readGitHubJobs(Tree &Files, std::vector<Unchecked> &Skipped) {
  WorkflowReader Reader(Files, Skipped);
  for (const std::string &Path : Files.ciFiles())
    if (llvm::sys::path::parent_path(Path) ==
            joinPath(Files.root(), ".github/workflows") &&
        (Path.ends_with(".yml") || Path.ends_with(".yaml")))
      Reader.readWorkflow(Path);
  return std::move(Reader.Found);
}

} // namespace everyflag::ci
