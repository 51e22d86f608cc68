#include "checks/Context.h"
#include "model/build/Builds.h"
#include "model/index/suspects/HostKernels.h"
#include "model/support/Invariant.h"

using llvm::StringRef;

namespace everyflag {
namespace {

constexpr Exemption GpuCompilerAsCxx{
    "gpu-compiler-as-cxx",
    "The build expects its user to name hipcc or nvcc as the C++ compiler, "
    "which then takes kernel code and its flags."};
constexpr Exemption HostThreadIndex{
    "host-thread-index", "The project declares `threadIdx` or `blockIdx` "
                         "itself, or includes device_launch_parameters.h, so a "
                         "host compiler can take code that only reads them."};
constexpr Exemption ProbedCompiler{
    "probed-compiler",
    "A Makefile passes the flag only after a shell command has given an "
    "unusual answer, and that command may have found the compiler to be nvcc."};

/// Looks for the fault where the given function says that a unit is compiled
/// for the host.
using OnHost = llvm::function_ref<Cond(const Compilation &)>;
using Search = llvm::function_ref<std::optional<Evidence>(OnHost)>;

/// Evidence that nothing excuses. If there is none, \p S is accounted for.
std::optional<Evidence> prove(Context &C, const Suspect &S,
                              const HostCompilers &Host, Search Find) {
  const auto Unexcused = [&](const Compilation &Unit) {
    return Host.whereRun(Unit) - Host.whereUserNamesGpuCompiler();
  };
  if (auto Proof = Find([&](const Compilation &Unit) {
        const Cond Here = Unexcused(Unit);
        return Here.isFalse() ? Never : Here - Host.whereUnread(Unit);
      }))
    return C.dropIfUncertain(S, *Proof) ? std::nullopt : Proof;
  if (const auto Proof = Find(Unexcused)) {
    if (C.dropIfUncertain(S, *Proof))
      return std::nullopt;
    const Uncertainties All = Host.unread(*Proof->Unit);
    const auto Cause = llvm::find_if(
        All, [&](const Uncertainty &U) { return Proof->holds(U.When); });
    // The solver may have given up on the first search.
    if (Cause != All.end())
      C.leaveOpen(S, Cause->Reason, Cause->Reached);
  } else if ((!S.File || C.isWatched(*S.File)) &&
             Find([&](const Compilation &Unit) {
               return Host.whereRun(Unit);
             })) {
    C.drop(S, GpuCompilerAsCxx);
  }
  return std::nullopt;
}

/// The units that are given one flag, and where.
using FlagUses = std::vector<std::pair<const Compilation *, Cond>>;

std::optional<Evidence>
findFlagOnHost(IndexedBuild &Build, const FlagUses &Uses, OnHost WhereOnHost) {
  Cond When = Never;
  for (const auto &[Unit, Passed] : Uses)
    When |= Passed & WhereOnHost(*Unit);
  const auto Example = findWitness(Build.compiling(), When);
  if (!Example)
    return std::nullopt;
  Evaluator Holds(Build.Index.logic(), Example->Values);
  const auto Use = llvm::find_if(Uses, [&](const auto &Each) {
    return Holds(Each.second) && Holds(WhereOnHost(*Each.first));
  });
  EVERYFLAG_INVARIANT(Use != Uses.end(),
                      "a witness of a union is in one of its parts");
  return Evidence{&Build, When, *Example, Use->first->Root, Use->first};
}

void checkFlags(Context &C, IndexedBuild &Build, const HostCompilers &Host) {
  std::map<StringRef, FlagUses> ByFlag;
  for (const Compilation &Unit : Build.Index.compilations())
    for (const auto &[Passed, Flag] : Unit.Start->Command.NvccOnly)
      if (const Cond Here =
              (Unit.When & Passed) - Unit.Start->Command.ThroughNvcc;
          C.Subject.isWanted(*Unit.Root->File) &&
          !(Here & Host.whereRun(Unit)).isFalse())
        ByFlag[StringRef(Flag).split('=').first].emplace_back(&Unit, Here);
  for (const auto &[Flag, Uses] : ByFlag) {
    const Suspect S(findInBuild(C.Subject.Code.Files, Build.Model, Flag),
                    "the host compiler is given " + Flag);
    const auto Proof = prove(C, S, Host, [&](OnHost Where) {
      return findFlagOnHost(Build, Uses, Where);
    });
    if (!Proof)
      continue;
    if (Build.Model.System->NamesCompilers &&
        !Proof->holds(usualValues(Build.Index.logic(), VariableKind::Probe))) {
      C.drop(S, ProbedCompiler);
      continue;
    }
    Finding &F = C.report(*Proof, {S.place(), Flag.size()},
                          "the host compiler is given nvcc's flag " + Flag +
                              " " + Proof->phrase());
    F.Notes.push_back(
        {{Proof->Unit->Root->File->place(0).File, 1}, "for this file"});
  }
}

void checkFile(Context &C, IndexedBuild &Build, const HostCompilers &Host,
               const SourceFile &File,
               std::set<const Compilation *> &Reported) {
  for (const auto &[Arm, Syntax] : kernelSyntaxIn(C.Subject, File)) {
    const Suspect S(File, *Syntax.At,
                    "this kernel code reaches the host compiler");
    const auto Find = [&](OnHost Where) {
      return findUnitEvidence(Build, File,
                              [&](const Compilation &Unit, const Visit &V) {
                                return V.Arms[Arm] & Where(Unit);
                              });
    };
    if (Syntax.IsDeclaredForHost) {
      if (C.isWatched(File) &&
          Find([&](const Compilation &Unit) { return Host.whereRun(Unit); }))
        C.drop(S, HostThreadIndex);
      continue;
    }
    const auto Proof = prove(C, S, Host, Find);
    if (!Proof)
      continue;
    if (!Reported.insert(Proof->Unit).second) {
      C.drop(S, SameCause);
      continue;
    }
    Finding &F =
        C.report(*Proof, {File, *Syntax.At}, S.That + " " + Proof->phrase());
    restOn(F, File, Arm);
    if (Proof->In != Proof->Unit->Root)
      F.Notes.push_back(
          {Proof->Unit->Root->File->place(0), "in the unit that starts here"});
  }
}

void run(Context &C) {
  for (const auto &Build : C.Subject.Builds) {
    const HostCompilers Host(*Build);
    checkFlags(C, *Build, Host);
    std::set<const Compilation *> Reported;
    for (const SourceFile *File :
         llvm::make_first_range(Build->Index.visitsByFile()))
      if (C.Subject.isWanted(*File) && Build->Index.claims(File))
        checkFile(C, *Build, Host, *File, Reported);
  }
}

const Registration Registered({
    .Id = "kernel-in-host-file",
    .Finds = "kernel syntax, or a flag of nvcc, that reaches the host compiler",
    .Details = R"(
A file with a kernel or a launch is compiled as plain C++, or a flag that only
nvcc knows is given to all languages of a target. Rename the file to .cu, set
its LANGUAGE, or put the flag under $<COMPILE_LANGUAGE:CUDA>.

A compiler launcher, a wrapper script or another package's target may hand the
file to a GPU compiler. These are not read, so such a case is listed under
`unchecked` instead.
)",
    .Bad = R"(
add_executable(smoke smoke.cpp)    # it holds fill<<<1, 64>>>(cells)
)",
    .Good = R"(
add_executable(smoke smoke.cu)
)",
    .Run = run,
    .Sees = Directness::WrongCompiler,
    .Exemptions = {&GpuCompilerAsCxx, &HostThreadIndex, &ProbedCompiler},
});

} // namespace
} // namespace everyflag
