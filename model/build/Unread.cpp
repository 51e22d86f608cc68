#include "model/build/Unread.h"

namespace everyflag {

static void copyTouching(Uncertainties &To, const Uncertainties &From,
                         Facts Needed) {
  llvm::copy_if(From, std::back_inserter(To), [&](const Uncertainty &U) {
    return U.touches(Needed) && !U.When.isFalse();
  });
}

static Cond whereBuildIsUnread(const BuildModel &Build, Facts Needed) {
  Cond Result = Never;
  for (const auto [Bit, When] : llvm::enumerate(Build.UnreadByFact))
    if ((llvm::to_underlying(Needed) >> Bit) % 2 == 1)
      Result |= When;
  return Result;
}

Uncertainties unreadFor(const BuildModel &Build, Facts Needed,
                        const Flags *Command, const Binary *Linked) {
  Uncertainties All;
  if (!whereBuildIsUnread(Build, Needed).isFalse())
    copyTouching(All, Build.Unread, Needed);
  if (Command)
    copyTouching(All, Command->Unread, Needed);
  if (Linked)
    copyTouching(All, Linked->Unread, Needed);
  return All;
}

Cond whereUnread(const BuildModel &Build, Facts Needed, const Flags *Command,
                 const Binary *Linked) {
  return whereBuildIsUnread(Build, Needed) |
         (Command ? whereTouched(Command->Unread, Needed) : Never) |
         (Linked ? whereTouched(Linked->Unread, Needed) : Never);
}

Uncertainties unreadFor(const BuildModel &Build, const UnfoundImport &Import) {
  Uncertainties All = unreadFor(Build, Facts::Packages);
  copyTouching(All, Import.Unread, Facts::Packages);
  return All;
}

std::vector<Unchecked> listedAsUnchecked(const BuildModel &Build) {
  std::vector<Unchecked> Result;
  Result.reserve(Build.Unread.size());
  for (const Uncertainty &U : Build.Unread)
    Result.push_back({U.Where, U.Reason, U.Reached});
  return Result;
}

} // namespace everyflag
