#include "matrix/run/Copies.h"

#include "matrix/run/Process.h"
#include "model/support/Tree.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/xxhash.h"
#include <filesystem>
#include <fstream>

namespace disk = std::filesystem;

namespace everyflag {

static bool isBinary(const disk::path &File) {
  llvm::file_magic Kind;
  return !llvm::identify_magic(File.string(), Kind) &&
         llvm::is_contained({llvm::file_magic::archive,
                             llvm::file_magic::elf_relocatable,
                             llvm::file_magic::elf_executable,
                             llvm::file_magic::elf_shared_object},
                            Kind);
}

static void copyFolder(const disk::path &Root, const disk::path &From,
                       const disk::path &To,
                       llvm::ArrayRef<std::string> LeftOut) {
  constexpr std::chrono::years LongAgo{20};
  for (const disk::directory_entry &Entry : disk::directory_iterator(From)) {
    const disk::path &Path = Entry.path(), Name = Path.filename();
    const disk::path Copy = To / Name;
    if (Name == "CMakeCache.txt" || llvm::is_contained(LeftOut, Path))
      continue;
    if (Entry.is_symlink()) {
      const std::string Target =
          joinPath(From.string(), disk::read_symlink(Path).string());
      disk::create_symlink(isWithin(Root.string(), Target)
                               ? relativePath(From.string(), Target)
                               : Target,
                           Copy);
    } else if (Entry.is_regular_file()) {
      disk::copy_file(Path, Copy);
      disk::permissions(Copy, disk::perms::owner_write,
                        disk::perm_options::add);
      disk::last_write_time(
          Copy, isBinary(Path) ? disk::file_time_type::clock::now() - LongAgo
                               : Entry.last_write_time());
    } else if (Name == "objects" && disk::exists(From / "HEAD")) {
      disk::create_directories(Copy / "info");
      std::ofstream(Copy / "info" / "alternates") << Path.string() << '\n';
    } else if (Entry.is_directory() && !disk::exists(Path / "CMakeCache.txt")) {
      disk::create_directory(Copy);
      copyFolder(Root, Path, Copy, LeftOut);
    }
  }
}

static llvm::Error attempt(llvm::function_ref<void()> Work) {
  try {
    Work();
  } catch (const disk::filesystem_error &Problem) {
    return llvm::createFileError(Problem.path1().string(), Problem.code());
  }
  return llvm::Error::success();
}

llvm::Error emptyFolder(const std::string &Folder) {
  return attempt([&] {
    disk::remove_all(Folder);
    disk::create_directories(Folder);
  });
}

llvm::Error copyProject(const std::string &From, const std::string &To,
                        llvm::ArrayRef<std::string> LeftOut) {
  if (llvm::Error Problem = emptyFolder(To))
    return Problem;
  return attempt([&] { copyFolder(From, From, To, LeftOut); });
}

static uint64_t hashFiles(
    const std::string &Folder,
    llvm::function_ref<std::string(const disk::directory_entry &)> Detail) {
  uint64_t Sum = 0;
  std::error_code Problem;
  for (disk::recursive_directory_iterator It(Folder, Problem), End; It != End;
       It.increment(Problem))
    if (It->path().filename() == ".git")
      It.disable_recursion_pending();
    else
      Sum += llvm::xxh3_64bits(It->path().string().substr(Folder.size()) +
                               '\0' + Detail(*It));
  return Sum;
}

uint64_t hashContents(const std::string &Folder) {
  return hashFiles(Folder, [](const disk::directory_entry &Entry) {
    return Entry.is_symlink() || !Entry.is_regular_file()
               ? ""
               : textOf(Entry.path().string());
  });
}

uint64_t hashDates(const std::string &Folder) {
  return hashFiles(Folder, [](const disk::directory_entry &Entry) {
    std::error_code Ignored;
    return std::to_string(
        Entry.last_write_time(Ignored).time_since_epoch().count());
  });
}

} // namespace everyflag
