// Bounds the work on one part of a build, over all the times that it is read.

#ifndef EVERYFLAG_MODEL_BUILD_ALLOWANCE_H
#define EVERYFLAG_MODEL_BUILD_ALLOWANCE_H

#include "model/build/Reading.h"

namespace everyflag {

/// It counts only the solver's work, which grows where a reading forks.
class Allowance {
public:
  bool isUsedUp(const Reading &R) const {
    const uint64_t Now = R.S.wholeEffort();
    return Spent + Now - Since.value_or(Now) >
           limit(Limit::PartSteps) * Reading::EffortOfStep;
  }

  void spendOn(const Reading &R, llvm::function_ref<void()> Read) {
    if (Since)
      return Read();
    const uint64_t Start = R.S.wholeEffort();
    Since = Start;
    Read();
    Spent += R.S.wholeEffort() - Start;
    Since.reset();
  }

private:
  uint64_t Spent = 0;
  /// When the outermost reading that is under way began.
  std::optional<uint64_t> Since;
};

} // namespace everyflag

#endif
