#include "model/index/suspects/AbsentFiles.h"

#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag {

static StringRef stemOf(StringRef Path) {
  return llvm::sys::path::filename(Path).split('.').first;
}

bool mayBeGenerated(Project &Subject, const BuildModel &Build, StringRef Path,
                    unsigned Listings) {
  Tree &Files = Subject.Code.Files;
  const StringRef Stem = stemOf(Path), Name = llvm::sys::path::filename(Path);
  if (Name.count('.') > 1 || Files.inAbsentSubmodule(Path) ||
      llvm::any_of(wordsOf(Stem), [](StringRef Word) {
        return Word.starts_with("config") || Word.starts_with("export") ||
               Word.starts_with("gen") || Word == "version" ||
               Word == "revision";
      }))
    return true;
  size_t Mentions = 0;
  for (const StringRef File : Build.FilesRead.keys())
    Mentions +=
        llvm::expectedToOptional(Files.read(File)).value_or("").count(Name);
  // A header is not what a source of its name is made from, nor the reverse.
  const bool IsHeader = fileTypeOf(Path) == FileType::Header;
  return Mentions > Listings ||
         llvm::any_of(Files.files(), [&](StringRef File) {
           const FileType Type = fileTypeOf(File);
           return stemOf(File) == Stem &&
                  (Type == FileType::Other ||
                   (Type == FileType::Header) == IsHeader);
         });
}

bool looksLikeOwnHeader(Project &Subject, const SourceFile &File,
                        const Directive &Include, StringRef Spelling) {
  namespace path = llvm::sys::path;
  const std::vector<std::string> Words = wordsOf(stemOf(Spelling));
  if (!StringRef(spell(Include.Operands)).starts_with("\"") || Words.size() < 2)
    return false;
  const std::string Folder =
      joinPath(path::parent_path(File.Path), path::parent_path(Spelling));
  // `mpi_ring.cpp` says nothing of whose `mpi_ext.h` is.
  const auto IsPackage = [&](const auto &Build) {
    return llvm::any_of(Build->Model.Dependencies, [&](const Dependency &D) {
      return StringRef(D.Name).contains_insensitive(Words.front());
    });
  };
  return llvm::none_of(Subject.Builds, IsPackage) &&
         llvm::any_of(Subject.Code.Files.files(), [&](StringRef Other) {
           return path::parent_path(Other) == Folder &&
                  stemOf(Other).equals_insensitive(Words.front());
         });
}

} // namespace everyflag
