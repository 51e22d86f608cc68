// Cuts the preprocessed tokens of a unit into its declarations.
//
//   namespace gpu {
//   struct Pool {                 // a piece, named Pool
//     int size() { return n; }    // one inside it, named size, with a body
//     int n;                      // text of Pool itself, since Pool{3} needs
//     it
//   };
//   }                             // in no piece, like `namespace gpu {`
//
// It does not parse C++. Where it cannot tell what a piece declares, it gives
// the piece more names, or none, and either way the piece is needed more often.

#ifndef EVERYFLAG_MODEL_VERIFY_SLICE_PIECES_H
#define EVERYFLAG_MODEL_VERIFY_SLICE_PIECES_H

#include "model/index/SourceFile.h"
#include "clang/Lex/Token.h"

namespace everyflag {

struct Piece {
  /// Positions of tokens. Without a function's body, Body is End. A
  /// constructor's body starts at its initializers.
  uint32_t Begin = 0, Body = 0, End = 0;
  /// The class around it, and the first piece that is not inside it.
  uint32_t Parent = NoIndex, Next = 0;
  /// Code that spells one of these may need it. With none, all code may.
  llvm::SmallVector<Name, 2> Names = {};
  /// For `void Pool::clear() {}`, Pool.
  Name Qualifier = nullptr;

  bool IsFunction = false;
  /// Whether it is a member that takes room in objects, of a class that cannot
  /// be initialized with a list of those.
  bool IsField = false;
  /// Whether it is a kernel, or a function that only kernels can call.
  bool RunsOnlyOnGpu = false;
  /// Whether it is a template, or inside one.
  bool IsTemplated = false;
  /// Whether it is a constructor, a destructor, an operator or virtual, and so
  /// can run where nothing spells its name.
  bool RunsUnnamed = false;
  /// Whether the object file has it even if nothing uses it.
  bool IsAlwaysEmitted = false;
  /// Whether Clang needs the body to understand a call: `constexpr` or `auto`.
  bool HasVitalBody = false;

  bool hasBody() const { return Body != End; }
};

/// In the order of their beginnings. Nothing if the brackets do not balance.
std::optional<std::vector<Piece>> piecesOf(llvm::ArrayRef<clang::Token> Tokens,
                                           bool IsC);

} // namespace everyflag

#endif
