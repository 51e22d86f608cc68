#include "checks/Context.h"
#include "checks/Repairs.h"
#include "model/verify/Render.h"
#include "llvm/Support/Path.h"

namespace everyflag {
namespace {

/// `#ifndef X` around a default, an include or an `#error` expects X's absence.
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

/// `#ifdef X` around an `#error` is a check that X has not been defined yet.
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

/// A header that goes on to include the generated one is meant to stand alone,
/// even if no unit has it first.
bool checkAlone(Context &C, IndexedBuild &Build, const SourceFile &File,
                const MacroTest &Test, const MacroSite &Site) {
  const auto IsInclude = [](const Directive &D) {
    return D.Kind == tok::pp_include;
  };
  const auto First = llvm::find_if(File.Directives, IsInclude);
  if (fileTypeOf(File.Path) != FileType::Header || !Build.Index.claims(&File) ||
      First == File.Directives.end() || First->Begin < Test.At.Offset ||
      File.isConditional(File.Arms[Test.Arm].Parent) ||
      std::none_of(
          First, File.Directives.end(),
          [&](const Directive &D) {
            return IsInclude(D) && !File.isConditional(D.Arm);
          }) ||
      llvm::any_of(
          File.Directives,
          [&](const Directive &D) {
            return D.Kind == tok::pp_error && D.Begin < Test.At.Offset;
          }))
    return false;
  const Cond On =
      Build.Index.after(File, Test.At.Word)->where([&](const Macro &M) {
        return M.Site.File == Site.File && (Test.ByDefined || !M.isWord("0")) &&
               !M.Site.isDefault();
      });
  const auto Proof = findEvidence(Build, Build.compiling(), File,
                                  [&](const Visit &) { return On; });
  if (!Proof || !Proof->Example.Certain)
    return false;
  Finding &F =
      C.report(Basis::Heuristic, {File, Test.At},
               "'" + Test.At.text() + "' is tested before its header " +
                   llvm::sys::path::filename(Site.File->Path) +
                   ", so it reads as off wherever this file comes first; "
                   "include the header first");
  F.Notes.push_back(
      {Site.File->place(Site.At->Begin), "the header gets it from here"});
  Proof->describe(F);
  F.Reproduce.reset();
  F.Fix = includeAbove(Build, File, Test, *Site.File);
  return true;
}

bool checkTest(Context &C, IndexedBuild &Build, const SourceFile &File,
               size_t Index) {
  const MacroTest &Test = File.Tests[Index];
  const auto &Generated = Build.Index.Scope.GeneratedMacros;
  const auto *Sites = Generated.find(Test.At.Word);
  if (Sites == Generated.end() || File.Template ||
      File.Arms[Test.Arm].IsGuard || expectsAbsence(File, Test) ||
      forbids(File, Test))
    return false;
  const MacroSite &Site = Sites->second.front();
  if (fileTypeOf(Site.File->Path) != FileType::Header ||
      Site.File->Guard == Test.At.Word)
    return false;
  const auto Proof =
      findEvidence(Build, Build.compiling(), File, [&](const Visit &V) {
        const MacroState *State = V.Tested[Index];
        if (!State || !Build.Index.Scope.Quick.possible(!State->Touched,
                                                        Build.noSwitches()))
          return Never;
        const Cond Matters = Build.Index.after(*Site.File, Test.At.Word)
                                 ->where([&](const Macro &M) {
                                   return M.Site.File == Site.File &&
                                          (Test.ByDefined || !M.isWord("0")) &&
                                          !M.Site.isDefault();
                                 });
        const Cond Right = Build.Index.holdsAfter(*Site.File, V, Test.Arm);
        const Cond Missed = (V.evaluated(Test.Arm) - State->Touched) & Matters &
                            choose(V.Holds[Test.Arm], !Right, Right) &
                            Build.Model.Generated.at(Site.File->Path).When;
        return Build.compiling().possible(V.Built & Missed, Build.noSwitches())
                   ? Missed
                   : Never;
      });
  if (!Proof || !Proof->Example.Certain)
    return checkAlone(C, Build, File, Test, Site);
  // A header that nothing includes may count on whoever will, and a source that
  // no target builds and that stands alone, or among its like, may be a test
  // for the configure step.
  if (!Proof->Unit->isClaimed() &&
      (fileTypeOf(Proof->Unit->Root->File->Path) == FileType::Header ||
       Proof->Unit->visits().size() == 1 ||
       isApart(Build.Model, *Proof->Unit->Root->File)))
    return false;

  // An include that leads nowhere may be meant to reach the header.
  const llvm::StringRef Header = llvm::sys::path::filename(Site.File->Path);
  const std::vector<std::string> Unread =
      unreadHeaders(Build.Index, *Proof->Unit, Proof->Example.Values);
  if (llvm::any_of(Unread, [&](llvm::StringRef Spelling) {
        return C.Subject.mayHave(llvm::sys::path::filename(Spelling));
      }))
    return false;
  const bool Later = llvm::any_of(Proof->Unit->visits(), [&](const Reached &R) {
    return R.In->File == Site.File && Proof->holds(R.When);
  });
  Finding &F = C.report(*Proof, {File, Test.At},
                        "'" + Test.At.text() + "' is tested " +
                            (Later ? "before" : "without") + " its header " +
                            Header + ", so it reads as off " + Proof->phrase() +
                            "; include the header first");
  F.Notes.push_back(
      {Site.File->place(Site.At->Begin), "the header gets it from here"});
  if (const SourceFile *Main = Proof->Unit->Root->File; Main != &File)
    F.Notes.push_back({Main->place(0), "in the unit that starts here"});
  F.Fix = includeAbove(Build, File, Test, *Site.File);
  return true;
}

void run(Context &C) {
  C.forEachFile([&](IndexedBuild &Build, const SourceFile &File) {
    // One include mends all the tests of a file.
    for (size_t Index = 0; Index < File.Tests.size(); ++Index)
      if (checkTest(C, Build, File, Index))
        return;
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

Each unit is followed through its own includes, so a header that relies on its
includer is reported only if some includer lets it down. One that includes the
generated header itself, but too late, gets a warning in any case.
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
});

} // namespace
} // namespace everyflag
