#include "checks/Context.h"
#include "checks/Repairs.h"
#include "model/build/BuildSystem.h"
#include "model/build/Linking.h"
#include "model/build/Unread.h"
#include "model/index/suspects/UnlinkedLibraries.h"

namespace everyflag {
namespace {

constexpr Exemption LinkedByPrograms{
    "linked-by-programs",
    "The call is in a shared library, and each program that uses it links "
    "what it needs."};

/// By target and library.
using ReportedTargets = std::set<std::pair<std::string, llvm::StringRef>>;

/// A link in all configurations must not break one that had no need of it.
bool isAlwaysThere(IndexedBuild &Build, const LinkSuspect &S,
                   llvm::StringRef Item) {
  const Cond There = Build.Model.System->whereLinkable(Build.Model, Item)
                         .value_or(S.When | links(*S.Linked, S.Library));
  return Build.compiling().implies(S.Linked->When & Build.plain(), There);
}

Suspect suspectOf(const IndexedBuild &Build, const LinkSuspect &S) {
  return {*S.FirstCall.File, std::vector{S.FirstCall.Offset},
          S.Linked->Name + " can lack " +
              Build.Model.System->linkItemFor(S.Library)};
}

/// \p Failing is the program whose link fails, if there is one.
void report(Context &C, Evidence Proof, const LinkSuspect &S,
            const Binary *Failing, const Answer &Call) {
  IndexedBuild &Build = *Proof.Build;
  if (!Failing)
    Proof.Caveat = "a shared library links all the same, and no program of "
                   "the project uses this one";
  else if (S.Unit->Target != S.Linked->Name &&
           !Build.Model.System->TargetsAreObjects)
    Proof.Caveat = "the linker takes from an archive only what is asked for";
  const SourceFile &File = *Build.Index.Scope.load(Call.File);
  const std::string Item = Build.Model.System->linkItemFor(S.Library);
  Finding &F = C.report(Proof, {File.place(Call.Offset), Call.Detail.size()},
                        "'" + Call.Detail + "' needs " + Item +
                            ", which is not linked " + Proof.phrase());
  F.Subject = S.Library;
  F.Anchor = S.Linked->Where;
  restOn(F, File, File.armAt(Call.Offset));
  F.Notes.push_back(
      {S.Linked->Where, S.Linked->Name + " is linked without it"});
  if (isAlwaysThere(Build, S, Item))
    F.Fix = linkTo(C.Subject.Code.Files, Build.Model, *S.Linked, Item);
  if (!Failing)
    F.Reproduce.reset();
}

/// False if it is dropped without a question.
bool examine(Context &C, IndexedBuild &Build, const LinkSuspect &S,
             const std::shared_ptr<ReportedTargets> &Reported) {
  // A shared library links all the same, and the fault shows in a program.
  const Binary *Failing = S.Linked;
  Cond When = S.When & S.Linked->IsProgram;
  if (!Build.compiling().possible(When))
    std::tie(Failing, When) =
        programBrokenBy(Build, *S.Linked, S.Library, S.When);
  if (!Failing && !whereUsed(Build.Model, *S.Linked).isFalse()) {
    C.drop(suspectOf(Build, S), LinkedByPrograms);
    return false;
  }
  When = Failing ? When : S.When;
  const auto Conclude = [&C, &Build, S, Failing, When,
                         Reported](const Answer &Call) {
    Evidence Proof{&Build, When, Call.Example, S.Unit->Root, S.Unit};
    Proof.From = Basis::Clang;
    Proof.Target = (Failing ? Failing : S.Linked)->Name;
    if (C.dropIfUncertain(suspectOf(Build, S), Proof))
      return;
    if (Reported->emplace(S.Unit->Target, S.Library).second)
      report(C, std::move(Proof), S, Failing, Call);
    else
      C.drop(suspectOf(Build, S), SameCause);
  };
  C.verify(suspectOf(Build, S),
           {.Build = &Build,
            .Unit = S.Unit,
            .Sought = calledLibrary(C.Subject, Build, *S.Unit, S.Library),
            .When = When,
            .Avoided = whereUnread(Build.Model, Facts::CompileCommand,
                                   &S.Unit->Start->Command),
            // Most functions of a header are never emitted.
            .Chance = S.Direct ? Odds::Fair : Odds::Long,
            .Cause = causeOf(S.Linked) + S.Library.str()},
           Conclude);
  return true;
}

void run(Context &C) {
  for (const auto &Build : C.Subject.Builds) {
    const auto Reported = std::make_shared<ReportedTargets>();
    // Whether a unit makes the call is one question, whatever it is linked
    // into.
    std::set<std::tuple<const Compilation *, llvm::StringRef, bool>> Asked;
    for (const LinkSuspect &S : findLinkSuspects(C.Subject, *Build)) {
      const std::tuple Key(S.Unit, S.Library,
                           Build->compiling().possible(S.When, Build->plain()));
      if (C.Subject.isInFocus(*S.Unit) && !Asked.contains(Key) &&
          examine(C, *Build, S, Reported))
        Asked.insert(Key);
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
    .AsksClang = true,
    .Breaks = Breakage::Linking,
    .Sees = Directness::UnlinkedLibrary,
    .Exemptions = {&LinkedByPrograms},
});

} // namespace
} // namespace everyflag
