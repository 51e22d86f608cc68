#include "checks/Context.h"
#include "checks/Repairs.h"
#include "model/build/Machine.h"
#include "model/build/SdkMove.h"
#include "model/index/sdk/DroppedFlags.h"
#include "model/index/sdk/VersionedApi.h"
#include "model/index/sdk/VersionedUses.h"
#include "model/packages/Releases.h"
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
constexpr Exemption OwnCopy{
    "own-copy", "The project has, fetches or looks for CCCL, hipCUB or NVTX, "
                "so its release need not be "
                "the one that the SDK has."};

/// As in "'cuCtxCreate' with 3 arguments".
std::string describeUse(const ApiName &Row) {
  std::string What = "'" + spellingOf(Row) + "'";
  if (Row.Kind == "form")
    return What + " with " + Row.Owner.str() +
           (Row.Owner == "1" ? " argument" : " arguments");
  if (Row.Kind == "constant")
    return What + " as a constant";
  if (Row.Kind != "argument")
    return What;
  StringRef Given = Row.Type.split('>').first;
  return (What + " with a " + (Given.consume_back("*") ? "pointer to a " : "") +
          Given + " as argument " + Row.Owner.split(':').second)
      .str();
}

std::string describeLack(const ApiName &Row, bool TooOld) {
  return (describeUse(Row) + (TooOld ? " is not yet in " : " is gone from ") +
          (Row.Library == "nccl" ? "NCCL" : sdkName(Row.vendor())) + " " +
          (TooOld ? Row.After : Row.Removed))
      .str();
}

std::optional<Edit> rename(const SourceFile &File, const VersionedUse &Use,
                           StringRef New) {
  if (!Use.Through.empty())
    return std::nullopt;
  if (Use.Row->Kind != "header")
    return replaceTokens(File, *Use.At, *Use.Last, New.str());
  const StringRef Old = File.Text.slice(Use.At->Offset, Use.In->End);
  return replaceTokens(File, *Use.At, *Use.Last,
                       Old.front() + New.str() + Old.back());
}

void report(Context &C, const SourceFile &File, const VersionedUse &Use,
            Evidence Proof) {
  const ApiName &Row = *Use.Row;
  const bool TooOld = !Proof.holds(whereGone(*Proof.Build, Row));
  const bool Moves = !C.MovesTo.empty();
  const auto Better = TooOld ? std::nullopt : replacementFor(Row);
  std::string Message = describeLack(Row, TooOld);
  if (Row.Library == "nccl") {
    Proof.Caveat = "it needs a release of NCCL that the users may not have";
    Message += ", which the test around it lets in; test for a later one";
  } else if (!Moves) {
    Message += ", which the build accepts; test the version, or replace it";
  } else if (Better) {
    Message += "; use " + Better->Text.str();
  }
  Context::Span At(File, *Use.At);
  if (Row.Kind == "header")
    At.Length = Use.In->End - Use.At->Offset;
  Finding &F = C.report(Proof, At, Message);
  restOn(F, File, Use.Arm);
  for (const MacroSite &Site : Use.Through)
    addNote(F, Site.File->place(Site.At->Begin), "through this macro");
  // Of what was not read, the use needs at most the choice of its back end.
  F.Near.LongShot.clear();
  // Whoever moves has to change each use.
  if (!Moves)
    F.Shares = {"removal of " + spellingOf(Row), FewFindings};
  if (!Use.Through.empty())
    F.Subject = Row.Name;
  if (Better && !Moves)
    F.Notes.push_back({F.Where, "in its place, use " + Better->Text.str()});
  if (Better && Moves && Better->IsRename)
    F.Fix = rename(File, Use, Better->Text);
  if (Row.Library == "nccl")
    F.Reproduce.reset();
}

/// With `--sdk`, only what belongs to the SDKs that it names.
bool isAskedAbout(const Context &C, const ApiName &Row) {
  return C.MovesTo.empty() ||
         (llvm::is_contained(C.MovesTo, Row.vendor()) && Row.Library != "nccl");
}

