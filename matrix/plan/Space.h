// The valid configurations of one build, and the cells that stand for them.

#ifndef EVERYFLAG_MATRIX_PLAN_SPACE_H
#define EVERYFLAG_MATRIX_PLAN_SPACE_H

#include "model/build/Assumptions.h"
#include "model/build/Invocation.h"
#include "model/index/Project.h"

namespace everyflag {

/// A value for each option of a build.
struct Cell {
  /// Spells the values, so any machine can run it without planning again.
  std::string Id;
  Configuration Values;
  /// Why a plan has it, as in "for src/gpu.cu and 3 more".
  std::string Purpose = {};
};

class Space {
public:
  /// Only configurations in which \p Wanted holds count as valid.
  explicit Space(IndexedBuild &Build, Cond Wanted = Always);

  IndexedBuild &Build;
  const BuildModel &Model;
  Logic &L;
  /// Accepts what is valid on some machine, as `everyflag options` counts.
  Solver Valid;
  /// The variables of the options.
  std::vector<VariableId> Options;
  /// The usual value of every other variable.
  Configuration UsualMachine;
  /// Holds on the usual platform and processor, with the usual host compiler.
  Cond OnLinux = Always;

  Cell cellOf(const Configuration &Values) const;
  std::optional<Cell> cellNamed(llvm::StringRef Id);
  /// The cell in which all of \p Hard holds, with as much as can be left at its
  /// default.
  std::optional<Cell> nearest(std::vector<Cond> Hard);
  /// The cell that passing \p Passed leads to.
  std::optional<Cell> nearest(const Settings &Passed);
  /// Like the first, but as near to \p Origin as can be. \p Changes receives
  /// the number of options that differ.
  std::optional<Cell> nearest(std::vector<Cond> Hard, const Cell &Origin,
                              size_t &Changes);
  /// Near to whichever of \p Origins takes the fewest changes, which is moved
  /// to the front.
  std::optional<Cell> nearestOfAll(const std::vector<Cond> &Hard,
                                   llvm::MutableArrayRef<const Cell *> Origins);

  /// What \p C asks of the options on the usual machine, in either pass.
  Cond onUsualMachine(Cond C);
  /// Where the usual machine uses the SDK of \p V.
  Cond uses(Vendor V) { return onUsualMachine(Build.sdks()[V].used()); }
  /// Holds unless it uses, or is asked for, those of both vendors.
  Cond usesOneSdk();

  Cond exactly(const Cell &C) const;
  /// The cell on the machine nearest to the usual one that accepts it.
  Configuration onMachine(const Cell &C);
  /// The pins and the value of each option.
  Settings allValues(const Cell &C) const;
  /// What has to be passed: the pins, and each option that would otherwise have
  /// another value on some machine.
  Settings settings(const Cell &C) const;

private:
  /// Differs between builds, and changes when their options do.
  std::string Tag;
  Configuration UsualPlatform;
  std::vector<Cond> Defaults;
  std::array<Configuration, 2> UsualPasses;
  Substitution OnHost{L, UsualPasses[0]}, OnDevice{L, UsualPasses[1]};
};

/// The host pass and the device pass of \p Values.
std::array<Configuration, 2> bothPasses(Logic &L, const Configuration &Values);

} // namespace everyflag

#endif
