#include "model/support/ResultCache.h"

#include "model/support/Archive.h"
#include "model/support/Installation.h"
#include "model/support/Limits.h"
#include <filesystem>

namespace everyflag {

using FileStates = std::vector<std::pair<std::string, uint64_t>>;

ResultCache::ResultCache(const Cache &Kept, Tree &Files, const std::string &Key)
    : Kept(Kept), Files(Files) {
  if (!Key.empty())
    this->Key =
        pack(programIdentity(), std::filesystem::current_path().string(),
             Files.root(), Files.shape(), limitsKey(), Key);
}

std::optional<std::string> ResultCache::load() const {
  const auto Entry = Key.empty() ? std::nullopt : Kept.load(Key);
  if (!Entry)
    return std::nullopt;
  Unpacker In(Entry->Bytes);
  const auto Read = In.next<FileStates>();
  for (const auto &[Path, State] : Read)
    if (Files.stateOf(Path) != State)
      return std::nullopt;
  Files.noteConsulted(llvm::to_vector(llvm::make_first_range(Read)));
  return In.next<std::string>();
}

void ResultCache::store(llvm::StringRef Result) const {
  if (Key.empty())
    return;
  FileStates Read;
  for (const std::string &Path : Files.consulted())
    Read.emplace_back(Path, Files.stateOf(Path));
  llvm::sort(Read);
  Kept.store(Key, pack(Read, Result));
}

} // namespace everyflag
