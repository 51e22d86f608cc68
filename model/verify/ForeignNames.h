// Guesses, from how a project uses them, what the names from unread headers
// are.
//
//   class ACME_EXPORT Mesh { MPI_Comm comm; };
//
// Nothing in the project defines ACME_EXPORT, and Clang would take it for the
// class's name and lose the class. It stands where only an attribute can, so it
// is defined as empty. MPI_Comm is used as a type, so it gets a stand-in. So do
// MPI_Send and MPI_SUM, as values that can be called and fit any type.
//
// A name that an edit may have left behind gets none, or nothing would fail.

#ifndef EVERYFLAG_MODEL_VERIFY_FOREIGNNAMES_H
#define EVERYFLAG_MODEL_VERIFY_FOREIGNNAMES_H

#include "model/index/suspects/StrayNames.h"
#include "model/verify/Parse.h"

namespace everyflag {

class ForeignNames {
public:
  explicit ForeignNames(Project &Subject);

  StrayNames Strays;
  /// Whether an earlier revision declared a name. May be null.
  std::function<bool(Name)> WasDeclared;

  /// Tells Clang of those in \p Files, which include the headers \p Unread.
  void declare(llvm::ArrayRef<const SourceFile *> Files,
               llvm::ArrayRef<std::string> Unread, ParseInput &Input);
  bool isValue(Name Word) const { return Values.contains(Word); }

private:
  /// Whether it can only come from a header that is not the project's or an
  /// SDK's.
  bool isForeign(Name Word);
  void findAttributes();
  void findTypes();
  void findValues();
  llvm::ArrayRef<Name> usedIn(const SourceFile &File);

  Project &Subject;
  /// With whether each takes arguments.
  llvm::DenseMap<Name, bool> Attributes;
  llvm::DenseSet<Name> Types, Values;
  /// The types that some use shows to be another project's.
  llvm::DenseSet<Name> PlainlyForeign;
  std::map<const SourceFile *, std::vector<Name>> ByFile;
};

} // namespace everyflag

#endif
