// The source files of a project, each lexed once however many builds read it.

#ifndef EVERYFLAG_MODEL_INDEX_SOURCES_H
#define EVERYFLAG_MODEL_INDEX_SOURCES_H

#include "model/index/SourceFile.h"
#include "model/support/Tree.h"
#include "llvm/ADT/MapVector.h"

namespace everyflag {

struct Package;

/// A `#define`.
struct MacroSite {
  const SourceFile *File;
  const Directive *At;

  /// Whether it is `#ifndef X` then `#define X`, which invites a `-DX`.
  bool isDefault() const;
};

class Sources {
public:
  /// Reads each file in \p Files that is named like a source or a header.
  explicit Sources(Tree &Files);

  Tree &Files;
  Tokenizer Words;
  std::vector<Unchecked> Skipped;
  /// What is left out as a copy of other people's code.
  std::vector<Unchecked> Copied;

  /// \p Path must be as Tree::locate gives it. Null if it cannot be read, which
  /// is then noted in Skipped.
  const SourceFile *load(llvm::StringRef Path);
  llvm::ArrayRef<const SourceFile *> all() const { return Loaded; }
  /// Those, and the paths that could not be read, in the order of asking.
  llvm::ArrayRef<std::string> askedFor() const { return AskedFor; }
  /// How many arms the files have whose conditionals do not balance.
  const llvm::StringMap<size_t> &damagedArms() const { return DamagedArms; }

  /// The packages of the table that are not this project, nor copied into it.
  llvm::ArrayRef<const Package *> foreignPackages();
  /// Whether one of those declares or defines \p Word, by the table.
  bool isOfPackage(llvm::StringRef Word);

  using MacroMap = llvm::MapVector<Name, llvm::SmallVector<MacroSite, 1>>;
  const MacroMap &macros() const { return Macros; }
  llvm::ArrayRef<MacroSite> definitionsOf(Name Macro) const;

private:
  llvm::StringMap<std::unique_ptr<SourceFile>> ByPath;
  std::vector<const SourceFile *> Loaded;
  std::vector<std::string> AskedFor;
  llvm::StringMap<size_t> DamagedArms;
  MacroMap Macros;
  std::optional<std::vector<const Package *>> Foreign;
  llvm::StringMap<bool> OfPackage;
};

/// Adds the `#define`s of \p File to \p Macros.
void collectMacros(const SourceFile &File, Sources::MacroMap &Macros);

} // namespace everyflag

#endif
