#include "checks/Context.h"
#include "model/logic/Describe.h"
#include "model/verify/Confirm.h"

namespace everyflag {
namespace {

void report(Context &C, IndexedBuild &Build, const ConfirmedUse &Proved) {
  constexpr size_t MaxNotes = 3;
  const UndeclaredUse &G = *Proved.Where;
  const SourceFile &File = *G.At->File;
  const Evidence Proof{&Build, G.Used - G.Declared, Proved.Example, G.At, G.In};
  const llvm::StringRef Word = G.What->Word->getName();
  Finding &F = C.report(
      Proved.Doubt.empty() ? Proof.severity() : Severity::Warning,
      File.place(Proved.Offset), G.What->Through.empty() ? Word.size() : 1,
      "'" + Word + "' is not declared " + Proof.phrase());
  Proof.describe(F);
  F.Subject = Word;
  if (const Declarer *First = G.Nearby.front(); First->File)
    F.Anchor = First->File->place(First->Offset);
  restOn(F, File, G.What->Arm);
  for (const Declarer *D : G.Nearby) {
    if (!D->File)
      continue;
    restOn(F, *D->File, D->Arm);
    if (F.Notes.size() < MaxNotes)
      F.Notes.push_back(
          {D->File->place(D->Offset),
           "declared only if " +
               (D->File->isConditional(D->Arm)
                    ? D->File->spellCondition(D->Arm)
                    : describe(Build.Index.Scope.S, G.Declared,
                               Build.Index.Scope.S.possible(G.Declared, G.Used)
                                   ? G.Used
                                   : Always))});
  }
  if (!G.What->Through.empty())
    F.Notes.push_back(
        {G.What->Through[0]->File->place(G.What->Through[0]->Offset),
         "used by this macro"});
  if (!Proved.Doubt.empty())
    F.Notes.push_back({F.Where, "unless " + Proved.Doubt +
                                    ", which is not read, declares it"});
}

/// Where the unit looks in vain for a header that the build writes at other
/// times.
Cond whereUnwritten(const IndexedBuild &Build, const Compilation &Unit) {
  Cond Result = Never;
  for (const Reached &R : Unit.visits())
    for (const Inclusion &I : R.In->Inclusions)
      if (I.Found->Kind == HeaderKind::Absent && !I.Found->When.isTrue() &&
          llvm::any_of(llvm::make_first_range(Build.Model.Generated),
                       [&](llvm::StringRef Path) {
                         return Path.ends_with("/" + I.Found->Path);
                       }))
        Result |= R.When & I.When;
  return Result;
}

/// Without its config header, all of a unit's features would seem to be off.
void dropBlindUnits(Context &C, const IndexedBuild &Build,
                    std::vector<UndeclaredUse> &Gaps) {
  llvm::DenseMap<const Compilation *, const Inclusion *> Lost;
  llvm::erase_if(Gaps, [&](const UndeclaredUse &G) {
    const auto [It, New] = Lost.try_emplace(G.In);
    if (New)
      It->second = C.Subject.unreadConfigHeader(*G.In);
    if (New && It->second)
      C.Skipped.push_back({{Build.Model.File},
                           "how this build writes " + It->second->Found->Path +
                               " is not known, so units that include it are "
                               "not checked for undeclared names"});
    return It->second != nullptr;
  });
  llvm::DenseMap<const Compilation *, Cond> Unwritten;
  for (UndeclaredUse &G : Gaps) {
    const auto [It, New] = Unwritten.try_emplace(G.In);
    if (New)
      It->second = whereUnwritten(Build, *G.In);
    G.Used &= !It->second;
  }
}

/// Whether a change reaches any place that the finding would name.
bool isAffected(const Project &Subject, const UndeclaredUse &G) {
  const auto Reaches = [&](const Declarer *D) {
    return D->File && Subject.isAffected(*D->File);
  };
  return Subject.isAffected(*G.At->File) || llvm::any_of(G.Nearby, Reaches) ||
         llvm::any_of(G.What->Through, Reaches);
}

void run(Context &C) {
  for (const auto &Build : C.Subject.Builds) {
    Confirmer Prover(
        *Build, C.Subject.names(),
        [&](size_t Count, llvm::function_ref<ParseInput(size_t)> Prepare) {
          return C.parse(Count, Prepare);
        });
    std::vector<UndeclaredUse> Gaps = findUndeclaredUses(
        Build->Index, C.Subject.names(), Build->compiling(), Build->plain(),
        [&](const SourceFile &File) { return C.Subject.isWanted(File); },
        [&](const Compilation &Unit) { return C.Subject.isInFocus(Unit); });
    llvm::erase_if(Gaps, [&](const UndeclaredUse &G) {
      return !C.Subject.isWanted(*G.At->File, *Build) ||
             !isAffected(C.Subject, G);
    });
    dropBlindUnits(C, *Build, Gaps);
    // If not all can be parsed: a member of an unknown class is the least
    // likely.
    std::ranges::stable_partition(Gaps, [](const UndeclaredUse &G) {
      return llvm::any_of(G.Nearby, [&](const Declarer *D) {
        return D->File == G.At->File || D->In != Scope::Class;
      });
    });
    // One missing declaration is one finding, however often the name is used.
    std::set<std::pair<Name, const Declarer *>> Reported;
    for (const ConfirmedUse &Proved : Prover.confirm(Gaps, C.Skipped))
      if (Reported
              .emplace(Proved.Where->What->Word, Proved.Where->Nearby.front())
              .second)
        report(C, *Build, Proved);
  }
}

const Registration Registered({
    .Id = "undeclared-in-branch",
    .Finds = "a variable, function, member, type, enumerator or macro that is "
             "used where its declaration is off",
    .Details = R"(
The use and the declaration are under different conditions, and some valid
configuration has the first without the second. It fails to compile for whoever
tries it first. Widen the declaration's guard, or narrow the use's.

Clang parses the file in that configuration and in the nearest one that has the
declaration. It is reported only if the error is in the first and not in the
second. It is a warning if it needs an unusual platform, an old SDK or a macro
defined by hand, or if a header that is not read could declare the name.
)",
    .Bad = R"(
#if USE_HIP
  auto kind = hipMemcpyDefault;
#endif
#if !USE_DRIVER_COPY
  copy(to, from, kind);
#endif
)",
    .Good = R"(
#if !USE_DRIVER_COPY
  auto kind = hipMemcpyDefault;
  copy(to, from, kind);
#endif
)",
    .Run = run,
});

} // namespace
} // namespace everyflag
