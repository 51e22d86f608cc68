// The pip commands that build a Python package, whatever its back end is.

#ifndef EVERYFLAG_MODEL_BUILD_PYTHON_PIP_H
#define EVERYFLAG_MODEL_BUILD_PYTHON_PIP_H

#include "model/build/BuildRun.h"
#include "model/build/BuildSystem.h"

namespace everyflag::python {

class PipSystem : public BuildSystem {
public:
  using BuildSystem::BuildSystem;

  std::string shellCommand(const Invocation &What,
                           llvm::StringRef Folder) const override;
  /// Only checks that the machine has the packages that the cell needs.
  CommandWords configureCommand(const BuildRun &Run) const override;
  CommandWords buildCommand(const BuildRun &Run) const override;
  std::map<std::string, std::string> helperFiles() const override;

protected:
  /// The module that pip hands the build to.
  virtual llvm::StringRef backEnd() const = 0;
};

} // namespace everyflag::python

#endif
