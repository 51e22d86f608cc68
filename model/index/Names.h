// Matches the uses of names with the declarations that could serve them.
//
// It goes by spelling and by the outline's guess at scopes. For `pool.size()`
// it gives each declaration of `pool` that might be meant, with its arm. If all
// of those arms can be off where the use is on, the use is a suspect.

#ifndef EVERYFLAG_MODEL_INDEX_NAMES_H
#define EVERYFLAG_MODEL_INDEX_NAMES_H

#include "model/index/Outline.h"
#include "model/index/Sources.h"
#include "llvm/ADT/DenseSet.h"

namespace everyflag {

/// A declaration or a `#define`; with no file, a `-D`.
struct Declarer {
  const SourceFile *File;
  uint32_t Offset, Arm;
  Scope In;
  Name Owner = nullptr, Type = nullptr;
  const Directive *Define = nullptr;
};
using Declarers = std::vector<const Declarer *>;

/// The uses of one name in one arm that the same declarations could serve.
struct Use {
  Name Word;
  uint32_t Arm;
  /// Of the name, or of the macro that expands to it.
  std::vector<uint32_t> Offsets;
  Declarers Locals;
  const Declarers *Others;
  /// The macros that it comes from, and those that would drop it as an
  /// argument.
  Declarers Through, DroppedBy;
  bool InAssert = false;
  /// Whether lookup goes on to the outer scopes.
  bool IsUnqualified = false;
  /// Whether the tokens tell which class it is a member of.
  bool KnowsClass = false;
};

class NameIndex {
public:
  /// \p CommandMacros are the names that a build defines with `-D`.
  NameIndex(Tokenizer &Words, llvm::ArrayRef<const SourceFile *> Files,
            llvm::ArrayRef<Name> CommandMacros);

  /// Where a limit has been reached, in the questions asked so far.
  std::set<Unchecked> Skipped;

  const Outline &outline(const SourceFile &File);
  /// Whether the project has a declaration of \p Word that is no macro.
  bool declares(Name Word) const {
    return llvm::any_of(ByName.lookup(Word), [](const Declarer *D) {
      return D->File && !D->Define;
    });
  }
  /// The uses in \p File, but for those that the file itself plainly serves.
  llvm::ArrayRef<Use> uses(const SourceFile &File);
  /// The definitions of \p Macro that do not use its argument \p Position.
  const Declarers &dropping(Name Macro, unsigned Position);
  /// The declarations of \p Word that are not local, and its `#define`s.
  llvm::ArrayRef<const Declarer *> declarers(Name Word) const {
    const auto It = ByName.find(Word);
    return It == ByName.end() ? llvm::ArrayRef<const Declarer *>()
                              : llvm::ArrayRef(It->second);
  }
  /// Whether it is a macro, and each of its bodies starts with a brace.
  bool expandsToBlock(Name Word);
  /// Whether the body of some macro has \p Word, other than as a parameter.
  bool isInMacro(Name Word) const { return InMacros.contains(Word); }

private:
  class Collector;
  enum class Access : uint8_t { Plain, Member, Qualified };
  /// A name in the body of a macro, or of one that it expands to.
  struct Expansion {
    Name Word;
    Access How;
    Declarers Through;
  };

  bool isOwnScope(Name Word) const {
    return ByName.contains(Word) ||
           (Namespaces.contains(Word) && Word->getName() != "std");
  }
  void add(const SourceFile &File);
  /// \p Owner is the class around a plain use, the class of the object, or the
  /// qualifier.
  const Declarers *candidates(Name Word, Access How, Name Owner);
  const std::vector<Expansion> &expansions(Name Macro);

  Tokenizer &Words;
  std::map<const SourceFile *, Outline> Outlines;
  std::map<const SourceFile *, std::vector<Use>> Uses;
  std::deque<Declarer> Storage;
  llvm::DenseMap<Name, Declarers> ByName;
  llvm::DenseSet<Name> MacroNames, InMacros, Namespaces, Conditional;
  std::map<std::tuple<Name, Access, Name>, Declarers> Candidates;
  std::map<Name, std::vector<Expansion>> Expansions;
  std::map<std::pair<Name, unsigned>, Declarers> Dropping;
};

} // namespace everyflag

#endif
