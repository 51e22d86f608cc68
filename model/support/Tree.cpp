#include "model/support/Tree.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace everyflag {

/// Ends a consulted path that stands for the list of a folder's sources.
static constexpr llvm::StringLiteral ListingMark = "/*";

Tree::Tree(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk,
           std::string Root)
    : Disk(std::move(Disk)), Root(std::move(Root)) {
  list(this->Root);
  listCiFiles();
  llvm::sort(Files);
  llvm::sort(Folders);
  llvm::sort(Unreachable);
  // The sum does not depend on the order in which the disk lists them.
  for (const StringRef Path : Unlisted.keys())
    Shape += llvm::xxh3_64bits(Path);
  for (const Unchecked &U : Unreachable)
    Shape += llvm::xxh3_64bits(U.Where.File + U.Reason);
  Shape ^= llvm::xxh3_64bits(llvm::join(Files, "\n") + "\n\n" +
                             llvm::join(Folders, "\n") + "\n\n" +
                             llvm::join(CiFiles, "\n"));
  const std::string Modules = joinPath(this->Root, ".gitmodules");
  for (const StringRef Line :
       llvm::split(llvm::expectedToOptional(read(Modules)).value_or(""), '\n'))
    if (const auto [Key, Folder] = Line.split('='); Key.trim() == "path")
      Submodules.push_back(joinPath(this->Root, Folder.trim()));
}

Tree::~Tree() = default;

bool Tree::holdsOnlyOutput(const std::string &Folder) const {
  // After `cmake .`, the folders of the sources hold the build too.
  return Disk->exists(Folder + "/pyvenv.cfg") ||
         Disk->exists(Folder + "/conda-meta") ||
         (!Disk->exists(Folder + "/CMakeLists.txt") &&
          (Disk->exists(Folder + "/CMakeCache.txt") ||
           (Disk->exists(Folder + "/CMakeFiles") &&
            !Disk->exists(Root + "/CMakeCache.txt"))));
}

/// \p Link leads to no file in the tree.
void Tree::noteBrokenLink(const std::string &Link) {
  const auto Target = Disk->status(Link);
  llvm::SmallString<256> Real;
  if (!Target && fileTypeOf(Link) != FileType::Other)
    Unreachable.push_back(
        {{Link}, "this link leads nowhere: " + Target.getError().message()});
  else if (Target && !Disk->getRealPath(Link, Real) && !isWithin(Root, Real) &&
           (Target->isDirectory() ? !holdsOnlyOutput(Link)
                                  : fileTypeOf(Link) != FileType::Other))
    Unreachable.push_back(
        {{Link}, "this link leads out of the project, so it is not followed"});
}

void Tree::list(const std::string &Folder) {
  if (Folder != Root && holdsOnlyOutput(Folder)) {
    Unlisted.insert(Folder);
    return;
  }
  Folders.push_back(Folder);
  std::error_code Error;
  for (auto It = Disk->dir_begin(Folder, Error);
       !Error && It != llvm::vfs::directory_iterator(); It.increment(Error)) {
    const StringRef Name = path::filename(It->path());
    const bool Hidden = Name.starts_with(".") || Name == "CMakeFiles";
    if (Hidden || It->type() == llvm::sys::fs::file_type::symlink_file)
      Unlisted.insert(It->path());
    if (Hidden)
      continue;
    // Links to folders are not followed: their targets are listed anyway.
    if (It->type() == llvm::sys::fs::file_type::directory_file)
      list(It->path().str());
    else if (It->type() == llvm::sys::fs::file_type::regular_file ||
             !locate(It->path()).empty())
      Files.push_back(It->path().str());
    else if (It->type() == llvm::sys::fs::file_type::symlink_file)
      noteBrokenLink(It->path().str());
  }
  if (Error)
    Unreachable.push_back(
        {{Folder}, "this folder cannot be listed: " + Error.message()});
}

