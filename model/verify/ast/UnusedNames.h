// Reads from Clang's tree which names are unused. Clang's own warnings would
// not do: it holds them back after any error, and absent headers cause many.

#ifndef EVERYFLAG_MODEL_VERIFY_AST_UNUSEDNAMES_H
#define EVERYFLAG_MODEL_VERIFY_AST_UNUSEDNAMES_H

#include "model/verify/Parse.h"

namespace everyflag {

/// Which compilers warn of a name that nothing reads.
enum class Warned : uint8_t {
  ByAll,
  BySome,  ///< They differ on templates and on device code.
  Unknown, ///< Its type was not read, and may have a constructor that works.
};

/// By file and offset.
using UnusedNames = std::map<std::pair<std::string, uint32_t>, Warned>;
UnusedNames unusedNames(clang::ASTContext &Tree);

} // namespace everyflag

#endif
