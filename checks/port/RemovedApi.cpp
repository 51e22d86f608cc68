#include "checks/Context.h"
#include "model/index/sdk/VersionedApi.h"
#include "model/verify/Render.h"

using llvm::StringRef;

namespace everyflag {
namespace {

constexpr Exemption OtherVersionTest{
    "other-version-test",
    "The use is under a test of a number that may be the SDK's version by "
    "another name."};
constexpr Exemption NoSdkHeader{
    "no-sdk-header",
    "The unit includes no header of the SDK, so a member of that name is "
    "another struct's."};

std::string describeLack(const ApiName &Row, bool TooOld) {
  StringRef Owner = Row.Owner;
  Owner.consume_back("R0600");
  const std::string What =
      Row.Kind == "field" ? (Owner + "::" + Row.Name).str() : Row.Name.str();
  return "'" + What + "'" +
         (Row.Kind == "form" ? " with " + Owner.str() + " arguments" : "") +
         (TooOld ? " is not yet in " : " is gone from ") +
         sdkName(Row.vendor()).str() + " " +
         (TooOld ? Row.After : Row.Removed).str();
}

void report(Context &C, const SourceFile &File, const Mention &M,
            const Evidence &Proof) {
  const bool TooOld = !Proof.holds(whereGone(*Proof.Build, *M.Row));
  Finding &F = C.report(
      Proof, {File, *M.At},
      describeLack(*M.Row, TooOld) +
          ", which the build accepts; test the version, or replace it");
  restOn(F, File, M.Arm);
  if (TooOld)
    F.Reproduce.reset();
}

void checkFile(Context &C, IndexedBuild &Build, const SourceFile &File) {
  std::set<const ApiName *> Reported;
  for (const Mention &M : findVersionedMentions(C.Subject, File)) {
    const Suspect S(File, *M.At,
                    "an SDK that the build accepts lacks '" + M.Row->Name +
                        "'");
    if (Reported.contains(M.Row)) {
      C.drop(S, SameCause);
      continue;
    }
    const Cond Lacking = whereGone(Build, *M.Row) | whereNotYet(Build, *M.Row);
    const auto Proof =
        findEvidence(Build, Build.compiling(), File, [&](const Visit &V) {
          return whereMeant(Build.Index, V, M) & Lacking;
        });
    if (!Proof || C.dropIfUncertain(S, *Proof))
      continue;
    if (hangsOnOtherVersion(Build, Proof->In->Arms[M.Arm])) {
      C.drop(S, OtherVersionTest);
    } else if (M.Row->Kind != "field") {
      Reported.insert(M.Row);
      report(C, File, M, *Proof);
    } else if (!seesSdk(Build.Index, *Proof->Unit, Proof->Example.Values)) {
      C.drop(S, NoSdkHeader);
    } else {
      C.verify(
          S, *Proof, usedField(C.Subject.names(), {File, *M.At}, *M.Row),
          [&C, &File, M](const Evidence &Shown, const Answer &) {
            report(C, File, M, Shown);
          },
          causeOf(&File, M.Row));
    }
  }
}

void run(Context &C) {
  C.forEachFile([&](IndexedBuild &Build, const SourceFile &File) {
    checkFile(C, Build, File);
  });
}

const Registration Registered({
    .Id = "removed-api",
    .Finds = "a function, field or enumerator that is gone from an SDK version "
             "which the project accepts",
    .Details = R"(
The code builds with the SDK that its authors have, and fails for whoever
installs the current one. Use the replacement, put the old name under a test of
CUDART_VERSION or HIP_VERSION, or refuse the newer SDK in the build.

A name that came later is reported only against a minimum version that the build
states. The facts are from the headers of CUDA 11.8 to 13.1 and ROCm 5.2 to 6.2;
a name that they do not have is left alone.
)",
    .Bad = R"(
int clock = properties.memoryClockRate;
)",
    .Good = R"(
int clock = 0;
cudaDeviceGetAttribute(&clock, cudaDevAttrMemoryClockRate, device);
)",
    .Run = run,
    .AsksClang = true,
    .Sees = Directness::RemovedName,
    .Exemptions = {&OtherVersionTest, &NoSdkHeader},
});

} // namespace
} // namespace everyflag
