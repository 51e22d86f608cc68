// Tells from the model, without a preprocessor, whether two cells give a source
// the same text.
//
// A source's signature is a hash of the arms that it and its headers take, and
// of the values of those macros of the build that stand in that code. So a
// config header that differs from cell to cell changes only the signatures of
// the sources that look at what differs.

#ifndef EVERYFLAG_MATRIX_RUN_UNITSIGNATURES_H
#define EVERYFLAG_MATRIX_RUN_UNITSIGNATURES_H

#include "matrix/plan/Space.h"

namespace everyflag {

struct UnitSignature {
  uint64_t Hash = 0;
  /// By their numbers, the build's macros that its code or its tests name.
  llvm::BitVector Named;
  bool HasForeignHeader = false;
};

class UnitSignatures {
public:
  explicit UnitSignatures(Space &Cells);

  /// By path, for each source that \p C compiles.
  std::map<std::string, UnitSignature> of(const Cell &C);
  /// Whether a `-D` of \p Macro can change the text of \p Unit.
  bool matters(llvm::StringRef Macro, const UnitSignature &Unit) const;

private:
  class InCell;
  /// The build's macros in one arm's own code, and in its test.
  struct ArmMacros {
    std::vector<unsigned> Used, Tested;
    bool HasText = false;
  };
  llvm::ArrayRef<ArmMacros> macrosOf(const SourceFile &File);

  Space &Cells;
  llvm::StringMap<unsigned> Numbers;
  /// Those that some source of the project names. Another may be meant for a
  /// header that is not read.
  llvm::BitVector IsOwn;
  std::map<const SourceFile *, std::vector<ArmMacros>> ByFile;
};

} // namespace everyflag

#endif
