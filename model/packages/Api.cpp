#include "model/packages/Api.h"

#include "model/support/NamePattern.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag {

extern const char ApiTable[], TemplateTable[], ChangeTable[];

StringRef sdkName(Vendor V) { return V == Vendor::Nvidia ? "CUDA" : "HIP"; }

Vendor ApiName::vendor() const {
  return Library.starts_with("hip") || Library.starts_with("roc") ||
                 Library == "rccl"
             ? Vendor::Amd
             : Vendor::Nvidia;
}

bool ApiName::isDeclaration() const {
  return !llvm::is_contained(
      {"form", "argument", "constant", "scoped", "header", "flag"}, Kind);
}

llvm::ArrayRef<ApiName> apiNames() {
  static const std::vector<ApiName> Rows = [] {
    std::vector<ApiName> Result;
    for (const char *Table : {ApiTable, TemplateTable, ChangeTable})
      for (StringRef Line : llvm::drop_begin(llvm::split(Table, '\n'))) {
        ApiName Row;
        for (StringRef *Field :
             {&Row.Library, &Row.Kind, &Row.Name, &Row.Owner, &Row.Type,
              &Row.After, &Row.Removed, &Row.Counterpart, &Row.Counts})
          std::tie(*Field, Line) = Line.split('\t');
        if (!Row.Name.empty())
          Result.push_back(Row);
      }
    return Result;
  }();
  return Rows;
}

const ApiName *findApiName(StringRef Name) {
  static const llvm::StringMap<const ApiName *> ByName = [] {
    llvm::StringMap<const ApiName *> Result;
    for (const ApiName &Row : apiNames())
      if (Row.Kind != "field" && Row.isDeclaration())
        Result.try_emplace(Row.Name, &Row);
    return Result;
  }();
  return ByName.lookup(Name);
}

llvm::ArrayRef<const ApiName *> findVersionedNames(StringRef Name) {
  static const auto ByName = [] {
    llvm::StringMap<std::vector<const ApiName *>> Result;
    for (const ApiName &Row : apiNames())
      if (!Row.After.empty() || !Row.Removed.empty())
        Result[Row.Name].push_back(&Row);
    return Result;
  }();
  const auto It = ByName.find(Name);
  if (It == ByName.end())
    return {};
  return It->second;
}

bool startsApiName(StringRef Text) {
  static const std::vector<StringRef> Sorted = [] {
    std::vector<StringRef> Result;
    for (const ApiName &Row : apiNames())
      if (Row.Kind != "field" && Row.isDeclaration())
        Result.push_back(Row.Name);
    llvm::sort(Result);
    return Result;
  }();
  const auto Next = llvm::upper_bound(Sorted, Text);
  return Next != Sorted.end() && Next->starts_with(Text);
}

std::optional<Vendor> vendorOfName(StringRef Name) {
  if (const ApiName *Row = findApiName(Name))
    return Row->vendor();
  static const NamePattern Nvidia(
      "^((cu(da|blas|fft|rand|sparse|solver|dnn|pti)?|nv(ml|tx|rtc)|nccl)[A-Z]|"
      "CU[a-z_]|(CU(BLAS|FFT|RAND|SPARSE|SOLVER|DNN|PTI|DART)|NVML)_)");
  static const NamePattern Amd(
      "^(hip(blas|fft|rand|sparse|solver|rtc)?[A-Z]|roctx[A-Z]|"
      "(roc(blas|fft|rand|sparse|solver)|hsa|HSA|rsmi|amdsmi|"
      "HIP(BLAS|FFT|RAND|SPARSE|SOLVER))_)");
  if (Nvidia.match(Name))
    return Vendor::Nvidia;
  if (Amd.match(Name))
    return Vendor::Amd;
  return std::nullopt;
}

bool sdkMayDeclare(StringRef Name) {
  static const NamePattern DeviceSide(
      "^(__|atomic[A-Z]|(make_)?u?(char|short|int|long|longlong|float|double)"
      "[1-4]$|(half2?|nv_bfloat162?|dim3|warpSize|(wall_)?clock64|"
      "(thread|block|grid)(Idx|Dim)|rsqrtf?|sincosf?)$)");
  return vendorOfName(Name) || DeviceSide.match(Name);
}

