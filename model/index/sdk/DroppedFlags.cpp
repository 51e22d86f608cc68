#include "model/index/sdk/DroppedFlags.h"

#include "model/build/Builds.h"
#include "model/index/sdk/VersionedApi.h"
#include "model/logic/Witness.h"
#include "model/packages/Releases.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace everyflag {

/// Where the options that only \p Passed depends on are left alone.
static Cond leftAlone(Logic &L, Cond Passed, Cond Built) {
  const std::vector<VariableId> Needed = L.support(Built);
  Cond Result = Always;
  for (const VariableId Id : L.support(Passed))
    if (L.variable(Id).Kind == VariableKind::Option &&
        !llvm::is_contained(Needed, Id))
      Result &= L.atDefault(Id);
  return Result;
}

/// Whether the flag is passed in \p Example whatever the probes find, as long
/// as the unit is built.
static bool ignoresProbes(IndexedBuild &Build, Cond Built, Cond Passed,
                          const Witness &Example) {
  Logic &L = Build.Index.logic();
  for (const VariableId Id : L.support(Passed))
    if (!llvm::is_contained({VariableKind::Probe, VariableKind::Unknown},
                            L.variable(Id).Kind))
      Built &= L.equals(Id, L.valueIn(Example.Values, Id));
  return Build.compiling().implies(Built, Passed);
}

std::vector<DroppedFlag> findDroppedFlags(Project &Subject,
                                          IndexedBuild &Build) {
  llvm::MapVector<const ApiName *, DroppedFlag> Found;
  std::set<std::pair<uint32_t, uint32_t>> Tried;
  for (const Compilation &Unit : Build.Index.compilations()) {
    const Flags &Command = Unit.Start->Command;
    llvm::MapVector<const ApiName *, Cond> Given;
    for (const auto &[When, Flag] : Command.NvccOnly)
      for (const ApiName *Row : droppedIn(Flag))
        Given[Row] |= When;
    if (Given.empty() || !Subject.isWanted(*Unit.Root->File, Build))
      continue;
    for (const auto &[Row, Passed] : Given) {
      if (Found.contains(Row))
        continue;
      const Cond Built = Unit.When & (Command.Nvcc | Command.ThroughNvcc) &
                         whereGone(Build, *Row);
      const Cond When =
          Built & Passed & leftAlone(Build.Index.logic(), Passed, Built);
      const std::pair Key(When.literal(), Built.literal());
      if (Tried.contains(Key))
        continue;
      if (const auto Example = findWitness(Build.compiling(), When);
          Example && ignoresProbes(Build, Built, Passed, *Example))
        Found[Row] = {Row, &Unit, When};
      else
        Tried.insert(Key);
    }
  }
  const auto All = llvm::make_second_range(Found);
  return {All.begin(), All.end()};
}

Place findFlag(Tree &Files, const BuildModel &Build, const ApiName &Row) {
  StringRef Number = Row.Name;
  if (!Number.consume_front("sm_"))
    return findInBuild(Files, Build, Row.Name);
  const llvm::Regex Names(
      ("(sm_|compute_|(arch|sms)[^0-9]*(.*[^0-9.])?)" + Number + "([^0-9]|$)")
          .str(),
      llvm::Regex::IgnoreCase);
  std::vector<StringRef> Paths(Build.FilesRead.keys().begin(),
                               Build.FilesRead.keys().end());
  llvm::sort(Paths);
  for (const StringRef Path : Paths) {
    unsigned Line = 0;
    for (const StringRef Text : llvm::split(
             llvm::expectedToOptional(Files.read(Path)).value_or(""), '\n')) {
      ++Line;
      if (Names.match(Text.split('#').first))
        return {Path.str(), Line, static_cast<unsigned>(Text.find(Number) + 1)};
    }
  }
  return findInBuild(Files, Build, Number);
}

} // namespace everyflag
