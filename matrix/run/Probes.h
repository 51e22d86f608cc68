// Hands what CMake has found out about the compilers from cell to cell.

#ifndef EVERYFLAG_MATRIX_RUN_PROBES_H
#define EVERYFLAG_MATRIX_RUN_PROBES_H

#include "matrix/plan/Space.h"
#include <mutex>

namespace everyflag {

/// A result is shared between cells that agree on \p Toolchain and on every
/// option that the probe depends on.
struct ProbeKeys {
  ProbeKeys(const Space &S, const Cell &C, llvm::StringRef Toolchain);

  std::string Compilers;
  /// The languages that the build enables somewhere.
  std::vector<std::string> Languages;
  /// By cache entry; under PackageProbes, for entries that the build does not
  /// name. An empty key is never shared.
  std::map<std::string, std::string> Checks;
};

class SharedProbes {
public:
  /// Writes the known results into the empty build folder. While the compilers
  /// are not known, the lock keeps other cells from finding them out too.
  llvm::Expected<std::unique_lock<std::mutex>> seed(const ProbeKeys &Keys,
                                                    const std::string &Folder);
  /// Takes in the results of a configure step that succeeded.
  void learn(const ProbeKeys &Keys, const std::string &Folder);

private:
  /// Lines of CMakeCache.txt by entry, and CMake's own files by path.
  struct Results {
    std::map<std::string, std::string> Entries, Files;
    std::mutex Probing;
  };

  std::mutex Guard;
  std::map<std::string, Results> Known;
};

} // namespace everyflag

#endif
