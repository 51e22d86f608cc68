// Finds the vendors' names among the tokens of a file.

#ifndef EVERYFLAG_MODEL_INDEX_SDK_MENTIONS_H
#define EVERYFLAG_MODEL_INDEX_SDK_MENTIONS_H

#include "model/index/Names.h"
#include "model/index/SourceIndex.h"
#include "model/packages/Api.h"

namespace everyflag {

struct Mention {
  const ApiName *Row;
  const Token *At;
  uint32_t Arm;
};

/// Without members, and without names that the project declares itself.
std::vector<Mention> findMentions(const SourceFile &File, NameIndex &Names);

/// Where \p V gets an SDK's header for the `#include` \p D, and none of the
/// project's.
Cond whereIncludesSdk(const Visit &V, const Directive &D);

/// Where the project gives \p Word a meaning of its own with a macro.
Cond whereAliased(const SourceIndex &Index, Name Word);

/// Where \p V compiles \p M with the vendor's meaning.
inline Cond whereMeant(const SourceIndex &Index, const Visit &V,
                       const Mention &M) {
  return V.Arms[M.Arm] - whereAliased(Index, M.At->Word);
}

} // namespace everyflag

#endif
