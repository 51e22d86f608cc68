// Gives Clang a type for a name that only an unread header declares.
//
//   struct Ring { MPI_Comm comm; int size; };
//
// Without mpi.h, Clang would mark `comm`, and every function that takes an
// MPI_Comm, as invalid, and say nothing about their uses. With an empty struct
// in its place they stay valid. An error that involves that struct is tainted.

#ifndef EVERYFLAG_MODEL_VERIFY_AST_STANDINTYPES_H
#define EVERYFLAG_MODEL_VERIFY_AST_STANDINTYPES_H

#include "llvm/ADT/ArrayRef.h"
#include <string>

namespace clang {
class Decl;
class QualType;
class Sema;
} // namespace clang

namespace everyflag {

/// Has each of \p Names become a type where lookup finds nothing for it.
/// \p Names must be sorted, and outlive the parse.
void standInFor(const ParseInput &Input, clang::Sema &Semantics);
/// Adds to \p Input what its StandInValues need. C has no way to declare them.
void allowStandInValues(ParseInput &Input);

/// Whether a stand-in is any part of the type, or of the declaration's.
bool hasStandIn(clang::QualType Type);
bool hasStandIn(const clang::Decl &D);

} // namespace everyflag

#endif
