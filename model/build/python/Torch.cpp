#include "model/build/python/Torch.h"

#include "model/build/CompileFlags.h"
#include "model/build/Machine.h"
#include "model/build/Options.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag::python {

Cond torchIs(Reading &R, StringRef Kind) {
  std::vector<std::string> Kinds{"cuda"};
  for (const char *Other : {"rocm", "cpu"})
    if (!R.Surveyed.Complete ||
        llvm::is_contained(R.Surveyed.Variables[TorchOption].Words, Other))
      Kinds.emplace_back(Other);
  if (const auto Pin = pinnedValue(R, TorchOption))
    return R.hasElement(*Pin, Kind);
  if (Kinds.size() == 1)
    return Cond(Kind == "cuda");
  const auto IsOwn = [](const Option &O) { return O.Name == TorchOption; };
  if (llvm::none_of(R.Model.Options, IsOwn)) {
    declareChoice(R, TorchOption, Kinds);
    R.Model.Options.back().Read = Always;
  }
  const auto Index = llvm::find(Kinds, Kind);
  return Index == Kinds.end()
             ? Never
             : R.L.equals(llvm::find_if(R.Model.Options, IsOwn)->Variables[0],
                          Index - Kinds.begin());
}

/// As torchIs(), for a script that shows by asking that it expects \p Expected.
static Cond asks(const Call &C, StringRef Kind, StringRef Expected) {
  if (!C.I.R.Surveyed.Complete)
    C.I.R.Surveyed.Variables[TorchOption].addWord(Expected);
  return torchIs(C.I.R, Kind);
}

static Cond asksForRocm(const Call &C) { return asks(C, "rocm", "rocm"); }

/// The SDK that PyTorch was built with is taken to be the installed one.
static Outcome sdkRelease(const Call &C) {
  const Vendor Owner = C.verb() == "cuda" ? Vendor::Nvidia : Vendor::Amd;
  const Cond Has =
      Owner == Vendor::Amd ? asksForRocm(C) : asks(C, "cuda", "cpu");
  const VariableId Id = sdkVersion(C.I.R.L, Owner);
  Term Result;
  for (const auto [Index, Each] : llvm::enumerate(releases(Owner)))
    addChoices(
        Result,
        C.verb() == "ROCM_VERSION"
            ? C.I.listOf(
                  {{Type::Int, "", Each.Major}, {Type::Int, "", Each.Minor}},
                  "tuple")
            : text(llvm::Twine(Each.Major) + "." + llvm::Twine(Each.Minor) +
                   (Owner == Vendor::Amd ? ".0" : "")),
        C.I.R.L.equals(Id, static_cast<int64_t>(Index)));
  return pick(Has, Result, none());
}

static Outcome sdkFolder(const Call &C) {
  return pick(C.verb() == "CUDA_HOME" ? asks(C, "cuda", "cpu") : asksForRocm(C),
              text("/" + C.I.R.Syms.probe(C.verb())), none());
}

Handlers torchValues() {
  using C = const Call &;
  static const std::array Table{
      Handler{"torch.version.cuda torch.version.hip "
              "torch.utils.cpp_extension.ROCM_VERSION",
              sdkRelease},
      Handler{"torch.utils.cpp_extension.CUDA_HOME "
              "torch.utils.cpp_extension.ROCM_HOME "
              "torch.utils.cpp_extension.HIP_HOME",
              sdkFolder},
      // These are known to exist, and stand for themselves.
      Handler{"torch.version torch.utils.cpp_extension.BuildExtension",
              [](C) -> Outcome { return std::nullopt; }},
      Handler{"torch.utils.cpp_extension.IS_HIP_EXTENSION",
              [](C X) -> Outcome { return boolean(asksForRocm(X)); }},
      Handler{"torch.utils.cpp_extension.IS_WINDOWS",
              [](C X) -> Outcome {
                return boolean(platformIs(X.I.R.L, "Windows"));
              }},
  };
  return Table;
}

Handlers torchFunctions() {
  using C = const Call &;
  static const std::array Table{
      Handler{"torch.cuda.is_available",
              [](C X) -> Outcome {
                return boolean(
                    X.I.R.L.flag("a GPU", VariableKind::Probe, true) -
                    asks(X, "cpu", "cpu"));
              }},
      Handler{"torch.cuda._is_compiled torch.backends.cuda.is_built",
              [](C X) -> Outcome { return boolean(!asks(X, "cpu", "cpu")); }},
      Handler{"torch.utils.cpp_extension.include_paths "
              "torch.utils.cpp_extension.library_paths",
              [](C X) -> Outcome {
                return X.I.listOfTexts("/" + X.I.R.Syms.probe(X.verb()));
              }},
      Handler{"torch.utils.cpp_extension.BuildExtension.with_options",
              [](C X) -> Outcome {
                return only({Type::External, X.Name.rsplit('.').first.str()});
              }},
  };
  return Table;
}

void addTorchMacros(Reading &R, StringRef Name, bool ForGpu, Flags &Out) {
  const auto Define = [&](Cond When, StringRef Texts) {
    for (const StringRef Text : llvm::split(When.isFalse() ? "" : Texts, ' ')) {
      const size_t Before = Out.Definitions.size();
      addDefinition(R, When, Text, Out);
      if (Out.Definitions.size() > Before)
        Out.Definitions.back().FromPackage = true;
    }
  };
  const Cond Rocm = torchIs(R, "rocm");
  Define(Always, "TORCH_API_INCLUDE_EXTENSION_H TORCH_EXTENSION_NAME=" +
                     Name.substr(Name.rfind('.') + 1).str());
  Define(Rocm, "__HIP_PLATFORM_AMD__ USE_ROCM HIPBLAS_V2");
  if (!ForGpu)
    return;
  Define(Rocm, "CUDA_HAS_FP16 __HIP_NO_HALF_OPERATORS__ "
               "__HIP_NO_HALF_CONVERSIONS__ HIP_ENABLE_WARP_SYNC_BUILTINS");
  Define(!Rocm, "__CUDA_NO_HALF_OPERATORS__ __CUDA_NO_HALF_CONVERSIONS__ "
                "__CUDA_NO_BFLOAT16_CONVERSIONS__ __CUDA_NO_HALF2_OPERATORS__");
}

void addTorchLibraries(Reading &R, Binary &Out) {
  for (const auto &[Kind, Names] :
       {std::pair("cuda", "cudart cublas cufft curand cusparse cusolver nccl"),
        {"rocm", "hip hipblas hipfft hiprand hipsparse hipsolver nccl rccl"}})
    for (const StringRef Name : llvm::split(Names, ' '))
      appendUnder(Out.Libraries, literal(Name), torchIs(R, Kind));
}

Value flagsForGpu(Reading &R, const Value &Given) {
  Value Result;
  for (const auto &[When, Flag] : Given) {
    const size_t At = StringRef(Flag).split('=').first.find("CUDA");
    const bool Changes = At != StringRef::npos && Flag.starts_with('-') &&
                         !Flag.starts_with("-I");
    appendUnder(Result,
                Changes ? either(torchIs(R, "rocm"),
                                 std::string(Flag).replace(At, 4, "HIP"), Flag)
                        : literal(Flag),
                When);
  }
  return Result;
}

} // namespace everyflag::python
