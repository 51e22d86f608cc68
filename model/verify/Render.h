// Writes out one unit in one configuration, for Clang to parse.

#ifndef EVERYFLAG_MODEL_VERIFY_RENDER_H
#define EVERYFLAG_MODEL_VERIFY_RENDER_H

#include "model/index/SourceIndex.h"
#include "model/verify/Parse.h"

namespace everyflag {

/// Clang cannot pose as nvcc or MSVC, so each `#if` of the project is replaced
/// by its answer. Includes of absent headers are blanked, and those of the SDKs
/// lead to built-in declarations. No offset moves. Nothing is parsed until a
/// Claim asks for it.
ParseInput render(const SourceIndex &Index, const Compilation &Unit,
                  const Configuration &Values);

/// Whether Clang will be told of any library of an SDK.
bool seesSdk(const SourceIndex &Index, const Compilation &Unit,
             const Configuration &Values);

/// Forces in the standard headers that the real SDK headers of \p Input would
/// bring, for a parse without the preamble.
void includeWhatSdksDo(ParseInput &Input);

/// Forces in the common headers of POSIX.
void includePosix(ParseInput &Input);

/// The headers that \p Unit includes in \p Values and whose declarations are
/// not all known.
std::vector<std::string> unreadHeaders(const SourceIndex &Index,
                                       const Compilation &Unit,
                                       const Configuration &Values);

/// Where that list is not empty.
Cond whereUnreadHeader(const SourceIndex &Index, const Compilation &Unit);

} // namespace everyflag

#endif
