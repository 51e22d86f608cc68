// The targets, folders and properties that CMake code builds up.

#ifndef EVERYFLAG_MODEL_BUILD_CMAKE_TARGETS_H
#define EVERYFLAG_MODEL_BUILD_CMAKE_TARGETS_H

#include "model/build/BuildModel.h"
#include "llvm/ADT/MapVector.h"

namespace everyflag::cmake {

using Properties = llvm::StringMap<Value>;

/// The variables whose last values in a folder go into its compile commands.
inline constexpr std::array<llvm::StringLiteral, 12> FolderVariables{
    "CMAKE_C_FLAGS",
    "CMAKE_CXX_FLAGS",
    "CMAKE_CUDA_FLAGS",
    "CMAKE_HIP_FLAGS",
    "CUDA_NVCC_FLAGS",
    "HIP_HIPCC_FLAGS",
    "CMAKE_CXX_COMPILER",
    "CMAKE_EXE_LINKER_FLAGS",
    "CMAKE_SHARED_LINKER_FLAGS",
    "CMAKE_CXX_STANDARD_LIBRARIES",
    "CMAKE_INCLUDE_CURRENT_DIR",
    "CMAKE_CXX_COMPILER_LAUNCHER"};

struct Directory {
  std::string Source, Binary;
  Properties Own;
  Properties Variables;
  /// By absolute path. Only this folder's targets see them.
  llvm::StringMap<Properties> OfSources = {};
  /// Code that was not read and may have changed all of its targets.
  Uncertainties Unread = {};
};

struct Target {
  std::string Name;
  Cond Exists = Never;
  /// Where it compiles its sources: not imported, an interface or an alias.
  Cond Compiles = Never;
  /// Commands that were not read and may have changed it, for its users too.
  Uncertainties Unread;
  Directory *Folder = nullptr;
  Place Where;

  struct Home {
    Cond When;
    Directory *Folder;
    Place Where;
  };
  /// Each folder that makes it, where it does.
  std::vector<Home> Homes;
  Properties Own;

  /// Where its TYPE is \p Type.
  Cond is(llvm::StringRef Type) const {
    return anyElement(Own.lookup("TYPE"),
                      [&](llvm::StringRef Text) { return Cond(Text == Type); });
  }
};

/// What a package config does for those who find it.
struct PackageConfig {
  Place Template;
  Cond Installed = Never;
  /// The packages that it finds, and the targets that it makes.
  Value Provides;
  /// The names of the files that it includes.
  Value Includes;
  /// The code in it that could not be read.
  Uncertainties Unread;
};

/// Code that was not read, and may have made targets.
struct TargetMaker {
  /// The target, the package or the folder; empty if nothing names it.
  std::string Name;
  /// Whether it makes only targets whose names are like that one.
  bool OnlyThoseNamed;
  Uncertainty Cause;
};

struct Targets {
  /// The folder being read.
  Directory *Folder = nullptr;
  std::deque<Directory> Folders;
  std::deque<Target> All;
  Properties Global;
  /// The targets in install(TARGETS ... EXPORT).
  Value Exported;
  std::vector<PackageConfig> Configs;
  /// The packages that are found outside the project, where they are.
  Value Found;

  /// A name of the form `Pkg::name`.
  struct ImportedName {
    /// The commands that spell it, and where each runs.
    llvm::MapVector<Place, Cond, std::map<Place, unsigned>> Spelt;
    /// The targets that link it where it is not one of the project's.
    Value Linkers;
  };
  std::map<std::string, ImportedName> Imported;

  /// The version whose policies are NEW, and the policies that are set apart.
  /// A folder starts with those of its parent, and does not change them.
  int64_t PolicyVersion = INT64_MAX;
  llvm::StringMap<bool> Policies;
  /// \p Since is the version of CMake that brought the policy.
  bool isNew(llvm::StringRef Policy, llvm::StringRef Since) const;

  /// Where a tool has run that may have written into the build folder.
  Cond ToolRan = Never;
  /// Where an included file that could not be read may have set any variable.
  Cond ModuleMissing = Never;
  std::vector<TargetMaker> Makers;

  /// A folder starts with its parent's properties.
  Directory &addFolder(const std::string &Source, const std::string &Binary) {
    Directory &New = Folders.emplace_back(Directory{Source, Binary, {}, {}});
    if (Folder) {
      New.Own = Folder->Own;
      New.Unread = Folder->Unread;
      New.Own["PARENT_DIRECTORY"] = literal(Folder->Source);
    }
    return New;
  }

  Target *find(llvm::StringRef Name) const { return ByName.lookup(Name); }

  /// Two arms of an `if` may make a target of the same name; it is one here.
  Target &add(llvm::StringRef Name, const Place &Where, Cond When) {
    Target *&Slot = ByName[Name];
    if (!Slot) {
      Slot = &All.emplace_back();
      Slot->Name = Name;
      Slot->Folder = Folder;
      Slot->Where = Where;
    }
    if (Slot->Homes.empty() || Slot->Homes.back().Folder != Folder)
      Slot->Homes.push_back({Never, Folder, Where});
    Slot->Homes.back().When |= When;
    return *Slot;
  }

  /// Calls \p Visit on each target as each of its folders makes it.
  void forEachMade(llvm::function_ref<void(const Target &)> Visit) {
    for (Target &T : All)
      for (const Cond Compiles = T.Compiles; const Target::Home &H : T.Homes) {
        T.Compiles = T.Homes.size() == 1 ? Compiles : Compiles & H.When;
        T.Folder = H.Folder;
        T.Where = H.Where;
        Visit(T);
        T.Compiles = Compiles;
      }
  }

private:
  llvm::StringMap<Target *> ByName;
};

} // namespace everyflag::cmake

#endif
