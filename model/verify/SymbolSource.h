// Has Clang settle where a symbol that a unit needs is defined: nowhere in the
// failing configuration, and by one of its providers in the nearest other.

#ifndef EVERYFLAG_MODEL_VERIFY_SYMBOLSOURCE_H
#define EVERYFLAG_MODEL_VERIFY_SYMBOLSOURCE_H

#include "model/index/suspects/UndefinedSymbols.h"
#include "model/verify/Verifier.h"

namespace everyflag {

struct SymbolSource {
  /// Confirmed if the symbol is missing in \p Values and there nearby.
  Answer Missing;
  /// Then, the definition that is off.
  const Provider *Off = nullptr;
};

SymbolSource findSymbolSource(Verifier &Clang, Project &Subject,
                              IndexedBuild &Build, const UndefinedSuspect &S,
                              const Configuration &Values,
                              const std::string &Signature);

} // namespace everyflag

#endif
