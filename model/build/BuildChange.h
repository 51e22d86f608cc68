// Compares what two revisions of a build compile, and how.
//
// Their conditions are in two graphs, so they are compared by their values in
// some hundred configurations that follow from the names of the variables.

#ifndef EVERYFLAG_MODEL_BUILD_BUILDCHANGE_H
#define EVERYFLAG_MODEL_BUILD_BUILDCHANGE_H

#include "model/build/BuildModel.h"

namespace everyflag {

struct BuildChange {
  /// The sources that are built in other configurations than before, by other
  /// targets, or with another compiler, standard or include path.
  std::set<std::string> Sources;
  /// The macros that a command or a generated file defines otherwise.
  std::set<std::string> Macros;
  /// Whether anything that they read differs, which may also change links.
  bool IsEdited = false;

  bool empty() const { return Sources.empty() && Macros.empty(); }
};

BuildChange compareBuilds(llvm::ArrayRef<BuildModel> Old,
                          llvm::ArrayRef<BuildModel> New);

} // namespace everyflag

#endif