class UseCheck {
public:
  UseCheck(Context &C, VersionedUses &Uses, IndexedBuild &Build, Solver &Within)
      : C(C), Uses(Uses), Build(Build), Within(Within),
        Moves(!C.MovesTo.empty()) {}

  void checkFile(const SourceFile &File) {
    std::set<const ApiName *> Reported;
    for (const VersionedUse &Use : Uses.in(File)) {
      if (!isAskedAbout(C, *Use.Row))
        continue;
      const Suspect S(File, *Use.At,
                      "an SDK that the build accepts lacks '" + Use.Row->Name +
                          "'");
      // Whoever moves has to change each use, and not only to learn of one.
      if (Reported.contains(Use.Row) && !Moves) {
        C.drop(S, SameCause);
        continue;
      }
      const std::optional<Evidence> Proof = prove(S, File, Use);
      if (!Proof)
        continue;
      if (!Use.needsTypes()) {
        Reported.insert(Use.Row);
        report(C, File, Use, *Proof);
      } else if (!seesSdk(Build.Index, *Proof->Unit, Proof->Example.Values)) {
        C.drop(S, NoSdkHeader);
      } else {
        C.verify(
            S, *Proof, usedAs({File, Use}, *Use.Row),
            [&C = C, &File, Use](const Evidence &Shown, const Answer &) {
              report(C, File, Use, Shown);
            },
            Moves ? "" : causeOf(&File, Use.Row));
      }
    }
  }

private:
  std::optional<Evidence> find(const SourceFile &File, const VersionedUse &Use,
                               Cond Counts) {
    const ApiName &Row = *Use.Row;
    const Cond InUse =
        Moves && !Build.Index.claims(&File) ? Always : whereInUse(Build, Row);
    return findEvidence(Build, Within, File, [&](const Visit &V) {
      const Cond Here =
          Counts & (Row.Kind == "header" ? whereIncludesSdk(V, *Use.In)
                                         : V.Arms[Use.Arm]);
      return Here & InUse &
             (whereGone(Build, Row) | whereNotYet(Build, Row, Here));
    });
  }

  /// Evidence that nothing excuses.
  std::optional<Evidence> prove(const Suspect &S, const SourceFile &File,
                                const VersionedUse &Use) {
    const ApiName &Row = *Use.Row;
    // Most names that came late are older than all that the build accepts.
    if (Row.Removed.empty() && Row.Library != "nccl" &&
        !Build.valid().possible(whereNotYet(Build, Row, Always)))
      return std::nullopt;
    const Cond Counts = Uses.whereCounts(Build.Index, Use);
    std::optional<Evidence> Proof = find(File, Use, Counts);
    if (!Proof)
      return std::nullopt;
    const Cond BackEnd = Proof->Example.Certain
                             ? Always
                             : backEndAsIn(Build, *Proof->Unit, Row.vendor(),
                                           Proof->When, Proof->Example.Values);
    Evidence OnBackEnd = *Proof;
    OnBackEnd.When |= !BackEnd;
    const bool Excused = !BackEnd.isTrue() && !OnBackEnd.needsUnknown() &&
                         Proof->holds(Build.noSwitches());
    if (!Moves && !Excused && C.dropIfUncertain(S, *Proof))
      return std::nullopt;
    if (hangsOnOtherVersion(Build, Row, Proof->In->Arms[Use.Arm] & Counts,
                            Proof->Example.Values, BackEnd, Moves)) {
      C.drop(S, OtherVersionTest);
      return std::nullopt;
    }
    const auto [It, New] = OwnCopies.try_emplace(Row.Library);
    if (New)
      It->second = mayBringOwnCopy(Build, Row);
    if (It->second && (!Moves || Row.Removed.empty())) {
      C.drop(S, OwnCopy);
      return std::nullopt;
    }
    if (It->second)
      Proof->Caveat =
          "the build may use a copy of the library that is not the SDK's";
    return Proof;
  }

  Context &C;
  VersionedUses &Uses;
  IndexedBuild &Build;
  Solver &Within;
  bool Moves;
  llvm::StringMap<bool> OwnCopies;
};

