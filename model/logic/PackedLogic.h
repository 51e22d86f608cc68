// Takes conditions to another process, or through the cache. Only the nodes
// that they need go along.

#ifndef EVERYFLAG_MODEL_LOGIC_PACKEDLOGIC_H
#define EVERYFLAG_MODEL_LOGIC_PACKEDLOGIC_H

#include "model/logic/Logic.h"
#include "model/support/Archive.h"

namespace everyflag {

/// The variables of \p L and the nodes of the conditions in \p Data, and then
/// the bytes of \p Data.
std::string packWithLogic(const Logic &L, const Packer &Data);

/// Reads those bytes, and makes each condition in them one of \p L. That has
/// none of the variables yet, or the first of them.
class LogicUnpacker : public Unpacker {
public:
  LogicUnpacker(llvm::StringRef Bytes, Logic &L);
  LogicUnpacker(const LogicUnpacker &) = delete;
  LogicUnpacker &operator=(const LogicUnpacker &) = delete;

  void operator()(uint32_t Literal, Cond &Target) const {
    Target = conditionOf(Literal);
  }

private:
  Cond conditionOf(uint32_t Literal) const {
    return Literal % 2 ? !Made[Literal / 2] : Made[Literal / 2];
  }

  /// By the number that a node had.
  std::vector<Cond> Made{Never};
};

} // namespace everyflag

#endif
