// The configuration, and the unit in it, that show a fault.

#ifndef EVERYFLAG_CHECKS_EVIDENCE_H
#define EVERYFLAG_CHECKS_EVIDENCE_H

#include "checks/Finding.h"
#include "model/index/Project.h"
#include "model/logic/Witness.h"

namespace everyflag {

struct Evidence {
  IndexedBuild *Build;
  /// Everywhere the fault shows.
  Cond When;
  Witness Example;
  const Visit *In;
  /// Null if the unit that would show it cannot be read.
  const Compilation *Unit;

  bool holds(Cond C) const;
  /// The definition that a macro has in the example, or null.
  const Macro *meaning(const MacroState &State) const;
  /// Whether it rests on no unknown, no hand-set macro and no unusual machine.
  bool isProof() const;
  /// Whether it is gone if something that could not be read goes another way.
  bool needsUnknown() const;
  /// What the example needs besides its options and the usual machine, if any.
  std::string machine() const;
  Severity severity() const {
    return isProof() ? Severity::Error : Severity::Warning;
  }
  /// As in "when building demo with USE_CUDA=ON".
  std::string phrase() const;
  /// Fills in the finding's build, condition, witness and command.
  void describe(Finding &F) const;
};

/// \p Fault gives, for each visit of \p File, where it goes wrong there.
std::optional<Evidence>
findEvidence(IndexedBuild &Build, Solver &S, const SourceFile &File,
             llvm::function_ref<Cond(const Visit &)> Fault);
/// The same, for a fault that depends on the unit too.
std::optional<Evidence> findUnitEvidence(
    IndexedBuild &Build, const SourceFile &File,
    llvm::function_ref<Cond(const Compilation &, const Visit &)> Fault);

} // namespace everyflag

#endif
