// The jobs of CircleCI, with their parameters and the project's own commands.

#include "model/build/ci/Shell.h"
#include "model/build/ci/Yaml.h"

using llvm::StringRef;

namespace everyflag::ci {
namespace {

/// \p Text with each `<< parameters.NAME >>` filled in.
std::string withParameters(StringRef Text, const Yaml &Parameters) {
  std::string Result;
  while (Text.contains("<<")) {
    const auto [Before, After] = Text.split("<<");
    StringRef Name = After.split(">>").first.trim();
    Result += Before;
    const bool IsOwn = Name.consume_front("parameters.");
    if (IsOwn || Name.starts_with("pipeline.")) {
      Result += IsOwn ? Parameters[Name].Text : std::string{NotKnown};
      Text = After.split(">>").second;
    } else {
      Result += "<<";
      Text = After;
    }
  }
  return Result + Text.str();
}

/// The parameters of \p Callee, when it is used with \p Given.
Yaml parametersOf(const Yaml &Callee, const Yaml &Given, const Yaml &Caller) {
  Yaml Result{Yaml::Map};
  for (const Yaml &Each : Callee["parameters"].Items)
    Result.put({Yaml::Scalar,
                Given[Each.Key] ? withParameters(Given[Each.Key].Text, Caller)
                                : Each["default"].Text,
                Each.Key});
  return Result;
}

/// A job or a step is a name, or a map from its name to its arguments.
Yaml useOf(const Yaml &Item) {
  return Item.Items.empty() ? Yaml{.Key = Item.Text} : Item.Items.front();
}

class CircleReader {
public:
  CircleReader(Tree &Files, std::string Path, Yaml Top)
      : Files(Files), Path(std::move(Path)), Top(std::move(Top)) {}

  std::vector<Job> jobs() {
    for (const Yaml &Workflow : Top["workflows"].Items)
      for (const Yaml &Item : Workflow["jobs"].Items)
        readJob(useOf(Item));
    if (!Top["workflows"])
      readJob({.Key = "build"});
    return std::move(Found);
  }

private:
  void readJob(const Yaml &Use) {
    const Yaml &Text = Top["jobs"][Use.Key];
    for (const Yaml &Cell : combinationsOf(Use["matrix"]["parameters"])) {
      Yaml Given = Use;
      for (const Yaml &Item : Cell.Items)
        Given.put(Item);
      const Yaml Parameters = parametersOf(Text, Given, {});
      Job &New = Found.emplace_back(
          Job{(Use["name"] && Cell.Items.empty() ? Use["name"].Text : Use.Key) +
                  labelOf(Cell),
              {Path, Text.Line}});
      New.runOn(Text["macos"]
                    ? "macos"
                    : withParameters(Text["machine"]["image"].Text + " " +
                                         Text["resource_class"].Text,
                                     Parameters));
      Shell Run(Files);
      readSteps(Text["steps"], Parameters, Text["environment"], Run, 0);
      Run.finish(New);
    }
  }

  void readSteps(const Yaml &List, const Yaml &Parameters,
                 const Yaml &Environment, Shell &Run, unsigned Level) {
    // Commands that use one another several times would never end.
    constexpr unsigned MostSteps = 200000;
    for (const Yaml &Item : List.Items) {
      if (Level > limit(Limit::CallDepth) || ++Steps > MostSteps)
        return;
      const Yaml Step = useOf(Item);
      if (Step.Key == "run") {
        Run.Variables = {};
        for (const Yaml *Layer : {&Environment, &Step["environment"]})
          for (const Yaml &Each : Layer->Items)
            Run.Variables.set(Each.Key, withParameters(Each.Text, Parameters));
        Run.startIn(Step["working_directory"].Text);
        Run.runText(
            withParameters(Step.Text + Step["command"].Text, Parameters));
      } else if (Step.Key == "when" || Step.Key == "unless") {
        const std::string Test =
            withParameters(Step["condition"].Text, Parameters);
        if ((Test.empty() || Test == "false") == (Step.Key == "unless"))
          readSteps(Step["steps"], Parameters, Environment, Run, Level + 1);
      } else if (const Yaml &Command = Top["commands"][Step.Key]) {
        readSteps(Command["steps"], parametersOf(Command, Step, Parameters),
                  Environment, Run, Level + 1);
      }
    }
  }

  Tree &Files;
  std::string Path;
  Yaml Top;
  std::vector<Job> Found;
  unsigned Steps = 0;
};

} // namespace

std::vector<Job> readCircleJobs(Tree &Files, std::vector<Unchecked> &Skipped) {
  const std::string Path = joinPath(Files.root(), ".circleci/config.yml");
  if (!llvm::is_contained(Files.ciFiles(), Path))
    return {};
  return CircleReader(Files, Path, readJobFile(Files, Path, Skipped)).jobs();
}

} // namespace everyflag::ci
