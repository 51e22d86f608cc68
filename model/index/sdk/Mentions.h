// Finds the vendors' names among the tokens of a file.

#ifndef EVERYFLAG_MODEL_INDEX_SDK_MENTIONS_H
#define EVERYFLAG_MODEL_INDEX_SDK_MENTIONS_H

#include "model/index/Names.h"
#include "model/index/SourceIndex.h"
#include "model/packages/Api.h"

namespace everyflag {

struct Mention {
  const ApiName *Row;
  /// The name, or the macro that makes it, as in `GPU(Malloc)`.
  const Token *At;
  uint32_t Arm;
  Name Word = At->Word;
  /// The last token of the name or of the macro's call. Null if the macro
  /// expands to more than the name.
  const Token *Last = At;
  /// The definitions that make the name; none if the file spells it.
  std::vector<MacroSite> Through = {};
};

class PastedNames;

/// Without members, and without names that the project declares itself.
std::vector<Mention> findMentions(const SourceFile &File, NameIndex &Names,
                                  PastedNames &Pasted);

/// Where \p V gets an SDK's header for the `#include` \p D, and none of the
/// project's.
Cond whereIncludesSdk(const Visit &V, const Directive &D);

/// Where the project gives \p Word a meaning of its own with a macro.
Cond whereAliased(const SourceIndex &Index, Name Word);

/// Where the tokens of \p M, if they are compiled, stand for the vendor's name.
Cond whereMeant(const SourceIndex &Index, const Mention &M);

/// Where \p V compiles \p M with the vendor's meaning.
inline Cond whereMeant(const SourceIndex &Index, const Visit &V,
                       const Mention &M) {
  return V.Arms[M.Arm] & whereMeant(Index, M);
}

} // namespace everyflag

#endif
