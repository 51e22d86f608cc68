// A guess, from tokens, at what each source file defines for the linker.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_LINKDEFINITIONS_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_LINKDEFINITIONS_H

#include "model/index/Names.h"

namespace everyflag {

struct Defined {
  const SourceFile *File;
  const Token *At;
  uint32_t Arm;
  /// Its class or namespace, if any.
  Name Owner;
  /// Its template arguments and the types of its parameters, which tell it from
  /// its overloads.
  std::string Form;
  /// Those that it stands in. A qualified name may add more.
  llvm::SmallVector<Name, 4> Namespaces;

  /// The same for two definitions of one symbol, if they are spelt alike.
  std::string key() const;
};

/// The functions and variables that other units can use: not those that are
/// static, inline or templates.
std::vector<Defined> findDefinitions(const SourceFile &File, NameIndex &Names);

} // namespace everyflag

#endif
