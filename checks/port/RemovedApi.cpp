#include "checks/Context.h"
#include "model/index/sdk/VersionedApi.h"
#include "model/verify/Render.h"
#include "model/verify/ast/SdkReferences.h"

using llvm::StringRef;

namespace everyflag {
namespace {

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

void checkFile(Context &C, IndexedBuild &Build, const SourceFile &File) {
  std::map<std::pair<const Compilation *, Settings>, std::vector<Reference>>
      Parsed;
  std::set<const ApiName *> Reported;
  for (const Mention &M : findVersionedMentions(C.Subject, File)) {
    if (Reported.contains(M.Row))
      continue;
    const Cond Gone = whereGone(Build, *M.Row),
               Early = whereNotYet(Build, *M.Row);
    const auto Proof =
        findEvidence(Build, Build.compiling(), File, [&](const Visit &V) {
          return whereMeant(Build.Index, V, M) & (Gone | Early);
        });
    if (!Proof || !Proof->Example.Certain ||
        hangsOnOtherVersion(Build, Proof->In->Arms[M.Arm]))
      continue;
    if (M.Row->Kind == "field") {
      const auto [Fields, New] = Parsed.try_emplace(
          {Proof->Unit, settingsOf(Build.Model, Proof->Example.Values)});
      if (ParseInput Input = New ? inputOf(*Proof) : ParseInput();
          seesSdk(Input))
        Fields->second = C.extract<versionedFields>(std::move(Input));
      if (llvm::none_of(Fields->second, [&](const Reference &R) {
            return &R.row() == M.Row && R.File == File.Path &&
                   R.Offset == M.At->Offset;
          }))
        continue;
    }
    Reported.insert(M.Row);
    const bool TooOld = !Proof->holds(Gone);
    Finding &F = C.report(
        Proof->severity(), File, *M.At,
        describeLack(*M.Row, TooOld) +
            ", which the build accepts; test the version, or replace it");
    Proof->describe(F);
    restOn(F, File, M.Arm);
    if (TooOld)
      F.Reproduce.reset();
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
    .Shares = VendorWork,
});

} // namespace
} // namespace everyflag
