#include "model/support/StandardHeaders.h"

#include "model/support/FilePaths.h"
#include "model/support/Installation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include <cstdio>

using llvm::StringRef;

namespace everyflag {

std::vector<std::string> StandardHeaders::flags() const {
  if (Cxx.empty())
    return {};
  // Unlike -nostdlibinc, a root with nothing in it leaves the next flag in
  // force. That one puts its folders after Clang's wrappers for CUDA.
  std::vector<std::string> Flags{"--sysroot=/everyflag-sdk/no-root"};
  for (const std::string &Folder : Cxx)
    llvm::append_values(Flags, "-stdlib++-isystem", Folder);
  for (const std::string &Folder : C)
    llvm::append_values(Flags, "-idirafter", Folder);
  return Flags;
}

bool StandardHeaders::contains(StringRef File) const {
  return llvm::any_of(
      llvm::concat<const std::string>(Cxx, C),
      [&](const std::string &Folder) { return isWithin(Folder, File); });
}

static bool hasHeader(llvm::ArrayRef<std::string> Folders, StringRef Name) {
  return llvm::any_of(Folders, [&](const std::string &Folder) {
    return llvm::sys::fs::exists(Folder + "/" + Name);
  });
}

/// What \p Compiler prints about its search. It is shell text, in which a
/// variable stays data.
static std::string searchLogOf(StringRef Compiler) {
  // A loaded module puts other projects' headers into these variables.
  const std::string Script =
      ("unset CPATH CPLUS_INCLUDE_PATH; export LC_ALL=C; " + Compiler +
       " -x c++ -E -v - 2>&1 >/dev/null </dev/null")
          .str();
  std::string Log;
  // NOLINTNEXTLINE(bugprone-command-processor)
  if (FILE *Pipe = popen(Script.c_str(), "r")) {
    for (int Byte = 0; (Byte = std::getc(Pipe)) != EOF;)
      Log += static_cast<char>(Byte);
    pclose(Pipe);
  }
  return Log;
}

static StandardHeaders headersOf(StringRef Compiler) {
  const std::string Log = searchLogOf(Compiler);
  const StringRef List = StringRef(Log)
                             .split("#include <...> search starts here:\n")
                             .second.split("\nEnd of search list.")
                             .first;
  StandardHeaders Found;
  for (const StringRef Line : llvm::split(List, '\n')) {
    llvm::SmallString<256> Real;
    if (llvm::sys::fs::real_path(Line.trim(), Real))
      continue;
    const std::string Folder = Real.str().str();
    // A compiler's own headers use its built-ins, and Clang has its own set.
    if (hasHeader(Folder, "stdarg.h") || Folder.ends_with("/include-fixed"))
      continue;
    (StringRef(Folder).contains("/c++") || StringRef(Folder).contains("/g++")
         ? Found.Cxx
         : Found.C)
        .push_back(Folder);
  }
  return Found;
}

static StandardHeaders findHeaders() {
  // Each is tried if its variable is set. $CXX is split into words, as in
  // "ccache g++".
  static constexpr std::array<std::pair<StringRef, StringRef>, 4> Compilers{
      {{"CXX", "set -f; $CXX"},
       {"CONDA_PREFIX", R"(set -- "$CONDA_PREFIX"/bin/*-g++; "$1")"},
       {"PATH", "g++"},
       {"PATH", "c++"}}};
  const auto IsWhole = [](const StandardHeaders &Set) {
    // <charconv> came with GCC 8.
    return hasHeader(Set.Cxx, "charconv") && hasHeader(Set.C, "stdlib.h");
  };
  for (const auto &[Variable, Compiler] : Compilers)
    if (llvm::sys::Process::GetEnv(Variable))
      if (StandardHeaders Found = headersOf(Compiler); IsWhole(Found))
        return Found;
  const std::string Own = libraryFolder() + "/headers";
  StandardHeaders Bundled{{Own + "/c++"}, {Own + "/c"}};
  return IsWhole(Bundled) ? std::move(Bundled) : StandardHeaders();
}

const StandardHeaders &standardHeaders() {
  static const StandardHeaders Found = findHeaders();
  return Found;
}

} // namespace everyflag
