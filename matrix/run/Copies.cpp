#include "matrix/run/Copies.h"

#include "matrix/run/Process.h"
#include "model/support/Tree.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/xxhash.h"
#include <filesystem>
#include <fstream>

namespace fs = std::filesystem;

namespace everyflag {

static bool isBinary(const fs::path &File) {
  llvm::file_magic Kind;
  return !llvm::identify_magic(File.string(), Kind) &&
         llvm::is_contained({llvm::file_magic::archive,
                             llvm::file_magic::elf_relocatable,
                             llvm::file_magic::elf_executable,
                             llvm::file_magic::elf_shared_object},
                            Kind);
}

static void copyFolder(const fs::path &Root, const fs::path &From,
                       const fs::path &To,
                       llvm::ArrayRef<std::string> LeftOut) {
  constexpr std::chrono::years LongAgo{20};
  for (const fs::directory_entry &Entry : fs::directory_iterator(From)) {
    const fs::path &Path = Entry.path(), Name = Path.filename();
    const fs::path Copy = To / Name;
    if (Name == "CMakeCache.txt" || llvm::is_contained(LeftOut, Path))
      continue;
    if (Entry.is_symlink()) {
      const std::string Target =
          joinPath(From.string(), fs::read_symlink(Path).string());
      fs::create_symlink(isWithin(Root.string(), Target)
                             ? relativePath(From.string(), Target)
                             : Target,
                         Copy);
    } else if (Entry.is_regular_file()) {
      fs::copy_file(Path, Copy);
      fs::permissions(Copy, fs::perms::owner_write, fs::perm_options::add);
      fs::last_write_time(Copy, isBinary(Path)
                                    ? fs::file_time_type::clock::now() - LongAgo
                                    : Entry.last_write_time());
    } else if (Name == "objects" && fs::exists(From / "HEAD")) {
      fs::create_directories(Copy / "info");
      std::ofstream(Copy / "info" / "alternates") << Path.string() << '\n';
    } else if (Entry.is_directory() && !fs::exists(Path / "CMakeCache.txt")) {
      fs::create_directory(Copy);
      copyFolder(Root, Path, Copy, LeftOut);
    }
  }
}

static llvm::Error attempt(llvm::function_ref<void()> Work) {
  try {
    Work();
  } catch (const fs::filesystem_error &Problem) {
    return llvm::createFileError(Problem.path1().string(), Problem.code());
  }
  return llvm::Error::success();
}

llvm::Error emptyFolder(const std::string &Folder) {
  return attempt([&] {
    fs::remove_all(Folder);
    fs::create_directories(Folder);
  });
}

llvm::Error copyProject(const std::string &From, const std::string &To,
                        llvm::ArrayRef<std::string> LeftOut) {
  if (llvm::Error Problem = emptyFolder(To))
    return Problem;
  return attempt([&] { copyFolder(From, From, To, LeftOut); });
}

static uint64_t
hashFiles(const std::string &Folder,
          llvm::function_ref<std::string(const fs::directory_entry &)> Detail) {
  uint64_t Sum = 0;
  std::error_code Problem;
  for (fs::recursive_directory_iterator It(Folder, Problem), End; It != End;
       It.increment(Problem))
    if (It->path().filename() == ".git")
      It.disable_recursion_pending();
    else
      Sum += llvm::xxh3_64bits(It->path().string().substr(Folder.size()) +
                               '\0' + Detail(*It));
  return Sum;
}

uint64_t hashContents(const std::string &Folder) {
  return hashFiles(Folder, [](const fs::directory_entry &Entry) {
    return Entry.is_symlink() || !Entry.is_regular_file()
               ? ""
               : textOf(Entry.path().string());
  });
}

uint64_t hashDates(const std::string &Folder) {
  return hashFiles(Folder, [](const fs::directory_entry &Entry) {
    std::error_code Ignored;
    return std::to_string(
        Entry.last_write_time(Ignored).time_since_epoch().count());
  });
}

} // namespace everyflag
