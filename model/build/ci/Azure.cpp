// The jobs of Azure Pipelines. Templates are not followed.

#include "model/build/ci/Shell.h"
#include "model/build/ci/Yaml.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag::ci {
namespace {

/// \p Text with each `$(NAME)` of \p Values filled in. The shell takes any
/// other for a command, whose output is not known.
std::string withMacros(std::string Text, const Pins &Values) {
  for (const auto &[Name, Value] : Values)
    Text = llvm::join(llvm::split(Text, "$(" + Name + ")"), Value);
  return Text;
}

/// They are a map, or a list of names and values.
void addVariables(const Yaml &From, Pins &To) {
  for (const Yaml &Item : From.Items)
    if (From.Kind == Yaml::Map)
      To[Item.Key] = Item.Text;
    else if (Item["name"])
      To[Item["name"].Text] = Item["value"].Text;
}

void runAzureStep(const Yaml &Step, const Pins &Values, Shell &Run) {
  const auto Input = [&](StringRef Name) {
    return withMacros(Step["inputs"][Name].Text, Values);
  };
  Run.Variables = {};
  for (const auto &[Name, Text] : Values)
    Run.Variables.set(StringRef(Name).upper(), Text);
  for (const Yaml &Each : Step["env"].Items)
    Run.Variables.set(Each.Key, withMacros(Each.Text, Values));
  Run.startIn(Step["workingDirectory"].Text);
  const StringRef Task = StringRef(Step["task"].Text).split('@').first;
  if (Step["template"]) {
    Run.Unfollowed = "a template";
  } else if (Task == "CMake") {
    Run.startIn(Step["inputs"]["workingDirectory"] ? Input("workingDirectory")
                                                   : "build");
    Run.runText("cmake " + Input("cmakeArgs"));
  } else if (Task == "Docker" &&
             StringRef(Input("command")).starts_with("build")) {
    const std::string File = Input("dockerFile") + Input("Dockerfile");
    Run.runText("docker build " + Input("arguments") +
                (File.empty() ? "" : " -f '" + File + "'"));
  } else {
    Run.runText(withMacros(Step["script"].Text + Step["bash"].Text, Values) +
                Input("script"));
  }
}

/// \p Level is the pipeline, a stage or a job. Each inherits from the one
/// above.
void readAzureLevel(Tree &Files, const std::string &Path, const Yaml &Level,
                    Pins Values, std::string Image, std::vector<Job> &Out) {
  addVariables(Level["variables"], Values);
  if (Level["pool"]["vmImage"])
    Image = Level["pool"]["vmImage"].Text;
  for (const char *Key : {"stages", "jobs"})
    for (const Yaml &Inner : Level[Key].Items)
      readAzureLevel(Files, Path, Inner, Values, Image, Out);
  const Job Plain{Level["job"] ? Level["job"].Text
                               : relativePath(Files.root(), Path),
                  {Path, Level.Items.empty() ? 0 : Level.Items.front().Line}};
  if (Level["template"])
    Out.emplace_back(Plain).Unfollowed = "a template";
  if (!Level["steps"])
    return;
  std::vector<Yaml> Cells = Level["strategy"]["matrix"].Items;
  Cells.resize(std::clamp<size_t>(Cells.size(), 1, MostCells));
  for (const Yaml &Cell : Cells) {
    Pins Own = Values;
    addVariables(Cell, Own);
    Job &New = Out.emplace_back(Plain);
    New.Name += Cell.Key.empty() ? "" : " (" + Cell.Key + ")";
    New.runOn(withMacros(Image, Own));
    Shell Run(Files);
    for (const Yaml &Step : Level["steps"].Items)
      runAzureStep(Step, Own, Run);
    Run.finish(New);
  }
}

} // namespace

std::vector<Job> readAzureJobs(Tree &Files, std::vector<Unchecked> &Skipped) {
  std::vector<Job> Result;
  for (const std::string &Path :
       llvm::concat<const std::string>(Files.files(), Files.ciFiles()))
    if (const StringRef Name =
            StringRef(Path).substr(Files.root().size()).ltrim("/.");
        Name.starts_with("azure-pipelines") &&
        (Name.ends_with(".yml") || Name.ends_with(".yaml")))
      readAzureLevel(Files, Path, readJobFile(Files, Path, Skipped), {}, "",
                     Result);
  return Result;
}

} // namespace everyflag::ci
