#include "matrix/run/Probes.h"

#include "matrix/run/Process.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag {
namespace {

struct CacheEntry {
  StringRef Name, Help, Line;
};

std::vector<CacheEntry> entriesOf(StringRef Cache) {
  std::vector<CacheEntry> Result;
  StringRef Help;
  for (const StringRef Line : llvm::split(Cache, '\n'))
    if (Line.starts_with("//"))
      Help = Help.empty() ? Line.drop_front(2) : Help;
    else if (Line.contains('=') && !Line.starts_with("#"))
      Result.push_back({Line.split(':').first, std::exchange(Help, {}), Line});
  return Result;
}

/// Whether CMake sets this entry while it identifies the compilers.
bool describesCompilers(StringRef Name, llvm::ArrayRef<std::string> Languages) {
  return Name.consume_front("CMAKE_") &&
         (llvm::is_contained({"PLATFORM_INFO_INITIALIZED", "EXECUTABLE_FORMAT",
                              "UNAME", "AR", "RANLIB", "LINKER", "STRIP", "NM",
                              "OBJCOPY", "OBJDUMP", "READELF"},
                             Name) ||
          (llvm::is_contained(Languages, Name.split('_').first) &&
           (Name.split('_').second.starts_with("COMPILER") ||
            Name.ends_with("_ARCHITECTURES")) &&
           !Name.ends_with("LAUNCHER")));
}

/// The variables that a probe rests on, through other probes too.
void collectInputs(const Space &S, const std::string &Entry,
                   std::set<VariableId> &Out) {
  const auto It = S.Model.ProbeInputs.find(Entry);
  if (It == S.Model.ProbeInputs.end())
    return;
  for (const Cond Input : It->second)
    for (const VariableId Id : S.L.support(Input))
      if (Out.insert(Id).second)
        collectInputs(S, S.L.variable(Id).Name, Out);
}

std::string valuesOf(const Cell &C, const std::set<VariableId> &Ids) {
  std::string Result;
  for (const VariableId Id : Ids)
    if (const auto It = C.Values.find(Id); It != C.Values.end())
      Result += " " + std::to_string(Id) + "=" + std::to_string(It->second);
  return Result;
}

} // namespace

ProbeKeys::ProbeKeys(const Space &S, const Cell &C, StringRef Toolchain) {
  std::set<VariableId> ForCompilers;
  for (const Option &O : S.Model.Options)
    if (StringRef(O.Name).starts_with("CMAKE_"))
      ForCompilers.insert(O.Variables.begin(), O.Variables.end());
  for (const auto &[Entry, Inputs] : S.Model.ProbeInputs) {
    if (StringRef Name = Entry;
        Name.consume_front("CMAKE_") && Name.consume_back("_COMPILER")) {
      Languages.push_back(Name.str());
      collectInputs(S, Entry, ForCompilers);
      continue;
    }
    std::set<VariableId> Ids;
    collectInputs(S, Entry, Ids);
    // What could not be read may depend on any option.
    const bool Unknown =
        (Entry == PackageProbes && !S.Model.Unread.empty()) ||
        llvm::any_of(Ids, [&](VariableId Id) {
          return S.L.variable(Id).Kind == VariableKind::Unknown;
        });
    Checks[Entry] = Unknown ? "" : "\n" + Entry + valuesOf(C, Ids);
  }
  Compilers = S.Model.File + "\n" + Toolchain.str() + valuesOf(C, ForCompilers);
}

llvm::Expected<std::unique_lock<std::mutex>>
SharedProbes::seed(const ProbeKeys &Keys, const std::string &Folder) {
  std::unique_lock Reading(Guard);
  Results &Compilers = Known[Keys.Compilers];
  Reading.unlock();
  std::unique_lock First(Compilers.Probing);
  Reading.lock();
  if (Compilers.Files.empty())
    return First;
  std::string Cache;
  for (const auto &[Name, Line] : Compilers.Entries)
    Cache += Line + "\n";
  for (const auto &[Entry, Key] : Keys.Checks)
    if (!Key.empty())
      for (const auto &[Name, Line] : Known[Keys.Compilers + Key].Entries)
        Cache += Line + "\n";
  for (const auto &[Path, Text] : Compilers.Files)
    if (llvm::Error Problem = writeFile(Folder + Path, Text))
      return Problem;
  if (llvm::Error Problem = writeFile(Folder + "/CMakeCache.txt", Cache))
    return Problem;
  return std::unique_lock<std::mutex>();
}

void SharedProbes::learn(const ProbeKeys &Keys, const std::string &Folder) {
  const std::string Cache = textOf(Folder + "/CMakeCache.txt");
  const std::scoped_lock Writing(Guard);
  Results &Compilers = Known[Keys.Compilers];
  llvm::StringMap<StringRef> Version;
  for (const auto &[Name, Help, Line] : entriesOf(Cache)) {
    Version[Name] = Line.split('=').second;
    if (Compilers.Files.empty() && describesCompilers(Name, Keys.Languages))
      Compilers.Entries.emplace(Name, Line);
    if (!Help.starts_with("Test ") && !Help.starts_with("Have "))
      continue;
    auto It = Keys.Checks.find(Name.str());
    if (It == Keys.Checks.end())
      It = Keys.Checks.find(PackageProbes.str());
    if (It != Keys.Checks.end() && !It->second.empty())
      Known[Keys.Compilers + It->second].Entries.emplace(Name, Line);
  }
  if (!Compilers.Files.empty())
    return;
  std::vector<std::string> Names{"System"};
  for (const std::string &Language : Keys.Languages)
    Names.push_back(Language + "Compiler");
  for (const std::string &Name : Names) {
    const std::string Path =
        ("/CMakeFiles/" + Version["CMAKE_CACHE_MAJOR_VERSION"] + "." +
         Version["CMAKE_CACHE_MINOR_VERSION"] + "." +
         Version["CMAKE_CACHE_PATCH_VERSION"] + "/CMake" + Name + ".cmake")
            .str();
    if (std::string Text = textOf(Folder + Path); !Text.empty())
      Compilers.Files[Path] = std::move(Text);
  }
}

} // namespace everyflag
