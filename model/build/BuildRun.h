// One run of a project's real build tools, in words that suit any build system.

#ifndef EVERYFLAG_MODEL_BUILD_BUILDRUN_H
#define EVERYFLAG_MODEL_BUILD_BUILDRUN_H

#include "model/build/Invocation.h"

namespace everyflag {

/// What a build has to be told about this machine. An empty text says nothing.
struct MachineSetup {
  /// The GPUs to compile for, as in `80` and `gfx90a`.
  std::string CudaArchitecture, HipArchitecture;
  /// A folder that stands in for ROCm's, where HIP's own files do not load.
  std::string RocmRoot;
  /// The shared CUDA runtime.
  std::string SharedCudart;
  /// A shell script that takes `-c LINE`, and runs compilers through a cache.
  std::string CachingShell;
};

struct BuildRun {
  const BuildModel *Build = nullptr;
  /// The copy of the top file's folder, and where the output goes.
  std::string Source, Output;
  /// The folder that has BuildSystem::helperFiles().
  std::string Helpers;
  unsigned Jobs = 1;
  MachineSetup Machine;
  /// Whether the programs are to run on simulated GPUs, which needs the shared
  /// CUDA runtime.
  bool Simulated = false;
  /// The C++ compiler, unless it is the default one.
  std::optional<std::string> Compiler;
  /// Words from the user's settings, passed on as they are.
  std::vector<std::string> Arguments;
  Settings Options;
  /// The one target to build, going on past errors; empty for all.
  std::string Target = {};
};

} // namespace everyflag

#endif
