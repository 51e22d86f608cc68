#include "checks/Context.h"
#include "model/build/Warnings.h"
#include "model/index/preprocessor/Predefined.h"
#include "model/index/suspects/UnreadNames.h"
#include "model/verify/Render.h"
#include "model/verify/ast/UnusedNames.h"

namespace everyflag {
namespace {

struct Suspect {
  UnreadName Name;
  Evidence Proof;
  bool IsFatal;
};

void report(Context &C, const Suspect &S) {
  const SourceFile &File = *S.Name.File;
  Finding &F = C.report(
      S.IsFatal ? S.Proof.severity() : Severity::Note, File, *S.Name.At,
      "'" + S.Name.At->text() + "' is unused " + S.Proof.phrase() +
          (S.IsFatal ? ", and warnings are errors there" : ""));
  S.Proof.describe(F);
  if (!S.IsFatal)
    F.Reproduce.reset();
  for (const UnreadName::Read &R : S.Name.Reads)
    restOn(F, File, R.Arm);
  const UnreadName::Read &First = S.Name.Reads.front();
  F.Notes.push_back({File.place(First.At->Offset),
                     First.InAssert || !First.DroppedBy.empty()
                         ? "read by a macro that can drop its argument"
                         : "read only if " + File.spellCondition(First.Arm)});
}

/// It needs no macro that is defined by hand, but for a release build's NDEBUG.
bool isOrdinary(const Evidence &Proof) {
  const Logic &L = Proof.Build->Index.logic();
  return !Proof.needsUnknown() &&
         llvm::none_of(Proof.Example.Values, [&](const auto &Entry) {
           const Variable &V = L.variable(Entry.first);
           return V.Kind == VariableKind::Switch && Entry.second != V.Usual &&
                  macroOf(V) != "NDEBUG";
         });
}

class Search {
public:
  Search(Context &C, IndexedBuild &Build) : C(C), Build(Build) {}

  void run() {
    const bool AnyFatal =
        llvm::any_of(Build.Index.compilations(), [&](const Compilation &Unit) {
          return !(fatal(Unit, "unused-variable") |
                   fatal(Unit, "unused-function") |
                   fatal(Unit, "unused-parameter"))
                      .isFalse();
        });
    if (!AnyFatal && !C.Pedantic)
      return;
    C.forEachFile(Build, [&](const SourceFile &File) {
      if (Build.Index.claims(&File))
        for (const UnreadName &Name : findUnreadNames(File, C.Subject.names()))
          consider(Name, AnyFatal);
    });
    llvm::stable_sort(Suspects, [](const Suspect &A, const Suspect &B) {
      return A.IsFatal > B.IsFatal;
    });
    confirm();
  }

private:
  Cond fatal(const Compilation &Unit, llvm::StringRef Warning) {
    const auto [It, New] = Fatal.try_emplace({Unit.Start, Warning});
    if (New)
      It->second = whereFatal(Unit.Start->Command, Warning);
    return It->second;
  }

  void consider(const UnreadName &Name, bool AnyFatal) {
    llvm::DenseMap<const Visit *, Cond> Idle;
    const auto Anywhere =
        findEvidence(Build, Build.compiling(), *Name.File, [&](const Visit &V) {
          return Idle[&V] = Name.whereUnread(Build, V);
        });
    if (!Anywhere || !isOrdinary(*Anywhere))
      return;
    const auto Breaks =
        !AnyFatal
            ? std::nullopt
            : findUnitEvidence(Build, *Name.File,
                               [&](const Compilation &Unit, const Visit &V) {
                                 return Idle.lookup(&V) &
                                        fatal(Unit, Name.Warning);
                               });
    // Other compilers warn about other things.
    if (Breaks && !Breaks->Example.Exotic && isOrdinary(*Breaks))
      Suspects.push_back({Name, *Breaks, true});
    else if (C.Pedantic && Name.IsPlain)
      report(C, {Name, *Anywhere, false});
    else if (C.Pedantic)
      Suspects.push_back({Name, *Anywhere, false});
  }

  /// Only its own function can read a local.
  void parseAround(ParseInput &Input, const UnreadName &Name) {
    const SourceFile &File = *Name.File;
    const Outline &Shape = C.Subject.names().outline(File);
    const uint32_t Position = Name.At - File.Code.data();
    if (const Region *Function = Shape.functionAround(Position);
        Function && Function->Begin != Position)
      focusOn(Input, File, Shape, Name.At->Offset);
    else
      Input.WithBodies.insert_range(std::array{File.Path, Input.Main});
  }

  void confirm() {
    std::vector<Suspicion> Goals;
    Goals.reserve(Suspects.size());
    for (const Suspect &S : Suspects)
      Goals.push_back({S.Proof.Unit, S.Proof.When & S.Proof.Unit->whereReaching(
                                                        *S.Proof.In)});
    const std::vector<Trial> Trials = C.plan(Build, Goals);
    const std::vector<UnusedNames> Unused =
        C.extract<unusedNames>(Trials.size(), [&](size_t Index) {
          const Trial &T = Trials[Index];
          ParseInput Input = render(Build.Index, *T.Unit, T.Values);
          Input.WithBodies.clear();
          for (const size_t Each : T.Suspects)
            parseAround(Input, Suspects[Each].Name);
          return Input;
        });
    for (const auto [T, Names] : llvm::zip(Trials, Unused))
      for (const size_t Index : T.Suspects) {
        Suspect &S = Suspects[Index];
        if (const auto It = Names.find({S.Name.File->Path, S.Name.At->Offset});
            It != Names.end()) {
          S.IsFatal &= It->second;
          report(C, S);
        }
      }
  }

  Context &C;
  IndexedBuild &Build;
  std::map<std::pair<const Environment *, llvm::StringRef>, Cond> Fatal;
  std::vector<Suspect> Suspects;
};

void run(Context &C) {
  for (const auto &Build : C.Subject.Builds)
    Search(C, *Build).run();
}

const Registration Registered({
    .Id = "unused-in-branch",
    .Finds = "a variable, parameter or function that is unused in only some "
             "configurations",
    .Details = R"(
It is declared in more configurations than read it, so the compiler warns in the
others. Declare it under the guard of its use, or mark it [[maybe_unused]].

It is an error where the build turns that warning on and makes it an error, and
otherwise a note; so it is in templates and device code, where compilers differ.
A name that no configuration reads is left to the compiler, as is an object whose
constructor or destructor does something.
)",
    .Bad = R"(
int retries = 0;
#ifdef USE_NET
retries = connect();
log(retries);
#endif
)",
    .Good = R"(
#ifdef USE_NET
int retries = connect();
log(retries);
#endif
)",
    .Run = run,
});

} // namespace
} // namespace everyflag
