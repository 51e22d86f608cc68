#include "model/build/python/Pip.h"

#include "model/build/python/Torch.h"

using llvm::StringRef;

namespace everyflag::python {

/// It takes the modules to look for, and `torch=KIND`. The form of its message
/// is a compiler's, by which the matrix knows an error.
static constexpr StringRef PackageCheck = R"(import importlib.util
import sys

for word in sys.argv[1:]:
    name, _, kind = word.partition("=")
    found = importlib.util.find_spec(name) is not None
    if found and kind:
        from torch import version
        found = kind == ("rocm" if version.hip else "cuda" if version.cuda else "cpu")
    if not found:
        sys.exit("python3: error: Could not find the Python package " + word)
)";

/// An isolated build would download a PyTorch of its own.
static constexpr std::array PipWords{"pip", "wheel", "--no-build-isolation",
                                     "--no-deps", "-w"};

std::string PipSystem::shellCommand(const Invocation &What,
                                    StringRef Folder) const {
  Invocation Own = What;
  std::string Remark;
  // Without a prefix, the options are variables of the environment.
  if (OptionPrefix.empty()) {
    for (const auto &Each : std::exchange(Own.Passed, {}))
      if (Each.first == TorchOption)
        Remark = " # with a PyTorch for " + shellQuote(Each.second);
      else
        Own.Environment.push_back(Each);
  }
  // pip would take a bare name for that of a package to download.
  const std::string Source = What.sourceFrom(Folder);
  return "d=$(mktemp -d) && " + Own.environmentWords() +
         llvm::join(PipWords, " ") + " \"$d\"" + Own.optionWords() + " " +
         (Source == "." || Source.starts_with("..") ? "" : "./") + Source +
         Remark;
}

std::map<std::string, std::string> PipSystem::helperFiles() const {
  return {{"packages.py", PackageCheck.str()}};
}

CommandWords PipSystem::configureCommand(const BuildRun &Run) const {
  CommandWords Line{"python3", Run.Helpers + "/packages.py", "pip",
                    backEnd().str()};
  if (llvm::none_of(Run.Build->Dependencies,
                    [](const Dependency &D) { return D.Name == TorchOption; }))
    return Line;
  // A script that only makes CppExtensions takes any PyTorch.
  const bool Varies =
      llvm::any_of(Run.Build->Options,
                   [](const Option &O) { return O.Name == TorchOption; }) ||
      llvm::any_of(Run.Build->Units,
                   [](const Unit &U) { return !U.Command->Nvcc.isFalse(); });
  Line.emplace_back(Varies ? "torch=cuda" : "torch");
  for (const auto &[Variable, Text] : Run.Options)
    if (Variable == TorchOption)
      Line.back() = "torch=" + Text;
  return Line;
}

CommandWords PipSystem::buildCommand(const BuildRun &Run) const {
  const std::string Jobs = std::to_string(Run.Jobs);
  CommandWords Line{"env", "MAX_JOBS=" + Jobs,
                    "CMAKE_BUILD_PARALLEL_LEVEL=" + Jobs};
  // Without a GPU to ask, PyTorch has to be told what to compile for.
  if (std::string Cuda = Run.Machine.CudaArchitecture; Cuda.size() > 1)
    Line.push_back("TORCH_CUDA_ARCH_LIST=" + Cuda.insert(Cuda.size() - 1, "."));
  if (!Run.Machine.HipArchitecture.empty())
    Line.push_back("PYTORCH_ROCM_ARCH=" + Run.Machine.HipArchitecture);
  if (Run.Compiler)
    Line.push_back("CXX=" + *Run.Compiler);
  CommandWords Pip{"python3", "-m"};
  llvm::append_range(Pip, PipWords);
  Pip.insert(Pip.end(), {Run.Output + "/wheels", "--no-cache-dir",
                         "--disable-pip-version-check"});
  llvm::append_range(Pip, Run.Arguments);
  for (const auto &[Variable, Text] : Run.Options)
    if (Variable != TorchOption)
      (OptionPrefix.empty() ? Line : Pip)
          .push_back(OptionPrefix.str() + Variable + "=" + Text);
  llvm::append_range(Line, Pip);
  Line.push_back(Run.Source);
  return Line;
}

} // namespace everyflag::python
