#include "tool/check/Gate.h"

#include "model/index/Project.h"

using llvm::StringRef;

namespace everyflag {

void countUnread(Workspace &Space, Project &Subject, Report &R) {
  const auto Name = [&](const Unchecked &U) {
    if (Space.isAskedAbout(U.Where.File))
      R.Skipped.insert(llvm::lower_bound(R.Skipped, U), U);
    ++R.Done.TotalArms;
  };
  for (const Unchecked &U : Space.Files.unreachable())
    // It is what lies in a folder that counts as vendored.
    if (Space.isWanted(U.Where.File + "/x"))
      Name(U);

  // The index has named the files that it found and could not take.
  std::set<StringRef> Refused;
  for (const Unchecked &U : Subject.Code.Skipped)
    if (fileTypeOf(U.Where.File) != FileType::Other)
      Refused.insert(U.Where.File);
  for (const SourceFile *File : Subject.Code.all())
    Refused.erase(File->Path);
  for (const StringRef File : Refused)
    R.Done.TotalArms +=
        Space.isWanted(File) && Subject.Code.damagedArms().lookup(File) == 0;

  bool IsAnyBuilt = false;
  for (const SourceFile *File : Subject.Code.all())
    IsAnyBuilt = IsAnyBuilt || Subject.isClaimed(*File);
  for (const std::string &File : Space.Files.files())
    if (fileTypeOf(File) != FileType::Other &&
        Space.Files.locate(File).empty() && Space.isWanted(File)) {
      Name({{File}, "this file cannot be opened"});
      Space.Files.noteConsulted(File);
    }
  // With no `#if` in them, unbuilt sources would pass as 0 arms of 0.
  R.Done.TotalArms += R.Done.TotalArms == 0 && !IsAnyBuilt;
}

std::string shortfallOf(const Workspace &Space, const Arguments &Args,
                        const Coverage &Done, bool HasChecks) {
  const unsigned Least =
      Args.MinChecked.value_or(Space.Saved.MinChecked.value_or(0));
  if (Least == 0)
    return "";
  const std::string Share = std::to_string(Least) + "%";
  const auto IsChecked = [&](StringRef File) {
    return fileTypeOf(File) != FileType::Other && Space.isAskedAbout(File) &&
           Space.isWanted(File);
  };
  if (!HasChecks || (llvm::none_of(Space.Files.files(), IsChecked) &&
                     llvm::none_of(Space.Paths, IsChecked)))
    return std::string(HasChecks ? "all sources are excluded"
                                 : "all checks are turned off") +
           ", and " + Share + " of the arms have to be checked";
  if (Done.settledArms() * 100 >= Done.TotalArms * Least)
    return "";
  return "only " + std::to_string(Done.settledArms() * 100 / Done.TotalArms) +
         "% of the arms are checked, and " + Share +
         " are required; --pedantic lists what was not read or is left open";
}

} // namespace everyflag
