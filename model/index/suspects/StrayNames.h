// Tells, of a name that the project uses and does not declare, whether it is
// another project's or one of its own that an edit left behind.
//
//   MPI_Barrier(comm);      another's: spelt like its header, mpi.h
//   ibv_poll_cq(queue);     another's: one of a family of undeclared names
//   Eigen::Matrix m;        another's: in a namespace that is not the project's
//   flushQueue(stream);     stray: none of those, and the project has
//   `flushQueues`

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_STRAYNAMES_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_STRAYNAMES_H

#include "model/index/Project.h"

namespace everyflag {

/// Whether \p Word has a part of the header's path, as `omp_set_lock` has of
/// `omp.h`.
bool isNamedAfter(llvm::StringRef Word, llvm::StringRef Header);

class StrayNames {
public:
  explicit StrayNames(Project &Subject);

  /// Whether the project declares it anywhere, if only as a local.
  bool isDeclared(Name Word) const { return Declared.contains(Word); }
  /// Whether it does so only in place of another project's header. That does
  /// not count as declared.
  bool isPolyfill(Name Word) const {
    return Polyfilled.contains(Word) && !isDeclared(Word);
  }
  /// Whether the name at \p Position looks like another project's, by its
  /// spelling and by the namespaces that it is looked up in.
  bool looksForeign(const SourceFile &File, uint32_t Position);
  /// Whether it is one of several undeclared names with the same first word, or
  /// has a prefix in capitals that is not the project's.
  bool isInFamily(Name Word) const;
  /// Whether a name that does not look foreign is unlikely to come from
  /// \p Unread, the unread headers of a unit that consists of \p Files.
  bool isUnlikelyIn(Name Word, llvm::ArrayRef<std::string> Unread,
                    llvm::ArrayRef<const SourceFile *> Files);
  /// Whether each of \p Headers has names in the project that are spelt like
  /// it. Any other may be there for the sake of one odd name.
  bool areAccountedFor(llvm::ArrayRef<std::string> Headers);
  /// The declared names that have most of its words, or nearly its letters.
  llvm::ArrayRef<Name> lookalikes(Name Word);

private:
  void addDeclarations(const SourceFile &File);
  bool isOwnScope(Name Word) const;
  bool opensForeignNamespace(const SourceFile &File);
  /// Whether some name that the project uses is named after \p Header.
  bool hasNamesFrom(llvm::StringRef Header);

  /// How many names of some kind the project declares, and how many it does
  /// not.
  struct Tally {
    unsigned Declared = 0, Undeclared = 0;
  };

  Project &Subject;
  llvm::DenseSet<Name> Declared, Polyfilled;
  /// What a macro of another project may declare, as in `ACME_INDEX(Row);`.
  llvm::DenseSet<Name> GivenToMacros;
  /// By their first word, and by what stands before their `::`.
  llvm::StringMap<Tally> ByPrefix;
  llvm::DenseMap<Name, Tally> ByQualifier;
  /// The declared names by each of their words.
  llvm::StringMap<std::vector<Name>> ByWord;
  llvm::DenseMap<const SourceFile *, bool> OpensForeign;
  std::map<Name, std::vector<Name>> Lookalikes;
  llvm::StringMap<bool> HasNames;
};

} // namespace everyflag

#endif
