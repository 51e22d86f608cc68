#include "model/index/suspects/DroppedSources.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace everyflag {

/// By a build file in its folder or above it, and not as one of another
/// folder.
static bool isNamedByBuild(Tree &Files, const BuildModel &Build,
                           const SourceFile &File) {
  const StringRef Folder = path::parent_path(File.Path),
                  Own = path::filename(File.Path);
  return llvm::any_of(Build.FilesRead.keys(), [&](StringRef Script) {
    const StringRef Beside = path::parent_path(Script);
    const StringRef Text =
        llvm::expectedToOptional(Files.read(Script)).value_or("");
    if (!Text.contains(Own) || (Build.System->keepsToItsFolder(Script) &&
                                !isWithin(Beside, File.Path)))
      return false;
    const bool HasNamesake =
        Beside != Folder && !Files.locate(joinPath(Beside, Own)).empty();
    return llvm::Regex(std::string(HasNamesake ? "(" : "(^|[ \t\"(]|[})]/|") +
                           llvm::Regex::escape(path::filename(Folder)) + "/)" +
                           llvm::Regex::escape(Own),
                       llvm::Regex::Newline)
        .match(Text);
  });
}

std::vector<const SourceFile *> droppedSources(Project &Subject,
                                               const IndexedBuild &Build) {
  llvm::StringSet<> Folders;
  for (const Compilation &Unit : Build.Index.compilations())
    if (Unit.isClaimed())
      Folders.insert(path::parent_path(Unit.Root->File->Path));
  std::vector<const SourceFile *> Result;
  for (const SourceFile *File : Subject.Code.all())
    if (const FileType Type = fileTypeOf(File->Path);
        Type != FileType::Header && Type != FileType::Other &&
        !Build.Index.claims(File) && Subject.isWanted(*File) &&
        Folders.contains(path::parent_path(File->Path)) &&
        !isNamedByBuild(Subject.Code.Files, Build.Model, *File))
      Result.push_back(File);
  return Result;
}

} // namespace everyflag
