#include "model/build/Invocation.h"

#include "model/support/Tree.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag {

Settings settingsOf(const BuildModel &Build, const Configuration &Values) {
  Logic &L = *Build.Conditions;
  Settings Result(Build.Pinned.begin(), Build.Pinned.end());
  Evaluator Holds(L, Values);
  for (const Option &O : Build.Options)
    if (!llvm::all_of(O.Variables,
                      [&](VariableId Id) { return Holds(L.atDefault(Id)); }))
      Result.emplace_back(O.Name, spell(O, L, Values));
  return Result;
}

std::string shellQuote(StringRef Word) {
  if (!Word.empty() && llvm::all_of(Word, [](char C) {
        return llvm::isAlnum(C) || StringRef("_-+=.,/:@%").contains(C);
      }))
    return Word.str();
  return "'" + llvm::join(llvm::split(Word, '\''), "'\\''") + "'";
}

Settings takeMacros(const BuildModel &Build, Settings &Passed) {
  std::vector<std::string> Words;
  llvm::erase_if(Passed, [&](const auto &Each) {
    const bool IsMacro = Build.VariedMacros.contains(Each.first);
    if (IsMacro && !Each.second.empty())
      Words.push_back(shellQuote("-D" + Each.first + "=" + Each.second));
    return IsMacro;
  });
  const StringRef Names =
      Build.System == BuildSystem::CMake
          ? "CFLAGS CXXFLAGS CUDAFLAGS HIPFLAGS"
          : "CPPFLAGS NVCC_APPEND_FLAGS HIPCC_COMPILE_FLAGS_APPEND";
  Settings Result;
  if (!Words.empty())
    for (const StringRef Name : llvm::split(Names, ' '))
      Result.emplace_back(Name, llvm::join(Words, " "));
  return Result;
}

Invocation invocationOf(const BuildModel &Build, Settings Passed,
                        const std::string &Target) {
  Invocation Result{Build.System, Build.File, std::move(Passed), Target};
  if (const auto It = Build.Recorded.find(Target); It != Build.Recorded.end())
    Result.Recorded = It->second;
  Result.Environment = takeMacros(Build, Result.Passed);
  return Result;
}

static std::string replay(const RecordedCommand &Command,
                          const Settings &Macros, StringRef Folder) {
  std::vector<std::string> Words = Command.Words;
  for (const auto &[Name, Text] : Macros) {
    // nvcc takes each -U after all -D, whatever their order.
    llvm::erase_if(Words, [&](StringRef Word) {
      return (Word.consume_front("-D") || Word.consume_front("-U")) &&
             Word.split('=').first == Name;
    });
    if (!Text.empty())
      Words.push_back("-D" + Name + "=" + Text);
  }
  return "(cd " + shellQuote("./" + relativePath(Folder, Command.Folder)) +
         " && " + llvm::join(llvm::map_range(Words, shellQuote), " ") +
         " -o /dev/null)";
}

std::string Invocation::command(StringRef Folder) const {
  if (System == BuildSystem::Database)
    return replay(Recorded, Passed, Folder);
  std::string Source = relativePath(Folder, llvm::sys::path::parent_path(File));
  if (Source.starts_with("-"))
    Source = "./" + Source;
  std::string Goal, Flags, Prefix;
  for (const auto &[Name, Text] : Environment)
    Prefix += Name + "=" + shellQuote(Text) + " ";
  for (const auto &[Name, Text] : Passed)
    if (System == BuildSystem::Make && Name == MakeGoal)
      Goal = " " + shellQuote(Text);
    else
      Flags +=
          " " +
          shellQuote((llvm::Twine(System == BuildSystem::CMake ? "-D" : "") +
                      Name + "=" + Text)
                         .str());
  if (System == BuildSystem::Make)
    return Prefix + "make" +
           (Source == "." ? "" : " -C " + shellQuote(Source)) + Goal + Flags;
  return "d=$(mktemp -d) && " + Prefix + "cmake -S " + shellQuote(Source) +
         " -B \"$d\"" + Flags + " && cmake --build \"$d\"" +
         (Target.empty() ? "" : " --target " + shellQuote(Target));
}

} // namespace everyflag
