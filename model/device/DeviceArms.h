// Picks the units and configurations that the device checks have Clang parse.
//
// Parsing every unit in every configuration would take too long. So the tokens
// first tell which arms matter, and then a few parses are chosen that compile
// each of those arms once:
//
//   #if USE_CUDA
//     cudaSetDevice(id);   // one parse with USE_CUDA=ON
//   #else
//     hipSetDevice(id);    // and one with USE_CUDA=OFF
//   #endif

#ifndef EVERYFLAG_MODEL_DEVICE_DEVICEARMS_H
#define EVERYFLAG_MODEL_DEVICE_DEVICEARMS_H

#include "model/index/Names.h"
#include "model/index/SourceIndex.h"
#include "llvm/ADT/SetVector.h"

namespace everyflag {

/// Tokens that have to be parsed, by their file and their offset.
using DeviceSites = llvm::SetVector<std::pair<const SourceFile *, uint32_t>>;
/// The set-device calls, the calls of their wrappers, and the sources of a rank
/// or a NUMA node. Empty where the tokens show that no index can be wrong.
DeviceSites
findDeviceSites(const Sources &Project, NameIndex &Names,
                llvm::function_ref<bool(const SourceFile &)> Wanted);

/// Arms, by their file and their number.
using DeviceArms = llvm::SetVector<std::pair<const SourceFile *, uint32_t>>;
DeviceArms armsOf(const DeviceSites &Sites);

struct ArmCover {
  const Compilation *Unit;
  Configuration Values;
  /// Those that it is there for.
  std::vector<std::pair<const SourceFile *, uint32_t>> Arms;
};

/// Few parses that between them compile each of \p Arms that this build can.
/// Those are removed from \p Arms.
std::vector<ArmCover> coverArms(const SourceIndex &Index, Solver &S,
                                DeviceArms &Arms);

} // namespace everyflag

#endif
