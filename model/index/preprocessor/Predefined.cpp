#include "model/index/preprocessor/Predefined.h"

#include "model/build/Machine.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using llvm::StringRef;

namespace everyflag {
namespace {

Cond foreign(Logic &L, StringRef What) {
  return L.flag(What, VariableKind::Foreign);
}

/// The conditions that the rows of the table are made of.
struct Machine {
  Logic &L;
  const Flags &Command;

  Cond on(StringRef Platform) const { return platformIs(L, Platform); }
  Cond by(StringRef Compiler) const { return compilerIs(L, Compiler); }
  Cond nvcc() const { return compiledBy(Vendor::Nvidia, Command, L); }
  Cond hipcc() const { return compiledBy(Vendor::Amd, Command, L); }
  Cond clang() const {
    return by("Clang") | by("AppleClang") | by("IntelLLVM") | hipcc();
  }
  Cond gnu() const { return !by("MSVC"); }
  /// A header that is not read can include the SDK's.
  Cond indirect(StringRef Header) const {
    return L.flag(("an absent header includes " + Header).str(),
                  VariableKind::Unknown);
  }
};

using Where = Cond (*)(const Machine &);
using What = Number (*)(const Machine &, StringRef Macro);

struct Row {
  /// Separated by spaces.
  const char *Names;
  Where When;
  What Value = [](const Machine &, StringRef) { return constant(1); };
};

template <int64_t Usual> Number version(const Machine &M, StringRef Macro) {
  return opaque(M.L, Macro, VariableKind::Version, Usual);
}

/// Major * A + Minor * B, for each release.
template <Vendor V, int64_t A, int64_t B>
Number release(const Machine &M, StringRef Macro) {
  const Cond Listed = !foreign(M.L, "a release that is not listed");
  Number Result;
  addTerms(Result, version<0>(M, Macro), !Listed);
  const VariableId Id = sdkVersion(M.L, V);
  const llvm::ArrayRef<Release> All = releases(V);
  const auto Value = [&](size_t I) {
    return (All[I].Major * A) + (All[I].Minor * B);
  };
  for (size_t First = 0, End = 1; First < All.size(); First = End++) {
    while (End < All.size() && Value(End) == Value(First))
      ++End;
    addTerms(Result, constant(Value(First)),
             Listed & (M.L.atLeast(Id, static_cast<int64_t>(First)) -
                       M.L.atLeast(Id, static_cast<int64_t>(End))));
  }
  return Result;
}

/// The year of the standard, if the command has the same in all configurations.
StringRef fixedStandard(const Flags &Command) {
  return !Command.Standard.empty() && Command.Standard.back().When.isTrue()
             ? StringRef(Command.Standard.back().Text)
             : "";
}

/// Whatever the build asks for, a user can ask for another standard.
Number standard(const Machine &M, StringRef) {
  const int64_t Fixed = llvm::StringSwitch<int64_t>(fixedStandard(M.Command))
                            .Case("11", 201103)
                            .Case("14", 201402)
                            .Case("17", 201703)
                            .Case("20", 202002)
                            .Case("23", 202302)
                            .Default(0);
  const Cond Other =
      Fixed == 0 ? Always : foreign(M.L, "another language standard");
  Number Result{{!Other, Fixed}};
  const Number Any = version<201703>(M, "__cplusplus");
  const Cond IsSet = isNonzero(M.L, Any);
  addTerms(Result, Any, Other & IsSet);
  addTerms(Result, constant(199711), Other - IsSet);
  return Result;
}

constexpr Vendor Nvidia = Vendor::Nvidia, Amd = Vendor::Amd;

Cond cudaRuntime(const Machine &M) {
  return M.nvcc() | M.indirect("cuda_runtime.h");
}
Cond cudaDriver(const Machine &M) { return M.indirect("cuda.h"); }
Cond hipRuntime(const Machine &M) { return M.indirect("hip_runtime.h"); }
Cond nvcc(const Machine &M) { return M.nvcc(); }
Cond gnu(const Machine &M) { return M.gnu(); }
Cond clang(const Machine &M) { return M.clang(); }
Cond msvc(const Machine &M) { return M.by("MSVC"); }
Cond amdPlatform(const Machine &M) { return M.hipcc(); }
Cond always(const Machine &) { return Always; }

llvm::ArrayRef<Row> table() {
  using M = const Machine &;
  static constexpr std::array Rows{
      Row{"__linux__ __linux __gnu_linux__ __unix__ __unix __ELF__",
          [](M X) { return X.on("Linux"); }},
      Row{"_GNU_SOURCE",
          [](M X) {
            return (X.on("Linux") & Cond(!X.Command.IsC)) |
                   X.L.flag("defined(_GNU_SOURCE)", VariableKind::Unknown);
          }},
      Row{"_WIN32 _WIN64", [](M X) { return X.on("Windows"); }},
      Row{"__APPLE__ __MACH__", [](M X) { return X.on("Darwin"); }},
      Row{"__MINGW32__ __MINGW64__",
          [](M X) { return X.on("Windows") & X.by("GNU"); }},
      Row{"__x86_64__ __x86_64 __amd64__ __amd64 __SSE__ __SSE2__",
          [](M X) { return processorIs(X.L, "x86_64") & X.gnu(); }},
      Row{"_M_X64 _M_AMD64",
          [](M X) { return processorIs(X.L, "x86_64") - X.gnu(); }},
      Row{"__aarch64__ __ARM_NEON",
          [](M X) { return processorIs(X.L, "aarch64") & X.gnu(); }},
      Row{"_M_ARM64",
          [](M X) { return processorIs(X.L, "aarch64") - X.gnu(); }},
      Row{"__powerpc__ __powerpc64__ __PPC__ __PPC64__",
          [](M X) { return processorIs(X.L, "ppc64le"); }},
      Row{"__riscv", [](M X) { return processorIs(X.L, "riscv64"); }},
      Row{"__loongarch__ __loongarch64",
          [](M X) { return processorIs(X.L, "loongarch64"); }},
      Row{"__s390__ __s390x__", [](M X) { return processorIs(X.L, "s390x"); }},
      Row{"__LP64__ _LP64", [](M X) { return !X.on("Windows"); }},
      Row{"__STDC__ __STDC_HOSTED__ __FILE__ __LINE__ __has_include", always},
      Row{"__has_builtin __has_attribute __has_cpp_attribute", gnu},
      Row{"__cplusplus", [](M X) { return Cond(!X.Command.IsC); }, standard},
      Row{"__STDC_VERSION__", [](M X) { return Cond(X.Command.IsC); },
          version<201710>},
      Row{"__GNUC__ __GNUG__", gnu, version<13>},
      Row{"__GNUC_MINOR__ __GNUC_PATCHLEVEL__", gnu, version<0>},
      Row{"__clang__ __llvm__ __has_feature", clang},
      Row{"__clang_major__", clang, version<19>},
      Row{"__clang_minor__ __clang_patchlevel__", clang, version<0>},
      Row{"__apple_build_version__", [](M X) { return X.by("AppleClang"); },
          version<16000000>},
      Row{"_MSC_VER", msvc, version<1940>},
      Row{"_MSC_FULL_VER", msvc, version<194000000>},
      Row{"_MSVC_LANG", msvc, standard},
      Row{"__INTEL_LLVM_COMPILER", [](M X) { return X.by("IntelLLVM"); },
          version<20250000>},
      Row{"__NVCOMPILER __PGI", [](M X) { return X.by("NVHPC"); }},
      Row{"_OPENMP",
          [](M X) {
            return X.Command.OpenMP | X.L.flag("other flags turn OpenMP on",
                                               VariableKind::Unknown);
          },
          version<201511>},

      Row{"__CUDACC__", nvcc},
      Row{"__NVCC__",
          [](M X) { return X.nvcc() | (X.Command.ThroughNvcc - X.hipcc()); }},
      Row{"__CUDACC_VER_MAJOR__", nvcc, release<Nvidia, 1, 0>},
      Row{"__CUDACC_VER_MINOR__", nvcc, release<Nvidia, 0, 1>},
      Row{"__CUDA_ARCH__", [](M X) { return X.nvcc() & devicePass(X.L); },
          version<800>},
      Row{"__HIPCC__ __HIP__", [](M X) { return X.hipcc(); }},
      Row{"__HIP_DEVICE_COMPILE__ __AMDGCN__ __AMDGPU__",
          [](M X) { return X.hipcc() & devicePass(X.L); }},
      Row{"__HIP_PLATFORM_AMD__", amdPlatform},
      Row{"CUDART_VERSION", cudaRuntime, release<Nvidia, 1000, 10>},
      Row{"CUDA_VERSION", cudaDriver, release<Nvidia, 1000, 10>},
      Row{"HIP_VERSION", hipRuntime, release<Amd, 10000000, 100000>},
      Row{"HIP_VERSION_MAJOR", hipRuntime, release<Amd, 1, 0>},
      Row{"HIP_VERSION_MINOR", hipRuntime, release<Amd, 0, 1>},
  };
  return Rows;
}

/// Compilers, systems and processors that the variables have no value for.
constexpr StringRef ForeignNames =
    "__GNU__ __FreeBSD__ __OpenBSD__ __NetBSD__ __DragonFly__ __CYGWIN__ "
    "__ANDROID__ "
    "__EMSCRIPTEN__ __sun _AIX __HAIKU__ __QNX__ __i386__ _M_IX86 __arm__ "
    "_M_ARM __mips__ __sparc__ __arch64__ __wasm__ __INTEL_COMPILER "
    "__ICC __ibmxl__ __IBMCPP__ __xlC__ _CRAYC __BORLANDC__ __SUNPRO_CC "
    "__CUDA__ __CUDACC_RTC__ __HIPCC_RTC__ __HCC__ __HIP_PLATFORM_HCC__ "
    "__HIP_PLATFORM_NVCC__ __HIP_PLATFORM_NVIDIA__ __SYCL_DEVICE_ONLY__ "
    "PACKAGE_NAME PACKAGE_STRING PACKAGE_VERSION PACKAGE_BUGREPORT "
    "__OPENCL_VERSION__ __OBJC__ __ASSEMBLER__ __INTELLISENSE__ "
    "__clang_analyzer__ DOXYGEN SWIG";

/// nvcc defines these for flags that are not followed, or tells more of itself
/// with them.
constexpr StringRef OtherNvccNames =
    "__CUDACC_RDC__ __CUDACC_EWP__ __CUDACC_DEBUG__ __CUDACC_VER_BUILD__ "
    "__CUDACC_RELAXED_CONSTEXPR__ __CUDACC_EXTENDED_LAMBDA__ "
    "__CUDA_ARCH_LIST__ __CUDA_ARCH_SPECIFIC__ __CUDA_ARCH_FAMILY_SPECIFIC__ "
    "__NVCC_DIAG_PRAGMA_SUPPORT__";

/// With their usual values.
constexpr std::array<std::pair<StringRef, int64_t>, 4> NcclMacros{
    {{"NCCL_MAJOR", 2},
     {"NCCL_MINOR", 28},
     {"NCCL_PATCH", 0},
     {"NCCL_VERSION_CODE", 22800}}};

Number ncclValue(Logic &L, StringRef Macro) {
  return opaque(L, (Macro + " of nccl.h").str(), VariableKind::Version,
                llvm::find_if(NcclMacros, [&](const auto &Each) {
                  return Each.first == Macro;
                })->second);
}

const llvm::StringMap<const Row *> &rowsByName() {
  static const llvm::StringMap<const Row *> Rows = [] {
    llvm::StringMap<const Row *> Result;
    for (const Row &R : table())
      for (const StringRef Macro : llvm::split(R.Names, ' '))
        Result[Macro] = &R;
    for (const StringRef Macro : llvm::split(ForeignNames, ' '))
      Result[Macro] = nullptr;
    return Result;
  }();
  return Rows;
}

const Macro *meaningOf(const Row &R, StringRef Name, const Machine &M,
                       MacroPool &Pool) {
  std::string Key = Name.str();
  if (R.Value == standard)
    Key += " " + fixedStandard(M.Command).str();
  return Pool.fromOutside(Key, [&] { return R.Value(M, Name); });
}

} // namespace

llvm::ArrayRef<StringRef> predefinedNames() {
  static const std::vector<StringRef> Names = [] {
    std::vector<StringRef> Result(rowsByName().keys().begin(),
                                  rowsByName().keys().end());
    llvm::append_range(Result, llvm::split(OtherNvccNames, ' '));
    llvm::sort(Result);
    return Result;
  }();
  return Names;
}

OutsideMacro freeMacro(StringRef Name, VariableKind Kind, Logic &L,
                       MacroPool &Pool) {
  return {L.flag(("defined(" + Name + ")").str(), Kind),
          Pool.fromOutside(Name, [&] {
            return opaque(L, Name,
                          Kind == VariableKind::Foreign ? VariableKind::Version
                                                        : Kind,
                          1);
          })};
}

StringRef macroOf(const Variable &V) {
  StringRef Text = V.Name;
  return Text.consume_front("defined(") ? Text.drop_back() : Text;
}

std::optional<OutsideMacro> findPredefined(StringRef Name, const Flags &Command,
                                           Logic &L, MacroPool &Pool) {
  const auto It = rowsByName().find(Name);
  if (It == rowsByName().end())
    return std::nullopt;
  if (!It->second)
    return freeMacro(Name, VariableKind::Foreign, L, Pool);
  const Machine M{L, Command};
  return OutsideMacro{It->second->When(M),
                      meaningOf(*It->second, Name, M, Pool)};
}

std::vector<std::pair<StringRef, OutsideMacro>>
macrosOfHeader(const VendorHeader &Header, const Flags &Command, Logic &L,
               MacroPool &Pool) {
  const Machine M{L, Command};
  std::vector<std::pair<StringRef, OutsideMacro>> Result;
  const auto Add = [&](Where Group, Cond When) {
    for (const Row &R : table())
      if (R.When == Group)
        Result.push_back({R.Names, {When, meaningOf(R, R.Names, M, Pool)}});
  };
  if (llvm::any_of(Header.Libraries,
                   [](StringRef Name) { return Name.ends_with("ccl"); })) {
    for (const StringRef Macro : llvm::make_first_range(NcclMacros))
      Result.push_back(
          {Macro, {Always, Pool.fromOutside(("header's " + Macro).str(), [&] {
                     return ncclValue(L, Macro);
                   })}});
    Result.push_back(
        {"NCCL_VERSION",
         {Always,
          Pool.fromCommand("NCCL_VERSION(X,Y,Z)=((X)<=2&&(Y)<=8?(X)*1000+(Y)*"
                           "100+(Z):(X)*10000+(Y)*100+(Z))")}});
  }
  if (Header.Owner == Vendor::Amd) {
    Add(hipRuntime, Always);
    Add(amdPlatform, !M.nvcc());
  } else {
    Add(Header.Libraries.front() == "cuda" ? cudaDriver : cudaRuntime, Always);
  }
  return Result;
}

Cond ncclAtMost(Logic &L, int64_t Minor, int64_t Patch) {
  const auto AtMost = [&](StringRef Macro, int64_t Value) {
    return !L.atLeast(*ncclValue(L, Macro).front().Var, Value + 1);
  };
  const int64_t Code = (Minor <= 8 ? 2000 : 20000) + (Minor * 100) + Patch;
  return AtMost("NCCL_MAJOR", 2) & AtMost("NCCL_VERSION_CODE", Code) &
         (AtMost("NCCL_MINOR", Minor - 1) |
          (AtMost("NCCL_MINOR", Minor) & AtMost("NCCL_PATCH", Patch)));
}

Cond compiledBy(Vendor V, const Flags &Command, Logic &L) {
  const VariableId Swapped =
      L.declare({.Name = "compiler",
                 .Kind = VariableKind::Foreign,
                 .Max = 3,
                 .ValueNames = {"the build's", "nvcc", "hipcc", "the host's"}});
  const Cond Own =
      V == Vendor::Nvidia ? Command.Nvcc : Command.Hipcc - Command.Nvcc;
  return (Own & L.equals(Swapped, 0)) |
         L.equals(Swapped, V == Vendor::Nvidia ? 1 : 2);
}

} // namespace everyflag
