#include "checks/Context.h"
#include "model/build/Warnings.h"
#include "model/index/preprocessor/Predefined.h"
#include "model/index/suspects/UnreadNames.h"

namespace everyflag {
namespace {

Suspect suspectOf(const UnreadName &Name) {
  Suspect S(*Name.File, *Name.At, "'" + Name.At->text() + "' can be unused");
  for (const UnreadName::Read &R : Name.Reads)
    S.DecidedBy.emplace_back(Name.File, R.Arm);
  return S;
}

/// Who has the flags that make the warning an error.
enum class Strictness : uint8_t { Nobody, Untried, EveryDay };

void report(Context &C, const UnreadName &Name, Evidence Proof,
            Strictness Flags) {
  const bool IsFatal = Flags != Strictness::Nobody;
  const SourceFile &File = *Name.File;
  if (!IsFatal)
    Proof.From = Basis::Advice;
  Finding &F =
      C.report(Proof, {File, *Name.At},
               "'" + Name.At->text() + "' is unused " + Proof.phrase() +
                   (IsFatal ? ", and warnings are errors there" : ""));
  if (!IsFatal)
    F.Reproduce.reset();
  F.Near.NeedsUntriedFlags = Flags == Strictness::Untried;
  for (const UnreadName::Read &R : Name.Reads)
    restOn(F, File, R.Arm);
  const UnreadName::Read &First = Name.Reads.front();
  F.Notes.push_back({File.place(First.At->Offset),
                     First.InAssert || !First.DroppedBy.empty()
                         ? "read by a macro that can drop its argument"
                         : "read only if " + File.spellCondition(First.Arm)});
}

/// Why the example is none that people build; null if it is. A release build's
/// NDEBUG does not count as defined by hand.
const Exemption *whyUnusual(const Evidence &Proof) {
  const Logic &L = Proof.Build->Index.logic();
  if (Proof.needsUnknown())
    return &NeedsUnknown;
  for (const auto &[Id, Value] : Proof.Example.Values)
    if (const Variable &V = L.variable(Id); V.Kind == VariableKind::Switch &&
                                            Value != V.Usual &&
                                            macroOf(V) != "NDEBUG")
      return &HandDefinedMacro;
  return nullptr;
}

class Search {
public:
  Search(Context &C, IndexedBuild &Build) : C(C), Build(Build) {}

  void run() {
    AnyFatal =
        llvm::any_of(Build.Index.compilations(), [&](const Compilation &Unit) {
          return !(fatal(Unit, "unused-variable") |
                   fatal(Unit, "unused-function") |
                   fatal(Unit, "unused-parameter"))
                      .isFalse();
        });
    if (!AnyFatal && !C.showsNotes())
      return;
    C.forEachFile(Build, [&](const SourceFile &File) {
      if (Build.Index.claims(&File))
        for (const UnreadName &Name : findUnreadNames(File, C.Subject.names()))
          consider(Name);
    });
    for (const Suspects &Alike : llvm::make_second_range(Untried))
      verifyUntried(Alike);
    // Notes get the parses that are left.
    for (const auto &[Name, Proof] : Harmless)
      verify(Name, Proof, Strictness::Nobody);
  }

private:
  using Suspects = std::vector<std::pair<UnreadName, Evidence>>;

  Cond fatal(const Compilation &Unit, llvm::StringRef Warning) {
    const auto [It, New] = Fatal.try_emplace({Unit.Start, Warning});
    if (New)
      It->second = whereFatal(Unit.Start->Command, Warning);
    return It->second;
  }

  /// Whether a trusted configuration makes the warning an error, which shows
  /// that the project is kept free of it.
  bool isFatalEveryDay(llvm::StringRef Warning) {
    const auto [It, New] = FatalEveryDay.try_emplace(Warning);
    if (!New)
      return It->second;
    Cond Anywhere = Never;
    for (const Compilation &Unit : Build.Index.compilations())
      Anywhere |= Unit.When & fatal(Unit, Warning);
    return It->second = llvm::any_of(
               C.Trusted[&Build], [&](const TrustedConfiguration &T) {
                 return Build.valid().possible(T.Is, Anywhere);
               });
  }

  void consider(const UnreadName &Name) {
    llvm::DenseMap<const Visit *, Cond> Unread;
    const auto Anywhere =
        findEvidence(Build, Build.compiling(), *Name.File, [&](const Visit &V) {
          return Unread[&V] = Name.whereUnread(Build, V);
        });
    if (!Anywhere)
      return;
    if (const Exemption *Why = whyUnusual(*Anywhere))
      return C.drop(suspectOf(Name), *Why);
    const auto Breaks =
        !AnyFatal
            ? std::nullopt
            : findUnitEvidence(Build, *Name.File,
                               [&](const Compilation &Unit, const Visit &V) {
                                 return Unread.lookup(&V) &
                                        fatal(Unit, Name.Warning);
                               });
    // Other compilers warn about other things.
    const bool Fails =
        Breaks && !Breaks->Example.Exotic && !whyUnusual(*Breaks);
    if (Fails && isFatalEveryDay(Name.Warning))
      verify(Name, *Breaks, Strictness::EveryDay);
    else if (Fails)
      Untried[settingsOf(Build.Model, Breaks->Example.Values)].emplace_back(
          Name, *Breaks);
    else if (C.showsNotes() && Name.IsPlain)
      report(C, Name, *Anywhere, Strictness::Nobody);
    else if (C.showsNotes())
      Harmless.emplace_back(Name, *Anywhere);
  }

  void verify(const UnreadName &Name, const Evidence &Proof, Strictness Flags) {
    C.verify(suspectOf(Name), Proof,
             unusedName(C.Subject.names(), {*Name.File, *Name.At}),
             [&C = C, Name, Flags](Evidence Proof, const Answer &A) {
               report(C, Name, std::move(Proof),
                      A.Detail == SomeCompilersOnly ? Strictness::Nobody
                                                    : Flags);
             });
  }

  /// So many would end as notes, and get only the parses that are left.
  void verifyUntried(const Suspects &Alike) {
    constexpr size_t WorthParsing = 12;
    if (Alike.size() <= WorthParsing)
      for (const auto &[Name, Proof] : Alike)
        verify(Name, Proof, Strictness::Untried);
    else if (C.showsNotes())
      llvm::append_range(Harmless, Alike);
  }

  Context &C;
  IndexedBuild &Build;
  bool AnyFatal = false;
  std::map<std::pair<const Environment *, llvm::StringRef>, Cond> Fatal;
  llvm::StringMap<bool> FatalEveryDay;
  /// Those that break no build.
  Suspects Harmless;
  /// By their witness, those that break only with flags which no trusted
  /// configuration has.
  std::map<Settings, Suspects> Untried;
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
If no trusted configuration makes the warning an error, it is a warning, and many
such findings are notes: that build fails on other warnings anyway.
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
    .AsksClang = true,
});

} // namespace
} // namespace everyflag
