// Keeps results between runs, in files named after what they were made from.

#ifndef EVERYFLAG_MODEL_SUPPORT_CACHE_H
#define EVERYFLAG_MODEL_SUPPORT_CACHE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <optional>
#include <string>

namespace everyflag {

/// At once or not at all, also on a signal or a full disk. A file that is there
/// keeps its mode.
llvm::Error replaceFile(const std::string &Path, const llvm::Twine &Text);

/// Safe for several processes. Losing it costs only time, so
/// nothing here fails.
class Cache {
public:
  static constexpr uint64_t MaxBytes = uint64_t{512} << 20;

  /// With no folder it keeps nothing.
  explicit Cache(std::string Folder = "") : Folder(std::move(Folder)) {}

  struct Entry {
    std::unique_ptr<llvm::MemoryBuffer> File;
    llvm::StringRef Bytes;
  };
  /// Nothing if it is absent or damaged.
  std::optional<Entry> load(llvm::StringRef Key) const;
  void store(llvm::StringRef Key, llvm::StringRef Bytes) const;

private:
  std::string fileOf(llvm::StringRef Key) const;

  std::string Folder;
};

} // namespace everyflag

#endif
