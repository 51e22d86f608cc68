// Works out the files that hipify-perl and hipify-clang write.

#ifndef EVERYFLAG_MODEL_BUILD_HIPIFY_H
#define EVERYFLAG_MODEL_BUILD_HIPIFY_H

#include "model/build/Reading.h"

namespace everyflag {

/// Puts HIP's headers and names in the place of CUDA's.
std::string hipifyLine(llvm::StringRef Line);

/// Writes the source \p From to \p To, each line as \p Translate has it. False
/// if there is no such source.
bool hipifyFile(
    Reading &R, const std::string &From, const std::string &To,
    llvm::function_ref<std::string(llvm::StringRef)> Translate = hipifyLine);

/// If \p Words, run in \p Folder, translate files into \p Output or into the
/// file after `-o`, adds that to the generated files. False for anything else.
bool followHipify(Reading &R, const Value &Words, Value Output,
                  llvm::StringRef Folder);

} // namespace everyflag

#endif
