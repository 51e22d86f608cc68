// What differs between build systems, behind one interface.
//
// Code outside a reader's folder never asks which system it has. It asks for
// the fact that it needs:
//
//   Build.System->OptionPrefix + "USE_MPI=ON"   // -DUSE_MPI=ON, or USE_MPI=ON
//   Build.System->linkItemFor("nvml")           // CUDA::nvml, or -lnvidia-ml
//
// A new system is a folder with a subclass, and a line in buildSystems().

#ifndef EVERYFLAG_MODEL_BUILD_BUILDSYSTEM_H
#define EVERYFLAG_MODEL_BUILD_BUILDSYSTEM_H

#include "model/build/Invocation.h"
#include "model/support/Tree.h"

namespace everyflag {

class Reading;
struct BuildRun;

/// A command line.
using CommandWords = std::vector<std::string>;

/// Text to add to a build file, \p Offset bytes after the start of a line.
struct Insertion {
  size_t Offset;
  std::string Text;
};

/// An option that is declared, or a variable that is passed to the build, while
/// nothing in the project reads it.
struct IdleSetting {
  std::string Name;
  Place Where;
  bool IsDeclared;
  /// Whether code that is not read might.
  bool MayBeRead;
};

/// The plain facts about a build system.
struct BuildTraits {
  /// As people write it. It also stands for the system in the cache.
  llvm::StringRef Name;
  /// The names of its top file, the usual one last. Without any, a build is
  /// read only on request.
  std::vector<llvm::StringRef> TopFiles = {};
  /// Whether a file of any other name that the user gives is one of its own.
  bool TakesAnyFileName = false;
  /// A file that shows a folder to hold the output of a build.
  llvm::StringRef BuildFolderMark = {};

  char ListSeparator = ' ';
  /// What a user passes to turn a switch on.
  llvm::StringRef TrueWord = "1";
  /// What stands before `NAME=VALUE` on the command line.
  llvm::StringRef OptionPrefix = {};
  /// The option that says what to build, if that is an option.
  llvm::StringRef GoalOption = {};
  /// The environment variables that hand a `-D` to all of its compilers.
  std::vector<llvm::StringRef> MacroVariables = {};
  /// Those that add to the flags of the host compilers, and replace none.
  std::vector<llvm::StringRef> ExtraFlagVariables = {};

  /// A name on a link line may be another package's target, which brings
  /// libraries and compile flags with it.
  bool LinksTargets = false;
  /// A unit's target is one object file, not the library or program it is in.
  bool TargetsAreObjects = false;
  /// The build files write out each compiler's command. So they may have asked
  /// a compiler what it is, and nothing runs a GPU compiler unless they do.
  bool NamesCompilers = false;
  /// People expect a variable to be a macro of the same name, and it is not.
  bool VariablesPassForMacros = false;
  /// One project can take in another's top file, with all of its targets.
  bool EmbedsProjects = false;
  /// Its files are also used for tasks that compile nothing.
  bool AlsoForChores = false;
  /// Its files also package what another system builds, or no C++ at all. So
  /// they are a build only if they compile something, and mark the root of a
  /// project only if nothing else does.
  bool AlsoForPackaging = false;
  /// It writes its output among the sources.
  bool BuildsInPlace = false;
};

/// Each method's own body is right for a system that lacks the feature.
class BuildSystem : public BuildTraits {
public:
  explicit BuildSystem(BuildTraits Traits) : BuildTraits(std::move(Traits)) {}
  BuildSystem(const BuildSystem &) = delete;
  BuildSystem &operator=(const BuildSystem &) = delete;
  virtual ~BuildSystem() = default;

  /// The system of this name, or else none().
  static const BuildSystem &named(llvm::StringRef Name);
  /// That of a build which was not read.
  static const BuildSystem &none();

  // Finding and reading builds.

  /// Whether a top file with this text marks the root of a project.
  virtual bool startsProject(llvm::StringRef /*Text*/) const { return true; }
  /// Whether it is a build of its own, if no other build reads it.
  virtual bool standsAlone(llvm::StringRef /*Text*/, bool /*AtRoot*/) const {
    return true;
  }
  /// Whether this file of a build names only sources in its folder and below.
  virtual bool keepsToItsFolder(llvm::StringRef /*File*/) const {
    return false;
  }
  /// Reads the build whose top file is R.Model.File into R.Model.
  virtual void read(Reading & /*R*/) const {}
  /// The named sets of options that the project in \p Folder offers.
  virtual llvm::Expected<std::map<std::string, Pins>>
  presets(Tree & /*Files*/, llvm::StringRef /*Folder*/) const {
    return std::map<std::string, Pins>();
  }
  /// Whether the system itself reads the variable, rather than the project.
  virtual bool reservesVariable(llvm::StringRef /*Name*/) const {
    return false;
  }

  virtual std::vector<IdleSetting>
  idleSettings(Tree & /*Files*/, const BuildModel & /*Build*/) const {
    return {};
  }

  // Advice and fixes.

  /// A POSIX shell command that builds \p What when run in \p Folder.
  virtual std::string shellCommand(const Invocation & /*What*/,
                                   llvm::StringRef /*Folder*/) const {
    return "";
  }
  /// What the build files write to link \p Library, as api.tsv names it.
  virtual std::string linkItemFor(llvm::StringRef Library) const;
  /// Where the build can link \p Item. Nothing if the build files do not tell.
  virtual std::optional<Cond> whereLinkable(const BuildModel & /*Build*/,
                                            llvm::StringRef /*Item*/) const {
    return std::nullopt;
  }
  /// The edit that links \p Item to \p Linked in all configurations, if it is
  /// certain. \p Rest is the text from the start of the line of Linked.Where.
  virtual std::optional<Insertion> addLink(Tree & /*Files*/,
                                           const BuildModel & /*Build*/,
                                           const Binary & /*Linked*/,
                                           llvm::StringRef /*Item*/,
                                           llvm::StringRef /*Rest*/) const {
    return std::nullopt;
  }

  // Running the real build. A command is empty if there is no such step.

  /// The text of the files that the commands expect in BuildRun::Helpers.
  virtual std::map<std::string, std::string> helperFiles() const { return {}; }
  virtual CommandWords configureCommand(const BuildRun & /*Run*/) const {
    return {};
  }
  virtual CommandWords buildCommand(const BuildRun & /*Run*/) const {
    return {};
  }
  /// To be asked once the build has run.
  virtual CommandWords testCommand(const BuildRun & /*Run*/) const {
    return {};
  }
  /// Runs one of the tests of testCommand().
  virtual CommandWords oneTestCommand(llvm::StringRef /*Test*/) const {
    return {};
  }
  /// What the configure step looked for and did not find.
  virtual std::optional<std::vector<std::string>>
  absentDependencies(const BuildRun & /*Run*/) const {
    return std::nullopt;
  }
};

/// Where a project has builds of several, those of the first are read first.
llvm::ArrayRef<const BuildSystem *> buildSystems();

/// The system that has top files of this name, or null.
const BuildSystem *buildSystemOf(llvm::StringRef File);

/// For messages: "CMakeLists.txt, Makefile, setup.py or pyproject.toml".
std::string topFileNames();

} // namespace everyflag

#endif
