#include "matrix/run/Toolchains.h"

#include "matrix/run/Process.h"
#include "model/build/BuildSystem.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;
using llvm::sys::findProgramByName;
using llvm::sys::Process;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace everyflag {

std::string cacheFolder() {
  llvm::SmallString<128> Folder;
  if (!path::cache_directory(Folder))
    path::system_temp_directory(false, Folder);
  return (Folder + "/everyflag").str();
}

bool Sdk::has(StringRef File) const {
  return llvm::any_of(std::array{"include", "lib", "lib64", "lib64/stubs"},
                      [&](const char *Folder) {
                        return fs::exists(Root + "/" + Folder + "/" + File);
                      });
}

bool Sdk::mentions(StringRef Word) const {
  std::vector<std::string> Folders{Root + "/include"};
  if (Root == "/usr")
    Folders = {"/usr/include/hip", "/usr/include/hsa"};
  const llvm::Regex Whole("[^A-Za-z0-9_]" + Word.str() + "[^A-Za-z0-9_]");
  for (const std::string &Folder : Folders) {
    std::error_code Problem;
    for (fs::recursive_directory_iterator It(Folder, Problem), End;
         It != End && !Problem; It.increment(Problem))
      if (const std::string Text = textOf(It->path());
          StringRef(Text).contains(Word) && Whole.match(Text))
        return true;
  }
  return false;
}

static int macroIn(const std::string &Header, StringRef Name) {
  const std::string Text = textOf(Header);
  int Number = 0;
  StringRef(Text)
      .split(("#define " + Name).str())
      .second.ltrim()
      .consumeInteger(10, Number);
  return Number;
}

/// Looks on PATH, and then where the first of \p Variables that is set says or,
/// if none is, in \p Usual.
static std::optional<Sdk> locate(StringRef Compiler,
                                 llvm::ArrayRef<StringRef> Variables,
                                 std::string Usual) {
  for (const StringRef Name : llvm::reverse(Variables))
    Usual = Process::GetEnv(Name).value_or(Usual);
  auto Found = findProgramByName(Compiler);
  if (!Found)
    Found = findProgramByName(Compiler, {Usual + "/bin"});
  llvm::SmallString<128> Real;
  if (!Found || !fs::can_execute(*Found) || fs::real_path(*Found, Real))
    return std::nullopt;
  Sdk Result;
  Result.Compiler = Real.str();
  Result.Root = path::parent_path(path::parent_path(Real));
  return Result;
}

void Toolchains::setDefault(const char *Name, const std::string &Text) {
  if (!Process::GetEnv(Name))
    Environment[Name] = Text;
}

void Toolchains::extend(const char *Name, const std::string &Folder) {
  std::string &List =
      Environment.try_emplace(Name, Process::GetEnv(Name).value_or(""))
          .first->second;
  List += (List.empty() ? "" : ":") + Folder;
}

/// The nvcc on PATH may be a script that starts the toolkit's own.
static void followWrapper(Sdk &Cuda) {
  if (Cuda.has("cuda_runtime_api.h"))
    return;
  const std::string Steps =
      llvm::expectedToOptional(
          outputOf({"sh", "-c", R"("$0" --dryrun -E -x cu /dev/null 2>&1)",
                    Cuda.Compiler}))
          .value_or("");
  const StringRef Bin =
      StringRef(Steps).split("#$ _HERE_=").second.split('\n').first;
  if (Bin.empty())
    return;
  Cuda.Compiler = (Bin + "/nvcc").str();
  Cuda.Root = path::parent_path(Bin);
}

llvm::Error Toolchains::useCuda(const std::string &Folder) {
  Cuda = locate(Process::GetEnv("CUDACXX").value_or("nvcc"),
                {"CUDA_PATH", "CUDA_HOME"}, "/usr/local/cuda");
  if (!Cuda)
    return llvm::Error::success();
  followWrapper(*Cuda);
  const int Version =
      macroIn(Cuda->Root + "/include/cuda_runtime_api.h", "CUDART_VERSION");
  Cuda->Version = {Version / 1000, Version % 1000 / 10};
  const auto Listed = llvm::expectedToOptional(outputOf(
      {"nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"}));
  Cuda->HasDevice = Listed && !Listed->empty();
  Cuda->Architecture =
      Cuda->HasDevice
          ? llvm::join(llvm::split(StringRef(*Listed).split('\n').first, '.'),
                       "")
          : "80";
  extend("PATH", Cuda->Root + "/bin");
  extend("CMAKE_PREFIX_PATH", Cuda->Root);
  setDefault("CUDA_PATH", Cuda->Root);
  setDefault("CUDA_HOME", Cuda->Root);
  Machine.CudaArchitecture =
      Process::GetEnv("CUDAARCHS").value_or(Cuda->Architecture);
  for (const char *Libraries : {"/lib64", "/lib"})
    if (const std::string Path = Cuda->Root + Libraries + "/libcudart.so";
        fs::exists(Path))
      Machine.SharedCudart = Path;
  if (Cuda->HasDevice)
    return llvm::Error::success();
  // With no driver, its stubs let a program link and start, and find no GPU.
  const std::string Stubs = Cuda->Root + "/lib64/stubs";
  extend("LIBRARY_PATH", Stubs);
  extend("LD_LIBRARY_PATH", Folder);
  for (const std::string Name : {"/libcuda.so", "/libnvidia-ml.so"})
    if (const auto Problem =
            fs::create_link(Stubs + Name, Folder + Name + ".1"))
      return llvm::createFileError(Folder, Problem);
  return llvm::Error::success();
}

llvm::Error Toolchains::useHip(const std::string &Folder) {
  Hip = locate("hipcc", {"ROCM_PATH"}, "/opt/rocm");
  if (!Hip)
    return llvm::Error::success();
  const std::string Header = Hip->Root + "/include/hip/hip_version.h";
  Hip->Version = {macroIn(Header, "HIP_VERSION_MAJOR"),
                  macroIn(Header, "HIP_VERSION_MINOR")};
  Hip->HasDevice = fs::exists("/dev/kfd");
  extend("PATH", Hip->Root + "/bin");
  extend("CMAKE_PREFIX_PATH", Hip->Root);
  setDefault("ROCM_PATH", Hip->Root);
  Hip->Architecture = "gfx90a";
  if (Hip->HasDevice)
    for (const std::string Agents =
             llvm::expectedToOptional(
                 outputOf({Hip->Root + "/bin/rocm_agent_enumerator"}))
                 .value_or("");
         const StringRef Agent : llvm::split(Agents, '\n'))
      if (Agent.starts_with("gfx") && Agent != "gfx000")
        Hip->Architecture = Agent;
  setDefault("HCC_AMDGPU_TARGET", Hip->Architecture);
  Machine.HipArchitecture = Hip->Architecture;
  if (Hip->Root != "/usr" || Hip->has("cmake/hip-lang") ||
      Hip->Version.Major > 5)
    return llvm::Error::success();

  // CMake's HIP language cannot use Debian's HIP 5 as it is packaged. It needs
  // the Clang command that hipcc would run, and a package file that loads.
  const std::string Shown =
      llvm::expectedToOptional(
          outputOf({"env", "HIPCC_VERBOSE=1", "TMPDIR=" + Folder, Hip->Compiler,
                    "--offload-arch=" + Hip->Architecture, "-x", "hip", "-###",
                    "/dev/null"}))
          .value_or("");
  const StringRef Line = StringRef(Shown).split("hipcc-cmd: ").second;
  std::string Flags;
  for (const StringRef Word : llvm::split(Line.split('\n').first, ' '))
    if (Word.starts_with("--rocm-") || Word.starts_with("--hip-version") ||
        Word.starts_with("--hip-device-lib-path"))
      Flags += " " + llvm::join(llvm::split(Word, '"'), "");
  if (Line.empty() || Process::GetEnv("HIPCXX"))
    return llvm::Error::success();
  Environment["HIPCXX"] = Line.split(' ').first;
  Environment["HIPFLAGS"] = Process::GetEnv("HIPFLAGS").value_or("") + Flags;
  Machine.RocmRoot = Folder;
  return writeFile(Folder + "/lib/cmake/hip-lang/hip-lang-config.cmake", R"(
if(NOT TARGET hip-lang::device)
  add_library(hip-lang::device INTERFACE IMPORTED)
  set_property(TARGET hip-lang::device PROPERTY INTERFACE_LINK_LIBRARIES amdhip64)
endif()
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)
)");
}

