#include "model/index/suspects/MisspeltVariables.h"

#include "model/build/BuildSystem.h"
#include "model/build/Spelling.h"
#include "model/index/Token.h"
#include "model/index/suspects/Slips.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag {

static bool setsAt(StringRef Text, size_t At) {
  const std::string Before = leadUpTo(Text, At).trim().rtrim("( ").lower();
  return Before == "set" || StringRef(Before).ends_with("option") ||
         StringRef(Before).ends_with("append");
}

/// If the change stops setting \p Name, the most alike of the variables that it
/// starts to set in that file.
static StringRef newNameOf(StringRef Name, const BuildModel &Build,
                           const Change &Edit) {
  StringRef Best;
  size_t Least = Name.size();
  for (const auto &[Path, Changed] : Edit) {
    const StringRef Old = Changed.OldText ? StringRef(*Changed.OldText) : "";
    if (!Build.FilesRead.contains(Path) ||
        llvm::none_of(placesOf(Old, Name),
                      [&](size_t At) { return setsAt(Old, At); }))
      continue;
    for (const auto &[Other, Where] : Build.Variables)
      if (const size_t Distance = Name.edit_distance_insensitive(Other);
          Where.File == Path && placesOf(Old, Other).empty() &&
          2 * Distance <= std::max(Name.size(), Other.size()) &&
          std::pair(Distance, Other) < std::pair(Least, Best)) {
        Best = Other;
        Least = Distance;
      }
  }
  return Best;
}

std::vector<MisspeltVariable> findMisspeltVariables(Tree &Files,
                                                    const BuildModel &Build,
                                                    const Change *Edit) {
  std::set<StringRef> Known;
  llvm::StringSet<> Vocabulary;
  for (const StringRef Name : Build.Variables.keys())
    if (Name.size() >= ShortestMisspelt &&
        !Build.LoneVariables.contains(Name.str())) {
      Known.insert(Name);
      Vocabulary.insert_range(wordsOf(Name));
    }
  std::vector<MisspeltVariable> Found;
  for (const auto &[Name, Use] : Build.LoneVariables) {
    // A package's module may set or read those that start with its name.
    if (Build.System->reservesVariable(Name) ||
        llvm::any_of(Build.Dependencies, [&](const Dependency &D) {
          std::string Prefix = D.Name + "_";
          std::ranges::replace(Prefix, '-', '_');
          return StringRef(Name).starts_with_insensitive(Prefix);
        }))
      continue;
    const auto Slip = llvm::find_if(Known, [&](StringRef Meant) {
      return Meant.size() <= Name.size() + 1 &&
             Name.size() <= Meant.size() + 1 &&
             isSlipFor(Name, Meant, Vocabulary, true);
    });
    const StringRef Meant = Slip != Known.end()  ? *Slip
                            : Edit && Use.IsRead ? newNameOf(Name, Build, *Edit)
                                                 : "";
    const auto At =
        Meant.empty() ? std::nullopt : findInCommand(Files, Use.Where, Name);
    // One that is only set may be a result for others, unless it is added to.
    if (At && (Use.IsRead || !placesOf(At->second, "APPEND").empty() ||
               (!placesOf(At->second, Meant).empty() &&
                At->second.rtrim().back() != '}')))
      Found.push_back({Name, Meant, {At->first, Use.When, Use.IsRead}});
  }
  return Found;
}

bool isKnownElsewhere(Tree &Files, const MisspeltVariable &Suspect) {
  // A word that its file has in other places too is meant.
  const std::string Own = textOf(Files, Suspect.Use.Where.File).lower();
  const std::vector<std::string> Right = wordsOf(Suspect.Meant);
  for (const std::string &Part : wordsOf(Suspect.Name))
    if (!llvm::is_contained(Right, Part) && !placesOf(Own, Part).empty())
      return true;
  return llvm::any_of(Files.files(), [&](StringRef Path) {
    const bool IsBuildCode = Path.ends_with(".txt") ||
                             Path.contains(".cmake") || Path.ends_with(".in");
    const StringRef Text = textOf(Files, Path);
    return llvm::any_of(placesOf(Text, Suspect.Name), [&](size_t At) {
      const StringRef Before = leadUpTo(Text, At);
      if (Before.ends_with("-D") || Before.ends_with("-D ") ||
          Text.substr(At + Suspect.Name.size()).starts_with("\":"))
        return true;
      return IsBuildCode && !Before.contains('#') &&
             setsAt(Text, At) == Suspect.Use.IsRead;
    });
  });
}

} // namespace everyflag
