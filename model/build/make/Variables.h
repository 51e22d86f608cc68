// Make's variables, with the command line's precedence over assignments.

#ifndef EVERYFLAG_MODEL_BUILD_MAKE_VARIABLES_H
#define EVERYFLAG_MODEL_BUILD_MAKE_VARIABLES_H

#include "model/build/Allowance.h"
#include "model/build/Options.h"

namespace everyflag::make {

struct MakeVariable {
  /// The value where the variable is simply expanded.
  Value Words;
  /// Where it is recursive, the texts that it is made of, not yet expanded.
  Value Deferred;
  Cond Defined = Never, Simple = Never;
  /// Where `override` has set it, after which only another such line can.
  Cond Overridden = Never;
  /// What the command line says, which wins where it is given.
  Setting Passed = {{}, Never};
  Allowance ForAssignments = {};
};

class Variables {
public:
  explicit Variables(Reading &R) : R(R) {}

  llvm::StringMap<MakeVariable> All;
  Cond ExportAll = Never;

  /// A variable that is read before anything sets it may come from the user.
  /// \p Tested says that the makefile asks whether it is set.
  const MakeVariable &find(llvm::StringRef Name, bool Tested);
  /// The variable that is about to be assigned with \p Operator. \p Default is
  /// the value, if it makes sense as that of an option.
  MakeVariable &prepare(llvm::StringRef Name, llvm::StringRef Operator,
                        const std::optional<Value> &Default);

  void setSimple(MakeVariable &V, const Value &Words);
  /// Makes the value unknown wherever it is simple.
  void giveUp(MakeVariable &V, llvm::StringRef Name);
  void setDeferred(MakeVariable &V, llvm::StringRef Text, Cond When);
  void setExported(const Value &Names, bool IsExported);
  /// Where a make that this one starts gets the variable.
  Cond whereExported(llvm::StringRef Name) const;
  void undefine(llvm::StringRef Name);
  /// Binds a name whatever the configuration, and returns what it replaces.
  std::optional<MakeVariable> bind(llvm::StringRef Name, Value Words);
  void restore(llvm::StringRef Name, std::optional<MakeVariable> Old);

private:
  void clear(MakeVariable &V, Cond When);

  /// Whether users are told to set it, although the makefile does so for good.
  bool isOffered(llvm::StringRef Name, llvm::StringRef Operator);

  Reading &R;
  /// Where `export` has named a variable last, and where `unexport` has.
  llvm::StringMap<std::pair<Cond, Cond>> Exports;
  /// Variables that are options only for as long as nothing else assigns them.
  llvm::StringSet<> Tentative;
};

} // namespace everyflag::make

#endif
