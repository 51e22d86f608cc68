// Finds where a header is included although the build does not provide it.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_MISSINGHEADERS_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_MISSINGHEADERS_H

#include "model/index/Project.h"

namespace everyflag {

struct MissingHeader {
  const Directive *At;
  std::string Spelling;
  /// The dependency or SDK that has it; empty for the project's own header.
  std::string Package;
  /// The same for the headers that one change would bring back.
  std::string Cause;
  /// For each visit, where the header is not there.
  llvm::DenseMap<const Visit *, Cond> Where = decltype(Where)();
};

class MissingHeaders {
public:
  MissingHeaders(Project &Subject, IndexedBuild &Build)
      : Subject(Subject), Build(Build) {}

  /// The includes of \p File whose header only some configurations have.
  std::vector<MissingHeader> in(const SourceFile &File);

private:
  struct Package {
    std::string Name;
    /// Never, unless the project can be built without it.
    Cond Lacking = Never;
  };
  const Package &packageOf(const Header &H);
  Package describePackage(const Header &H);
  bool leavesFoldersToUser(Cond Lost);
  bool isGuardedSomewhere(Cond Has);

  Project &Subject;
  IndexedBuild &Build;
  std::map<std::string, Package> Packages;
  llvm::DenseMap<uint32_t, bool> Guarded;
  /// By a condition, the headers that cannot be found there.
  std::map<uint32_t, llvm::StringSet<>> LostTogether;
};

} // namespace everyflag

#endif
