// Weighs a fault by the configurations that somebody builds every day.
//
// The logic finds any configuration that the build files accept. People use few
// of those, and the ones that CI builds are known to work:
//
//   a failure in a CI job              is probably a misreading
//   one option away from a CI job      is the first to show
//   USE_CUDA=ON with USE_HIP=ON        is one warning, however much fails
//   -DDEBUG_SOLVER, passed by hand     is a note, unless a change brings it

#ifndef EVERYFLAG_CHECKS_PLAUSIBILITY_H
#define EVERYFLAG_CHECKS_PLAUSIBILITY_H

#include "checks/Evidence.h"
#include "checks/Exemptions.h"
#include "model/build/Trusted.h"

namespace everyflag {

Standing standingOf(const Evidence &Proof, const Settings &Witness,
                    llvm::ArrayRef<TrustedConfiguration> Trusted);

using DropListener =
    llvm::function_ref<void(const Finding &, const Exemption &)>;

/// What the user has asked to see.
enum class Scrutiny : uint8_t {
  Plain,
  /// Long shots too.
  Deep,
  /// Only what a change brings, which deserves less doubt.
  Change,
};

/// Leaves the findings that are worth showing, each as severe as its standing
/// allows. Gives what the report should list as unchecked.
std::vector<Unchecked> weigh(std::vector<Finding> &Findings, Project &Subject,
                             Scrutiny Asked, DropListener Dropped);

} // namespace everyflag

#endif
