// Guesses, from how a project uses them, what the names from unread headers
// are.
//
//   class ACME_EXPORT Mesh { MPI_Comm comm; };
//
// Nothing in the project defines ACME_EXPORT, and Clang would take it for the
// class's name and lose the class. It stands where only an attribute can, so it
// is defined as empty. MPI_Comm is used as a type, so it gets a stand-in.

#ifndef EVERYFLAG_MODEL_VERIFY_FOREIGNNAMES_H
#define EVERYFLAG_MODEL_VERIFY_FOREIGNNAMES_H

#include "model/index/Project.h"
#include "model/verify/Parse.h"

namespace everyflag {

class ForeignNames {
public:
  explicit ForeignNames(Project &Subject);

  /// Tells Clang of those in \p Files.
  void declare(llvm::ArrayRef<const SourceFile *> Files, ParseInput &Input);

private:
  /// Whether it can only come from a header that is not the project's or an
  /// SDK's.
  bool isForeign(Name Word);
  void findAttributes();
  void findTypes();
  llvm::ArrayRef<Name> usedIn(const SourceFile &File);

  Project &Subject;
  /// With whether each takes arguments.
  llvm::DenseMap<Name, bool> Attributes;
  llvm::DenseSet<Name> Types;
  std::map<const SourceFile *, std::vector<Name>> ByFile;
};

} // namespace everyflag

#endif
