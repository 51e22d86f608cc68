// Tells where a unit goes without the header of a GPU runtime. nvcc includes
// cuda_runtime.h in each CUDA file by itself; no other compiler includes any.

#ifndef EVERYFLAG_MODEL_INDEX_SDK_IMPLICITHEADERS_H
#define EVERYFLAG_MODEL_INDEX_SDK_IMPLICITHEADERS_H

#include "model/index/Project.h"

namespace everyflag {

/// The first launch of each arm, and its first built-in such as `threadIdx`.
std::vector<const Token *> builtInsIn(Project &Subject, const SourceFile &File);

class RuntimeHeaders {
public:
  explicit RuntimeHeaders(IndexedBuild &Build) : Build(Build) {}

  /// Where a HIP compiler gets \p Unit without a header for \p BuiltIn. For a
  /// launch hip_runtime_api.h will do; the others need hip_runtime.h.
  Cond whereWithout(const Token &BuiltIn, const Compilation &Unit);
  /// Where \p Unit has no header of \p Owner's runtime, though its target is
  /// set up for that SDK.
  Cond whereWithoutApi(const Compilation &Unit, Vendor Owner);

private:
  /// Where a unit includes what may bring each, and what is not known at all.
  struct Brought {
    Cond BuiltIns = Never, Anything = Never;
    std::array<Cond, 2> Api{Never, Never};
  };
  Brought broughtBy(const Compilation &Unit);
  Brought broughtBy(const Visit &V);

  IndexedBuild &Build;
  llvm::DenseMap<const Visit *, Brought> Known;
};

} // namespace everyflag

#endif
