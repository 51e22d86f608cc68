// Finds the arms of conditionals that no configuration reaches.
//
//   #if USE_CUDA
//   #elif USE_CUDA   // dead: the arm before it takes all its configurations
//   #endif
//
// A header is visited many times, and by several builds. Its arm is dead only
// if it is dead in every visit.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_DEADARMS_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_DEADARMS_H

#include "model/index/Project.h"

namespace everyflag {

struct DeadArm {
  /// From the strongest cause to the weakest.
  enum class Cause : uint8_t { Conditionals, Build, Target };
  /// Why it may be no mistake. guard-dead-branch has an exemption for each.
  enum class Excuse : uint8_t {
    LiteralCondition,
    EditedByHand,
    SuppliedNumber,
    NoOptionDecides,
    FixedMacro,
    OtherMachine,
    UnbuiltFile,
    OtherIncluders,
    OnlyDiagnostics,
  };

  const SourceFile *File = nullptr;
  uint32_t Arm = 0;
  Cause RuledOutBy = Cause::Conditionals;
  /// The last one that visits it.
  const IndexedBuild *Build = nullptr;
  std::optional<Excuse> Excused = std::nullopt;
};

class DeadArmSearch {
public:
  /// Takes in the visits that \p Build makes to \p File. \p WithExcused keeps
  /// the arms that have an excuse, which takes longer.
  void add(IndexedBuild &Build, const SourceFile &File, bool WithExcused);
  /// In the order of adding.
  std::vector<DeadArm> found() const;

private:
  /// An arm has no value once it is known not to be wanted.
  llvm::MapVector<std::pair<const SourceFile *, uint32_t>,
                  std::optional<DeadArm>>
      Arms;
  /// For each build, a solver that knows nothing of what the build refuses.
  std::map<const IndexedBuild *, Solver> Unconstrained;
};

/// Whether another test before or around \p Arm names the same macro as it.
bool repeatsMacro(const SourceFile &File, uint32_t Arm);

} // namespace everyflag

#endif
