// Finds the launches that Python can reach with a tensor of any device, while
// nothing on the way selects one. The framework's names are in tensors.tsv.
//
//   Tensor clamp(Tensor in) {
//     step<<<grid, block>>>(in.data_ptr<float>());   // the launch
//   }
//   m.def("clamp", &clamp);                          // the binding

#ifndef EVERYFLAG_MODEL_DEVICE_EXTENSIONS_H
#define EVERYFLAG_MODEL_DEVICE_EXTENSIONS_H

#include "model/device/CallGraph.h"

namespace everyflag {

/// Whether tensors.tsv has a row with \p Role and \p Word.
bool isTensorWord(llvm::StringRef Role, llvm::StringRef Word);
bool usesTensors(const Sources &Project);
bool takesTensor(const Routine &In);
bool namesBackwardPass(llvm::StringRef Identifier);

struct UnguardedLaunch {
  enum class Excuse : uint8_t { PythonSelects, BackwardPass, ChecksDevice };

  /// The last function on the way that is given tensors.
  const Routine *In;
  /// The launch or the call in it, the launch itself, and the binding.
  Place Work, Launch, Binding = {};
  std::optional<Excuse> Excused = std::nullopt;
};

std::vector<UnguardedLaunch> findUnguardedLaunches(CallGraph &Calls);

} // namespace everyflag

#endif
