#include "checks/Context.h"
#include "model/build/BuildSystem.h"
#include "model/build/Unread.h"
#include "model/index/suspects/StrayNames.h"
#include "model/logic/Describe.h"
#include "model/verify/Render.h"
#include "model/verify/SymbolSource.h"

namespace everyflag {
namespace {

/// A file or an arm that is off is one fault, however much it defines.
using ReportedArms = std::set<std::pair<const SourceFile *, uint32_t>>;

constexpr Facts OtherDefinitions = Facts::Sources | Facts::SourceText;

Suspect suspectOf(const UndefinedSuspect &S) {
  Suspect Result(*S.Way->In->File, *S.Use,
                 "'" + S.Use->text() + "' can lack its definition");
  for (const Provider &P : S.Providers)
    Result.DecidedBy.emplace_back(P.What.File, P.What.Arm);
  return Result;
}

/// A source that a tool makes from a file of the same stem has that file's
/// names.
bool mayDefine(Tree &Files, const Uncertainty &Unread, llvm::StringRef Word) {
  const llvm::StringRef Stem =
      llvm::StringRef(Unread.AbsentSource).rsplit('.').first;
  const auto Input = llvm::find_if(Files.files(), [&](llvm::StringRef Path) {
    return !Stem.empty() && Path.consume_front(Stem) && Path.starts_with(".");
  });
  return Input == Files.files().end() ||
         llvm::expectedToOptional(Files.read(*Input))
             .value_or(Word)
             .contains(Word);
}

/// Sources that are not read may define anything. So may a library from outside
/// that is named like the symbol, or that stands where the project's own C code
/// is off.
std::optional<std::string> unreadDefiner(Evidence &Proof,
                                         const UndefinedSuspect &S, bool IsC) {
  for (const Uncertainty &U : unreadFor(Proof.Build->Model, OtherDefinitions)) {
    if (!Proof.holds(U.When))
      continue;
    if (mayDefine(Proof.Build->Index.project().Files, U, S.Use->text()))
      return U.Reason;
    Proof.AlsoUnread.push_back(U);
  }
  if (!IsC)
    return std::nullopt;
  const SourceIndex &Index = Proof.Build->Index;
  const auto Near =
      findNearest(Proof.Build->compiling(), S.Providers.front().when(),
                  Proof.Example.Values);
  const std::vector<std::string> BesideOwn =
      unreadHeaders(Index, *Proof.Unit, Near.value_or(Proof.Example.Values));
  for (const std::string &Header :
       unreadHeaders(Index, *Proof.Unit, Proof.Example.Values))
    if (!llvm::is_contained(BesideOwn, Header) ||
        isNamedAfter(S.Use->text(), Header))
      return "the library of " + Header + ", which is not read, may define it";
  return std::nullopt;
}

std::string whyOff(const Evidence &Proof, const Provider &Off) {
  if (Off.Lost == Loss::NotBuilt)
    return "defined in a file that no target builds";
  if (Off.Lost == Loss::OtherParameters)
    return "defined with other parameters than it is declared with";
  if (Proof.holds(Off.when()))
    return "defined in " + Off.Way->Unit->Target + ", which is not linked then";
  if (!Proof.holds(Off.Way->When))
    return "defined in a file that is built only if " +
           describe(Proof.Build->valid(), Off.Way->When);
  return "defined only if " + Off.What.File->spellCondition(Off.What.Arm);
}

void report(Context &C, Evidence Proof, const UndefinedSuspect &S,
            const Provider &Off) {
  const bool InProgram = S.Linked && Proof.holds(S.Linked->IsProgram);
  if (Off.Lost == Loss::NotBuilt)
    Proof.Caveat = "the build may get that file in a way that is not read";
  else if (!InProgram || (S.Way->Unit->Target != S.Linked->Name &&
                          !Proof.Build->Model.System->TargetsAreObjects))
    Proof.Caveat = "the use is in a library, so only a program that needs "
                   "that part of it fails";
  const SourceFile &File = *S.Way->In->File, &Home = *Off.What.File;
  Finding &F =
      C.report(Proof, {File, *S.Use},
               "'" + S.Use->text() + "' has no definition " + Proof.phrase());
  if (!InProgram)
    F.Reproduce.reset();
  if (!InProgram && S.Linked && !Proof.holds(S.Linked->IsShared) &&
      F.Witness.empty())
    F.Near.LongShot = "no program of the project links this archive, and its "
                      "users may have to define the name";
  restOn(F, File, File.armAt(S.Use->Offset));
  if (Off.Lost == Loss::Removed) {
    F.Anchor = S.Declared->File->place(S.Declared->Offset);
    F.Notes.push_back(
        {*F.Anchor, "declared here, and no longer defined in " +
                        relativePath(C.Subject.Code.Files.root(), Home.Path)});
    return;
  }
  restOn(F, Home, Off.What.Arm);
  const Defined &First = S.Providers.front().What;
  F.Anchor = First.Arm ? First.File->place(First.File->opener(First.Arm).Begin)
                       : Place{First.File->place(0).File};
  F.Notes.push_back({Home.place(Off.What.At->Offset), whyOff(Proof, Off)});
}

/// \p Needed confirms that the unit's object file needs the symbol.
void conclude(Context &C, IndexedBuild &Build, const UndefinedSuspect &S,
              const Answer &Needed, ReportedArms &Reported) {
  const Defined &First = S.Providers.front().What;
  if (Reported.contains({First.File, First.Arm}))
    return C.drop(suspectOf(S), SameCause);
  Evidence Proof{&Build, S.When, Needed.Example, S.Way->In, S.Way->Unit};
  Proof.From = Basis::Clang;
  Proof.Target = S.Linked ? S.Linked->Name : "";
  if (Proof.needsUnknown())
    return C.drop(suspectOf(S), NeedsUnknown);
  if (const auto Unread =
          unreadDefiner(Proof, S, Needed.Detail == S.Use->text()))
    return C.leaveOpen(suspectOf(S), *Unread);
  const auto [Missing, Off] = findSymbolSource(
      C.Clang, C.Subject, Build, S, Proof.Example.Values, Needed.Detail);
  if (!C.settle(suspectOf(S), Missing))
    return;
  Reported.emplace(First.File, First.Arm);
  report(C, std::move(Proof), S, *Off);
}

bool isAffected(const Project &Subject, const UndefinedSuspect &S) {
  return Subject.isAffected(*S.Way->In->File) ||
         llvm::any_of(S.Providers, [&](const Provider &P) {
           return Subject.isAffected(*P.What.File);
         });
}

/// With no \p Changed, all count.
bool mayComeOfChange(const AffectedCode *Changed, const UndefinedSuspect &S) {
  const SourceFile &File = *S.Way->In->File;
  return !Changed || Changed->ChangesBuild ||
         Changed->bearsOn(File, File.armAt(S.Use->Offset), S.Use->Word,
                          *S.Way->Unit);
}

void run(Context &C) {
  for (const auto &Build : C.Subject.Builds) {
    const auto Reported = std::make_shared<ReportedArms>();
    for (const UndefinedSuspect &S :
         findUndefinedSuspects(C.Subject, *Build, C.Changed, C.Deep)) {
      const Defined &First = S.Providers.front().What;
      if (isAffected(C.Subject, S) && mayComeOfChange(C.Changed, S))
        C.verify(
            suspectOf(S),
            {.Build = Build.get(),
             .Unit = S.Way->Unit,
             .Sought = neededSymbol({*S.Way->In->File, *S.Use}, First.Owner),
             .When = S.When,
             .Avoided = whereUnread(Build->Model,
                                    Facts::CompileCommand | OtherDefinitions,
                                    &S.Way->Unit->Start->Command),
             .Cause = causeOf(First.At)},
            [&C, &Build, S, Reported](const Answer &Needed) {
              conclude(C, *Build, S, Needed, *Reported);
            });
    }
  }
}

const Registration Registered({
    .Id = "undefined-at-link",
    .Finds = "a use of a function or a variable whose definition, or its "
             "source file, is off",
    .Details = R"(
The declaration is there, so the code compiles. But the definition is under a
guard, in a file that only some configurations build, or in a library that only
some link, and the link fails in the others. Guard the use, or add a stub.

Clang confirms that the unit emits the use, that the nearest configuration has
the definition, and that no other file has it in the failing one. It is a
warning where the use is in a library, since only a program that needs that part
fails. So is a definition in a source that stands among the build's own and that
no build file names. Templates that are instantiated in another file are not
followed, nor are the libraries of other projects.

With --staged or --since it also finds a use whose last definition the change
removes. There, and with --deep, it finds one whose only definition has other
parameters than its declaration.
)",
    .Bad = R"(
// gpu.cu defines scaleOnGpu, and is built only with USE_CUDA.
if (onGpu)
  scaleOnGpu(data);
)",
    .Good = R"(
#ifdef USE_CUDA
if (onGpu)
  scaleOnGpu(data);
#endif
)",
    .Run = run,
    .AsksClang = true,
    .Breaks = Breakage::Linking,
    .Sees = Directness::UndefinedSymbol,
});

} // namespace
} // namespace everyflag
