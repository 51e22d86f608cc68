// Finds kernel syntax in a file, and tells where a unit goes to a host
// compiler, which takes none of it.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_HOSTKERNELS_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_HOSTKERNELS_H

#include "model/index/Project.h"
#include "model/logic/Uncertainty.h"

namespace everyflag {

/// A launch, or a function for the device that asks for its thread. A kernel
/// that is only declared is neither.
struct KernelSyntax {
  const Token *At;
  /// Whether it is only a use of `threadIdx` or `blockIdx`, and the project has
  /// a declaration of that for host compilers.
  bool IsDeclaredForHost;
};

/// The first of each arm; one that is declared for the host only if the arm has
/// no other.
std::map<uint32_t, KernelSyntax> kernelSyntaxIn(Project &Subject,
                                                const SourceFile &File);

class HostCompilers {
public:
  explicit HostCompilers(IndexedBuild &Build);

  /// Where the command that was read for \p Unit runs neither nvcc nor hipcc.
  Cond whereRun(const Compilation &Unit) const;
  /// Where the user may have to name one of those as the C++ compiler.
  Cond whereUserNamesGpuCompiler() const { return NamedByUser; }
  /// What was not read, and could hand \p Unit to a GPU compiler after all.
  Uncertainties unread(const Compilation &Unit) const;
  Cond whereUnread(const Compilation &Unit) const;

private:
  const BuildModel &Model;
  Cond NamedByUser;
  /// For each target with sources, its binaries that can link other packages'
  /// targets. Those can bring flags, or a launcher, with them.
  llvm::StringMap<std::vector<const Binary *>> Targets;
};

} // namespace everyflag

#endif