bool Tree::isUnlisted(StringRef Path) const {
  for (; Path.size() > Root.size(); Path = path::parent_path(Path))
    if (Unlisted.contains(Path))
      return true;
  return false;
}

std::vector<std::string> Tree::sourcesBelow(StringRef Folder) const {
  std::vector<std::string> Found;
  llvm::SmallString<256> Real;
  if (Disk->getRealPath(Folder, Real) || !isWithin(Root, Real))
    return Found;
  std::error_code Error;
  for (llvm::vfs::recursive_directory_iterator It(*Disk, Folder, Error), End;
       It != End; It.increment(Error)) {
    if (path::filename(It->path()) == "CMakeFiles")
      It.no_push();
    else if (fileTypeOf(It->path()) != FileType::Other)
      Found.push_back(It->path().str());
  }
  llvm::sort(Found);
  return Found;
}

void Tree::listCiFiles() {
  static const llvm::Regex ForCi(
      "^[.](github|gitlab|ci|circleci|cirrus|travis|jenkins|azure|buildkite|"
      "appveyor|drone)([-._]|$)");
  std::vector<std::string> Work;
  for (const StringRef Path : Unlisted.keys())
    if (path::parent_path(Path) == Root && ForCi.match(path::filename(Path)))
      Work.push_back(Path.str());
  while (!Work.empty()) {
    const std::string Path = std::move(Work.back());
    Work.pop_back();
    if (!locate(Path).empty())
      CiFiles.push_back(Path);
    std::error_code Error;
    for (auto It = Disk->dir_begin(Path, Error);
         !Error && It != llvm::vfs::directory_iterator(); It.increment(Error))
      if (It->type() != llvm::sys::fs::file_type::symlink_file)
        Work.push_back(It->path().str());
  }
  llvm::sort(CiFiles);
}

StringRef Tree::locate(StringRef Path) {
  const auto [It, New] = Located.try_emplace(Path);
  llvm::SmallString<256> Real;
  if (New && isWithin(Root, Path)) {
    // The list of files says nothing of what is there.
    if (isUnlisted(Path))
      Consulted.insert(Path);
    const auto Status = Disk->status(Path);
    if (Status && Status->isRegularFile() && !Disk->getRealPath(Path, Real) &&
        isWithin(Root, Real))
      It->second = Real.str();
  }
  return It->second;
}

bool Tree::isFolder(StringRef Path) {
  locate(Path); // So that it counts as consulted.
  const auto Status = Disk->status(Path);
  return isWithin(Root, Path) && Status && Status->isDirectory();
}

llvm::Expected<StringRef> Tree::read(StringRef Path) {
  if (const StringRef Real = locate(Path); !Real.empty())
    Consulted.insert(Real);
  return textOf(Path);
}

std::optional<Limit> Tree::limitOn(StringRef Path) {
  const auto Status = Disk->status(locate(Path));
  if (Status && Status->getSize() > limit(Limit::FileMebibytes) << 20)
    return Limit::FileMebibytes;
  return std::nullopt;
}

llvm::Expected<StringRef> Tree::textOf(StringRef Path) {
  const StringRef Real = locate(Path);
  if (Real.empty())
    return llvm::createStringError("there is no such file in the project");
  auto &Buffer = Buffers[Real];
  if (!Buffer) {
    if (limitOn(Real))
      return llvm::createStringError("the file is larger than " +
                                     llvm::Twine(limit(Limit::FileMebibytes)) +
                                     " MiB");
    auto Opened = Disk->getBufferForFile(Real);
    if (!Opened)
      return llvm::errorCodeToError(Opened.getError());
    Buffer = std::move(*Opened);
  }
  StringRef Text = Buffer->getBuffer();
  // With no mark, it would read as a source that has no directive.
  if (llvm::hasUTF16ByteOrderMark({Text.data(), Text.size()}) ||
      (Text.take_front(2).count('\0') == 1 &&
       fileTypeOf(Real) != FileType::Other))
    return llvm::createStringError("the file is UTF-16; save it as UTF-8");
  if (Text.rtrim('\n').contains('\r') && !Text.rtrim('\n').contains('\n') &&
      Text.count('\r') > 1)
    return llvm::createStringError(
        "its lines end in CR alone; save it with LF or CRLF");
  Text.consume_front("\xEF\xBB\xBF");
  return Text;
}