std::optional<Vendor> vendorOfSwitch(StringRef Macro) {
  const StringRef Last = Macro.rsplit('_').second;
  const auto Names = [&](StringRef Word) {
    return Last == Word || Macro.ends_with((Word + "_ENABLED").str());
  };
  if (Names("CUDA"))
    return Vendor::Nvidia;
  if (Names("HIP") || Names("ROCM"))
    return Vendor::Amd;
  return std::nullopt;
}

bool selectsDevice(StringRef Function) {
  return Function == "cudaSetDevice" || Function == "hipSetDevice";
}

std::optional<VendorHeader> findVendorHeader(StringRef Spelling) {
  static const NamePattern CudaRuntime(
      "^(cuda_runtime(_api)?|driver_types|vector_types|"
      "device_launch_parameters)\\.h$");
  static const NamePattern CudaOther(
      "^((cuda|thrust|cub|nvtx3|crt)/|(cuda_[a-z0-9_]+|cuComplex|nvml|nvrtc|"
      "nvToolsExt[A-Za-z]*|cooperative_groups|mma|"
      "cu(blas|fft|rand|sparse|solver|dnn|pti)[A-Za-z0-9_]*)\\.h$)");
  static const NamePattern RocmOther(
      "^(hip|hsa|hipcub|roc(prim|thrust|tracer|m_smi)|"
      "(hip|roc)(blas|fft|rand|sparse|solver))[/.]");
  if (Spelling == "cuda.h")
    return VendorHeader{Vendor::Nvidia, {"cuda"}};
  if (Spelling == "nccl.h")
    return VendorHeader{Vendor::Nvidia, {"cudart", "nccl"}, false, true};
  if (llvm::sys::path::filename(Spelling) == "rccl.h")
    return VendorHeader{Vendor::Amd, {"hip", "nccl"}};
  if (Spelling == "hip/hip_runtime.h" || Spelling == "hip/hip_runtime_api.h")
    return VendorHeader{Vendor::Amd, {"hip"}};
  if (CudaRuntime.match(Spelling))
    return VendorHeader{Vendor::Nvidia, {"cudart"}};
  if (!CudaOther.match(Spelling) && !RocmOther.match(Spelling))
    return std::nullopt;
  const bool IsCuda = CudaOther.match(Spelling);
  VendorHeader Result{IsCuda ? Vendor::Nvidia : Vendor::Amd,
                      {IsCuda ? "cudart" : "hip"},
                      true,
                      Spelling.starts_with("thrust/") ||
                          Spelling.starts_with("cuda/")};
  for (const StringRef Library :
       {"nvml", "cublas", "cufft", "curand", "cusparse", "cusolver", "hipblas",
        "hipfft", "hiprand", "hipsparse", "hipsolver"})
    if (Spelling.starts_with(Library))
      Result.Libraries.push_back(Library);
  return Result;
}

std::string hipHeaderFor(StringRef Spelling) {
  const auto Known = findVendorHeader(Spelling);
  if (!Known || Known->Owner == Vendor::Amd)
    return Spelling.str();
  if (Spelling == "nccl.h")
    return "rccl/rccl.h";
  if (Known->OnBoth)
    return Spelling.str();
  if (Spelling.starts_with("cub/"))
    return "hipcub/hipcub.hpp";
  if (!Known->Partial)
    return "hip/hip_runtime.h";
  if (Spelling.starts_with("nvml") || Spelling.starts_with("cupti"))
    return "";
  if (Known->Libraries.size() == 1)
    return "hip/" + Spelling.str();
  const std::string Library =
      "hip" + Known->Libraries.back().drop_front(2).str();
  return Library + "/" + Library + ".h";
}

std::string hipNameFor(StringRef Name) {
  const ApiName *Row = findApiName(Name);
  return (Row && Row->vendor() == Vendor::Nvidia && !Row->Counterpart.empty()
              ? Row->Counterpart
              : Name)
      .str();
}

static std::vector<Release> upTo(std::initializer_list<Release> LastOfMajor) {
  std::vector<Release> Result;
  for (const Release Last : LastOfMajor)
    for (int Minor = 0; Minor <= Last.Minor; ++Minor)
      Result.push_back({Last.Major, Minor});
  return Result;
}

llvm::ArrayRef<Release> releases(Vendor V) {
  static const std::vector<Release> Cuda = upTo({{11, 8}, {12, 9}, {13, 2}});
  static const std::vector<Release> Rocm = upTo({{5, 7}, {6, 4}, {7, 2}});
  return V == Vendor::Nvidia ? Cuda : Rocm;
}

} // namespace everyflag
