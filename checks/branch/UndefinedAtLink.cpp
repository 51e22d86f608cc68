#include "checks/Context.h"
#include "model/index/suspects/UndefinedSymbols.h"
#include "model/logic/Describe.h"
#include "model/verify/Render.h"
#include "model/verify/ast/Symbols.h"

namespace everyflag {
namespace {

/// The parse of \p Unit has to be whole enough to show what it defines.
bool defines(Context &C, IndexedBuild &Build, const Compilation &Unit,
             const Configuration &Values, const Symbol &Wanted) {
  ParseInput Input = render(Build.Index, Unit, Values);
  Input.WithBodies.clear();
  return C.extract<definedSymbols>(std::move(Input)).contains(Wanted.Signature);
}

/// The provider that has the symbol in a configuration near \p Values, provided
/// that nothing has it in \p Values itself.
const Provider *soleSource(Context &C, IndexedBuild &Build,
                           const UndefinedSuspect &S,
                           const Configuration &Values, const Symbol &Wanted) {
  constexpr size_t MaxOthers = 4;
  const auto Others = otherDefiners(C.Subject, Build, S, Values);
  if (Others.size() > MaxOthers ||
      llvm::any_of(Others, [&](const Compilation *Unit) {
        return defines(C, Build, *Unit, Values, Wanted);
      }))
    return nullptr;
  if (!S.Providers.front().Way)
    return &S.Providers.front();
  for (const Provider &P : S.Providers)
    if (const auto Near = findNearest(Build.compiling(), P.when(), Values))
      return defines(C, Build, *P.Way->Unit, *Near, Wanted) ? &P : nullptr;
  return nullptr;
}

/// Sources that are not read may define anything, and so may a library from
/// outside that stands where the project's own code is off.
bool mayBeDefinedUnseen(const Evidence &Proof, const Symbol &Wanted) {
  const BuildModel &Model = Proof.Build->Model;
  return Proof.holds(whereUnread(Model, Facts::SourceText | Facts::Sources)) ||
         (Wanted.Signature == Wanted.Name &&
          !unreadHeaders(Proof.Build->Index, *Proof.Unit, Proof.Example.Values)
               .empty());
}

bool report(Context &C, IndexedBuild &Build, const UndefinedSuspect &S,
            const Symbol &Wanted) {
  const auto Example = findWitness(Build.compiling(), S.When);
  if (!Example)
    return false;
  Compilation Named = *S.Way->Unit;
  if (S.Linked)
    Named.Target = S.Linked->Name;
  const Evidence Proof{&Build, S.When, *Example, S.Way->In, &Named};
  const Provider *Source =
      Proof.needsUnknown() || mayBeDefinedUnseen(Proof, Wanted)
          ? nullptr
          : soleSource(C, Build, S, Example->Values, Wanted);
  if (!Source)
    return false;
  const bool InProgram = S.Linked && Proof.holds(S.Linked->IsProgram);
  // The linker takes from an archive only what is asked for.
  const bool Sure = InProgram && Source->Way &&
                    (S.Way->Unit->Target == S.Linked->Name ||
                     Build.Model.System->TargetsAreObjects);
  const SourceFile &File = *S.Way->In->File, &Home = *Source->What.File;
  Finding &F =
      C.report(Sure ? Proof.severity() : Severity::Warning, File, *S.Use,
               "'" + Wanted.Name + "' has no definition " + Proof.phrase());
  Proof.describe(F);
  if (!InProgram)
    F.Reproduce.reset();
  restOn(F, File, File.armAt(S.Use->Offset));
  restOn(F, Home, Source->What.Arm);
  const Defined &First = S.Providers.front().What;
  F.Anchor = First.Arm ? First.File->place(First.File->opener(First.Arm).Begin)
                       : Place{First.File->place(0).File};
  std::string Why = "defined only if " + Home.spellCondition(Source->What.Arm);
  if (!Source->Way)
    Why = "defined in a file that no target builds";
  else if (Proof.holds(Source->when()))
    Why = "defined in " + Source->Way->Unit->Target +
          ", which is not linked then";
  else if (!Proof.holds(Source->Way->When))
    Why = "defined in a file that is built only if " +
          describe(Build.valid(), Source->Way->When);
  F.Notes.push_back({Home.place(Source->What.At->Offset), Why});
  return true;
}

/// The use of the suspect's symbol nearest to the suspect. One in a template or
/// a macro may stand in another file.
const Symbol *useOf(const UndefinedSuspect &S, llvm::ArrayRef<Symbol> Needed) {
  const Name Owner = S.Providers.front().What.Owner;
  const auto Distance = [&](const Symbol &Each) {
    return std::pair(Each.File != S.Way->In->File->Path,
                     std::abs(int64_t{Each.Offset} - S.Use->Offset));
  };
  const Symbol *Best = nullptr;
  for (const Symbol &Each : Needed)
    if (Each.Name == S.Use->text() &&
        Each.Owner == (Owner ? Owner->getName() : "") &&
        (!Best || Distance(Each) < Distance(*Best)))
      Best = &Each;
  return Best;
}

void check(Context &C, IndexedBuild &Build) {
  const std::vector<UndefinedSuspect> Suspects =
      findUndefinedSuspects(C.Subject, Build);
  std::vector<Suspicion> Goals;
  Goals.reserve(Suspects.size());
  for (const UndefinedSuspect &S : Suspects)
    Goals.push_back(
        {S.Way->Unit,
         S.When & Cond(C.Subject.isAffected(*S.Way->In->File) ||
                       llvm::any_of(S.Providers, [&](const Provider &P) {
                         return C.Subject.isAffected(*P.What.File);
                       }))});
  const std::vector<Trial> Trials = C.plan(Build, Goals);
  const auto Needed =
      C.extract<neededSymbols>(Trials.size(), [&](size_t Index) {
        ParseInput Input =
            render(Build.Index, *Trials[Index].Unit, Trials[Index].Values);
        Input.WithBodies.insert_range(llvm::make_first_range(Input.Files));
        return Input;
      });

  // A file or an arm that is off is one fault, however much it defines.
  std::set<std::pair<const SourceFile *, uint32_t>> Reported;
  std::set<std::pair<std::string, const Token *>> Tried;
  for (const auto [T, Symbols] : llvm::zip(Trials, Needed))
    for (const size_t Index : T.Suspects) {
      const UndefinedSuspect &S = Suspects[Index];
      const Defined &First = S.Providers.front().What;
      const Symbol *Wanted = useOf(S, Symbols);
      if (Wanted && !Reported.contains({First.File, First.Arm}) &&
          Tried.emplace(Wanted->Signature, First.At).second &&
          report(C, Build, S, *Wanted))
        Reported.emplace(First.File, First.Arm);
    }
}

void run(Context &C) {
  for (const auto &Build : C.Subject.Builds)
    check(C, *Build);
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
});

} // namespace
} // namespace everyflag
