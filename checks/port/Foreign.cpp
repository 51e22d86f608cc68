#include "checks/port/Foreign.h"

#include "model/build/Unread.h"
#include "model/verify/Render.h"

namespace everyflag {

/// Where the user asks for the back end, and may name its compiler.
static Cond leftToUser(IndexedBuild &Build, Vendor Owner) {
  return Build.sdks().NeedsUsersCompiler |
         (cxxMayBeCompilerOf(Build.Index.logic(), Owner)
              ? Build.sdks()[Owner].Asked
              : Never);
}

Cond foreignTo(IndexedBuild &Build, const Compilation &Unit, Vendor Owner) {
  const Vendor Other = otherThan(Owner);
  // Naming a GPU compiler as CXX does not by itself choose its back end.
  const Cond Chosen = cxxMayBeCompilerOf(Build.Index.logic(), Other)
                          ? Build.sdks()[Other].Included
                          : Always;
  return (Build.sdks().only(Other, Unit.Target) & Chosen) -
         (whereUnread(Build.Model, Facts::SourceText) |
          leftToUser(Build, Owner));
}

bool mayBeForeign(IndexedBuild &Build, const SourceFile &File, uint32_t Arm,
                  Vendor Owner) {
  const SdkUse &Sdks = Build.sdks();
  return Build.compiling().possible(
      Sdks[otherThan(Owner)].used() -
          (Sdks[Owner].Attached | leftToUser(Build, Owner)),
      Build.Index.compiled(&File, Arm));
}

bool portsByAliases(const Sources &Code) {
  return llvm::any_of(Code.macros(), [](const auto &Entry) {
    const ApiName *Row = findApiName(Entry.first->getName());
    return Row && Row->Kind == "function";
  });
}

Suspect foreignSuspect(const SourceFile &File, const Mention &M) {
  return {File, *M.At,
          "'" + M.Row->Name + "' can reach the other vendor's build"};
}

/// Where \p Arm is built for the other vendor than \p Owner, within \p Plain.
static std::optional<Evidence> findForeignArm(IndexedBuild &Build,
                                              const SourceFile &File,
                                              uint32_t Arm, Vendor Owner,
                                              Cond Plain) {
  const SdkUse &Sdks = Build.sdks();
  if (!Build.compiling().possible((Plain & Sdks[otherThan(Owner)].used()) -
                                      Sdks[Owner].Attached,
                                  Build.Index.compiled(&File, Arm)))
    return std::nullopt;
  return findUnitEvidence(
      Build, File, [&](const Compilation &Unit, const Visit &V) {
        return V.Arms[Arm] & Plain & foreignTo(Build, Unit, Owner);
      });
}

void verifyForeignNames(
    Context &C, IndexedBuild &Build, const SourceFile &File,
    llvm::function_ref<bool(const Mention &)> Wanted,
    const std::function<void(const Mention &, Evidence)> &Report) {
  std::set<std::tuple<uint32_t, Name, uint32_t>> Asked;
  std::map<std::tuple<uint32_t, Vendor, uint32_t>, std::optional<Evidence>>
      ByArm;
  for (const Mention &M : C.Subject.mentions(File)) {
    const Vendor Owner = M.Row->vendor();
    // Both SDKs have some names of OpenGL's.
    if (M.Row->Library.ends_with("ccl") || M.Row->Counterpart == M.Row->Name ||
        !Wanted(M) || !mayBeForeign(Build, File, M.Arm, Owner))
      continue;
    const Cond Plain = whereMeant(Build.Index, M);
    if (!Asked.emplace(M.Arm, M.Word, Plain.literal()).second)
      continue;
    const auto [It, New] = ByArm.try_emplace({M.Arm, Owner, Plain.literal()});
    if (New)
      It->second = findForeignArm(Build, File, M.Arm, Owner, Plain);
    const std::optional<Evidence> &Proof = It->second;
    if (Proof && !C.dropIfUncertain(foreignSuspect(File, M), *Proof))
      C.verify(
          foreignSuspect(File, M), *Proof, undeclaredName({File, M}),
          [&M, Report](Evidence Shown, const Answer &) {
            Shown.doubtHeaders(unreadHeaders(Shown.Build->Index, *Shown.Unit,
                                             Shown.Example.Values),
                               M.At->text());
            Report(M, std::move(Shown));
          },
          causeOf(&File));
  }
}

} // namespace everyflag
