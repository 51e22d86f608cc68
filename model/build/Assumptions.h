// Narrows or widens a build to the configurations that a project's settings say
// it has.

#ifndef EVERYFLAG_MODEL_BUILD_ASSUMPTIONS_H
#define EVERYFLAG_MODEL_BUILD_ASSUMPTIONS_H

#include "model/build/BuildModel.h"
#include "model/packages/Api.h"

namespace everyflag {

/// The values of each macro to vary. An empty one leaves it undefined.
using VariedMacros = std::map<std::string, std::vector<std::string>>;
/// Each option has to have one of its values.
using OptionValues = std::map<std::string, std::vector<std::string>>;

struct Assumptions {
  /// With no Requires, the configurations that meet When are refused.
  struct Requirement {
    Place Where;
    OptionValues When, Requires;
  };
  /// Indices into releases(V).
  struct Range {
    std::optional<int64_t> Oldest, Newest;
  };

  VariedMacros Varied;
  std::vector<Requirement> Constraints;
  /// By vendor.
  std::array<Range, 2> Sdks;
  /// Of platformNames(); empty for all.
  std::vector<std::string> Platforms;
  std::vector<std::string> ThirdPartyFolders;
};

/// False if that leaves \p Build with no valid configuration.
bool assume(BuildModel &Build, const Assumptions &Stated, const Pins &Pinned);

/// Whether the two are one value, however a boolean is spelt.
bool sameValue(llvm::StringRef A, llvm::StringRef B);
/// Where \p O is \p Text or, for a word list, has it. Nothing if it never can.
std::optional<Cond> optionIs(Logic &L, const Option &O, llvm::StringRef Text);
/// The same by name, for a pinned option too.
std::optional<Cond> valueIs(const BuildModel &Build, llvm::StringRef Name,
                            llvm::StringRef Text);
/// Never, if \p Build lacks one of the options.
Cond whereMet(const BuildModel &Build, const OptionValues &Wanted);

} // namespace everyflag

#endif
