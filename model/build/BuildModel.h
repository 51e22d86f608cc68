// What one build of a project compiles, and how, in all configurations at once.
//
// It is like a compile_commands.json in which each entry, and each flag, has a
// condition:
//
//   gpu.cu, for the target app, where USE_CUDA, with -DTRACE where TRACE=ON

#ifndef EVERYFLAG_MODEL_BUILD_BUILDMODEL_H
#define EVERYFLAG_MODEL_BUILD_BUILDMODEL_H

#include "model/build/Value.h"
#include "model/logic/Uncertainty.h"
#include "llvm/ADT/StringSet.h"
#include <map>
#include <memory>
#include <set>

namespace everyflag {

struct Option {
  std::string Name;
  /// For a word list, the words.
  std::vector<std::string> Values;
  /// One variable that indexes Values, or for a word list one for each word.
  std::vector<VariableId> Variables;
  /// What joins the words of a word list; empty for other options.
  std::string Separator;
  /// False if the build only tests it, without `option()`, a cache entry or an
  /// assignment that gives it a default.
  bool Declared = true;
  Place Where;
  /// Where the build gets to the command that first reads it.
  Cond Read = Always;
};

/// A reason why some configurations are not valid.
struct Constraint {
  Cond Refused;
  Place Where;
  std::string Message;
};

struct Definition {
  Cond When;
  std::string Name;
  /// As after `-D`: `NAME=1`, `NAME(x)=x`. Empty for `-U`.
  std::string Text;
  /// Whether another package adds it, so that it says nothing of how the
  /// project names its own macros.
  bool FromPackage = false;
};

/// Stands, followed by a number, for an unknown in a definition or a generated
/// file.
inline constexpr llvm::StringLiteral UnknownName = "everyflag_unknown_";

/// Stands, in BuildModel::ProbeInputs, for the checks that packages make.
inline constexpr llvm::StringLiteral PackageProbes = "find_package";

/// What a compile command says to the preprocessor.
struct Flags {
  std::vector<Definition> Definitions;
  Value IncludeFolders;
  Value ForcedIncludes;
  /// The year of the language standard, as in `17`; the last one counts.
  Value Standard;
  bool IsC = false;
  Cond Nvcc = Never, Hipcc = Never, OpenMP = Never;
  /// Where nvcc hands the file to the host compiler.
  Cond ThroughNvcc = Never;
  /// The flags that only nvcc takes.
  Value NvccOnly;
  /// The flags about warnings, in order.
  Value Warnings;
  /// What may give the command further flags.
  Uncertainties Unread;
};

/// One source as one target compiles it.
struct Unit {
  std::string File;
  std::string Target;
  Cond When;
  std::shared_ptr<const Flags> Command;
};

/// A program or a library, and what it is linked with.
struct Binary {
  std::string Name;
  Place Where;
  Cond When;
  /// Where it is neither, it is an archive, which is never linked itself.
  Cond IsProgram = Never, IsShared = Never;
  /// The targets whose units are in it, and the project's shared libraries
  /// that it links.
  Value Parts, SharedParts;
  /// The vendors' libraries, as api.tsv names them.
  Value Libraries;
  /// What may bring further libraries or objects.
  Uncertainties Unread;
};

/// A target from another package that an installed target names, while the
/// installed package config does not find that package.
struct UnfoundImport {
  std::string Import, Package, Target;
  Cond When;
  /// The config's template, and the command that makes the target.
  Place Config, Where;
  /// The other packages that the config finds, which might bring it.
  Uncertainties Unread = {};
};

/// A target of the form `Pkg::name` that is linked where nothing defines it.
struct UndefinedTarget {
  std::string Name;
  Cond When;
  /// The targets that link it.
  Value Linkers = {};
  /// The command that spells it, and one that defines it elsewhere, if any.
  Place Where = {}, Defined = {};
  /// A target that is spelt nearly like it, if there is one.
  std::string Meant = {};
  /// The packages that are found, and whose targets are not known.
  Uncertainties Unread = {};
};

/// A mistake in a build file, at which the build tool stops.
struct BuildFault {
  Place Where;
  std::string Message;
  Cond When;
};

/// A file that the build writes. Each line has its own condition.
struct GeneratedFile {
  struct Line {
    Cond When;
    std::string Text;
    /// The line of the template that it comes from, or 0.
    unsigned Origin = 0;
  };
  Cond When;
  /// The template, or the build file that writes it.
  Place Origin;
  std::vector<Line> Lines;
  /// Whether it is its template as hipify translates it.
  bool Translated = false;
};

/// A package, library, header or program that the build looks for or downloads.
struct Dependency {
  /// The package, or the cache entry that takes the result.
  std::string Name;
  Cond When;
  Cond Found;
  Place Where = {};
};

/// A command of a compilation database, without its output.
struct RecordedCommand {
  std::string Folder;
  std::vector<std::string> Words;
};

/// A variable that a build reads and never sets, or sets and never reads, where
/// it first does.
struct LoneVariable {
  Place Where;
  Cond When;
  bool IsRead;
};

/// Which variables the code that is not read may look at.
enum class VariablesRead : uint8_t {
  None,
  /// It is another project, which does not know this one's names.
  ItsOwn,
  Any,
};

class BuildSystem;

/// Values that the user fixed with -D.
using Pins = std::map<std::string, std::string>;

struct BuildModel {
  BuildModel();
  /// False for one that only stands in for a build, and has no system.
  bool isRead() const;

