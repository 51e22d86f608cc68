// Decision diagrams, the canonical form of those conditions that have a small
// one. They keep formulas from growing with a build script's length.
//
// After `if(A) set(X 1) else() set(X 1) endif()`, X is set where `A || !A`.
// That formula has the same diagram as `true`, so Logic uses the older, smaller
// node.

#ifndef EVERYFLAG_MODEL_LOGIC_DIAGRAMS_H
#define EVERYFLAG_MODEL_LOGIC_DIAGRAMS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include <optional>
#include <vector>

namespace everyflag {

/// A diagram is twice a node's index, plus one if negated; 0 is false. A node
/// tests `variable >= threshold`, and one variable's thresholds ascend along
/// the branches that pass. A conjunction that takes too many steps becomes a
/// new variable, which stands in for it. Equal functions without such stand-ins
/// are the same number.
class Diagrams {
public:
  /// For a condition without a diagram, once the stand-ins have run out.
  static constexpr uint32_t None = UINT32_MAX;
  static constexpr unsigned MaxSteps = 1000;
  static constexpr size_t MaxNodes = size_t{1} << 22;

  uint32_t atom(uint32_t Variable, int64_t Threshold);
  static uint32_t negate(uint32_t D) { return D == None ? None : D ^ 1; }
  uint32_t conjoin(uint32_t A, uint32_t B);
  /// Whether it has no stand-in, and so says all about its condition.
  bool isExact(uint32_t D) const;
  /// Whether both can hold, if that is quick to tell.
  std::optional<bool> meet(uint32_t A, uint32_t B);
  /// Visits each variable that \p D depends on, perhaps more than once.
  void forEachVariable(uint32_t D,
                       llvm::function_ref<void(uint32_t)> Visit) const;

private:
  struct Node {
    /// The variable in the high bits, so that tests compare in diagram order.
    uint64_t Test;
    uint32_t Below, From;
    bool operator==(const Node &) const = default;
  };
  struct Split {
    uint64_t Test;
    uint32_t BelowA, BelowB, FromA, FromB;
  };
  struct Remembered {
    uint32_t A = 0, B = 0, Result = 0;
  };

  Node nodeOf(uint32_t D) const;
  Split split(uint32_t A, uint32_t B) const;
  uint32_t make(uint64_t Test, uint32_t Below, uint32_t From);
  uint32_t apply(uint32_t A, uint32_t B);
  bool intersects(uint32_t A, uint32_t B);
  uint32_t &bucket(const Node &N);
  Remembered &slot(uint32_t A, uint32_t B);

  std::vector<Node> Nodes{Node{}};
  /// A hash table of node indices. A DenseMap would hold each node again.
  std::vector<uint32_t> Unique;
  std::vector<Remembered> Cache;
  unsigned Steps = 0;
  uint32_t StandIns = 0;
};

} // namespace everyflag

#endif
