#include "checks/Check.h"

#include "llvm/ADT/STLExtras.h"
#include <vector>

namespace everyflag {

static std::vector<Check> &registry() {
  static std::vector<Check> Checks;
  return Checks;
}

Registration::Registration(const Check &C) {
  const auto After = llvm::partition_point(
      registry(), [&](const Check &Other) { return Other.Id < C.Id; });
  registry().insert(After, C);
}

llvm::ArrayRef<Check> allChecks() { return registry(); }

} // namespace everyflag
