#include "checks/Context.h"
#include "model/index/suspects/DuplicateSymbols.h"

namespace everyflag {
namespace {

Suspect suspectOf(const DuplicateSuspect &S) {
  const Defined &D = S.Second.What;
  return {*D.File, *D.At, "'" + D.At->text() + "' can be defined twice"};
}

ClaimPtr claimOf(const Provider &P) {
  return strongDefinition({*P.What.File, *P.What.At});
}

void conclude(Context &C, const DuplicateSuspect &S, Evidence Proof,
              const Answer &Second) {
  Answer First =
      C.Clang.followUp(questionIn(*Proof.Build, *S.First.Way->Unit,
                                  Proof.Example.Values, claimOf(S.First)));
  if (First.Is == Verdict::Confirmed && First.Detail != Second.Detail)
    First = {{Verdict::Refuted, "the two are different symbols"}};
  if (!C.settle(suspectOf(S), First))
    return;
  const bool IsLinked = Proof.holds(S.In->IsProgram | S.In->IsShared);
  if (!IsLinked || S.In->Name != Proof.Unit->Target)
    Proof.Caveat = "if they are in an archive, only a program that needs both "
                   "objects fails";
  Proof.Target = S.In->Name;
  const Defined &Own = S.Second.What, &Other = S.First.What;
  Finding &F =
      C.report(Proof, {*Own.File, *Own.At},
               "'" + Own.At->text() + "' is defined twice " + Proof.phrase());
  if (!IsLinked)
    F.Reproduce.reset();
  restOn(F, *Own.File, Own.Arm);
  restOn(F, *Other.File, Other.Arm);
  if (Own.At != Other.At) {
    F.Notes.push_back({Other.File->place(Other.At->Offset), "and here"});
    return;
  }
  for (const Provider *Each : {&S.First, &S.Second})
    F.Notes.push_back({Each->Way->Unit->Root->File->place(0),
                       "this source includes the definition"});
}

void run(Context &C) {
  for (const auto &Build : C.Subject.Builds)
    for (const DuplicateSuspect &S : findDuplicateSuspects(C.Subject, *Build)) {
      const auto Example = findWitness(Build->compiling(), S.When);
      if (!Example)
        continue;
      const Evidence Proof{Build.get(), S.When, *Example, S.Second.Way->In,
                           S.Second.Way->Unit};
      if (!C.Changed && Example->Settings.empty())
        C.drop(suspectOf(S), DefaultConfiguration);
      else if (!C.dropIfUncertain(suspectOf(S), Proof))
        C.verify(
            suspectOf(S), Proof, claimOf(S.Second),
            [&C, S](Evidence Shown, const Answer &A) {
              conclude(C, S, std::move(Shown), A);
            },
            causeOf(S.First.What.File, S.Second.What.File));
    }
}

const Registration Registered({
    .Id = "duplicate-at-link",
    .Finds = "a function or a variable that two files of one target define",
    .Details = R"(
Each file compiles, and the linker then finds two definitions. It happens when a
function moves to the shared code and one back end keeps its copy, or when a
header gets a definition that is not `inline`. Remove one, or make it `inline`.

One of the two has to be built wherever the other is, so two back ends that the
build accepts together are not reported. It is a warning in an archive, since
only a program that needs both objects fails.
)",
    .Bad = R"(
// common.cpp, which is always built
int deviceCount() { return backend().count(); }
// hip.cpp, which is built with USE_HIP
int deviceCount() { return hipCount(); }
)",
    .Good = R"(
// common.cpp
int deviceCount() { return backend().count(); }
)",
    .Run = run,
    .AsksClang = true,
    .Breaks = Breakage::Linking,
    .Exemptions = {&DefaultConfiguration},
});

} // namespace
} // namespace everyflag
