#include "checks/Context.h"
#include "checks/Repairs.h"
#include "model/verify/Render.h"
#include "llvm/Support/Path.h"

namespace everyflag {
namespace {

constexpr Exemption ExpectsAbsence{
    "expects-absence",
    "The test is an `#ifndef` around a default, a lone include or an `#error`, "
    "so it is written for the case that the header has not been included."};
constexpr Exemption ForbidsMacro{
    "forbids-macro", "Its arm holds nothing but `#error` or `#undef`, so it "
                     "makes sure that the macro has not been defined yet."};
constexpr Exemption ChecksItsIncluder{
    "checks-its-includer", "The header has an `#error` above the test, so it "
                           "probably refuses to be included first."};
constexpr Exemption UnincludedHeader{
    "unincluded-header", "No target includes this header, and whoever does may "
                         "include the generated one first."};
constexpr Exemption StandaloneSource{
    "standalone-source",
    "No target builds this source, and it includes none of the project's "
    "headers or shares its folder with no built source, so it may be a test "
    "program of the configure step."};

bool expectsAbsence(const SourceFile &File, const MacroTest &Test) {
  if (!Test.ByDefined || !File.isNegated(Test) || File.Arms[Test.Arm].HasCode)
    return false;
  return llvm::any_of(File.directivesIn(Test.Arm), [&](const Directive &D) {
    return D.Kind == tok::pp_error ||
           (D.Kind == tok::pp_define && D.macro() == Test.At.Word) ||
           (D.Kind == tok::pp_include &&
            File.directivesIn(Test.Arm).size() == 1);
  });
}

bool forbids(const SourceFile &File, const MacroTest &Test) {
  return Test.ByDefined && !File.Arms[Test.Arm].HasCode &&
         llvm::all_of(File.directivesIn(Test.Arm), [](const Directive &D) {
           return D.Kind == tok::pp_error || D.Kind == tok::pp_undef;
         });
}

/// Whether the build has sources, and none in the folder of \p File.
bool isApart(const BuildModel &Build, const SourceFile &File) {
  using llvm::sys::path::parent_path;
  return !Build.Units.empty() && llvm::none_of(Build.Units, [&](const Unit &U) {
    return parent_path(U.File) == parent_path(File.Path);
  });
}

/// A test of a macro that a generated header defines.
struct ConfigTest {
  IndexedBuild &Build;
  const SourceFile &File;
  size_t Index;
  const MacroSite &Site;

