#include "model/build/cmake/System.h"

#include "model/build/BuildRun.h"
#include "model/build/cmake/IdleSettings.h"
#include "model/build/cmake/Interpreter.h"
#include "model/build/cmake/LinkFix.h"
#include "model/build/cmake/Presets.h"
#include "model/packages/Package.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace everyflag::cmake {
namespace {

/// For CMAKE_PROJECT_INCLUDE. It records the packages that were not found.
constexpr StringRef PackageRecorder = R"(
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR AND COMMAND cmake_language)
  function(everyflag_record_packages)
    get_property(absent GLOBAL PROPERTY PACKAGES_NOT_FOUND)
    file(WRITE "${CMAKE_BINARY_DIR}/everyflag-absent" "${absent}")
  endfunction()
  cmake_language(DEFER CALL everyflag_record_packages)
endif()
)";

std::string outputFile(const BuildRun &Run, StringRef Name) {
  const auto File = llvm::MemoryBuffer::getFile(Run.Output + "/" + Name);
  return File ? (*File)->getBuffer().str() : "";
}

class CMakeSystem : public BuildSystem {
public:
  CMakeSystem()
      : BuildSystem(
            {.Name = "CMake",
             .TopFiles = {"CMakeLists.txt"},
             .BuildFolderMark = "CMakeCache.txt",
             .ListSeparator = ';',
             .TrueWord = "ON",
             .OptionPrefix = "-D",
             .MacroVariables = {"CFLAGS", "CXXFLAGS", "CUDAFLAGS", "HIPFLAGS"},
             .ExtraFlagVariables = {"CFLAGS", "CXXFLAGS", "HIPFLAGS"},
             .LinksTargets = true,
             .VariablesPassForMacros = true,
             .EmbedsProjects = true}) {}

  bool startsProject(StringRef Text) const override {
    static const llvm::Regex Project("^[ \t]*project[ \t]*\\(",
                                     llvm::Regex::IgnoreCase |
                                         llvm::Regex::Newline);
    return Project.match(Text);
  }

  bool standsAlone(StringRef Text, bool AtRoot) const override {
    return AtRoot || startsProject(Text);
  }

  bool keepsToItsFolder(StringRef File) const override {
    return llvm::sys::path::filename(File) == "CMakeLists.txt";
  }

  void read(Reading &R) const override { cmake::read(R); }

  llvm::Expected<std::map<std::string, Pins>>
  presets(Tree &Files, StringRef Folder) const override {
    return readPresets(Files, Folder);
  }

  bool reservesVariable(StringRef Variable) const override {
    return Variable.starts_with("CMAKE_");
  }

  std::vector<IdleSetting>
  idleSettings(Tree &Files, const BuildModel &Build) const override {
    return findIdleSettings(Files, Build);
  }

  std::string shellCommand(const Invocation &What,
                           StringRef Folder) const override {
    return "d=$(mktemp -d) && " + What.environmentWords() + "cmake -S " +
           What.sourceFrom(Folder) + " -B \"$d\"" + What.optionWords() +
           " && cmake --build \"$d\"" +
           (What.Target.empty() ? "" : " --target " + shellQuote(What.Target));
  }

  std::string linkItemFor(StringRef Library) const override {
    return importedTargetOf(Library);
  }

  std::optional<Cond> whereLinkable(const BuildModel &Build,
                                    StringRef Item) const override {
    return whereImported(Build, Item);
  }

  std::optional<Insertion> addLink(Tree &Files, const BuildModel &Build,
                                   const Binary &Linked, StringRef Item,
                                   StringRef Rest) const override {
    return linkAfterTarget(Files, Build, Linked, Item, Rest);
  }

  std::map<std::string, std::string> helperFiles() const override {
    return {{"record.cmake", PackageRecorder.str()}};
  }

  CommandWords configureCommand(const BuildRun &Run) const override {
    CommandWords Line{"cmake", "-S",       Run.Source,
                      "-B",    Run.Output, "--no-warn-unused-cli"};
    const auto Set = [&](const std::string &Variable, const std::string &Text) {
      if (!Text.empty())
        Line.push_back("-D" + Variable + "=" + Text);
    };
    Set("CMAKE_PROJECT_INCLUDE", Run.Helpers + "/record.cmake");
    Set("CMAKE_CUDA_ARCHITECTURES", Run.Machine.CudaArchitecture);
    for (const char *Variable :
         {"GPU_TARGETS", "AMDGPU_TARGETS", "CMAKE_HIP_ARCHITECTURES"})
      Set(Variable, Run.Machine.HipArchitecture);
    Set("CMAKE_HIP_COMPILER_ROCM_ROOT", Run.Machine.RocmRoot);
    if (Run.Simulated) {
      Set("CMAKE_CUDA_RUNTIME_LIBRARY", "Shared");
      Set("CUDA_USE_STATIC_CUDA_RUNTIME", "OFF");
      Set("CUDA_cudart_static_LIBRARY", Run.Machine.SharedCudart);
    }
    Set("CMAKE_CXX_COMPILER", Run.Compiler.value_or(""));
    llvm::append_range(Line, Run.Arguments);
    for (const auto &[Variable, Text] : Run.Options)
      Line.push_back("-D" + Variable + "=" + Text);
    return Line;
  }

  CommandWords buildCommand(const BuildRun &Run) const override {
    CommandWords Line{"cmake", "--build", ".", "--parallel",
                      std::to_string(Run.Jobs)};
    if (Run.Target.empty())
      return Line;
    Line.insert(Line.end(), {"--target", Run.Target, "--", "-k"});
    if (llvm::sys::fs::exists(Run.Output + "/build.ninja"))
      Line.emplace_back("0");
    return Line;
  }

  CommandWords testCommand(const BuildRun &Run) const override {
    return llvm::sys::fs::exists(Run.Output + "/CTestTestfile.cmake")
               ? CommandWords{"ctest", "--output-on-failure"}
               : CommandWords();
  }

  CommandWords oneTestCommand(StringRef Test) const override {
    return {"ctest", "--output-on-failure", "-R",
            "^" + llvm::Regex::escape(Test) + "$"};
  }

  /// The packages, and the cache entries that are NOTFOUND.
  std::optional<std::vector<std::string>>
  absentDependencies(const BuildRun &Run) const override {
    const std::string Packages = outputFile(Run, "everyflag-absent");
    const std::string Cache = outputFile(Run, BuildFolderMark);
    std::vector<std::string> Result;
    for (const StringRef Package : llvm::split(Packages, ';'))
      Result.push_back(Package.str());
    for (const StringRef Line : llvm::split(Cache, '\n'))
      if (Line.contains('=') && Line.ends_with("NOTFOUND") &&
          !Line.starts_with("//") && !Line.starts_with("#"))
        Result.push_back(Line.split(':').first.str());
    return Result;
  }
};

} // namespace

const BuildSystem &buildSystem() {
  static const CMakeSystem System;
  return System;
}

} // namespace everyflag::cmake
