#include "model/build/Invocation.h"

#include "model/build/BuildSystem.h"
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
  Settings Result;
  if (!Words.empty())
    for (const StringRef Name : Build.System->MacroVariables)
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

std::string Invocation::command(StringRef Folder) const {
  return System->shellCommand(*this, Folder);
}

std::string Invocation::sourceFrom(StringRef Folder) const {
  const std::string Source =
      relativePath(Folder, llvm::sys::path::parent_path(File));
  return shellQuote(Source.starts_with("-") ? "./" + Source : Source);
}

std::string Invocation::environmentWords() const {
  std::string Result;
  for (const auto &[Name, Text] : Environment)
    Result += Name + "=" + shellQuote(Text) + " ";
  return Result;
}

std::string Invocation::optionWords() const {
  std::string Result;
  for (const auto &[Name, Text] : Passed)
    if (Name != System->GoalOption)
      Result +=
          " " + shellQuote(System->OptionPrefix.str() + Name + "=" + Text);
  return Result;
}

} // namespace everyflag
