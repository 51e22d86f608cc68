// Finds the vendors' names that macros paste together.
//
//   #if USE_HIP
//   #define GPU(name) hip##name
//   #else
//   #define GPU(name) cuda##name
//   #endif
//
// Here `GPU(Malloc)` mentions hipMalloc through one definition, and cudaMalloc
// through the other. A call is expanded once for each choice of definitions.

#ifndef EVERYFLAG_MODEL_INDEX_SDK_PASTEDNAMES_H
#define EVERYFLAG_MODEL_INDEX_SDK_PASTEDNAMES_H

#include "model/index/sdk/Mentions.h"

namespace everyflag {

class PastedNames {
public:
  explicit PastedNames(Sources &Code);

  /// Those that the macro at Code[Position] of \p File makes.
  std::vector<Mention> at(const SourceFile &File, const Outline &Shape,
                          uint32_t Position);

private:
  class Expansion;

  bool bringsPrefix(const Token &T) const;

  Sources &Code;
  /// The macros that can lead to a `##`, and to the start of a vendor's name.
  llvm::DenseSet<Name> Pasting, Prefixing;
};

} // namespace everyflag

#endif