/// A list of architectures is one fault.
void checkFlags(Context &C, IndexedBuild &Build) {
  Finding *First = nullptr;
  for (const auto &[Row, Unit, When] : findDroppedFlags(C.Subject, Build)) {
    const auto Example = findWitness(Build.compiling(), When);
    if (!Example || !isAskedAbout(C, *Row))
      continue;
    const Place Where = findFlag(C.Subject.Code.Files, Build.Model, *Row);
    if (First && C.MovesTo.empty()) {
      addNote(*First, Where, describeLack(*Row, false) + " too");
      continue;
    }
    Evidence Proof{&Build, When, *Example, Unit->Root, Unit};
    Proof.Caveat = "the user may pass other flags";
    if (C.dropIfUncertain({Where, "nvcc is given " + Row->Name}, Proof))
      continue;
    First = &C.report(Proof, {Where, 1},
                      describeLack(*Row, false) + ", and nvcc is given it " +
                          Proof.phrase());
    First->Subject = Row->Name;
    if (C.MovesTo.empty())
      First->Shares = {"removed flags"};
  }
}

/// The `#error`s that stop each build with the SDK at the release asked for.
std::vector<const ErrorDirective *> stopsOf(IndexedBuild &Build, Vendor V) {
  Logic &L = Build.Index.logic();
  std::vector<const ErrorDirective *> Result;
  for (const ErrorDirective &Stop : Build.errorDirectives())
    if (const Cond Used = Build.sdks()[V].used() & Build.noSwitches();
        llvm::is_contained(L.support(Stop.When), sdkVersion(L, V)) &&
        Build.Index.Scope.S.possible(Stop.When, Used & Build.plain()) &&
        !Build.compiling().possible(Used))
      Result.push_back(&Stop);
  return Result;
}

/// True if an `#error` is among them.
bool reportRefusals(Context &C, IndexedBuild &Build) {
  bool Stops = false;
  for (const Vendor V : C.MovesTo) {
    const auto Report = [&](Context::Span At) {
      C.report(Basis::Heuristic, std::move(At),
               "this refuses the release of " + sdkName(V) +
                   "; the other findings are those that show without it")
          .Build = Build.Model.File;
    };
    if (const Constraint *Refusal = liftedRefusal(Build.Model, V))
      Report({Refusal->Where, 1});
    for (const ErrorDirective *Stop : stopsOf(Build, V)) {
      Report({*Stop->File, *Stop->At});
      Stops = true;
    }
  }
  return Stops;
}

void run(Context &C) {
  VersionedUses Uses(C.Subject);
  for (const auto &Build : C.Subject.Builds) {
    UseCheck Each(C, Uses, *Build,
                  reportRefusals(C, *Build) ? Build->Index.Scope.S
                                            : Build->compiling());
    C.forEachFile(*Build,
                  [&](const SourceFile &File) { Each.checkFile(File); });
    checkFlags(C, *Build);
  }
}

const Registration Registered({
    .Id = "removed-api",
    .Finds = "a name, a form of a call or a flag that is gone from an SDK "
             "version which the project accepts",
    .Details = R"(
The code builds with the SDK that its authors have, and fails for whoever
installs the current one. Use the replacement, put the old name under a test of
CUDART_VERSION or HIP_VERSION, or refuse the newer SDK in the build.

It knows the functions, fields and enumerators of the runtimes and libraries;
how many arguments a call takes, and where a number became a struct; the names
and headers of Thrust, CUB, libcu++, rocThrust and hipCUB; that warpSize is no
constant in ROCm 7; and the architectures that nvcc dropped.

A name that came later is reported only against a minimum version that the build
states or, for NCCL, that the #if around it states. The facts are from the
headers of CUDA 11.0 to 13.2, ROCm 5.2 to 7.2 and NCCL 2.3 to 2.32; a name that
they do not have is left alone.

`everyflag check --sdk=cuda:13` lists every use to change for one release.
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
    .HoldsOutsideBuild = true,
    .Exemptions = {&OtherVersionTest, &NoSdkHeader, &OwnCopy},
});

} // namespace
} // namespace everyflag
