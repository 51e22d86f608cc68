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

  /// The part of When that is in this visit.
  Cond InVisit = When;
  /// The target to name, if that is not the unit's.
  std::string Target = {};

  Basis From = Basis::Conditions;
  /// What would have to be otherwise than it was read for the fault to go, and
  /// the link line if that is among it.
  Facts RestsOn = Facts::CompileCommand;
  const Binary *Linked = nullptr;
  /// Uncertainties that the build does not know of, such as an unread header.
  Uncertainties AlsoUnread = {};
  /// As in Grounds.
  std::string Caveat = {};

  bool holds(Cond C) const;
  /// Where this unit shows the fault.
  Cond inUnit() const { return InVisit & Unit->whereReaching(*In); }
  /// All that touch what it rests on, in any configuration.
  Uncertainties unread() const;
  /// Moves the example to a configuration that none of those touches, if one is
  /// as good.
  void avoidUnread();
  /// Doubts each of the headers in \p Unread that could declare \p Word.
  void doubtHeaders(llvm::ArrayRef<std::string> Unread, llvm::StringRef Word);
  Grounds grounds() const;

  /// The definition that a macro has in the example, or null.
  const Macro *meaning(const MacroState &State) const;
  /// Whether it is gone if something that could not be read goes another way.
  bool needsUnknown() const;
  /// What the example needs besides its options and the usual machine, if any.
  std::string machine() const;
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
