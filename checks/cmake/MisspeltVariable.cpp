#include "checks/Context.h"
#include "model/index/suspects/MisspeltVariables.h"

namespace everyflag {
namespace {

constexpr Exemption KnownElsewhere{
    "known-elsewhere",
    "A script, a preset or a document passes the variable as it is spelt, "
    "build code that is not reached sets or reads it, or its odd word stands "
    "alone elsewhere in the file."};

void checkBuild(Context &C, IndexedBuild &Build) {
  Tree &Files = C.Subject.Code.Files;
  for (const MisspeltVariable &V : findMisspeltVariables(
           Files, Build.Model, C.Changed ? &C.Changed->Edit : nullptr)) {
    const auto Example = findWitness(Build.valid(), V.Use.When);
    if (!Example || Files.isVendored(V.Use.Where.File))
      continue;
    if (isKnownElsewhere(Files, V)) {
      C.drop({V.Use.Where, V.Name + " is misspelt"}, KnownElsewhere);
      continue;
    }
    Evidence Proof{&Build, V.Use.When, *Example, nullptr, nullptr};
    Proof.From = Basis::Heuristic;
    Finding &F =
        C.report(Proof, {V.Use.Where, V.Name.size()},
                 llvm::Twine("nothing ") + (V.Use.IsRead ? "sets " : "reads ") +
                     V.Name + "; did you mean " + V.Meant + "?");
    F.Reproduce.reset();
    F.Subject = V.Name;
    F.Notes.push_back({Build.Model.Variables.lookup(V.Meant),
                       (V.Meant + " is set here").str()});
  }
}

void run(Context &C) {
  for (const auto &Build : C.Subject.Builds)
    checkBuild(C, *Build);
}

const Registration Registered({
    .Id = "misspelt-variable",
    .Finds = "a CMake variable that is a slip for another one",
    .Details = R"(
CMake takes a variable that nothing sets as empty or false, and says nothing. So a
slip in one arm of an `if()` drops a source, a library or a whole back end there.

A variable is reported if it is one letter, or its case, away from one that the
build sets and reads, and if it is read and never set, or added to and never read.
With --staged or --since, so is one that the change renames elsewhere. It is a
warning, since a parent project may set or read it.
)",
    .Bad = R"(
set(DEMO_SOURCES main.cpp)
if(USE_HIP)
  list(APPEND DEMO_SOURCSE hip.cpp)
endif()
add_executable(demo ${DEMO_SOURCES})
)",
    .Good = R"(
set(DEMO_SOURCES main.cpp)
if(USE_HIP)
  list(APPEND DEMO_SOURCES hip.cpp)
endif()
add_executable(demo ${DEMO_SOURCES})
)",
    .Run = run,
    .Exemptions = {&KnownElsewhere},
});

} // namespace
} // namespace everyflag
