// The preprocessor's passage through a file, in all configurations at once.
//
// A header that tests FAST has one visit for the units that are given -DFAST
// under some option, and another for those that never are. Each says where each
// of its arms is compiled.

#ifndef EVERYFLAG_MODEL_INDEX_VISIT_H
#define EVERYFLAG_MODEL_INDEX_VISIT_H

#include "model/index/preprocessor/Includes.h"
#include "model/index/preprocessor/Macros.h"

namespace everyflag {

struct Visit;

struct Inclusion {
  /// Null for a header that the command line forces in.
  const Directive *At;
  /// Without where the file's guard keeps it out, if it was read.
  Cond When;
  const Header *Found;
  /// Null unless the file was read: its guard may have kept it out.
  Visit *Inner;
};

/// Places that include a header in the same state share one visit, so visits
/// form a graph without cycles. Conditions take the file as included.
struct Visit {
  const SourceFile *File = nullptr;
  /// Greater than the id of each visit inside it.
  uint32_t Id = 0;
  /// For each arm, where it is compiled.
  std::vector<Cond> Arms;
  /// For each arm, where its own test holds. Set wherever its chain is reached.
  std::vector<Cond> Holds;
  /// For each of File->Tests, the macro at that point. Null if not reached.
  std::vector<const MacroState *> Tested;
  /// The arms whose test has a hole where a macro is empty.
  std::vector<std::pair<uint32_t, Cond>> Holes;
  /// The arms whose test could not be evaluated.
  std::vector<uint32_t> NotUnderstood;
  std::vector<Inclusion> Inclusions;
  /// The inclusions that could not be followed.
  std::vector<Unchecked> Skipped;

  /// Where the build compiles some unit that gets to this visit. A file that no
  /// target builds counts as always built.
  Cond Built = Never;
  /// Whether a target builds it.
  bool Claimed = false;

  Cond compiled(uint32_t Arm) const { return Built & Arms[Arm]; }
  /// Where the preprocessor gets as far as evaluating the test of \p Arm.
  Cond evaluated(uint32_t Arm) const;
};

} // namespace everyflag

#endif
