// Preprocesses a unit in all configurations at once.

#ifndef EVERYFLAG_MODEL_SOURCE_WALKER_H
#define EVERYFLAG_MODEL_SOURCE_WALKER_H

#include "model/source/Environment.h"
#include "model/source/Visit.h"

namespace everyflag {

/// Remembers each visit with the macros and include results that it read, and
/// reuses it wherever those are the same.
class Walker {
public:
  static constexpr unsigned MaxIncludeDepth = 200;
  /// How often a file without a guard can be inside itself.
  static constexpr unsigned MaxSelfInclusions = 2;

  Walker(BuildScope &Scope, std::deque<Visit> &Visits)
      : Scope(Scope), Visits(Visits) {}

  Visit *walkUnit(const SourceFile &Main, Environment &Start);
  /// A macro at the end of the last unit.
  const MacroState *current(Name Macro);

private:
  /// What a visit depends on, as it was when the visit began.
  struct Frame {
    explicit Frame(const SourceFile &File) : File(&File) {}
    const SourceFile *File;
    llvm::DenseMap<Name, const MacroState *> Macros;
    llvm::DenseMap<IncludeKey, const Resolution *> Headers;
  };
  struct Memo {
    Visit *Result;
    std::vector<std::pair<Name, const MacroState *>> Reads, Writes;
    std::vector<std::pair<IncludeKey, const Resolution *>> Headers;
  };

  const MacroState *read(Name Macro);
  void write(Name Word, Cond When, const Macro *Meaning);
  const Resolution *resolve(llvm::StringRef Operand, const SourceFile &From);

  Visit *enter(const SourceFile &File, Cond When);
  Visit *recall(const SourceFile &File, Cond When);
  void remember(Visit *V);
  Visit *walk(const SourceFile &File, Cond When, bool IsMain);
  Cond test(Visit &V, const Directive &D);
  void include(Visit &V, const Directive &D, llvm::ArrayRef<Token> Operand,
               Cond When, unsigned Expansions);
  void follow(Visit &V, const Directive *At, const Resolution &Headers,
              Cond When);

  BuildScope &Scope;
  std::deque<Visit> &Visits;
  Environment *Env = nullptr;
  llvm::DenseMap<Name, const MacroState *> Table;
  std::vector<Frame> Frames;
  llvm::DenseMap<std::pair<const SourceFile *, uint32_t>, std::vector<Memo>>
      Memos;
};

} // namespace everyflag

#endif
