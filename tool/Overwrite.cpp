#include "tool/Overwrite.h"

#include "matrix/run/Process.h"
#include "tool/Paths.h"
#include "llvm/Support/FileSystem.h"
#include <unistd.h>

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace everyflag {

bool isStandardOutput(const std::string &Path) {
  fs::file_status Named, Output;
  return !fs::status(Path, Named) && !fs::status(STDOUT_FILENO, Output) &&
         fs::equivalent(Named, Output);
}

/// Writes over the old bytes before it cuts the rest off, so that a full disk
/// has room for the old text again.
static std::error_code writeInPlace(const llvm::Twine &Path, StringRef Text) {
  int File = -1;
  if (const auto Problem =
          fs::openFileForWrite(Path, File, fs::CD_OpenExisting))
    return Problem;
  llvm::raw_fd_ostream Out(File, true);
  (Out << Text).flush();
  const std::error_code Cut =
      Out.has_error() ? std::error_code() : fs::resize_file(File, Text.size());
  Out.close();
  const std::error_code Written = Out.error();
  Out.clear_error();
  return Written ? Written : Cut;
}

llvm::Error overwrite(const std::string &Path, StringRef Text) {
  // A second descriptor would have a position of its own.
  if (isStandardOutput(Path)) {
    llvm::outs() << Text;
    return llvm::Error::success();
  }
  if (!fs::is_regular_file(Path))
    return writeFile(Path, Text);
  const std::string Old = textOf(Path);
  llvm::SmallString<256> Copy;
  std::error_code Problem = fs::createUniqueFile(
      Path + ".%%%%%%.orig", Copy, fs::owner_read | fs::owner_write);
  if (Problem)
    return llvm::createFileError(shown(Path), Problem);
  Problem = writeInPlace(Copy, Old);
  if (!Problem)
    Problem = writeInPlace(Path, Text);
  if (Problem && textOf(Path) != Old && writeInPlace(Path, Old))
    return llvm::createStringError(shown(Path) + ": " + Problem.message() +
                                   "; its old text is in " + shown(Copy));
  std::ignore = fs::remove(Copy);
  return Problem ? llvm::createFileError(shown(Path), Problem)
                 : llvm::Error::success();
}

} // namespace everyflag
