#include "checks/port/Foreign.h"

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

std::optional<std::pair<const Mention *, Evidence>>
findForeignName(Context &C, IndexedBuild &Build, const SourceFile &File,
                llvm::function_ref<bool(const Mention &)> Wanted) {
  constexpr unsigned MaxParses = 2;
  unsigned Parses = 0;
  std::set<std::pair<uint32_t, Name>> Tried;
  for (const Mention &M : C.Subject.mentions(File)) {
    const Vendor Owner = M.Row->vendor();
    if (M.Row->Library.ends_with("ccl") || !Wanted(M) ||
        !Tried.emplace(M.Arm, M.At->Word).second ||
        !mayBeForeign(Build, File, M.Arm, Owner))
      continue;
    const Cond Plain = !whereAliased(Build.Index, M.At->Word);
    if (!Build.compiling().possible(Plain &
                                        Build.sdks()[otherThan(Owner)].used() &
                                        !Build.sdks()[Owner].Attached,
                                    Build.Index.compiled(&File, M.Arm)))
      continue;
    auto Proof = findUnitEvidence(
        Build, File, [&](const Compilation &Unit, const Visit &V) {
          return V.Arms[M.Arm] & Plain & foreignTo(Build, Unit, Owner);
        });
    if (!Proof || !Proof->Example.Certain)
      continue;
    if (++Parses > MaxParses)
      break;
    if (llvm::any_of(C.parse(*Proof).Errors, [&](const CompileError &E) {
          return E.File == File.Path &&
                 llvm::StringRef(E.Message).contains(M.Row->Name);
        }))
      return std::pair(&M, std::move(*Proof));
  }
  return std::nullopt;
}

} // namespace everyflag
