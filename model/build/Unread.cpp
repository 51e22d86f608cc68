#include "model/build/Unread.h"

namespace everyflag {

Uncertainties unreadFor(const BuildModel &Build, Facts Needed,
                        const Flags *Command, const Binary *Linked) {
  Uncertainties All{{{Build.File},
                     "hipify runs in a way that is not followed",
                     Facts::SourceText,
                     Build.UnreadTranslation}};
  for (const auto &[When, Where] : Build.UnreadSources)
    All.push_back({Where, "a source that is compiled here is not read",
                   Facts::Sources, When});
  if (Command)
    All.push_back({{Build.File},
                   "some flags of the compile command are not known",
                   Facts::CompileCommand,
                   Command->Incomplete});
  if (Linked)
    All.push_back({Linked->Where, "some of what is linked here is not known",
                   Facts::Links, Linked->Incomplete});
  llvm::erase_if(All, [&](const Uncertainty &U) {
    return !U.touches(Needed) || U.When.isFalse();
  });
  return All;
}

Cond whereUnread(const BuildModel &Build, Facts Needed, const Flags *Command,
                 const Binary *Linked) {
  return whereTouched(unreadFor(Build, Needed, Command, Linked), Needed);
}

Uncertainties unreadFor(const BuildModel &, const UnfoundImport &Import) {
  return {{Import.Config, "another package that the config finds may bring it",
           Facts::Packages, Import.Doubt}};
}

} // namespace everyflag
