#include "model/support/FilePaths.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using llvm::StringRef;

namespace everyflag {

std::string joinPath(StringRef Base, StringRef Path) {
  llvm::SmallString<256> Result(Path.starts_with("/") ? "" : Base);
  llvm::sys::path::append(Result, Path);
  llvm::sys::path::remove_dots(Result, true);
  return Result.str().str();
}

bool isWithin(StringRef Folder, StringRef Path) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

std::string relativePath(StringRef From, StringRef Path) {
  return std::filesystem::path(Path.str()).lexically_relative(From.str());
}

FileType fileTypeOf(StringRef Path) {
  return llvm::StringSwitch<FileType>(llvm::sys::path::extension(Path))
      .Case(".c", FileType::C)
      .Cases({".cpp", ".cc", ".cxx", ".c++", ".C"}, FileType::Cxx)
      .Case(".cu", FileType::Cuda)
      .Case(".hip", FileType::Hip)
      .Cases({".h", ".hpp", ".hh", ".hxx", ".h++", ".cuh", ".inl", ".ipp",
              ".tpp", ".tcc", ".txx"},
             FileType::Header)
      .Default(FileType::Other);
}

} // namespace everyflag
