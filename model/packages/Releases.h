// Which releases of the SDKs the tables know, and what to use in place of a
// name that one of them dropped.

#ifndef EVERYFLAG_MODEL_PACKAGES_RELEASES_H
#define EVERYFLAG_MODEL_PACKAGES_RELEASES_H

#include "model/packages/Api.h"
#include "llvm/Support/Error.h"

namespace everyflag {

/// As in `12.4`.
std::string nameOf(Release R);

/// Indices into releases(V).
struct ReleaseRange {
  int64_t Oldest, Newest;
};
/// Those that `12` or `12.4` stands for. The error says which ones are known.
llvm::Expected<ReleaseRange> releasesNamed(Vendor V, llvm::StringRef Text);
/// The index of the first release that is \p Text or later; or with \p Beyond,
/// later.
int64_t firstRelease(Vendor V, llvm::StringRef Text, bool Beyond = false);
/// Whether the runtime's headers of this release were read. The facts of the
/// others are those that their neighbours agree on.
bool wasRead(Vendor V, Release R);

struct Replacement {
  llvm::StringRef Text;
  /// Whether it is a name that can be put in place of the old one as it is.
  bool IsRename;
};
/// The row as a program spells it, as in `cub::Max` or
/// `cudaDeviceProp::clockRate`.
std::string spellingOf(const ApiName &Row);
/// What the vendor says to use once \p Row is removed.
std::optional<Replacement> replacementFor(const ApiName &Row);

/// The row for an architecture that a flag of nvcc names, or for the flag, for
/// each that some release has dropped.
std::vector<const ApiName *> droppedIn(llvm::StringRef Flag);

} // namespace everyflag

#endif
