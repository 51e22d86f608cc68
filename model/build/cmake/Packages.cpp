// What the project installs for other projects to find.

#include "model/build/cmake/Commands.h"
#include "model/build/cmake/GeneratorExpression.h"
#include "model/packages/Package.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace everyflag::cmake {

static void install(Interpreter &I, Operands Args) {
  const StringRef Mode = constant(Args, 0);
  if (!I.R.Surveyed.Complete || (Mode != "TARGETS" && Mode != "FILES"))
    return;
  const Value Words = flatten(Args.drop_front());
  const Cond Exports =
      anyElement(Words, [](StringRef Word) { return Cond(Word == "EXPORT"); });
  for (const Element &E : Words) {
    if (llvm::is_contained({"EXPORT", "DESTINATION", "RENAME"}, E.Text))
      break;
    if (Mode == "TARGETS")
      I.Project.Exported.push_back({I.R.Path & E.When & Exports, E.Text});
    else if (const std::string Path =
                 Interpreter::absolute(E.Text, I.sourceFolder());
             !I.R.Model.Generated.contains(Path) &&
             !I.R.Files.locate(Path).empty())
      I.when(E.When, [&] { readPackageConfig(I, Path, Path); });
  }
}

static void configurePackageConfig(Interpreter &I, Operands Args) {
  I.forEachCase(Args.take_front(2), [&](Words Names) {
    if (Names.size() == 2)
      readPackageConfig(I, Interpreter::absolute(Names[0], I.sourceFolder()),
                        Names[1]);
  });
}

void addPackageCommands(CommandTable &Table) {
  Table["install"] = install;
  Table["configure_package_config_file"] = configurePackageConfig;
}

/// The package that makes \p Import; empty if that is not known.
static std::string packageOf(const BuildModel &Build, StringRef Import) {
  const Package *Known = packageOfTarget(Import);
  const auto [Namespace, Leaf] = Import.split("::");
  if (Known && Known->Sdk)
    return Known->Name;
  // The project's own spelling is the one that its find module has.
  for (const Dependency &D : Build.Dependencies)
    if (Known ? Known->isNamed(D.Name)
              : !Leaf.empty() && (Namespace.equals_insensitive(D.Name) ||
                                  Leaf.equals_insensitive(D.Name)))
      return D.Name;
  return Known && llvm::any_of(Build.Dependencies,
                               [&](const Dependency &D) {
                                 return isFoundBy(D.Name, Known->Name);
                               })
             ? Known->Name
             : "";
}

/// Whether the project's own module finds it, and looks for no other package.
static bool isFoundAlone(Tree &Files, StringRef Package) {
  const std::string Module = ("/Find" + Package + ".cmake").str();
  return llvm::any_of(Files.files(), [&](StringRef Path) {
    if (!Path.ends_with(Module))
      return false;
    const std::optional<StringRef> Text =
        llvm::expectedToOptional(Files.read(Path));
    return Text && !Text->contains_insensitive("find_package(") &&
           !Text->contains_insensitive("find_dependency(");
  });
}

static void checkImport(Interpreter &I, const Target &T,
                        const Element &Import) {
  UnfoundImport Result{Import.Text, packageOf(I.R.Model, Import.Text),
                       T.Name,      Import.When,
                       {},          T.Where};
  if (Result.Package.empty())
    return;
  // Of several configs, any may be the one that includes this target.
  Cond HasConfig = Never;
  Uncertainties Unread;
  for (const PackageConfig &Config : I.Project.Configs) {
    HasConfig |= Config.Installed;
    const Cond Found = anyElement(Config.Provides, [&](StringRef Name) {
      return Cond(Name == Import.Text || isFoundBy(Name, Result.Package));
    });
    Result.When = Result.When - (Config.Installed & Found);
    passOn(Unread, Config.Unread, Facts::Packages, Config.Installed);
    for (const auto &[When, Name] : Config.Provides)
      if (!isFullyKnown(Name) && !isFoundAlone(I.R.Files, Name))
        addUncertainty(Result.Unread,
                       {Config.Template,
                        "the config finds " + I.R.Syms.display(Name) +
                            ", which may find " + Result.Package,
                        Facts::Packages, When});
    if (Result.Config.File.empty() &&
        I.R.S.possible(Config.Installed, Import.When))
      Result.Config = Config.Template;
  }
  Result.When &= HasConfig;
  // A config's own code that is not read most likely finds the package.
  for (const Uncertainty &U : Unread)
    if (I.R.S.possible(U.When, Result.When)) {
      const llvm::SaveAndRestore Where(I.R.Here, U.Where);
      I.R.skip(U.Reason + ", so it may find any package", Facts::None);
    }
  Result.When = Result.When - whereTouched(Unread, Facts::Packages);
  if (I.R.S.possible(Result.When))
    I.R.Model.UnfoundImports.push_back(std::move(Result));
}

/// The build may write such a file after the config, so each of its words
/// counts once all is read.
static void addWrittenIncludes(Reading &R, PackageConfig &Config) {
  for (const Element &Name : Config.Includes)
    for (const auto &[Path, File] : R.Model.Generated)
      if (llvm::sys::path::filename(Path) == Name.Text)
        for (const GeneratedFile::Line &Line : File.Lines)
          for (const Element &Word : R.split(literal(Line.Text), " \t()\""))
            if (packageNamed(Word.Text) ||
                llvm::any_of(R.Model.Dependencies, [&](const Dependency &D) {
                  return D.Name == Word.Text;
                }))
              Config.Provides.push_back(
                  {Name.When & Line.When & Word.When, Word.Text});
}

void findUnfoundImports(Interpreter &I) {
  Reading &R = I.R;
  for (PackageConfig &Config : I.Project.Configs)
    addWrittenIncludes(R, Config);
  for (const auto &[Exported, Name] : mergeEqual(I.Project.Exported)) {
    const Target *T = I.Project.find(Name);
    if (!T || I.Project.Configs.empty())
      continue;
    const llvm::SaveAndRestore Inside(R.Path, Exported & T->Exists);
    const auto Get = [&](StringRef Property) {
      return evaluateExpressions(I, R.narrow(T->Own.lookup(Property)),
                                 {T, "", true, true});
    };
    Value Imports =
        under(Get("INTERFACE_LINK_LIBRARIES"), !T->is("EXECUTABLE"));
    appendUnder(Imports, Get("LINK_LIBRARIES"), T->is("STATIC_LIBRARY"));
    for (const auto &[When, Import] : mergeEqual(Imports)) {
      const Target *Own = I.Project.find(Import);
      checkImport(
          I, *T,
          {R.Path & When &
               (Own ? present(Own->Own.lookup("IMPORTED")) | !Own->Exists
                    : Always),
           Import});
    }
  }
}

} // namespace everyflag::cmake
