// In which configurations a build uses which vendor's SDK.

#ifndef EVERYFLAG_MODEL_INDEX_SDK_SDKUSE_H
#define EVERYFLAG_MODEL_INDEX_SDK_SDKUSE_H

#include "model/index/SourceIndex.h"
#include "model/packages/Api.h"

namespace everyflag {

class SdkUse {
public:
  explicit SdkUse(const SourceIndex &Index);

  struct Ways {
    /// Where its compiler runs, and where a source has one of its headers.
    Cond Compiles = Never, Included = Never;
    /// Where the build looks for it; and where it finds, links or compiles with
    /// it.
    Cond Sought = Never, Attached = Never;
    /// Where the user has turned on an option that is named after it.
    Cond Asked = Never;
    /// For each target, where its own commands are for this SDK.
    llvm::StringMap<Cond> InTarget;

    Cond used() const { return Compiles | Included; }
  };
  const Ways &operator[](Vendor V) const {
    return Each[static_cast<size_t>(V)];
  }
  /// Where \p Target is built for this SDK, and the build has not set up the
  /// other.
  Cond only(Vendor V, llvm::StringRef Target) const;

  /// Where HIP kernels have no compiler that the build names, so that it can
  /// only be meant for hipcc as CXX.
  Cond ExpectsHipcc = Never;
  /// Where a Makefile that never runs hipcc is asked for HIP, with kernels or
  /// beside CUDA. The user then passes a CXX, so errors under the default one
  /// mean nothing.
  Cond NeedsUsersCompiler = Never;
  /// Where the headers of each other library are included, by their first name.
  std::map<std::string, Cond> OtherHeaders;

private:
  Ways &of(Vendor V) { return Each[static_cast<size_t>(V)]; }
  void readBuild(const BuildModel &Build);

  std::array<Ways, 2> Each;
};

/// Whether the project lets its users name this vendor's compiler as CXX.
bool cxxMayBeCompilerOf(Logic &L, Vendor Owner);

} // namespace everyflag

#endif
