#include "checks/Context.h"
#include "model/index/sdk/ImplicitHeaders.h"

namespace everyflag {
namespace {

void report(Context &C, const SourceFile &File, const Token &At, uint32_t Arm,
            const Evidence &Proof, const llvm::Twine &What,
            llvm::StringRef Header) {
  Finding &F = C.report(Proof, {File, At},
                        What + " needs " + Header + ", which is not included " +
                            Proof.phrase());
  restOn(F, File, Arm);
  if (Proof.In != Proof.Unit->Root)
    F.Notes.push_back(
        {Proof.Unit->Root->File->place(0), "in the unit that starts here"});
}

bool checkBuiltIns(Context &C, IndexedBuild &Build, RuntimeHeaders &Headers,
                   const SourceFile &File) {
  if (Build.sdks()[Vendor::Amd].Compiles.isFalse())
    return false;
  for (const Token *At : builtInsIn(C.Subject, File)) {
    const uint32_t Arm = File.armAt(At->Offset);
    const std::string What =
        At->is(tok::identifier) ? "'" + At->text().str() + "'" : "a launch";
    const auto Proof = findUnitEvidence(
        Build, File, [&](const Compilation &Unit, const Visit &V) {
          return V.Arms[Arm] & Headers.whereWithout(*At, Unit);
        });
    if (Proof &&
        !C.dropIfUncertain({File, *At, What + " lacks its header"}, *Proof)) {
      report(C, File, *At, Arm, *Proof, What, "hip/hip_runtime.h");
      return true;
    }
  }
  return false;
}

void checkApi(Context &C, IndexedBuild &Build, RuntimeHeaders &Headers,
              const SourceFile &File) {
  std::set<std::tuple<uint32_t, Vendor, uint32_t>> Tried;
  for (const Mention &M : C.Subject.mentions(File)) {
    const Vendor Owner = M.Row->vendor();
    // The headers also declare a few names that are not the vendors' own.
    const llvm::StringRef Prefix = Owner == Vendor::Amd ? "hip" : "cuda";
    if ((M.Row->Library != "cudart" && M.Row->Library != "hip") ||
        !M.Row->Name.starts_with(Prefix) ||
        !llvm::is_contained({"function", "typedef"}, M.Row->Kind))
      continue;
    const Cond Meant = whereMeant(Build.Index, M);
    if (!Tried.emplace(M.Arm, Owner, Meant.literal()).second)
      continue;
    const auto Proof = findUnitEvidence(
        Build, File, [&](const Compilation &Unit, const Visit &V) {
          return V.Arms[M.Arm] & Meant & Headers.whereWithoutApi(Unit, Owner);
        });
    const Suspect S(File, *M.At, "'" + M.Row->Name + "' lacks its header");
    if (Proof && !C.dropIfUncertain(S, *Proof))
      C.verify(
          S, *Proof, undeclaredName({File, M}),
          [&C, &File, &M, Owner](const Evidence &Shown, const Answer &) {
            report(C, File, *M.At, M.Arm, Shown, "'" + M.Row->Name + "'",
                   Owner == Vendor::Amd ? "hip/hip_runtime.h"
                                        : "cuda_runtime.h");
          },
          causeOf(&File));
  }
}

void run(Context &C) {
  for (const auto &Build : C.Subject.Builds) {
    RuntimeHeaders Headers(*Build);
    C.forEachFile(*Build, [&](const SourceFile &File) {
      if (Build->Index.claims(&File) &&
          !checkBuiltIns(C, *Build, Headers, File))
        checkApi(C, *Build, Headers, File);
    });
  }
}

const Registration Registered({
    .Id = "missing-sdk-include",
    .Finds = "a name of the runtime whose header only nvcc includes by itself",
    .Details = R"(
nvcc includes cuda_runtime.h in each CUDA file. A HIP compiler does not include
hip_runtime.h, and a host compiler includes neither. So a kernel file that builds
with CUDA can fail with HIP, and a header that works in a .cu file can fail in a
.cpp file. Include the runtime's header wherever its names are used.

A unit that includes any header which is not read is left alone, since that
header may bring the runtime's.
)",
    .Bad = R"(
__global__ void clear(float *cells) { cells[threadIdx.x] = 0; }
)",
    .Good = R"(
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
__global__ void clear(float *cells) { cells[threadIdx.x] = 0; }
)",
    .Run = run,
    .AsksClang = true,
    .Sees = Directness::ForeignName,
});

} // namespace
} // namespace everyflag
