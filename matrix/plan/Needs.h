// What a build's configurations ask of the machine: SDKs and dependencies.

#ifndef EVERYFLAG_MATRIX_PLAN_NEEDS_H
#define EVERYFLAG_MATRIX_PLAN_NEEDS_H

#include "matrix/plan/Space.h"

namespace everyflag {

class Needs {
public:
  explicit Needs(Space &S);

  /// For each SDK, where it is used and where it is looked for.
  std::vector<Cond> sdks() const;
  /// For each other dependency, where it is asked for.
  std::vector<Cond> libraries() const;
  /// Whether the build looks for something like \p Header, but not in the cell.
  bool isSoughtOnlyElsewhere(llvm::StringRef Header, Evaluator &InCell) const;
  /// The option that does nothing in \p Values without the dependency \p Name,
  /// because the build turns it off again; null if there is none.
  const Option *optionUndoneWithout(llvm::StringRef Name,
                                    const Configuration &Values) const;

private:
  /// Those that Parts or the build's constraints mention.
  llvm::DenseSet<VariableId> decisiveVariables() const;
  /// Which of Parts there are in \p Values.
  std::vector<bool> outcome(const Configuration &Values) const;

  Space &S;
  /// The conditions of the units, their definitions and the generated lines.
  std::vector<Cond> Parts;
};

} // namespace everyflag

#endif
