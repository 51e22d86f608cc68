// Turns a file that the build writes into one source text for all
// configurations, so that nothing after this treats it specially.
//
// The template line `#cmakedefine FAST` becomes `#define FAST` under an `#if`
// that stands for the option, and `#undef FAST` under the opposite one.

#ifndef EVERYFLAG_MODEL_INDEX_PREPROCESSOR_GENERATEDSOURCE_H
#define EVERYFLAG_MODEL_INDEX_PREPROCESSOR_GENERATEDSOURCE_H

#include "model/index/SourceFile.h"
#include "llvm/Support/StringSaver.h"

namespace everyflag {

/// In such a text's `#if`, this prefix and a Cond's literal stand for the Cond.
inline constexpr llvm::StringLiteral ConditionName = "everyflag_when_";

/// Each line is put under an `#if` for its condition. A macro that the template
/// leaves undefined gets an `#undef`, which shows that the file was included.
std::unique_ptr<SourceFile> sourceOf(const GeneratedFile &File,
                                     std::string Path, Tokenizer &Words,
                                     llvm::StringSaver &Texts);

} // namespace everyflag

#endif
