#include "model/build/Builds.h"

#include "model/build/Reading.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace everyflag {

Place findInBuild(Tree &Files, const BuildModel &Build, StringRef Word) {
  std::vector<StringRef> Names(Build.FilesRead.keys().begin(),
                               Build.FilesRead.keys().end());
  llvm::sort(Names);
  for (const StringRef Name : Names) {
    unsigned Number = 0;
    for (const StringRef Line : llvm::split(
             llvm::expectedToOptional(Files.read(Name)).value_or(""), '\n')) {
      ++Number;
      if (const size_t At = Line.split('#').first.find(Word);
          At != StringRef::npos)
        return {Name.str(), Number, static_cast<unsigned>(At + 1)};
    }
  }
  return {Build.File, 1};
}

static const BuildSystem &systemToRead(StringRef File) {
  if (const BuildSystem *Known = buildSystemOf(File))
    return *Known;
  return **llvm::find_if(buildSystems(), [](const BuildSystem *System) {
    return System->TakesAnyFileName;
  });
}

llvm::Expected<BuildModel> readBuild(Tree &Files, StringRef File,
                                     const Pins &Pinned) {
  Survey Known;
  llvm::StringSet<> UnpinnedMacros;
  if (const auto Free = Pinned.empty() ? std::nullopt
                                       : llvm::expectedToOptional(
                                             readBuild(Files, File, {}))) {
    Known.Internal.insert_range(Free->Variables.keys());
    for (const Option &O : Free->Options)
      Known.Internal.erase(O.Name);
    for (const Unit &U : Free->Units)
      for (const Definition &D : U.Command->Definitions)
        if (!D.FromPackage)
          UnpinnedMacros.insert(D.Name);
  }
  const BuildSystem &System = systemToRead(File);
  // What a preset gives to a free string is one of its values.
  if (const auto Presets = llvm::expectedToOptional(
          System.presets(Files, path::parent_path(File))))
    for (const Pins &Each : llvm::make_second_range(*Presets))
      for (const auto &[Name, Text] : Each)
        if (!System.reservesVariable(Name) &&
            StringRef(Text).find_first_of("/;") == StringRef::npos)
          Known.Variables[Name].addWord(Text);
  auto Build = readTwice(Files, System, File, Pinned, std::move(Known),
                         [&](Reading &R) { System.read(R); });
  if (Build && !Build->Pinned.empty())
    Build->UnpinnedMacros = std::move(UnpinnedMacros);
  return Build;
}

static bool canBeTop(Tree &Files, StringRef File) {
  return buildSystemOf(File)->standsAlone(
      llvm::expectedToOptional(Files.read(File)).value_or(""),
      path::parent_path(File) == Files.root());
}

/// An example that pulls in the main project's build files would have all of
/// that project checked a second time.
static void dropBorrowedUnits(BuildModel &Build,
                              llvm::ArrayRef<BuildModel> Earlier) {
  const StringRef Folder = path::parent_path(Build.File);
  for (const BuildModel &Other : Earlier) {
    if (Other.System != Build.System ||
        llvm::none_of(Build.FilesRead.keys(), [&](StringRef File) {
          return Other.FilesRead.contains(File);
        }))
      continue;
    llvm::StringSet<> Targets;
    for (const Unit &U : Other.Units)
      Targets.insert(U.Target);
    llvm::erase_if(Build.Units, [&](const Unit &U) {
      return Targets.contains(U.Target) &&
             (Build.Generated.contains(U.File) || !isWithin(Folder, U.File));
    });
  }
}

/// The first build is the main one. A package at the root is that, rather than
/// an example below it or a Makefile for chores.
static void putPackageFirst(std::vector<BuildModel> &Builds, StringRef Root) {
  const auto Main = llvm::find_if(Builds, [&](const BuildModel &B) {
    return path::parent_path(B.File) == Root &&
           !(B.System->AlsoForChores && B.Units.empty());
  });
  if (Main != Builds.end() && Main->System->AlsoForPackaging)
    std::rotate(Builds.begin(), Main, Main + 1);
}

llvm::Expected<std::vector<BuildModel>>
readBuilds(Tree &Files, const Pins &Pinned,
           llvm::function_ref<bool(StringRef)> Wanted,
           std::vector<Unchecked> &Skipped, bool OnlyFirst) {
  std::vector<StringRef> Candidates;
  for (const std::string &File : Files.files())
    if (buildSystemOf(File) && Wanted(File))
      Candidates.emplace_back(File);
  const auto Rank = [](StringRef File) {
    return std::pair(llvm::find(buildSystems(), buildSystemOf(File)),
                     File.count('/'));
  };
  llvm::stable_sort(
      Candidates, [&](StringRef A, StringRef B) { return Rank(A) < Rank(B); });
  // Where only the first build is wanted, small ones are read to find the rest.
  constexpr uint64_t StepsToFind = 1000;
  const uint64_t MaxNestedEffort =
      Reading::EffortOfStep *
      (OnlyFirst ? StepsToFind : limit(Limit::NestedBuildSteps));
  uint64_t NestedEffort = 0;
  std::vector<BuildModel> Builds;
  for (const StringRef File : Candidates) {
    if (!canBeTop(Files, File) ||
        llvm::any_of(Builds, [&](const BuildModel &B) {
          return B.FilesRead.contains(File);
        }))
      continue;
    const bool IsNested = path::parent_path(File) != Files.root();
    if (OnlyFirst && NestedEffort > MaxNestedEffort) {
      Builds.emplace_back().File = File;
      continue;
    }
    if (IsNested && NestedEffort > MaxNestedEffort) {
      Skipped.push_back({{File.str()},
                         "the project has too many large builds to read this "
                         "one too; name it with --build",
                         Limit::NestedBuildSteps});
      continue;
    }
    auto Build = readBuild(Files, File, Pinned);
    if (Build && Build->System->AlsoForPackaging && Build->Units.empty()) {
      for (const Uncertainty &U : Build->Unread)
        if (U.touches(Facts::Sources))
          Skipped.push_back({U.Where, U.Reason, U.Reached});
    } else if (Build) {
      NestedEffort += IsNested || OnlyFirst ? Build->Effort : 0;

      dropBorrowedUnits(*Build, Builds);
      Builds.push_back(std::move(*Build));
    } else if (!IsNested && !buildSystemOf(File)->AlsoForPackaging) {
      return Build.takeError();
    } else {
      Skipped.push_back(
          {{File.str()},
           "this build is not read: " + llvm::toString(Build.takeError())});
    }
  }
  putPackageFirst(Builds, Files.root());
  return Builds;
}

} // namespace everyflag
