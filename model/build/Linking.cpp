#include "model/build/Linking.h"

#include "model/support/NamePattern.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag {

bool bringsNoGpuLibrary(StringRef Name) {
  static const NamePattern Pattern(
      "^(cmake_)?(threads?|pthread|open(mp|ssl)|g?omp|mpi|g(test|mock|flags)|"
      "benchmark|catch2|fmt|spdlog|boost|python3?|pybind11|zlib|hwloc|numa|git|"
      "doxygen|pkgconfig|nlohmann|yaml|blas|lapack|ibverbs|stdc\\+\\+(fs)?|"
      "m|dl|rt|z|util|atomic)($|[-_:.])",
      llvm::Regex::IgnoreCase);
  return Pattern.match(Name);
}

/// By the name of a file, a target or the variable of a search.
static std::vector<StringRef> librariesNamed(StringRef Name) {
  static const std::vector<std::pair<StringRef, std::vector<StringRef>>> Known{
      {"cudart", {"cudart"}},
      {"cuda_libraries", {"cudart"}},
      {"cuda_runtime", {"cudart"}},
      {"driver", {"cuda"}},
      {"cuda_cuda", {"cuda"}},
      {"libcuda.", {"cuda"}},
      {"nvrtc", {"cuda"}},
      {"nvml", {"nvml"}},
      {"nvidia-ml", {"nvml"}},
      {"nccl", {"nccl", "rccl"}},
      {"rccl", {"nccl", "rccl"}},
      {"cublas", {"cublas"}},
      {"cufft", {"cufft"}},
      {"curand", {"curand"}},
      {"cusparse", {"cusparse"}},
      {"cusolver", {"cusolver", "cublas", "cusparse"}},
      {"amdhip", {"hip"}},
      {"hip_hcc", {"hip"}},
      {"hip_librar", {"hip"}},
      {"hipblas", {"hipblas"}},
      {"hipfft", {"hipfft"}},
      {"hiprand", {"hiprand"}},
      {"hipsparse", {"hipsparse"}},
      {"hipsolver", {"hipsolver"}}};
  std::vector<StringRef> Result;
  if (Name == "cuda")
    Result.emplace_back("cuda");
  for (const auto &[Part, Libraries] : Known)
    if (Name.contains(Part) &&
        !(Part == "cuda_cuda" && Name.contains("cudart")))
      llvm::append_range(Result, Libraries);
  return Result;
}

void addLinkItem(Reading &R, Cond When, StringRef Item, Binary &Out) {
  const auto Add = [&](llvm::ArrayRef<StringRef> Libraries) {
    for (const StringRef Library : Libraries)
      Out.Libraries.push_back({When, Library.str()});
  };
  if (Item.consume_front("-Wl,") || Item.consume_front("LINKER:")) {
    for (const StringRef Word : llvm::split(Item, ','))
      if (Word.starts_with("-"))
        addLinkItem(R, When, Word, Out);
    return;
  }
  if (Item.contains("unresolved-symbols") || Item == "dynamic_lookup")
    Out.Incomplete |= When;
  if (Item == "--hip-link")
    Add({"hip"});
  // These are nvc++'s.
  if (Item == "-cuda")
    Add({"cudart"});
  if (Item.starts_with("-cudalib"))
    Out.Incomplete |= When;
  const bool IsFlag = Item.consume_front("-l");
  if (Item.empty() || Item.starts_with("-"))
    return;
  const std::string Shown = StringRef(R.Syms.display(Item)).rtrim('/').lower();
  const StringRef Name = llvm::sys::path::filename(Shown);
  const std::vector<StringRef> Libraries = librariesNamed(Name);
  Add(Libraries);
  // On NVIDIA's GPUs, HIP's targets stand for CUDA's libraries.
  if (Name.starts_with("hip::") || Name.starts_with("roc::"))
    return Add({"hip", "cudart", "cuda"});
  if (!Libraries.empty() || Name.starts_with("cuda::") ||
      bringsNoGpuLibrary(Name.ltrim('<').rtrim('>')))
    return;
  // A library brings no other along, but a target or a list of flags can.
  const bool MayBeTarget =
      !IsFlag && R.Model.System->LinksTargets && Name == Shown &&
      (!R.Model.Skipped.empty() ||
       llvm::any_of(R.Model.Dependencies, [&](const Dependency &D) {
         return Name.starts_with_insensitive(D.Name);
       }));
  if (Name.contains("::") || Name.contains('>') || MayBeTarget)
    Out.Incomplete |= When;
}

void addLinker(Reading &R, Cond When, StringRef Program, Binary &Out) {
  const std::string Shown = StringRef(R.Syms.display(Program)).lower();
  const StringRef Name = llvm::sys::path::filename(Shown);
  if (Name.contains("nvcc"))
    Out.Libraries.push_back({When, "cudart"});
  else if (Name.contains("hipcc"))
    Out.Libraries.push_back({When, "hip"});
  else if (Name.contains('>') || Name.starts_with("nvc"))
    Out.Incomplete |= When;
}

Cond links(const Binary &B, StringRef Library) {
  return anyElement(B.Libraries,
                    [&](StringRef Name) { return Cond(Name == Library); });
}

} // namespace everyflag
