#include "model/index/preprocessor/Includes.h"

#include "model/packages/Api.h"
#include "model/support/NamePattern.h"
#include "llvm/ADT/StringExtras.h"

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
  static const NamePattern Family(
      "^((sys|linux|asm|bits|net|netinet|arpa|ext)/|[a-z0-9]*intrin\\.h$)");
  const bool IsC = Spelling.ends_with(".h");
  return llvm::is_contained(llvm::split(IsC ? C : Cxx, ' '),
                            Spelling.drop_back(IsC ? 2 : 0)) ||
         Family.match(Spelling);
}

const IncludeResolver::Candidate *IncludeResolver::find(Name Spelling,
                                                        Name InFolder) {
  const auto [It, New] = Known.try_emplace({Spelling, InFolder});
  if (!New)
    return It->second;
  std::string Path = joinPath(InFolder->getName(), Spelling->getName());
  Cond Exists(!Files.locate(Path).empty());
  if (const auto Written = Build.Generated.find(Path);
      Written != Build.Generated.end())
    Exists |= Written->second.When;
  if (Exists.isFalse())
    return nullptr;
  const Resolution *Alone =
      &*Results.insert({{Always, HeaderKind::Project, Path}}).first;
  return It->second = &Candidates.emplace_back(
             Candidate{std::move(Path), Exists, Alone});
}

const Resolution *IncludeResolver::outside(Name Spelling) {
  const Resolution *&Result = Outside[Spelling];
  if (Result)
    return Result;
  HeaderKind Kind = HeaderKind::Absent;
  if (isSystemHeader(Spelling->getName()))
    Kind = HeaderKind::System;
  else if (findVendorHeader(Spelling->getName()))
    Kind = HeaderKind::Vendor;
  return Result = &*Results.insert({{Always, Kind, Spelling->getName().str()}})
                        .first;
}

const Resolution *IncludeResolver::resolve(Name Spelling, Name Beside,
                                           llvm::ArrayRef<Folder> Folders,
                                           Cond Given) {
  llvm::SmallMapVector<const Resolution *, Cond, 2> Choices;
  Cond Open = Always;
  const auto Search = [&](const Folder &F) {
    const Candidate *File = Open.isFalse() ? nullptr : find(Spelling, F.Path);
    const Cond Found =
        File ? Open & F.When & S.simplify(File->Exists, Given) : Never;
    if (Found.isFalse())
      return;
    Choices[File->Alone] |= Found;
    Open = S.possible(Open - Found, Given) ? Open - Found : Never;
  };
  if (Beside)
    Search({Always, Beside});
  llvm::for_each(Folders, Search);
  if (!Open.isFalse())
    Choices[outside(Spelling)] = Open;
  if (Choices.size() == 1)
    return Choices.front().first;
  Resolution Result;
  for (const auto &[Single, When] : Choices)
    Result.push_back({When, Single->front().Kind, Single->front().Path});
  return &*Results.insert(std::move(Result)).first;
}

} // namespace everyflag
