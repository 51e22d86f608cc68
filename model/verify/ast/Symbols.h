// Reads from Clang's tree what a unit's object file has, and what it needs.

#ifndef EVERYFLAG_MODEL_VERIFY_AST_SYMBOLS_H
#define EVERYFLAG_MODEL_VERIFY_AST_SYMBOLS_H

#include "model/verify/Parse.h"

namespace everyflag {

/// A function or a variable as the linker sees it.
struct Symbol {
  std::string Name;
  /// The class or the namespace that has it, if any.
  std::string Owner;
  /// Equal in all units for one symbol, and different for its overloads.
  std::string Signature;
  /// Of a use: of the name, or of the macro that expands to it.
  std::string File;
  uint32_t Offset;
};
inline auto fieldsOf(Symbol &S) {
  return std::tie(S.Name, S.Owner, S.Signature, S.File, S.Offset);
}

/// The uses of what the unit does not define, in code that is emitted. That
/// leaves out the inline functions and templates that it does not use.
std::vector<Symbol> neededSymbols(clang::ASTContext &Tree);
/// Those that it would need if all of the parsed code were emitted.
std::vector<Symbol> usedSymbols(clang::ASTContext &Tree);

/// What the unit defines outside classes and system headers.
struct DefinedSymbols {
  std::set<std::string> Signatures;
  /// Of the definitions that have errors, and so no signature to go by.
  std::set<std::string> InvalidNames;
  /// Those that no other object may define, by the file and offset of the name.
  std::map<std::pair<std::string, uint32_t>, std::string> Strong;
};
inline auto fieldsOf(DefinedSymbols &D) {
  return std::tie(D.Signatures, D.InvalidNames, D.Strong);
}
DefinedSymbols definedSymbols(clang::ASTContext &Tree);

} // namespace everyflag

#endif
