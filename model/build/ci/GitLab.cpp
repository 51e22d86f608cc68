// The jobs of GitLab CI, with the project's own includes.

#include "model/build/ci/Shell.h"
#include "model/build/ci/Yaml.h"

using llvm::StringRef;

namespace everyflag::ci {
namespace {

/// Maps are merged key by key, and anything else is replaced.
void mergeInto(Yaml &To, const Yaml &From) {
  for (const Yaml &Item : From.Items) {
    Yaml Merged = To[Item.Key];
    if (Merged.Kind == Yaml::Map && Item.Kind == Yaml::Map)
      mergeInto(Merged, Item);
    else
      Merged = Item;
    To.put(std::move(Merged));
  }
}

class PipelineReader {
public:
  PipelineReader(Tree &Files, std::vector<Unchecked> &Skipped)
      : Files(Files), Skipped(Skipped) {}

  void include(const std::string &Path) {
    if (Files.locate(Path).empty() || !Included.insert(Path).second)
      return;
    const Yaml File = readJobFile(Files, Path, Skipped);
    includeAll(File["include"]);
    // A child pipeline's jobs count too.
    for (const Yaml &Item : File.Items) {
      includeAll(Item["trigger"]["include"]);
      Homes[Item.Key] = {Path, Item.Line};
    }
    mergeInto(Top, File);
  }

  bool hasRead(StringRef Path) const { return Included.contains(Path); }

  std::vector<Job> jobs() {
    std::vector<Job> Result;
    for (const Yaml &Item : Top.Items) {
      if (Item.Key.starts_with(".") || Item.Key == "default")
        continue;
      const Yaml Whole = extended(Item, 0);
      if (!Whole["script"]) {
        if (Whole["extends"] && !Whole["trigger"])
          Result.push_back({.Name = Item.Key,
                            .Where = Homes[Item.Key],
                            .Unfollowed = "a template of another repository"});
        continue;
      }
      std::vector<Yaml> Cells;
      for (const Yaml &Axes : Whole["parallel"]["matrix"].Items)
        llvm::append_range(Cells, combinationsOf(Axes));
      Cells.resize(std::clamp<size_t>(Cells.size(), 1, MostCells));
      for (const Yaml &Cell : Cells)
        readScripts(Whole, Cell,
                    Result.emplace_back(
                        Job{Item.Key + labelOf(Cell), Homes[Item.Key]}));
    }
    return Result;
  }

private:
  /// As deep as GitLab lets `extends` go.
  static constexpr unsigned MostLevels = 11;

  void includeAll(const Yaml &List) {
    for (const Yaml &Each : List.asList())
      include(joinPath(Files.root(),
                       StringRef(Each["local"] ? Each["local"].Text : Each.Text)
                           .ltrim('/')));
  }

  /// Templates that name one another several times would never end.
  bool mayGoOn(unsigned Level) {
    constexpr uint64_t MostSteps = 200000;
    return Level <= MostLevels && ++Steps <= MostSteps;
  }

  Yaml extended(const Yaml &Own, unsigned Level) {
    Yaml Result;
    for (const Yaml &Parent : Own["extends"].asList())
      if (mayGoOn(Level))
        mergeInto(Result, extended(Top[Parent.Text], Level + 1));
    mergeInto(Result, Own);
    return Result;
  }

  std::string scriptOf(const Yaml &Lines, unsigned Level) {
    if (!mayGoOn(Level))
      return "";
    std::string Result = Lines.Text + "\n";
    const Yaml *Named = &Top;
    for (const Yaml &Item : Lines.Items)
      if (Lines.IsReference)
        Named = &(*Named)[Item.Text];
      else
        Result += scriptOf(Item, Level + 1);
    return Lines.IsReference ? scriptOf(*Named, Level + 1) : Result;
  }

  void readScripts(const Yaml &Whole, const Yaml &Cell, Job &To) {
    Shell Run(Files);
    const std::array Layers{&Top["variables"], &Whole["variables"], &Cell};
    // The second round resolves those that name a later one.
    for (const bool Expands : {false, true})
      for (const Yaml *Layer : Layers)
        for (const Yaml &Item : Layer->Items) {
          const std::string &Text =
              Item["value"] ? Item["value"].Text : Item.Text;
          Run.Variables.set(Item.Key,
                            Expands && !StringRef(Text).contains('"')
                                ? Run.Variables.expandWhole('"' + Text + '"')
                                : Text);
        }
    const Yaml &Shared = Top["default"]["before_script"]
                             ? Top["default"]["before_script"]
                             : Top["before_script"];
    Run.runText(
        scriptOf(Whole["before_script"] ? Whole["before_script"] : Shared, 0) +
        scriptOf(Whole["script"], 0));
    Run.finish(To);
  }

  Tree &Files;
  std::vector<Unchecked> &Skipped;
  Yaml Top;
  llvm::StringSet<> Included;
  llvm::StringMap<Place> Homes;
  uint64_t Steps = 0;
};

} // namespace

std::vector<Job> readGitLabJobs(Tree &Files, std::vector<Unchecked> &Skipped) {
  PipelineReader Reader(Files, Skipped);
  Reader.include(joinPath(Files.root(), ".gitlab-ci.yml"));
  std::vector<Job> Result = Reader.jobs();
  // A mirror's settings may name a pipeline that nothing includes.
  for (const std::string &Path : Files.ciFiles())
    if (Path.ends_with("gitlab-ci.yml") && !Reader.hasRead(Path)) {
      PipelineReader Other(Files, Skipped);
      Other.include(Path);
      llvm::append_range(Result, Other.jobs());
    }
  return Result;
}

} // namespace everyflag::ci
