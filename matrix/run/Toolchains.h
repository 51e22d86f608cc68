// Finds the SDKs and tools of this machine, and points builds at them.

#ifndef EVERYFLAG_MATRIX_RUN_TOOLCHAINS_H
#define EVERYFLAG_MATRIX_RUN_TOOLCHAINS_H

#include "model/build/BuildRun.h"
#include "model/packages/Api.h"
#include "llvm/Support/Error.h"
#include <map>

namespace everyflag {

struct Sdk {
  std::string Root, Compiler;
  Release Version{};
  /// That of the GPU if there is one, and otherwise a common one.
  std::string Architecture;
  bool HasDevice = false;

  /// Whether \p File is in one of its folders of headers or libraries.
  bool has(llvm::StringRef File) const;
  /// Whether one of its headers has \p Word in it.
  bool mentions(llvm::StringRef Word) const;
};

class Toolchains {
public:
  /// The files that builds need besides are written into \p Folder.
  static llvm::Expected<Toolchains> find(const std::string &Folder);

  const std::optional<Sdk> &sdk(Vendor V) const {
    return V == Vendor::Nvidia ? Cuda : Hip;
  }

  /// For every command of a cell.
  std::map<std::string, std::string> Environment;
  MachineSetup Machine;
  bool HasCcache = false;

private:
  llvm::Error useCuda(const std::string &Folder);
  llvm::Error useHip(const std::string &Folder);
  llvm::Error useCcache(const std::string &Folder);
  /// Unless the user has set it.
  void setDefault(const char *Name, const std::string &Text);
  void extend(const char *Name, const std::string &Folder);

  std::optional<Sdk> Cuda, Hip;
};

/// Has nvcc link the shared runtime, and the compilers keep source lines.
void addFlagsToSimulate(std::map<std::string, std::string> &Environment,
                        const BuildSystem &System);

/// Where everyflag keeps what it can make again.
std::string cacheFolder();

} // namespace everyflag

#endif
