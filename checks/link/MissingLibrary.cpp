#include "checks/Context.h"
#include "checks/Repairs.h"
#include "model/build/Linking.h"
#include "model/index/suspects/UnlinkedLibraries.h"
#include "model/verify/ast/SdkReferences.h"

using llvm::StringRef;

namespace everyflag {
namespace {

/// A link in all configurations must not break one that had no need of it.
bool isAlwaysThere(IndexedBuild &Build, const LinkSuspect &S,
                   llvm::StringRef Item) {
  const Cond There = Build.Model.System->whereLinkable(Build.Model, Item)
                         .value_or(S.When | links(*S.Linked, S.Library));
  return Build.compiling().implies(S.Linked->When & Build.plain(), There);
}

/// False if the unit turns out not to need the library.
bool confirm(Context &C, IndexedBuild &Build, const LinkSuspect &S) {
  // A shared library links all the same, and the fault shows in a program.
  const Binary *Failing = S.Linked;
  Cond When = S.When & S.Linked->IsProgram;
  if (!Build.compiling().possible(When))
    std::tie(Failing, When) =
        programBrokenBy(Build, *S.Linked, S.Library, S.When);
  // A project may leave it to its programs to link what their library needs.
  if (!Failing)
    When = whereUsed(Build.Model, *S.Linked).isFalse() ? S.When : Never;
  auto Example = findWitness(Build.compiling(), When);
  if (!Example || !Example->Certain)
    return false;
  Compilation Named = *S.Unit;
  Named.Target = (Failing ? Failing : S.Linked)->Name;
  const Evidence Proof{&Build, When, *Example, S.Unit->Root, &Named};
  for (const Reference &Call : C.extract<emittedCalls>(inputOf(Proof, true))) {
    const SourceFile *File = Build.Index.Scope.load(Call.File);
    if (Call.row().Library != S.Library || !File ||
        !C.Subject.isWanted(*File) ||
        C.Subject.names().declares(C.Subject.Code.Words.name(Call.row().Name)))
      continue;
    // The linker takes from an archive only what is asked for.
    const bool Sure = Failing && (S.Unit->Target == S.Linked->Name ||
                                  Build.Model.System->TargetsAreObjects);
    Finding &F = C.report(Sure ? Proof.severity() : Severity::Warning,
                          File->place(Call.Offset), Call.row().Name.size(),
                          "'" + Call.row().Name + "' needs " +
                              Build.Model.System->linkItemFor(S.Library) +
                              ", which is not linked " + Proof.phrase());
    Proof.describe(F);
    F.Subject = S.Library;
    F.Anchor = S.Linked->Where;
    restOn(F, *File, File->armAt(Call.Offset));
    F.Notes.push_back(
        {S.Linked->Where, S.Linked->Name + " is linked without it"});
    if (const std::string Item = Build.Model.System->linkItemFor(S.Library);
        isAlwaysThere(Build, S, Item))
      F.Fix = linkTo(C.Subject.Code.Files, Build.Model, *S.Linked, Item);
    if (!Failing)
      F.Reproduce.reset();
    return true;
  }
  return false;
}

void run(Context &C) {
  constexpr unsigned MaxParsesOfBinary = 4, MaxParses = 24;
  for (const auto &Build : C.Subject.Builds) {
    std::map<std::pair<const Binary *, StringRef>, unsigned> Tried;
    std::set<std::pair<StringRef, StringRef>> Reported;
    unsigned Parses = 0;
    for (const LinkSuspect &S : findLinkSuspects(C.Subject, *Build)) {
      unsigned &Count = Tried[{S.Linked, S.Library}];
      if (!C.Subject.isInFocus(*S.Unit) ||
          Reported.contains({S.Unit->Target, S.Library}) ||
          ++Count > MaxParsesOfBinary)
        continue;
      if (++Parses > MaxParses) {
        C.Skipped.push_back({S.Linked->Where,
                             "there are too many targets that may lack a "
                             "library to check this one, and later ones"});
        break;
      }
      if (confirm(C, *Build, S)) {
        Reported.emplace(S.Unit->Target, S.Library);
        Count = MaxParsesOfBinary;
      }
    }
  }
}

const Registration Registered({
    .Id = "missing-link-library",
    .Finds = "a call of the runtime, the driver, NVML, NCCL or a math library "
             "in a target that does not link it",
    .Details = R"(
The code is compiled in more configurations than the library is linked in, or a
header makes the call in a target that only includes it. The link fails there.
Link the library wherever the call is compiled; a header-only library has to
pass it on to its users.

Clang confirms that the call is in code that the unit emits. A target is left
alone if it links a package that could bring the library, or if the project
loads the function itself. For a shared library that no program of the project
uses, or a call inside an archive, it is a warning.
)",
    .Bad = R"(
ifeq ($(FABRIC),1)
  LIBS += -lcuda    # but cuMemcpyAsync is called in every build
endif
)",
    .Good = R"(
LIBS += -lcuda
)",
    .Run = run,
    .Shares = VendorWork,
});

} // namespace
} // namespace everyflag
