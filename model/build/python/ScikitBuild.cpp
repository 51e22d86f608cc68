#include "model/build/Options.h"
#include "model/build/python/Pip.h"
#include "model/build/python/System.h"
#include "llvm/Support/SaveAndRestore.h"
#include <toml++/toml.h>

using llvm::StringRef;

namespace everyflag::python {
namespace {

using View = toml::node_view<const toml::node>;

/// A boolean, a text or a list of texts, as CMake gets it.
std::string forCMake(View Given) {
  if (Given.is_boolean())
    return Given.value_or(false) ? "TRUE" : "FALSE";
  if (!Given.is_array())
    return Given.value_or("");
  std::vector<std::string> Items;
  for (const toml::node &Item : *Given.as_array())
    Items.emplace_back(Item.value_or(""));
  return llvm::join(Items, ";");
}

/// Notes what one table of settings passes to CMake, where \p When holds.
void readSettings(Reading &R, View Settings, Cond When) {
  const auto Pass = [&](StringRef Name, const Value &Text) {
    Value &Old = R.FromWrapper[Name.str()];
    Old = under(Old, !When);
    appendUnder(Old, R.split(Text, ";"), When);
  };
  const View CMake = Settings["cmake"];
  if (const toml::table *Defines = CMake["define"].as_table())
    for (const auto &[Key, Given] : *Defines) {
      const StringRef Name = Key.str();
      const View Default = View(Given)["default"];
      R.Here.Line = Given.source().begin.line;
      // One that comes from the environment is meant to vary.
      if (!Given.is_table())
        Pass(Name, literal(forCMake(View(Given))));
      else if (Default.is_boolean())
        Pass(
            Name,
            declareBoolean(R, Name, Cond(Default.value_or(false)), Never).Text);
      else if (Default)
        Pass(Name,
             declareString(R, Name, literal(forCMake(Default)), true).Text);
    }
  if (const toml::array *Words = CMake["args"].as_array())
    for (const toml::node &Each : *Words)
      if (StringRef Word = Each.value_or(""); Word.consume_front("-D"))
        Pass(Word.split('=').first.split(':').first,
             literal(Word.split('=').second));
  if (CMake["build-type"].is_string())
    Pass("CMAKE_BUILD_TYPE", literal(forCMake(CMake["build-type"])));
}

void readProject(Reading &R, const toml::table &Project) {
  const View Settings = Project["tool"]["scikit-build"];
  const std::string Top = joinPath(
      joinPath(R.Model.File + "/..", forCMake(Settings["cmake"]["source-dir"])),
      "CMakeLists.txt");
  if (R.Files.locate(Top).empty())
    return;
  std::string Name = forCMake(Project["project"]["name"]);
  llvm::replace(Name, '-', '_');
  llvm::replace(Name, '.', '_');
  R.FromWrapper = {{"SKBUILD", literal("2")},
                   {"SKBUILD_STATE", literal("wheel")},
                   {"SKBUILD_PROJECT_NAME", literal(Name)},
                   {"CMAKE_BUILD_TYPE", literal("Release")}};
  for (const char *Variable :
       {"SKBUILD_CORE_VERSION", "SKBUILD_PROJECT_VERSION",
        "SKBUILD_PROJECT_VERSION_FULL", "SKBUILD_SOABI"})
    R.FromWrapper[Variable] = literal(R.Syms.probe(Variable));
  readSettings(R, Settings, Always);
  if (const toml::array *Overrides = Settings["overrides"].as_array())
    for (const toml::node &Each : *Overrides)
      readSettings(R, View(Each),
                   R.L.flag("the override on line " +
                                std::to_string(Each.source().begin.line),
                            VariableKind::Unknown));
  const llvm::SaveAndRestore File(R.Model.File, Top);
  buildSystemOf(Top)->read(R);
}

class ScikitBuildSystem : public PipSystem {
public:
  ScikitBuildSystem()
      : PipSystem(
            {.Name = "scikit-build-core",
             .TopFiles = {"pyproject.toml"},
             .ListSeparator = ';',
             .TrueWord = "ON",
             .OptionPrefix = "--config-settings=cmake.define.",
             .MacroVariables = {"CFLAGS", "CXXFLAGS", "CUDAFLAGS", "HIPFLAGS"},
             .ExtraFlagVariables = {"CFLAGS", "CXXFLAGS", "HIPFLAGS"},
             .LinksTargets = true,
             .AlsoForPackaging = true}) {}

  bool startsProject(StringRef Text) const override {
    return Text.contains("scikit_build_core.build");
  }

  bool standsAlone(StringRef Text, bool /*AtRoot*/) const override {
    return startsProject(Text);
  }

  void read(Reading &R) const override {
    const auto Text = R.readBuildFile(R.Model.File);
    if (!Text)
      return;
    R.Model.FilesRead.insert(R.Model.File);
    try {
      readProject(R, toml::parse(std::string_view(*Text)));
    } catch (const toml::parse_error &Problem) {
      R.Here.Line = Problem.source().begin.line;
      R.skip("this file is not read: " + StringRef(Problem.description()),
             Facts::BuildCode);
    }
  }

  /// The compilers' messages name files as seen from the build folder.
  CommandWords buildCommand(const BuildRun &Run) const override {
    CommandWords Line = PipSystem::buildCommand(Run);
    Line.push_back("--config-settings=build-dir=" + Run.Output);
    return Line;
  }

  bool reservesVariable(StringRef Variable) const override {
    return cmake().reservesVariable(Variable);
  }

  bool keepsToItsFolder(StringRef File) const override {
    return cmake().keepsToItsFolder(File);
  }

  std::string linkItemFor(StringRef Library) const override {
    return cmake().linkItemFor(Library);
  }

  std::optional<Cond> whereLinkable(const BuildModel &Build,
                                    StringRef Item) const override {
    return cmake().whereLinkable(Build, Item);
  }

private:
  static const BuildSystem &cmake() { return named("CMake"); }
  StringRef backEnd() const override { return "scikit_build_core"; }
};

} // namespace

const BuildSystem &scikitBuild() {
  static const ScikitBuildSystem System;
  return System;
}

} // namespace everyflag::python
