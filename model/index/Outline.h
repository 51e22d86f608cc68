// A guess, from the tokens of all arms at once, at what a file declares and
// where. It only raises suspects: Clang has the last word.

#ifndef EVERYFLAG_MODEL_INDEX_OUTLINE_H
#define EVERYFLAG_MODEL_INDEX_OUTLINE_H

#include "model/index/SourceFile.h"
#include "llvm/ADT/BitVector.h"

namespace everyflag {

enum class Scope : uint8_t { Namespace, Class, Local };

/// Positions are indices into SourceFile::Code.
struct Declaration {
  Name Word;
  uint32_t Position;
  Scope In;
  /// The class, enumeration or namespace that has it, if any.
  Name Owner = nullptr;
  /// The last name in its type, without template arguments.
  Name Type = nullptr;
  /// For a local, the position after the last that can see it.
  uint32_t End = 0;
  bool IsEnumerator = false;
  bool IsParameter = false;
};

/// A class's body, or a function from its name to the end of its body.
struct Region {
  uint32_t Begin, End;
  /// The class, also for a function that is defined outside it.
  Name Class;
  /// Null for a class.
  Name Function;
  /// For a function outside a class's body, the innermost named namespace.
  Name Namespace = nullptr;
};

struct Outline {
  std::vector<Declaration> Declarations;
  std::vector<Name> Namespaces;
  /// Each namespace's opening brace, and its name if it has one.
  std::vector<std::pair<uint32_t, Name>> NamespaceBodies;
  /// In the order of their beginnings.
  std::vector<Region> Regions;
  /// Functions whose head is followed by a macro, which may be their body. End
  /// is where that stands.
  std::vector<Region> BeforeMacros;
  /// The identifiers that declare a name rather than use one.
  llvm::BitVector Declares;
  /// For an opening bracket, its closing one; NoIndex for other tokens.
  std::vector<uint32_t> Closers;
  /// The first position that is in too many brackets to be read, or NoIndex.
  uint32_t TooDeep = NoIndex;

  /// The namespaces around \p Position, outermost first; null for an anonymous
  /// one.
  llvm::SmallVector<Name, 4> namespacesAt(uint32_t Position) const;
  /// What tells the function whose name is at \p Position from its overloads,
  /// without what two spellings of one function are likely to differ in.
  std::string formOf(const SourceFile &File, uint32_t Position) const;
  const Region *functionAround(uint32_t Position) const {
    return around(Position, [](const Region &R) { return R.Function; });
  }
  /// The innermost region around \p Position that satisfies \p Wanted.
  const Region *around(uint32_t Position,
                       llvm::function_ref<bool(const Region &)> Wanted) const;
};

Outline outlineOf(const SourceFile &File);

/// Whether \p Word is spelt the way macros are.
bool looksLikeMacro(Name Word);

} // namespace everyflag

#endif
