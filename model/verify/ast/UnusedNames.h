// Reads from Clang's tree which names are unused. Clang's own warnings would
// not do: it holds them back after any error, and absent headers cause many.

#ifndef EVERYFLAG_MODEL_VERIFY_AST_UNUSEDNAMES_H
#define EVERYFLAG_MODEL_VERIFY_AST_UNUSEDNAMES_H

#include "model/verify/Parse.h"

namespace everyflag {

/// By file and offset, the names that are unused; with whether every compiler
/// says so. They differ on templates and on device code.
using UnusedNames = std::map<std::pair<std::string, uint32_t>, bool>;
UnusedNames unusedNames(clang::ASTContext &Tree);

} // namespace everyflag

#endif
