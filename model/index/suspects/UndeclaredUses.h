// Finds where a name may be used while all of its declarations are off.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_UNDECLAREDUSES_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_UNDECLAREDUSES_H

#include "model/index/Names.h"
#include "model/index/SourceIndex.h"

namespace everyflag {

struct UndeclaredUse {
  const Compilation *In;
  const Visit *At;
  const Use *What;
  /// Where the unit is built and compiles the use.
  Cond Used;
  Cond Declared;
  /// Those of the declarations that are in files of the unit.
  Declarers Nearby;
};

/// Why a use that can lack a declaration is no suspect.
enum class UseExcuse : uint8_t {
  VendoredDeclaration,
  NeverDeclared,
  RefusedConfiguration,
  HeaderNotFound,
};

/// Is told of the excused uses in one file.
struct ExcuseListener {
  llvm::function_ref<bool(const SourceFile &)> Wants;
  llvm::function_ref<void(const SourceFile &, const Use &, UseExcuse)> Hear;
};

/// At most one for each use in a \p Wanted file, possible by \p S; where
/// units differ, one in which \p Preferred can hold.
std::vector<UndeclaredUse>
findUndeclaredUses(SourceIndex &Index, NameIndex &Names, Solver &S,
                   Cond Preferred,
                   llvm::function_ref<bool(const SourceFile &)> Wanted,
                   llvm::function_ref<bool(const Compilation &)> InFocus,
                   ExcuseListener Excused);

} // namespace everyflag

#endif
