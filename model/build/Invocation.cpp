#include "model/build/Invocation.h"

#include "model/build/Tree.h"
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

std::string Invocation::command(StringRef Folder) const {
  std::string Source = relativePath(Folder, llvm::sys::path::parent_path(File));
  if (Source.starts_with("-"))
    Source = "./" + Source;
  std::string Goal, Flags;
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
    return "make" + (Source == "." ? "" : " -C " + shellQuote(Source)) + Goal +
           Flags;
  return "d=$(mktemp -d) && cmake -S " + shellQuote(Source) + " -B \"$d\"" +
         Flags + " && cmake --build \"$d\"" +
         (Target.empty() ? "" : " --target " + shellQuote(Target));
}

} // namespace everyflag
