// Tells where a unit goes without the header of a GPU runtime. nvcc includes
// cuda_runtime.h in each CUDA file by itself; no other compiler includes any.

#ifndef EVERYFLAG_MODEL_INDEX_SDK_IMPLICITHEADERS_H
#define EVERYFLAG_MODEL_INDEX_SDK_IMPLICITHEADERS_H

#include "model/index/Project.h"

namespace everyflag {

/// The first token of each arm that only hip_runtime.h gives a meaning in HIP
/// code: a launch, or a built-in such as `threadIdx`.
std::map<uint32_t, const Token *> builtInsIn(Project &Subject,
                                             const SourceFile &File);

class RuntimeHeaders {
public:
  explicit RuntimeHeaders(IndexedBuild &Build) : Build(Build) {}

  /// Where a HIP compiler gets \p Unit without hip_runtime.h.
  Cond whereWithoutBuiltIns(const Compilation &Unit);
  /// Where \p Unit has no header of \p Owner's runtime, though its target is
  /// set up for that SDK.
  Cond whereWithoutApi(const Compilation &Unit, Vendor Owner);

private:
  /// Where a unit includes what may bring each, and what is not known at all.
  struct Brought {
    Cond BuiltIns = Never, Anything = Never;
    std::array<Cond, 2> Api{Never, Never};
  };
  const Brought &broughtBy(const Compilation &Unit);

  IndexedBuild &Build;
  std::map<const Compilation *, Brought> Known;
};

} // namespace everyflag

#endif
