// The macros and include folders that a compile command starts a unit with.

#ifndef EVERYFLAG_MODEL_INDEX_PREPROCESSOR_ENVIRONMENT_H
#define EVERYFLAG_MODEL_INDEX_PREPROCESSOR_ENVIRONMENT_H

#include "model/index/preprocessor/Includes.h"
#include "model/index/preprocessor/Macros.h"
#include "llvm/Support/StringSaver.h"

namespace everyflag {

/// What the units of one build share.
class BuildScope {
public:
  BuildScope(Sources &Project, const BuildModel &Build);

  Sources &Project;
  const BuildModel &Build;
  /// Its background is what the build files accept.
  Solver S;
  /// For pruning while preprocessing, where questions are too many for S.
  Solver Quick;
  MacroPool Pool;
  IncludeResolver Includes;
  /// The `#define`s and `#undef`s of the files that the build writes.
  Sources::MacroMap GeneratedMacros;
  /// The names that some command of the build has a `-D` for.
  llvm::StringSet<> CommandMacros;

  /// A file of the tree or of the build. Null if it cannot be read.
  const SourceFile *load(llvm::StringRef Path);
  llvm::ArrayRef<const SourceFile *> generated() const { return Generated; }
  /// Who could define a macro that the project does not. Nothing if it does.
  std::optional<VariableKind> outsideOwner(Name Macro);
  /// Whether the build gives a macro this word, such as ON, as its whole value,
  /// and nothing defines the word.
  bool isBareWord(Name Word) const;
  /// Whether a directive can depend on the macro. Most macros are only used in
  /// code, and the walk need not follow those.
  bool matters(Name Macro);

private:
  void noteValue(const Macro &M);
  void noteRead(llvm::ArrayRef<Token> Tokens);
  void survey(const SourceFile &File);

  llvm::BumpPtrAllocator Memory;

  llvm::StringSaver Texts{Memory};
  llvm::StringMap<std::unique_ptr<SourceFile>> GeneratedByPath;
  std::vector<const SourceFile *> Generated;
  /// How many of the project's macros start with each word.
  llvm::StringMap<unsigned> Prefixes;
  llvm::DenseSet<Name> BareWords;
  /// The names in conditionals and includes, and in the bodies of such macros.
  llvm::DenseSet<Name> Read;
  /// Whether one of those bodies pastes tokens, and so makes new names.
  bool Pastes = false;
  llvm::DenseMap<Name, bool> MayBePasted;
  size_t FilesSurveyed = 0, GeneratedSurveyed = 0;
  llvm::DenseMap<Name, VariableKind> Owners;
};

/// One `#include`: its spelling, and the folder searched first, if any.
using IncludeKey = std::pair<Name, Name>;

class Environment {
public:
  /// \p Given is where the unit is built; conditions may assume it. If not
  /// \p Claimed, the definitions of the build's other commands are unknowns.
  Environment(BuildScope &Scope, const Flags &Command, Cond Given,
              bool Claimed);

  /// With conditions that Given decides made constant.
  Flags Command;

  const MacroState *initial(Name Macro);
  const Resolution *resolve(IncludeKey Key);
  /// Frees the answers that the two above have kept.
  void forget();

private:
  BuildScope &Scope;
  Cond Given;
  bool Claimed;
  std::vector<IncludeResolver::Folder> Folders;
  llvm::DenseMap<Name, llvm::SmallVector<const Definition *, 1>> Definitions;
  llvm::DenseMap<Name, const MacroState *> Initial;
  llvm::DenseMap<IncludeKey, const Resolution *> Resolved;
};

} // namespace everyflag

#endif
