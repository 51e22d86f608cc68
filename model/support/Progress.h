// How a long step tells the user what it is doing.

#ifndef EVERYFLAG_MODEL_SUPPORT_PROGRESS_H
#define EVERYFLAG_MODEL_SUPPORT_PROGRESS_H

#include "llvm/ADT/Twine.h"
#include <functional>

namespace everyflag {

using Progress = std::function<void(const llvm::Twine &)>;

} // namespace everyflag

#endif
