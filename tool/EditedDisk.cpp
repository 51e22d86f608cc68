#include "tool/EditedDisk.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace everyflag {

namespace {

namespace vfs = llvm::vfs;

class ListedFolder : public vfs::detail::DirIterImpl {
public:
  explicit ListedFolder(std::vector<vfs::directory_entry> Entries)
      : Left(std::move(Entries)) {
    advance();
  }
  std::error_code increment() override {
    advance();
    return {};
  }

private:
  void advance() {
    CurrentEntry = Left.empty() ? vfs::directory_entry() : Left.back();
    if (!Left.empty())
      Left.pop_back();
  }

  std::vector<vfs::directory_entry> Left;
};

/// LLVM's overlay can hide no file, and would resolve no link.
class EditedDisk : public vfs::ProxyFileSystem {
public:
  explicit EditedDisk(DiskEdits Edits)
      : ProxyFileSystem(vfs::getRealFileSystem()),
        Hidden(std::move(Edits.Hidden)) {
    for (const auto &[Path, Text] : Edits.Written) {
      Memory.addFile(Path, 0, llvm::MemoryBuffer::getMemBufferCopy(Text));
      Hidden.erase(Path);
    }
  }

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &Path) override {
    if (Hidden.contains(Path.str()))
      return std::make_error_code(std::errc::no_such_file_or_directory);
    auto Edited = Memory.status(Path);
    return Edited ? Edited : ProxyFileSystem::status(Path);
  }

  bool exists(const llvm::Twine &Path) override {
    return !status(Path).getError();
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const llvm::Twine &Path) override {
    auto File = Memory.openFileForRead(Path);
    return File ? std::move(File) : ProxyFileSystem::openFileForRead(Path);
  }

  std::error_code getRealPath(const llvm::Twine &Path,
                              llvm::SmallVectorImpl<char> &Real) override {
    const std::error_code Problem = ProxyFileSystem::getRealPath(Path, Real);
    if (!Problem || !Memory.exists(Path))
      return Problem;
    Real.clear();
    Path.toVector(Real);
    return {};
  }

  vfs::directory_iterator dir_begin(const llvm::Twine &Folder,
                                    std::error_code &Problem) override {
    std::map<std::string, vfs::directory_entry> Entries;
    const auto Add = [&](vfs::FileSystem &Layer) {
      std::error_code Error;
      for (auto It = Layer.dir_begin(Folder, Error);
           !Error && It != vfs::directory_iterator(); It.increment(Error))
        if (!Hidden.contains(It->path().str()))
          Entries.try_emplace(It->path().str(), *It);
      return Error;
    };
    Problem = Add(getUnderlyingFS());
    if (!Add(Memory))
      Problem.clear();
    return vfs::directory_iterator(std::make_shared<ListedFolder>(
        std::vector(llvm::make_second_range(Entries).begin(),
                    llvm::make_second_range(Entries).end())));
  }

private:
  vfs::InMemoryFileSystem Memory;
  std::set<std::string> Hidden;
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> editedDisk(DiskEdits Edits) {
  return llvm::makeIntrusiveRefCnt<EditedDisk>(std::move(Edits));
}

} // namespace everyflag