/// `nvcc -E` shows only the device pass, so ccache would take two files that
/// differ in host code for the same. This shows it both passes.
static constexpr StringRef BothPasses = R"(#!/bin/sh
case $1 in *nvcc | *nvcc_wrapper) ;; *) exec "$@" ;; esac
for word; do [ "$last" = -o ] && out=$word; last=$word; done
"$@" -U__CUDA_ARCH__ || exit
[ "$out" ] || exec "$@"
mv "$out" "$out.host" && "$@" && cat "$out.host" >>"$out"
status=$?
rm -f "$out.host"
exit $status
)";

/// Make's shell runs this in place of each line. Unlike a folder of links on
/// PATH, it also reaches a compiler that is named by its full path.
static constexpr StringRef ThroughCcache = R"(
case $2 in *" -c "* | *" -c")
  case /${2%% *} in
  */nvcc | */hipcc | */cc | */c++ | */gcc | */g++ | */g++-* | */gcc-[0-9]* | \
  */clang | */clang++ | */clang++-* | */clang-[0-9]* | */amdclang*)
    set -- -c "ccache $2" ;;
  esac
esac
eval "set --; $2"
)";

llvm::Error Toolchains::useCcache(const std::string &Folder) {
  HasCcache = static_cast<bool>(findProgramByName("ccache"));
  if (!HasCcache)
    return llvm::Error::success();
  setDefault("CCACHE_DIR", cacheFolder() + "/ccache");
  Environment["CCACHE_NOHASHDIR"] = Environment["CCACHE_INODECACHE"] = "1";
  // Config headers are always just written, and never while they are read.
  Environment["CCACHE_SLOPPINESS"] = "include_file_mtime,include_file_ctime";
  for (const std::string Language : {"C", "CXX", "CUDA", "HIP"})
    setDefault(("CMAKE_" + Language + "_COMPILER_LAUNCHER").c_str(), "ccache");
  const std::string Preprocess = Folder + "/preprocess",
                    Line = Folder + "/line";
  Environment["CCACHE_PREFIX_CPP"] = Preprocess;
  Machine.CachingShell = Line;
  if (llvm::Error Problem = llvm::joinErrors(writeFile(Preprocess, BothPasses),
                                             writeFile(Line, ThroughCcache)))
    return Problem;
  return llvm::errorCodeToError(fs::setPermissions(Preprocess, fs::owner_all));
}

void addFlagsToSimulate(std::map<std::string, std::string> &Environment,
                        const BuildSystem &System) {
  const auto Add = [&](StringRef Name, const char *Flags) {
    Environment.try_emplace(Name.str(), Process::GetEnv(Name).value_or(""))
        .first->second += Flags;
  };
  Add("NVCC_APPEND_FLAGS", " -cudart shared -Xcompiler -g1");
  Add("HIPCC_COMPILE_FLAGS_APPEND", " -Xarch_host -g1");
  for (const StringRef Name : System.ExtraFlagVariables)
    Add(Name, " -g1");
}

llvm::Expected<Toolchains> Toolchains::find(const std::string &Folder) {
  Toolchains Result;
  if (findProgramByName("ninja"))
    Result.setDefault("CMAKE_GENERATOR", "Ninja");
  for (const auto Use :
       {&Toolchains::useCuda, &Toolchains::useHip, &Toolchains::useCcache})
    if (llvm::Error Problem = (Result.*Use)(Folder))
      return Problem;
  return Result;
}

} // namespace everyflag