  const MacroTest &test() const { return File.Tests[Index]; }
  llvm::StringRef header() const {
    return llvm::sys::path::filename(Site.File->Path);
  }
  Suspect suspect() const {
    return {File, test().At,
            "'" + test().At.text() + "' is tested without " + header()};
  }
  /// Where the generated header has turned the macro on by the end of \p Of.
  Cond whereOnAfter(const SourceFile &Of) const {
    return Build.Index.after(Of, test().At.Word)->where([&](const Macro &M) {
      return M.Site.File == Site.File && (test().ByDefined || !M.isWord("0")) &&
             !M.Site.isDefault();
    });
  }
};

/// A unit that gets to the test without the header, and takes the wrong arm.
/// With \p ByHand, that may need a macro that is defined by hand.
std::optional<Evidence> findMissingInUnit(const ConfigTest &T, bool ByHand) {
  IndexedBuild &Build = T.Build;
  const SourceFile &Header = *T.Site.File;
  const uint32_t Arm = T.test().Arm;
  const Cond Allowed = ByHand ? Always : Build.noSwitches();
  return findEvidence(Build, Build.compiling(), T.File, [&](const Visit &V) {
    const MacroState *State = V.Tested[T.Index];
    if (!State || !Build.Index.Scope.Quick.possible(!State->Touched, Allowed))
      return Never;
    const Cond Matters = T.whereOnAfter(Header);
    const Cond Right = Build.Index.holdsAfter(Header, V, Arm);
    const Cond Missed = (V.evaluated(Arm) - State->Touched) & Matters &
                        choose(V.Holds[Arm], !Right, Right) &
                        Build.Model.Generated.at(Header.Path).When;
    return Build.compiling().possible(V.Built & Missed, Allowed) ? Missed
                                                                 : Never;
  });
}

/// A header that goes on to include the generated one is meant to stand alone,
/// even if no unit has it first.
std::optional<Evidence> findLateInclude(const ConfigTest &T) {
  const SourceFile &File = T.File;
  const auto IsInclude = [](const Directive &D) {
    return D.Kind == tok::pp_include;
  };
  const auto First = llvm::find_if(File.Directives, IsInclude);
  if (fileTypeOf(File.Path) != FileType::Header ||
      !T.Build.Index.claims(&File) || First == File.Directives.end() ||
      First->Begin < T.test().At.Offset ||
      File.isConditional(File.Arms[T.test().Arm].Parent) ||
      std::none_of(
          First, File.Directives.end(),
          [&](const Directive &D) {
            return IsInclude(D) && !File.isConditional(D.Arm);
          }))
    return std::nullopt;
  const Cond On = T.whereOnAfter(File);
  return findEvidence(T.Build, T.Build.compiling(), File,
                      [&](const Visit &) { return On; });
}

bool checkLateInclude(Context &C, const ConfigTest &T, const Exemption *Why) {
  const MacroTest &Test = T.test();
  if (!Why && llvm::any_of(T.File.Directives, [&](const Directive &D) {
        return D.Kind == tok::pp_error && D.Begin < Test.At.Offset;
      }))
    Why = &ChecksItsIncluder;
  const auto Proof =
      Why && !C.isWatched(T.File) ? std::nullopt : findLateInclude(T);
  if (!Proof || C.dropIfUncertain(T.suspect(), *Proof))
    return false;
  if (Why) {
    C.drop(T.suspect(), *Why);
    return false;
  }
  Finding &F = C.report(
      Basis::Heuristic, {T.File, Test.At},
      "'" + Test.At.text() + "' is tested before its header " + T.header() +
          ", so it reads as off wherever this file comes first; "
          "include the header first");
  F.Notes.push_back(
      {T.Site.File->place(T.Site.At->Begin), "the header gets it from here"});
  Proof->describe(F);
  F.Reproduce.reset();
  F.Fix = includeAbove(T.Build, T.File, Test, *T.Site.File);
  return true;
}

const Exemption *whyNotInBuild(const BuildModel &Build,
                               const Compilation &Unit) {
  if (Unit.isClaimed())
    return nullptr;
  if (fileTypeOf(Unit.Root->File->Path) == FileType::Header)
    return &UnincludedHeader;
  return Unit.visits().size() == 1 || isApart(Build, *Unit.Root->File)
             ? &StandaloneSource
             : nullptr;
}

bool checkInUnit(Context &C, const ConfigTest &T, const Evidence &Proof,
                 const Exemption *Why) {
  Why = Why ? Why : whyNotInBuild(T.Build.Model, *Proof.Unit);
  if (Why) {
    C.drop(T.suspect(), *Why);
    return false;
  }
  // An include that leads nowhere may be meant to reach the header.
  for (const std::string &Spelling :
       unreadHeaders(T.Build.Index, *Proof.Unit, Proof.Example.Values))
    if (C.Subject.mayHave(llvm::sys::path::filename(Spelling))) {
      C.leaveOpen(T.suspect(),
                  Spelling +
                      ", which is not on the include path, may include it");
      return false;
    }
  const MacroTest &Test = T.test();
  const bool Later = llvm::any_of(Proof.Unit->visits(), [&](const Reached &R) {
    return R.In->File == T.Site.File && Proof.holds(R.When);
  });
  Finding &F = C.report(Proof, {T.File, Test.At},
                        "'" + Test.At.text() + "' is tested " +
                            (Later ? "before" : "without") + " its header " +
                            T.header() + ", so it reads as off " +
                            Proof.phrase() + "; include the header first");
  F.Notes.push_back(
      {T.Site.File->place(T.Site.At->Begin), "the header gets it from here"});
  if (const SourceFile *Main = Proof.Unit->Root->File; Main != &T.File)
    F.Notes.push_back({Main->place(0), "in the unit that starts here"});
  F.Fix = includeAbove(T.Build, T.File, Test, *T.Site.File);
  return true;
}

/// True if it is reported. One include mends all the tests of a file, so none
/// is once \p FileIsReported.
bool checkTest(Context &C, const ConfigTest &T, bool FileIsReported) {
  const Exemption *Why = nullptr;
  if (expectsAbsence(T.File, T.test()))
    Why = &ExpectsAbsence;
  else if (forbids(T.File, T.test()))
    Why = &ForbidsMacro;
  else if (FileIsReported)
    Why = &SameCause;
  if (Why && !C.isWatched(T.File))
    return false;
  if (const auto Proof = findMissingInUnit(T, false);
      Proof && Proof->Example.Certain)
    return checkInUnit(C, T, *Proof, Why);
  if (checkLateInclude(C, T, Why))
    return true;
  if (C.isWatched(T.File))
    if (const auto Proof = findMissingInUnit(T, true))
      C.dropIfUncertain(T.suspect(), *Proof);
  return false;
}

void run(Context &C) {
  C.forEachFile([&](IndexedBuild &Build, const SourceFile &File) {
    const auto &Generated = Build.Index.Scope.GeneratedMacros;
    bool Reported = false;
    for (const auto [Index, Test] : llvm::enumerate(File.Tests)) {
      const auto *Sites = Generated.find(Test.At.Word);
      if (Sites == Generated.end() || File.Template ||
          File.Arms[Test.Arm].IsGuard)
        continue;
      const MacroSite &Site = Sites->second.front();
      if (fileTypeOf(Site.File->Path) == FileType::Header &&
          Site.File->Guard != Test.At.Word)
        Reported |= checkTest(C, {Build, File, Index, Site}, Reported);
    }
  });
}

const Registration Registered({
    .Id = "guard-missing-config-header",
    .Finds = "a generated macro that is tested before, or without, its header",
    .Details = R"(
The preprocessor reads an undefined macro as 0 and says nothing. A file that
tests a macro of a generated header without including it behaves as if the
option were off, and can disagree with other files about a class's layout.
Include the header above the test.

A header may rely on the file that includes it to include the generated header
first; it is reported only if some translation unit does not. A header that
includes the generated one itself, but below the test, always gets a warning.
)",
    .Bad = R"(
#if USE_LOG
#include "log.h"
#endif
#include "config.h"
)",
    .Good = R"(
#include "config.h"
#if USE_LOG
#include "log.h"
#endif
)",
    .Run = run,
    .HoldsOutsideBuild = true,
    .Exemptions = {&ExpectsAbsence, &ForbidsMacro, &ChecksItsIncluder,
                   &UnincludedHeader, &StandaloneSource},
});

} // namespace
} // namespace everyflag
