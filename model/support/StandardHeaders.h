// Finds the C and C++ standard headers for Clang to parse with.
//
// On a cluster the compiler is often a module, a Spack package or a part of a
// conda environment, in a folder that only the compiler itself knows. So the
// user's compilers are asked for their folders, in this order:
//
//   $CXX,  $CONDA_PREFIX/bin/*-g++,  g++ on PATH,  c++ on PATH
//
// The first whose headers are as new as those of GCC 8 is taken. Failing that,
// a release has a set of its own.

#ifndef EVERYFLAG_MODEL_SUPPORT_STANDARDHEADERS_H
#define EVERYFLAG_MODEL_SUPPORT_STANDARDHEADERS_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace everyflag {

struct StandardHeaders {
  /// The folders of the C++ library, and those of the C library, each in the
  /// order of the search. With none, Clang looks where it usually does.
  std::vector<std::string> Cxx, C;

  /// For Clang's driver.
  std::vector<std::string> flags() const;
  bool contains(llvm::StringRef File) const;
};

/// The search is made once. Call this before starting the processes that parse.
const StandardHeaders &standardHeaders();

} // namespace everyflag

#endif
