// What names say about hosts, devices, ranks and NUMA nodes.

#ifndef EVERYFLAG_MODEL_DEVICE_VOCABULARY_H
#define EVERYFLAG_MODEL_DEVICE_VOCABULARY_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace everyflag {

enum class Side : uint8_t { Neither, Host, Device };

/// `MEM_CPU_FINE` is of the host and `isGpu` of the device. `HostToDevice` is
/// of neither.
Side sideOf(llvm::StringRef Identifier);

/// As `numaNode` and `cpu_socket` do, and `gpuOfNumaNode` does not.
bool namesNumaNode(llvm::StringRef Identifier);

/// As `CUDAGuard` and `scoped_device` do.
bool namesDeviceGuard(llvm::StringRef Identifier);
/// As `set_device` and `SetCUDADevice` do.
bool namesDeviceSetter(llvm::StringRef Identifier);
/// As `numGpus` and `device_count` do.
bool namesDeviceCount(llvm::StringRef Identifier);
/// As `initDevice` and `selectGpu` do, whose callers expect the device to
/// change.
bool namesSetUp(llvm::StringRef Identifier);
/// As `CHECK_EQ` and `MY_ASSERT` do.
bool namesAssertion(llvm::StringRef Identifier);

/// What a number counts, as its source shows: the result of MPI_Comm_rank is a
/// rank. Selections.h follows it from there.
enum class Seed : uint8_t { Rank, RankCount, NumaNode, DeviceCount };

/// What job launchers pass in this environment variable.
std::optional<Seed> seedInEnvironment(llvm::StringRef Name);
/// As `localRank` does, however the program works it out.
bool namesLocalRank(llvm::StringRef Identifier);
/// What a library function returns.
std::optional<Seed> seedReturnedBy(llvm::StringRef Function);
/// What a library function writes through its last argument.
std::optional<Seed> seedWrittenBy(llvm::StringRef Function);
/// Which argument of a libnuma function is a node.
std::optional<unsigned> numaArgumentOf(llvm::StringRef Function);

} // namespace everyflag

#endif
