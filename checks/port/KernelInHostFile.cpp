#include "checks/Context.h"
#include "model/build/Builds.h"

using llvm::StringRef;

namespace everyflag {
namespace {

/// What no host compiler takes, by arm: a launch, or a function for the device
/// that asks for its thread. A kernel that is only declared is fine.
std::map<uint32_t, const Token *> kernelSyntaxIn(Project &Subject,
                                                 const SourceFile &File) {
  std::map<uint32_t, const Token *> Result;
  const llvm::ArrayRef<Token> Code = File.Code;
  const Token *Marker = nullptr;
  for (size_t I = 1; I + 2 < Code.size(); ++I) {
    const Token &T = Code[I];
    const uint32_t Offset = T.Offset;
    if (Code[I - 1].text() == "__global__" ||
        Code[I - 1].text() == "__device__")
      Marker = &Code[I - 1];
    if (T.is(tok::lessless) && !Code[I - 1].is(tok::kw_operator) &&
        File.Text.substr(Offset).starts_with("<<<"))
      Result.try_emplace(File.armAt(Offset), &T);
    else if (Marker && Code[I + 1].is(tok::period) &&
             llvm::is_contained({"threadIdx", "blockIdx"}, T.text()) &&
             !Subject.names().declares(T.Word) &&
             Subject.Code.definitionsOf(T.Word).empty() &&
             !Subject.Code.Words.hasSeen("device_launch_parameters"))
      Result.try_emplace(
          File.armAt(Offset),
          File.armAt(Marker->Offset) == File.armAt(Offset) ? Marker : &T);
  }
  return Result;
}

/// For each target, where nothing that was not read could change its compiler.
llvm::StringMap<Cond> plainTargets(IndexedBuild &Build) {
  llvm::StringMap<Cond> Result;
  Cond Named = Build.sdks().ExpectsHipcc;
  for (const Vendor V : {Vendor::Nvidia, Vendor::Amd})
    if (cxxMayBeCompilerOf(Build.Index.logic(), V))
      Named |= Build.sdks()[V].used() | Build.sdks()[V].Sought;
  for (const Unit &U : Build.Model.Units)
    Result[U.Target] = !Named;
  // Another package's target can bring flags, or a launcher, with it.
  for (const Binary &B : Build.Model.Binaries)
    if (Build.Model.System->LinksTargets)
      Result[B.Name] &= !whereUnread(
          Build.Model, Facts::Links | Facts::Compiler, nullptr, &B);
  return Result;
}

Cond onHost(const Compilation &Unit, const llvm::StringMap<Cond> &Plain) {
  const Flags &Command = Unit.Start->Command;
  return Plain.lookup(Unit.Target) -
         (Command.Nvcc | Command.Hipcc |
          whereTouched(Command.Unread, Facts::Compiler));
}

void checkFlags(Context &C, IndexedBuild &Build,
                const llvm::StringMap<Cond> &Plain) {
  std::map<StringRef, std::vector<std::pair<const Compilation *, Cond>>> Faults;
  for (const Compilation &Unit : Build.Index.compilations())
    for (const auto &[Passed, Flag] : Unit.Start->Command.NvccOnly)
      if (C.Subject.isWanted(*Unit.Root->File))
        Faults[StringRef(Flag).split('=').first].emplace_back(
            &Unit, (Unit.When & Passed & onHost(Unit, Plain)) -
                       Unit.Start->Command.ThroughNvcc);
  for (const auto &[Flag, Units] : Faults) {
    Cond When = Never;
    for (const auto &[Unit, Here] : Units)
      When |= Here;
    const auto Example = findWitness(Build.compiling(), When);
    if (!Example || !Example->Certain)
      continue;
    Evaluator Holds(Build.Index.logic(), Example->Values);
    const Compilation *Unit =
        llvm::find_if(Units, [&](auto &U) { return Holds(U.second); })->first;
    const Evidence Proof{&Build, When, *Example, Unit->Root, Unit};
    // The build may have asked the compiler whether it is nvcc.
    if (Build.Model.System->NamesCompilers &&
        !Proof.holds(usualValues(Build.Index.logic(), VariableKind::Probe)))
      continue;
    Finding &F = C.report(
        Proof,
        {findInBuild(C.Subject.Code.Files, Build.Model, Flag), Flag.size()},
        "the host compiler is given nvcc's flag " + Flag + " " +
            Proof.phrase());
    F.Notes.push_back({{Unit->Root->File->place(0).File, 1}, "for this file"});
  }
}

void run(Context &C) {
  for (const auto &Build : C.Subject.Builds) {
    const llvm::StringMap<Cond> Plain = plainTargets(*Build);
    checkFlags(C, *Build, Plain);
    std::set<const Compilation *> Reported;
    for (const SourceFile *File :
         llvm::make_first_range(Build->Index.visitsByFile())) {
      if (!C.Subject.isWanted(*File) || !Build->Index.claims(File))
        continue;
      for (const auto &[Arm, At] : kernelSyntaxIn(C.Subject, *File)) {
        const auto Proof = findUnitEvidence(
            *Build, *File, [&](const Compilation &Unit, const Visit &V) {
              return V.Arms[Arm] & onHost(Unit, Plain);
            });
        if (!Proof || !Proof->Example.Certain ||
            !Reported.insert(Proof->Unit).second)
          continue;
        Finding &F = C.report(*Proof, {*File, *At},
                              "this kernel code reaches the host compiler " +
                                  Proof->phrase());
        restOn(F, *File, Arm);
        if (Proof->In != Proof->Unit->Root)
          F.Notes.push_back({Proof->Unit->Root->File->place(0),
                             "in the unit that starts here"});
      }
    }
  }
}

const Registration Registered({
    .Id = "kernel-in-host-file",
    .Finds = "kernel syntax, or a flag of nvcc, that reaches the host compiler",
    .Details = R"(
A file with a kernel or a launch is compiled as plain C++, or a flag that only
nvcc knows is given to all languages of a target. Rename the file to .cu, set
its LANGUAGE, or put the flag under $<COMPILE_LANGUAGE:CUDA>.

A build is left alone if a launcher, a wrapper or another package's target may
hand the file to a GPU compiler, or if it expects hipcc as its C++ compiler.
)",
    .Bad = R"(
add_executable(smoke smoke.cpp)    # it holds fill<<<1, 64>>>(cells)
)",
    .Good = R"(
add_executable(smoke smoke.cu)
)",
    .Run = run,
    .Sees = Directness::WrongCompiler,
});

} // namespace
} // namespace everyflag
