// Tells a slip in a macro's name from a macro that is defined elsewhere.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_MISSPELTMACROS_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_MISSPELTMACROS_H

#include "model/index/Project.h"

namespace everyflag {

/// Where the build or a source defines \p Macro, and not as 0.
Cond whereSet(IndexedBuild &Build, Name Macro);

/// The macros that a project, its builds, and compilers and SDKs define.
class Dictionary {
public:
  struct Entry {
    std::string Word;
    std::optional<Place> Where;
    bool FromBuild = false, FromCompiler = false;
  };

  explicit Dictionary(Project &Subject);

  bool isDefined(Name Macro) const;
  /// Whether some file, a comment or a script too, has `-DX` or `define X`.
  bool isDefinedInText(llvm::StringRef Macro);
  /// The macro that \p Word is most likely a slip for, or an old name of.
  const Entry *nearest(llvm::StringRef Word);
  /// The build's macro that is \p Word with the project's prefix in front.
  const Entry *prefixed(llvm::StringRef Word) const;
  /// For a \p Word that is no slip, a macro of the project that is only one
  /// letter or digit away, as `ARCH_SM80` is from `ARCH_SM90`.
  const Entry *sibling(llvm::StringRef Word) const;
  /// Whether \p Near and another macro both differ from \p Word in the same
  /// letter, as `HAS_SGEMM` and `HAS_DGEMM` do from `HAS_CGEMM`.
  bool isOfFamily(llvm::StringRef Word, const Entry &Near) const;

private:
  bool isSlip(llvm::StringRef Word, const Entry &Meant) const;
  /// The much-tested macro that is \p Word with another prefix, if no other
  /// directive has Word's: code that was copied from another project.
  const Entry *withOwnPrefix(llvm::StringRef Word) const;

  Project &Subject;
  std::map<std::string, Entry, std::less<>> Entries;
  /// The words that known macros are made of, in lower case.
  llvm::StringSet<> Vocabulary;
  std::multimap<std::string, const Entry *> ByGist;
  llvm::StringMap<const Entry *> Nearest;
  llvm::StringMap<bool> InText;
};

} // namespace everyflag

#endif
