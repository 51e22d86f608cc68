// Pairs the brackets of a file whose arms are all read at once.

#ifndef EVERYFLAG_MODEL_INDEX_BRACKETS_H
#define EVERYFLAG_MODEL_INDEX_BRACKETS_H

#include "model/index/SourceFile.h"

namespace everyflag {

/// For each token of File.Code that opens a bracket, the one that closes it;
/// NoIndex for the others. Each arm of a chain starts with the brackets that
/// were open at its `#if`, so openers in different arms can share a closer.
std::vector<uint32_t> matchBrackets(const SourceFile &File);

} // namespace everyflag

#endif
