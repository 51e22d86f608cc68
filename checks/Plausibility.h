// Weighs a fault by the configurations that somebody builds every day.
//
// The logic finds any configuration that the build files accept. People use few
// of those, and the ones that CI builds are known to work:
//
//   a failure in a CI job              is probably a misreading
//   one option away from a CI job      is the first to show
//   USE_CUDA=ON with USE_HIP=ON        is one warning, however much fails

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

/// Drops the build failures that a trusted configuration would have too, unless
/// one stands alone and is fully proved.
void dropMisreadings(std::vector<Finding> &Findings, DropListener Dropped);

/// Leaves one warning for each pair of back ends that fail only together.
void mergeBackEndClashes(std::vector<Finding> &Findings, DropListener Dropped);

/// Makes notes of a check's warnings if there are too many to be true, and says
/// where they are.
std::vector<Unchecked> doubtFloods(std::vector<Finding> &Findings);

} // namespace everyflag

#endif
