// What a macro stands for in all configurations at once.
//
//   #if FAST
//   #define LEVEL 3
//   #endif
//
// After this the state of LEVEL has one entry: the body `3`, where FAST holds.

#ifndef EVERYFLAG_MODEL_INDEX_PREPROCESSOR_MACROS_H
#define EVERYFLAG_MODEL_INDEX_PREPROCESSOR_MACROS_H

#include "model/index/Sources.h"
#include "model/index/preprocessor/Number.h"

namespace everyflag {

enum class MacroOrigin : uint8_t {
  Source,  ///< A `#define`, in a generated file too.
  Command, ///< A `-D`.
  Outside, ///< The compiler, a header that is not read, or the user's hand.
};

struct Macro {
  MacroOrigin Origin = MacroOrigin::Source;
  MacroSite Site{};
  bool IsFunction = false;
  /// A variadic macro's last parameter takes the remaining arguments.
  bool IsVariadic = false;
  std::vector<Name> Parameters = {};
  std::vector<Token> Body = {};
  /// Stands in for the body of a macro from outside.
  std::optional<Number> Value = std::nullopt;
  /// What MacroPool knows one by that is not from a source.
  llvm::StringRef Label = {};

  bool isWord(llvm::StringRef Text) const {
    return !IsFunction && Body.size() == 1 && Body[0].text() == Text;
  }
  bool isGenerated() const { return Site.File && Site.File->Template; }
};

/// \p Operands are the tokens after `#define`.
Macro parseMacro(llvm::ArrayRef<Token> Operands, Tokenizer &Words);

/// The definitions that a name has at one point. Equal states are one object.
struct MacroState {
  struct Entry {
    Cond When;
    /// Null after an `#undef`.
    const Macro *Meaning;
  };
  /// The conditions exclude each other.
  std::vector<Entry> Entries;
  Cond Defined = Never;
  /// Where the name has been either defined or undefined.
  Cond Touched = Never;

  Cond where(llvm::function_ref<bool(const Macro &)> Test) const;
};

/// Owns macros and states.
class MacroPool {
public:
  MacroPool(Solver &S, Tokenizer &Words) : S(S), Words(Words) {}

  const MacroState *undefined() const { return &Untouched; }
  /// What `#pragma once` defines.
  const Macro *marker() const { return &Marker; }
  /// \p Old, but with \p Meaning where \p When holds.
  const MacroState *assign(const MacroState *Old, Cond When,
                           const Macro *Meaning);

  /// \p Old, but like \p Change where that is touched and \p When holds.
  const MacroState *overlay(const MacroState *Old, Cond When,
                            const MacroState *Change);
  /// A state that agrees with \p State where \p Given holds, and is constant if
  /// that decides a macro of the sources. The build's macros keep all their
  /// values, which the checks look at.
  const MacroState *assuming(const MacroState *State, Cond Given);
  /// The one object that is equal to \p State.
  const MacroState *intern(MacroState State);
  bool agree(const MacroState *A, const MacroState *B, Cond Given);

  /// Definitions with the same text are one macro, with the first one's site.
  const Macro *fromSource(MacroSite Site);
  /// \p Text is as after `-D`.
  const Macro *fromCommand(llvm::StringRef Text);
  /// One macro for each \p Key, whose value \p Compute gives.
  const Macro *fromOutside(llvm::StringRef Key,
                           llvm::function_ref<Number()> Compute);

private:
  using Key = std::vector<std::pair<uint32_t, const Macro *>>;

  Solver &S;
  Tokenizer &Words;
  MacroState Untouched;
  Macro Marker;
  std::map<Key, MacroState> States;
  llvm::DenseMap<std::tuple<const MacroState *, uint32_t, const Macro *>,
                 const MacroState *>
      Assignments;
  llvm::DenseMap<std::tuple<const MacroState *, uint32_t, const MacroState *>,
                 const MacroState *>
      Overlays;
  llvm::DenseMap<std::pair<const MacroState *, const MacroState *>, Cond>
      Differences;
  llvm::DenseMap<const Directive *, const Macro *> BySite;
  llvm::StringMap<Macro> InSources;
  llvm::StringMap<Macro> InCommands, FromOutside;
};

} // namespace everyflag

#endif