std::vector<std::string> Tree::consulted() const {
  return {Consulted.keys().begin(), Consulted.keys().end()};
}

uint64_t Tree::stateOf(StringRef Path) {
  if (Path.consume_back(ListingMark))
    return llvm::xxh3_64bits(llvm::join(sourcesBelow(Path), "\n"));
  auto Text = textOf(Path);
  return llvm::xxh3_64bits(locate(Path)) + isFolder(Path) +
         (Text ? llvm::xxh3_64bits(*Text)
               : llvm::xxh3_64bits(llvm::toString(Text.takeError())));
}

std::vector<std::string> Tree::glob(StringRef Pattern, bool Recursive) const {
  // The root is literal, whatever characters its name has.
  if (!isWithin(Root, Pattern))
    return {};
  const size_t Wild = Pattern.find_first_of("*?[", Root.size());
  const StringRef Fixed = Pattern.take_front(Pattern.rfind('/', Wild) + 1);
  std::vector<llvm::GlobPattern> Parts;
  for (const StringRef Part :
       llvm::split(Pattern.drop_front(Fixed.size()), '/')) {
    auto Glob = llvm::expectedToOptional(llvm::GlobPattern::create(Part));
    if (!Glob)
      return {};
    Parts.push_back(std::move(*Glob));
  }
  // A build that names a link, or a folder that CMake was run in, has sources
  // there.
  const bool Apart = isUnlisted(Fixed.drop_back());
  const std::vector<std::string> Found =
      Apart ? sourcesBelow(Fixed.drop_back()) : std::vector<std::string>();
  if (Apart)
    Consulted.insert((Fixed.drop_back() + ListingMark).str());
  std::vector<std::string> Matches;
  for (const auto *Listing : {Apart ? &Found : &Files, &Folders}) {
    for (auto It = llvm::lower_bound(*Listing, Fixed);
         It != Listing->end() && StringRef(*It).starts_with(Fixed); ++It) {
      llvm::SmallVector<StringRef> Names;
      StringRef(*It).drop_front(Fixed.size()).split(Names, '/');
      if (Recursive && Names.size() > Parts.size())
        Names.erase(Names.begin() + Parts.size() - 1, Names.end() - 1);
      if (Names.size() == Parts.size() &&
          llvm::all_of_zip(Parts, Names, [](const auto &Part, StringRef Name) {
            return Part.match(Name);
          }))
        Matches.push_back(*It);
    }
    if (Recursive)
      break;
  }
  llvm::sort(Matches);
  return Matches;
}

bool Tree::isVendored(StringRef Path) const {
  static constexpr std::array Names{
      "third_party", "third-party", "thirdparty",   "3rdparty",
      "3rd_party",   "vendor",      "vendored",     "external",
      "externals",   "extern",      "tpl",          "tpls",
      "_deps",       "deps",        "dependencies", "node_modules"};
  if (!isWithin(Root, Path))
    return false;
  const StringRef Folder = path::parent_path(Path.drop_front(Root.size()));
  return Marked.contains(Path) ||
         llvm::any_of(llvm::split(Folder, '/'),
                      [](StringRef Name) {
                        return llvm::is_contained(Names, Name.lower());
                      }) ||
         llvm::any_of(Submodules,
                      [&](StringRef Module) { return isWithin(Module, Path); });
}

bool Tree::inAbsentSubmodule(StringRef Path) const {
  return llvm::any_of(Submodules, [&](const std::string &Module) {
    const auto It = llvm::lower_bound(Files, Module + "/");
    return isWithin(Module, Path) &&
           (It == Files.end() || !isWithin(Module, *It));
  });
}

} // namespace everyflag
