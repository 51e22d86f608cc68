// Works out the copies that CUDAExtension compiles when PyTorch is for ROCm.
//
// Unlike hipify-perl, it follows includes. It translates each header that it
// finds beside the source or in `include_dirs`, and makes the copy include the
// copies. The copy of cuda/a.cu is hip/a.hip, and that of b.h is b_hip.h,
// unless b.h would not change.

#ifndef EVERYFLAG_MODEL_BUILD_PYTHON_TORCHHIPIFY_H
#define EVERYFLAG_MODEL_BUILD_PYTHON_TORCHHIPIFY_H

#include "model/build/Reading.h"

namespace everyflag::python {

class TorchHipify {
public:
  /// \p Top is the folder of the setup script.
  TorchHipify(Reading &R, std::string Top) : R(R), Top(std::move(Top)) {}

  /// The file that is compiled in place of \p Source, which may be itself.
  std::string translate(const std::string &Source,
                        llvm::ArrayRef<std::string> Folders);

private:
  std::string translateLine(llvm::StringRef Line, llvm::StringRef File,
                            llvm::ArrayRef<std::string> Folders);
  std::string pathOfCopy(const std::string &Source) const;
  bool takesHeader(llvm::StringRef Header,
                   llvm::ArrayRef<std::string> Folders) const;

  Reading &R;
  std::string Top;
  std::map<std::string, std::string> Copies;
  unsigned Depth = 0;
};

} // namespace everyflag::python

#endif
