#include "model/support/Installation.h"

#include "model/support/FilePaths.h"
#include "model/support/StandardHeaders.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace everyflag {

static std::string programFile() {
  return llvm::sys::fs::getMainExecutable(nullptr, nullptr);
}

const std::string &libraryFolder() {
  static const std::string Folder =
      joinPath(llvm::sys::path::parent_path(programFile()),
               "../" EVERYFLAG_LIBRARY_FOLDER);
  return Folder;
}

const std::string &programIdentity() {
  static const std::string Text = [] {
    llvm::sys::fs::file_status Status;
    std::ignore = llvm::sys::fs::status(programFile(), Status);
    return (programFile() + " " EVERYFLAG_VERSION " " +
            llvm::Twine(Status.getSize()) + " " +
            llvm::Twine(
                Status.getLastModificationTime().time_since_epoch().count()) +
            " " + llvm::join(standardHeaders().flags(), " "))
        .str();
  }();
  return Text;
}

} // namespace everyflag
