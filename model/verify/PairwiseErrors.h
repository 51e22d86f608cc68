// Parses each unit under a pairwise cover of its options, for `--deep`.

#ifndef EVERYFLAG_MODEL_VERIFY_PAIRWISEERRORS_H
#define EVERYFLAG_MODEL_VERIFY_PAIRWISEERRORS_H

#include "model/verify/Verifier.h"

namespace everyflag {

struct PairwiseError {
  CompileError Error;
  const Compilation *Unit;
  const Visit *In;
  /// The settings that it needs, and the simplest configuration with them.
  Cond When;
  Witness Example;
  /// Whether each configuration of the cover has it.
  bool InWholeCover;
};

/// The errors that only some configurations have. With \p OnlyChangedFiles it
/// looks at those, in a few units. Units that Clang cannot finish are added to
/// \p Skipped.
std::vector<PairwiseError> findPairwiseErrors(Verifier &Clang, Project &Subject,
                                              IndexedBuild &Build,
                                              bool OnlyChangedFiles,
                                              std::vector<Unchecked> &Skipped);

} // namespace everyflag

#endif
