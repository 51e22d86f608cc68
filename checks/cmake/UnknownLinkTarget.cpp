#include "checks/Context.h"
#include "model/build/Spelling.h"
#include "model/packages/Package.h"
#include "llvm/Support/Path.h"

namespace everyflag {
namespace {

constexpr Exemption DefinedElsewhere{
    "defined-elsewhere",
    "No configuration of this build defines the target, and a parent project "
    "or a package whose targets are not known may."};
constexpr Exemption FailedSearch{
    "failed-search", "The target is missing only where a search fails, which "
                     "is up to the machine and not to the options."};

/// The command that does not run, and the one that needs it.
using ReportedCauses = std::set<std::pair<Place, Place>>;

void checkTarget(Context &C, IndexedBuild &Build, const UndefinedTarget &T,
                 ReportedCauses &Reported) {
  Tree &Files = C.Subject.Code.Files;
  if (!Build.valid().possible(T.When) || Files.isVendored(T.Where.File))
    return;
  const auto Spelt = findInCommand(Files, T.Where, T.Name);
  const Place Where = Spelt ? Spelt->first : T.Where;
  const Suspect S(Where, "nothing may define " + T.Name);
  const bool IsTop =
      llvm::sys::path::parent_path(Build.Model.File) == Files.root();
  Cond When = T.When;
  if (T.Defined.File.empty() && T.Meant.empty())
    When = IsTop ? When - whereTouched(T.Unread, Facts::Links) : Never;
  if (!Build.valid().possible(When))
    return C.drop(S, DefinedElsewhere);
  const auto Example =
      findWitness(Build.valid(),
                  When & usualValues(Build.Index.logic(), VariableKind::Probe));
  if (!Example)
    return C.drop(S, FailedSearch);
  Evidence Proof{&Build, T.When, *Example, nullptr, nullptr};
  Proof.RestsOn = Facts::Links;
  Proof.AlsoUnread = T.Unread;
  if (C.dropIfUncertain(S, Proof))
    return;
  if (!T.Defined.File.empty() && !Reported.emplace(T.Defined, T.Where).second)
    return C.drop(S, SameCause);
  Proof.avoidUnread();
  const auto Linker = llvm::find_if(
      T.Linkers, [&](const Element &E) { return Proof.holds(E.When); });
  Proof.Target = Linker->Text;
  const Package *Owner = packageOfTarget(T.Name);
  Finding &F =
      C.report(Proof, {Where, T.Name.size()},
               T.Name + " is linked, but nothing defines it " + Proof.phrase() +
                   (!T.Meant.empty() ? "; did you mean " + T.Meant + "?"
                    : Owner && T.Defined.File.empty()
                        ? "; add find_package(" + Owner->Name + ")"
                        : ""));
  F.Subject = T.Name;
  F.Reproduce = invocationOf(Build.Model, F.Witness, Proof.Target);
  if (!T.Defined.File.empty())
    F.Notes.push_back({T.Defined, "it comes from this command, which does not "
                                  "run in that configuration"});
}

void run(Context &C) {
  for (const auto &Build : C.Subject.Builds) {
    ReportedCauses Reported;
    for (const UndefinedTarget &T : Build->Model.UndefinedTargets)
      checkTarget(C, *Build, T, Reported);
  }
}

const Registration Registered({
    .Id = "unknown-link-target",
    .Finds = "a Pkg::name target that is linked in a configuration where "
             "nothing defines it",
    .Details = R"(
CMake takes a name with `::` in it for a target, and refuses to generate the build
if there is none. That happens when a package is looked for under one option and
linked under another. Link the target only where it is found, or look for the
package wherever it is linked.

[The table of packages](../packages.md) says which package defines which target.
It is a warning if the configuration finds a package that is not in that table,
since that one may find the missing one in turn.
)",
    .Bad = R"(
if(USE_CUDA)
  find_package(CUDAToolkit REQUIRED)
endif()
if(USE_SPARSE)
  target_link_libraries(demo PRIVATE CUDA::cusparse)
endif()
)",
    .Good = R"(
if(USE_SPARSE AND USE_CUDA)
  target_link_libraries(demo PRIVATE CUDA::cusparse)
endif()
)",
    .Run = run,
    .Breaks = Breakage::Linking,
    .Sees = Directness::UnlinkedLibrary,
    .Exemptions = {&DefinedElsewhere, &FailedSearch},
});

} // namespace
} // namespace everyflag
