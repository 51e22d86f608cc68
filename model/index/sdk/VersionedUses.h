// Finds the uses of the vendors' names that only some releases take.

#ifndef EVERYFLAG_MODEL_INDEX_SDK_VERSIONEDUSES_H
#define EVERYFLAG_MODEL_INDEX_SDK_VERSIONEDUSES_H

#include "model/index/Project.h"

namespace everyflag {

/// Its row is the one that some releases refuse.
struct VersionedUse : Mention {
  /// The `#define` or the `#include` that it stands in, if any.
  const Directive *In = nullptr;

  /// Whether it is a guess from the tokens, which Clang has to confirm.
  bool needsTypes() const {
    return Row->Kind == "field" || Row->Kind == "argument";
  }
};

class VersionedUses {
public:
  explicit VersionedUses(Project &Subject);

  /// In the order of the file.
  std::vector<VersionedUse> in(const SourceFile &File);
  /// Where the tokens of \p Use, if the preprocessor gets to them, have the
  /// vendor's meaning and reach the compiler. The body of a macro does only
  /// where the macro is used.
  Cond whereCounts(const SourceIndex &Index, const VersionedUse &Use);

private:
  /// A macro that stands for a vendor's name, or has it in an expression.
  struct Carrier {
    Name Word;
    std::vector<MacroSite> Through;
  };
  class Search;

  Cond whereExpanded(const SourceIndex &Index, Name Macro);

  Project &Subject;
  llvm::DenseMap<Name, std::vector<Carrier>> Carriers;
  /// For each macro, the arms of code and the other macros that name it.
  struct Users {
    std::set<std::pair<const SourceFile *, uint32_t>> Arms;
    std::vector<MacroSite> Macros;
  };
  std::optional<llvm::DenseMap<Name, Users>> UsersOf;
  std::map<std::pair<const SourceIndex *, Name>, Cond> Expanded;
};

/// How many arguments the call has that starts \p Tokens. Nothing if they start
/// with no bracket, or if a macro or a template could change the count.
std::optional<size_t> countArguments(Sources &Code, const SourceFile &File,
                                     llvm::ArrayRef<Token> Tokens);

} // namespace everyflag

#endif
