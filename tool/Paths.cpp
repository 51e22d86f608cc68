#include "tool/Paths.h"

#include "model/build/BuildSystem.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace everyflag {

std::string withoutInternalNames(StringRef Text) {
  static const std::array<std::pair<llvm::Regex, StringRef>, 4> Rules{
      {{llvm::Regex("(^|[ '\"(=<])([^ '\"(=<]*/)?_build_($|[^A-Za-z0-9_])"),
        "\\1BUILD_FOLDER\\3"},
       {llvm::Regex("(defined\\()?everyflag_when_[0-9]+(\\))?"),
        "(the build writes it)"},
       {llvm::Regex("everyflag_unknown_[0-9]+"), "<unknown>"},
       {llvm::Regex("(found\\([^()#]*) #[0-9]+"), "\\1"}}};
  std::string Result = Text.str();
  if (Text.contains("_build_") || Text.contains("everyflag_") ||
      Text.contains(" #"))
    for (const auto &[Pattern, Words] : Rules)
      while (Pattern.match(Result))
        Result = Pattern.sub(Words, Result);
  return Result;
}

llvm::Expected<std::string> resolvePath(StringRef Path) {
  llvm::SmallString<256> Real;
  if (const std::error_code Problem = fs::real_path(Path, Real))
    return llvm::createStringError(Path + ": " + Problem.message());
  return Real.str().str();
}

const std::string &workingFolder() {
  static const std::string Folder =
      llvm::expectedToOptional(resolvePath(".")).value_or("/");
  return Folder;
}

std::string shown(StringRef Path) {
  return Path.empty() ? "" : relativePath(workingFolder(), Path);
}

std::string shown(const Place &Where) {
  std::string Result = shown(Where.File);
  if (Where.Line != 0)
    Result += ":" + std::to_string(Where.Line);
  if (Where.Line != 0 && Where.Column != 0)
    Result += ":" + std::to_string(Where.Column);
  return Result;
}

static bool hasBuildFile(StringRef Folder, bool MustStartProject = false,
                         bool ForPackaging = false) {
  for (const BuildSystem *System : buildSystems())
    for (const StringRef Name : System->TopFiles) {
      if (System->AlsoForPackaging != ForPackaging ||
          !fs::exists(Folder + "/" + Name))
        continue;
      // Opening a pipe would never return.
      const auto File = fs::is_regular_file(Folder + "/" + Name)
                            ? llvm::MemoryBuffer::getFile(Folder + "/" + Name)
                            : std::make_error_code(std::errc::invalid_argument);
      if (!MustStartProject ||
          System->startsProject(File ? (*File)->getBuffer() : ""))
        return true;
    }
  return false;
}

static bool startsProject(StringRef Folder) {
  return hasBuildFile(Folder, true);
}

static bool isBuildFolder(StringRef Folder) {
  return llvm::any_of(buildSystems(), [&](const BuildSystem *System) {
    return !System->BuildFolderMark.empty() &&
           fs::exists(Folder + "/" + System->BuildFolderMark);
  });
}

/// Above \p Start they count only within its repository, or its project.
static StringRef nearestSettings(StringRef Start) {
  StringRef Found;
  bool Nested = false;
  for (StringRef Folder = Start; !Folder.empty();
       Folder = path::parent_path(Folder)) {
    if (Folder != Start && isBuildFolder(Folder))
      break;
    if (Found.empty() && fs::exists(Folder + "/" + SettingsName))
      Found = Folder;
    if (fs::exists(Folder + "/.git") ||
        (Found == Folder &&
         (Folder == Start || (!Nested && (startsProject(Folder) ||
                                          hasBuildFile(Folder, true, true))))))
      return Found;
    Nested |= startsProject(Folder);
  }
  return "";
}

std::string findRoot(StringRef Path) {
  const bool IsFolder = fs::is_directory(Path);
  const StringRef Start = IsFolder ? Path : path::parent_path(Path);
  // The outermost project, and folder, in a row of folders with build files.
  StringRef Nearest, Row, Package;
  if (const StringRef Settled = nearestSettings(Start); !Settled.empty())
    return Settled.str();
  for (StringRef Folder = Start; !Folder.empty();
       Folder = path::parent_path(Folder)) {
    // What lies in a build folder is no part of the project around it.
    if (Folder != Start && isBuildFolder(Folder))
      break;
    const bool Starts = startsProject(Folder);
    if (fs::exists(Folder + "/.git") || (IsFolder && Starts))
      return Folder.str();
    if (Package.empty() && hasBuildFile(Folder, true, true))
      Package = Folder;
    if (!Row.empty() && path::parent_path(Row) != Folder)
      continue;
    if (Starts)
      Nearest = Row = Folder;
    else if (!Row.empty() && hasBuildFile(Folder))
      Row = Folder;
  }
  if (Nearest.empty())
    Nearest = Package;
  return (Nearest.empty() ? Start : Nearest).str();
}

} // namespace everyflag
