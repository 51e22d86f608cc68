#include "model/support/Cache.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace everyflag {

llvm::Error replaceFile(const std::string &Path, const llvm::Twine &Text) {
  namespace fs = llvm::sys::fs;
  auto Temporary = fs::TempFile::create(Path + ".%%%%%%.tmp");
  if (!Temporary)
    return llvm::createFileError(Path, Temporary.takeError());
  llvm::raw_fd_ostream Out(Temporary->FD, false);
  (Out << Text).flush();
  std::error_code Problem = Out.error();
  Out.clear_error();
  if (const auto Mode = fs::getPermissions(Path); Mode && !Problem)
    Problem = fs::setPermissions(Temporary->FD, *Mode);
  if (!Problem)
    return Temporary->keep(Path);
  return llvm::joinErrors(llvm::createFileError(Path, Problem),
                          Temporary->discard());
}

constexpr size_t SealBytes = 16;

static std::string sealOf(StringRef Bytes) {
  return llvm::utohexstr(llvm::xxh3_64bits(Bytes), true, SealBytes);
}

/// LLVM prunes only files with this prefix.
std::string Cache::fileOf(StringRef Key) const {
  return Folder + "/llvmcache-" +
         llvm::toHex(llvm::BLAKE3::hash<20>(llvm::arrayRefFromStringRef(Key)),
                     true);
}

std::optional<Cache::Entry> Cache::load(StringRef Key) const {
  if (Folder.empty())
    return std::nullopt;
  auto File = llvm::MemoryBuffer::getFile(fileOf(Key), false, false);
  if (!File || (*File)->getBufferSize() < SealBytes)
    return std::nullopt;
  const StringRef All = (*File)->getBuffer(), Bytes = All.drop_back(SealBytes);
  if (All.take_back(SealBytes) != sealOf(Bytes))
    return std::nullopt;
  return Entry{std::move(*File), Bytes};
}

void Cache::store(StringRef Key, StringRef Bytes) const {
  if (Folder.empty() || llvm::sys::fs::create_directories(Folder))
    return;
  llvm::consumeError(replaceFile(fileOf(Key), Bytes + sealOf(Bytes)));
  // Pruning lists the whole folder.
  constexpr size_t Slack = MaxBytes / 64, Least = 4096;
  static size_t Unpruned = Slack;
  Unpruned += Bytes.size() + Least;
  if (Unpruned < Slack)
    return;
  Unpruned = 0;
  llvm::CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.MaxSizeBytes = MaxBytes;
  llvm::pruneCache(Folder, Policy);
}

} // namespace everyflag
