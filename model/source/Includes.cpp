#include "model/source/Includes.h"

#include "model/vendor/Api.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace everyflag {

bool isSystemHeader(StringRef Spelling) {
  static constexpr StringRef Cxx =
      "algorithm any array atomic barrier bit bitset cassert ccomplex cctype "
      "cerrno cfenv cfloat charconv chrono cinttypes ciso646 climits clocale "
      "cmath codecvt compare complex concepts condition_variable coroutine "
      "csetjmp csignal cstdalign cstdarg cstdbool cstddef cstdint cstdio "
      "cstdlib cstring ctgmath ctime cuchar cwchar cwctype deque exception "
      "execution expected filesystem format forward_list fstream functional "
      "future initializer_list iomanip ios iosfwd iostream istream iterator "
      "latch limits list locale map mdspan memory memory_resource mutex new "
      "numbers numeric optional ostream print queue random ranges ratio regex "
      "scoped_allocator semaphore set shared_mutex source_location span "
      "sstream "
      "stack stdexcept stop_token streambuf string string_view syncstream "
      "system_error thread tuple type_traits typeindex typeinfo unordered_map "
      "unordered_set utility valarray variant vector version";
  static constexpr StringRef C =
      "aio alloca assert byteswap complex cpuid ctype cxxabi dirent dlfcn elf "
      "endian err errno execinfo fcntl features fenv float fnmatch ftw getopt "
      "glob grp iconv ifaddrs inttypes iso646 langinfo libgen limits link "
      "locale malloc math memory mqueue netdb poll pthread pwd regex sched "
      "search semaphore setjmp signal spawn stdalign stdarg stdatomic stdbool "
      "stddef stdint stdio stdlib stdnoreturn string strings syscall syslog "
      "termios tgmath threads time uchar ucontext unistd utime wchar wctype";
  static const llvm::Regex Family(
      "^((sys|linux|asm|bits|net|netinet|arpa|ext)/|[a-z0-9]*intrin\\.h$)");
  const bool IsC = Spelling.ends_with(".h");
  return llvm::is_contained(llvm::split(IsC ? C : Cxx, ' '),
                            Spelling.drop_back(IsC ? 2 : 0)) ||
         Family.match(Spelling);
}

Cond IncludeResolver::exists(const std::string &Path, Cond Given) {
  if (const auto It = Build.Generated.find(Path); It != Build.Generated.end())
    return Files.locate(Path).empty() ? S.simplify(It->second.When, Given)
                                      : Always;
  return Cond(!Files.locate(Path).empty());
}

const Resolution *IncludeResolver::resolve(StringRef Spelling, StringRef Beside,
                                           const Value &Folders, Cond Given) {
  Resolution Result;
  Cond Open = Always;
  const auto Search = [&](StringRef Folder, Cond When) {
    if (Open.isFalse())
      return;
    std::string Path = joinPath(Folder, Spelling);
    const Cond Found = Open & When & exists(Path, Given);
    if (!S.possible(Found))
      return;
    const auto Same =
        llvm::find_if(Result, [&](const Header &H) { return H.Path == Path; });
    if (Same == Result.end())
      Result.push_back({Found, HeaderKind::Project, std::move(Path)});
    else
      Same->When |= Found;
    Open = S.possible(Open - Found, Given) ? Open - Found : Never;
  };
  if (!Beside.empty())
    Search(Beside, Always);
  for (const Element &Folder : Folders)
    Search(Folder.Text, Folder.When);

  if (!Open.isFalse()) {
    HeaderKind Kind = HeaderKind::Absent;
    if (isSystemHeader(Spelling))
      Kind = HeaderKind::System;
    else if (findVendorHeader(Spelling))
      Kind = HeaderKind::Vendor;
    Result.push_back({Open, Kind, Spelling.str()});
  }
  if (Result.size() == 1)
    Result.front().When = Always;
  return &*Results.insert(std::move(Result)).first;
}

} // namespace everyflag