  const BuildSystem *System;
  /// The top CMakeLists.txt, Makefile or compilation database.
  std::string File;
  std::unique_ptr<Logic> Conditions = std::make_unique<Logic>();

  std::vector<Option> Options;
  /// The pins that this build reads.
  Pins Pinned;
  /// The macros that its commands could define without the pins.
  llvm::StringSet<> UnpinnedMacros;
  /// The options that are macros, which the build itself knows nothing of.
  std::set<std::string> VariedMacros;
  /// Where Clang may read other projects' headers.
  std::vector<std::string> ThirdPartyFolders;
  std::vector<Constraint> Constraints;
  Cond Valid = Always;

  std::vector<Unit> Units;
  std::vector<Binary> Binaries;
  std::vector<UnfoundImport> UnfoundImports;
  std::vector<UndefinedTarget> UndefinedTargets;
  std::vector<BuildFault> Faults;
  std::map<std::string, GeneratedFile> Generated;

  /// All that is listed under `unchecked`. An entry touches only the facts that
  /// are in doubt for the whole build; what it does to single commands and
  /// binaries is in their own lists. Unread.h has the questions to ask.
  Uncertainties Unread;
  /// For each bit of Facts, where an entry of Unread touches it.
  std::array<Cond, 8> UnreadByFact{};

  std::vector<Dependency> Dependencies;
  /// For each vendor, whether the build names the oldest SDK that it takes.
  std::array<bool, 2> StatesMinimum{};
  /// For each cache entry that CMake fills by running a compiler, the
  /// conditions that decide whether it does so, and with what.
  std::map<std::string, std::vector<Cond>> ProbeInputs;
  /// The Make goal that runs the tests, if there is one.
  std::string TestGoal;
  /// For a compilation database, the command of each target.
  std::map<std::string, RecordedCommand> Recorded;

  /// The variables that the build sets, and where it first does.
  llvm::StringMap<Place> Variables;
  std::map<std::string, LoneVariable> LoneVariables;
  VariablesRead UnreadCodeReads = VariablesRead::None;
  llvm::StringSet<> FilesRead;
  /// What it took to read, in the units of Solver::effort.
  uint64_t Effort = 0;
};

/// The value of \p O in \p Values, spelt as the user passes it.
std::string spell(const Option &O, const Logic &L, const Configuration &Values);

} // namespace everyflag

#endif
