#include "model/build/Linking.h"

#include "model/support/NamePattern.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag {

bool bringsNoGpuLibrary(StringRef Name) {
  static const NamePattern Pattern(
      "^(cmake_)?(threads?|pthread|open(mp|ssl)|g?omp|mpi|g(test|mock|flags)|"
      "google(test|benchmark)|doctest|json|"
      "benchmark|catch2|fmt|spdlog|boost|python3?|pybind11|zlib|hwloc|numa|git|"
      "doxygen|pkgconfig|nlohmann|yaml|blas|lapack|ibverbs|stdc\\+\\+(fs)?|"
      "m|dl|rt|z|util|atomic|resolv|nsl|socket|crypto?|ssl|uuid|rdmacm)($|[-_:."
      "])",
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

bool addLinkItem(Reading &R, Cond When, StringRef Item, Binary &Out) {
  const auto Add = [&](llvm::ArrayRef<StringRef> Libraries) {
    for (const StringRef Library : Libraries)
      Out.Libraries.push_back({When, Library.str()});
  };
  const auto Doubt = [&](const llvm::Twine &Reason) {
    addUncertainty(Out.Unread, R.uncertain(Reason, Facts::Links, When));
  };
  if (Item.consume_front("-Wl,") || Item.consume_front("LINKER:")) {
    for (const StringRef Word : llvm::split(Item, ','))
      if (Word.starts_with("-"))
        addLinkItem(R, When, Word, Out);
    return false;
  }
  if (Item.contains("unresolved-symbols") || Item == "dynamic_lookup")
    Doubt(Item + " may leave symbols unresolved");
  if (Item == "--hip-link")
    Add({"hip"});
  // These are nvc++'s.
  if (Item == "-cuda")
    Add({"cudart"});
  if (Item.starts_with("-cudalib"))
    Doubt("which libraries " + Item + " links is not known");
  const bool IsFlag = Item.consume_front("-l");
  if (Item.empty() || Item.starts_with("-"))
    return false;
  const std::string Shown = StringRef(R.Syms.display(Item)).rtrim('/').lower();
  const StringRef Name = llvm::sys::path::filename(Shown);
  const std::vector<StringRef> Libraries = librariesNamed(Name);
  Add(Libraries);
  // On NVIDIA's GPUs, HIP's targets stand for CUDA's libraries.
  if (Name.starts_with("hip::") || Name.starts_with("roc::")) {
    Add({"hip", "cudart", "cuda"});
    return false;
  }
  if (!Libraries.empty() || Name.starts_with("cuda::") ||
      bringsNoGpuLibrary(Name.ltrim('<').rtrim('>')))
    return false;
  // A library brings no other along, but a target or a list of flags can.
  if (Name.contains("::") || Name.contains('>')) {
    Doubt(Out.Name + " links " + Item + ", which may bring any library");
    return false;
  }
  return !IsFlag && Name == Shown;
}

void addLinker(Reading &R, Cond When, StringRef Program, Binary &Out) {
  const std::string Shown = StringRef(R.Syms.display(Program)).lower();
  const StringRef Name = llvm::sys::path::filename(Shown);
  if (Name.contains("nvcc"))
    Out.Libraries.push_back({When, "cudart"});
  else if (Name.contains("hipcc"))
    Out.Libraries.push_back({When, "hip"});
  else if (Name.contains('>') || Name.starts_with("nvc"))
    addUncertainty(Out.Unread, R.uncertain("which libraries " + Program +
                                               " links by itself is not known",
                                           Facts::Links, When));
}

Cond links(const Binary &B, StringRef Library) {
  return anyElement(B.Libraries,
                    [&](StringRef Name) { return Cond(Name == Library); });
}

} // namespace everyflag
