// Reads from Clang's tree what a unit really asks of the vendors' headers.

#ifndef EVERYFLAG_MODEL_VERIFY_AST_SDKREFERENCES_H
#define EVERYFLAG_MODEL_VERIFY_AST_SDKREFERENCES_H

#include "model/packages/Api.h"
#include "model/verify/Parse.h"

namespace everyflag {

struct Reference {
  /// In apiNames().
  ptrdiff_t Row;
  std::string File;
  /// Of the name, or of the macro that expands to it.
  uint32_t Offset;

  const ApiName &row() const { return apiNames()[Row]; }
};
inline auto fieldsOf(Reference &R) { return std::tie(R.Row, R.File, R.Offset); }

/// The vendors' functions that the unit's object file needs: those in code that
/// is emitted, which leaves out inline functions and templates that it does not
/// use.
std::vector<Reference> emittedCalls(clang::ASTContext &Tree);

/// The uses of fields, and the kinds of arguments, that some releases refuse.
std::vector<Reference> versionedUses(clang::ASTContext &Tree);

} // namespace everyflag

#endif
