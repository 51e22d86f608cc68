// Preprocesses a unit in all configurations at once.

#ifndef EVERYFLAG_MODEL_INDEX_PREPROCESSOR_WALKER_H
#define EVERYFLAG_MODEL_INDEX_PREPROCESSOR_WALKER_H

#include "model/index/Visit.h"
#include "model/index/preprocessor/Environment.h"

namespace everyflag {

/// Walks a header as if it were always included, and applies its effects only
/// where it is. Each visit is remembered with the macros and include results
/// that it read, and is reused wherever those agree under the `#include`'s
/// condition: a header that ten back ends reach first is still walked once.
class Walker {
public:
  Walker(BuildScope &Scope, std::deque<Visit> &Visits)
      : Scope(Scope), Visits(Visits) {}

  Visit *walkUnit(const SourceFile &Main, Environment &Start);
  /// The limit on work that it is past, if any. Then no more headers are
  /// entered.
  std::optional<Limit> limitReached() const;
  /// A macro at the end of the last unit.
  const MacroState *current(Name Macro) { return read(Macro); }

private:
  using States = llvm::MapVector<Name, const MacroState *>;
  /// A visit that is under way.
  struct Frame {
    Frame(const SourceFile &File, Cond Entered)
        : File(&File), Entered(Entered) {}

    const SourceFile *File;
    /// Where the frame around it includes the file.
    Cond Entered;
    /// Macros as they were at its start, and what it has done to them.
    States Reads, Writes;
    /// The two together.
    llvm::DenseMap<Name, const MacroState *> Current;
    llvm::DenseMap<IncludeKey, const Resolution *> Headers;
  };
  struct Memo {
    Visit *Result;
    std::vector<std::pair<Name, const MacroState *>> Reads, Writes;
    std::vector<std::pair<IncludeKey, const Resolution *>> Headers;
  };

  const MacroState *readIn(size_t Depth, Name Macro);
  const MacroState *read(Name Macro) {
    return readIn(Frames.size() - 1, Macro);
  }
  void apply(Name Word, Cond When, const MacroState *Change);
  void write(Name Word, Cond When, const Macro *Meaning);
  const Resolution *resolve(llvm::StringRef Operand, const SourceFile &From);

  /// Narrows \p When to where the file's guard lets it in.
  Visit *enter(const SourceFile &File, Cond &When);
  const Memo *findReusable(const SourceFile &File, Cond When);
  const Memo &walkAnew(const SourceFile &File, Cond When);
  Visit *walk(const SourceFile &File, bool IsMain);
  Cond test(Visit &V, const Directive &D);
  void include(Visit &V, const Directive &D, llvm::ArrayRef<Token> Operand,
               Cond When, unsigned Expansions);
  void follow(Visit &V, const Directive *At, const Resolution &Headers,
              Cond When);

  BuildScope &Scope;
  std::deque<Visit> &Visits;
  Environment *Env = nullptr;
  /// How many macros were compared, to reuse a visit.
  uint64_t Compared = 0;

  std::vector<Frame> Frames;
  llvm::DenseMap<const SourceFile *, std::vector<Memo>> Memos;
};

} // namespace everyflag

#endif
