#include "checks/Context.h"
#include "model/index/suspects/DeadArms.h"
#include "llvm/Support/Path.h"

namespace everyflag {
namespace {

constexpr Exemption LiteralCondition{
    "literal-condition", "Its condition, or an earlier one of its chain, has a "
                         "literal as an operand, as in `#if 0` or `#if X && "
                         "0`, so it is switched off on purpose."};
constexpr Exemption EditedByHand{"edited-by-hand",
                                 "A plain `#define` in the sources decides it, "
                                 "which a developer edits to get the arm."};
constexpr Exemption SuppliedNumber{
    "supplied-number", "It tests a number that the build or an SDK supplies, "
                       "which may take values that everyflag does not list."};
constexpr Exemption NoOptionDecides{
    "no-option-decides", "No build option affects the macros that it tests, so "
                         "it is kept for a build that sets them differently."};
constexpr Exemption FixedMacro{
    "fixed-macro", "It tests a macro that the build always sets, or never "
                   "does, so it is kept for the day when that changes."};
constexpr Exemption OtherMachine{
    "other-machine",
    "It depends on the platform, the compiler, a version or a probe, so it may "
    "be for a machine that everyflag does not model."};
constexpr Exemption UnbuiltFile{
    "unbuilt-file", "Only the build files rule it out, and no target builds "
                    "this file, so they may not apply to it."};
constexpr Exemption OtherIncluders{
    "other-includers", "It is in a header that the project includes only under "
                       "other options, and a user may include it under any."};
constexpr Exemption OnlyDiagnostics{
    "only-diagnostics",
    "It holds only `#error`, `#warning`, `#pragma`, a `static_assert` or a "
    "default for the macro that it tests, so it "
    "is a safeguard that is not meant to be reached."};

constexpr Exemption OtherBuildSystem{
    "other-build-system",
    "The macros of the build rule it out, and the project also has a build "
    "that is not read, such as a configure script, which may set others."};
constexpr Exemption RefusedJob{
    "refused-job", "The build files rule it out, but they seem to refuse a CI "
                   "job or a preset too, so they are probably misread."};

/// Why the options that the build seems to allow may not be all; or null.
const Exemption *whyBuildIsInDoubt(Context &C, IndexedBuild &Build) {
  Tree &Files = C.Subject.Code.Files;
  const llvm::StringRef Folder = llvm::sys::path::parent_path(Build.Model.File);
  for (const char *Name : {"configure", "configure.ac", "meson.build",
                           "BUILD.bazel", "SConstruct", "wscript"})
    if (!Files.locate(joinPath(Folder, Name)).empty())
      return &OtherBuildSystem;
  return llvm::any_of(C.Trusted[&Build],
                      [&](const TrustedConfiguration &T) {
                        return !Build.Index.Scope.S.possible(T.Is);
                      })
             ? &RefusedJob
             : nullptr;
}

const Exemption &exemptionFor(DeadArm::Excuse Why) {
  static constexpr std::array Rows{
      &LiteralCondition, &EditedByHand,   &SuppliedNumber,
      &NoOptionDecides,  &FixedMacro,     &OtherMachine,
      &UnbuiltFile,      &OtherIncluders, &OnlyDiagnostics};
  static_assert(Rows.size() ==
                static_cast<size_t>(DeadArm::Excuse::OnlyDiagnostics) + 1);
  return *Rows[static_cast<size_t>(Why)];
}

/// Whether it is dead whatever the build defines.
bool isDeadByTestsAlone(const DeadArm &Dead) {
  // An `#else` has no test, and is dead by those of its chain.
  for (uint32_t Link = Dead.Arm;
       Link != 0 && Dead.RuledOutBy == DeadArm::Cause::Conditionals;
       Link = Dead.File->Arms[Link].Previous)
    if (repeatsMacro(*Dead.File, Link))
      return true;
  return false;
}

/// Whether it is an `#elif` on the very macros of an earlier arm, as one that
/// was copied and not edited is.
bool repeatsEarlierArm(const SourceFile &File, uint32_t Arm) {
  const auto MacrosOf = [&](uint32_t Link) {
    std::set<Name> Macros;
    for (const MacroTest &Test : File.testsOf(Link))
      Macros.insert(Test.At.Word);
    return Macros;
  };
  const std::set<Name> Own = MacrosOf(Arm);
  for (uint32_t Link = File.Arms[Arm].Previous; Link != 0 && !Own.empty();
       Link = File.Arms[Link].Previous)
    if (std::ranges::includes(MacrosOf(Link), Own))
      return true;
  return false;
}

void report(Context &C, const DeadArm &Dead) {
  static constexpr std::array Causes{
      "the conditionals before and around it rule it out",
      "the build files allow no options that lead to it",
      "this file is never built with options that lead to it"};
  const SourceFile &File = *Dead.File;
  const Directive &D = File.opener(Dead.Arm);
  // A last resort that is never needed does no harm.
  const bool Fallback =
      !isDeadByTestsAlone(Dead) &&
      (D.Kind == tok::pp_else || Dead.RuledOutBy == DeadArm::Cause::Target);
  Finding &F = C.report(Fallback ? Basis::Advice : Basis::Heuristic, {File, D},
                        llvm::Twine("no configuration reaches this arm: ") +
                            Causes[static_cast<size_t>(Dead.RuledOutBy)]);
  F.Build = Dead.Build->Model.File;
  F.Condition = "never";
  if (!isDeadByTestsAlone(Dead) || !repeatsEarlierArm(File, Dead.Arm))
    F.Near.LongShot = "a dead arm is mostly a leftover that does no harm";
  restOn(F, File, Dead.Arm);
  if (const uint32_t Before = File.Arms[Dead.Arm].Previous)
    F.Notes.push_back(
        {File.place(File.opener(Before).Begin), "the arm before it"});
  else if (const uint32_t Around = File.Arms[Dead.Arm].Parent;
           File.isConditional(Around))
    F.Notes.push_back(
        {File.place(File.opener(Around).Begin), "the arm around it"});
}

void run(Context &C) {
  DeadArmSearch Search;
  C.forEachFile([&](IndexedBuild &Build, const SourceFile &File) {
    Search.add(Build, File, C.isWatched(File));
  });
  std::map<const IndexedBuild *, const Exemption *> Doubts;
  for (const auto &Build : C.Subject.Builds)
    Doubts[Build.get()] = whyBuildIsInDoubt(C, *Build);
  for (const DeadArm &Dead : Search.found()) {
    if (const Exemption *Why = Dead.Excused ? &exemptionFor(*Dead.Excused)
                               : isDeadByTestsAlone(Dead) ? nullptr
                                                          : Doubts[Dead.Build])
      C.drop({*Dead.File, Dead.File->opener(Dead.Arm),
              "this arm is dead by mistake"},
             *Why);
    else
      report(C, Dead);
  }
}

const Registration Registered({
    .Id = "guard-dead-branch",
    .Finds = "an arm that no configuration reaches",
    .Details = R"(
An #elif that repeats an earlier test, an inner #if that contradicts the outer
one, or a test for options that the build files never allow together usually
stands where another condition was meant. Its code is never compiled, so it
rots. Correct the condition, or delete the arm.

A repeated #elif is a warning. The other kinds are mostly harmless leftovers, so
they are notes unless a change brings them. An #else that no valid configuration
needs is always a note, and so is an arm such as `#if !USE_POOL` in a source file
that is built only with USE_POOL=ON.
)",
    .Bad = R"(
#if defined(USE_CUDA)
using Stream = cudaStream_t;
#elif defined(USE_CUDA)
using Stream = hipStream_t;
#endif
)",
    .Good = R"(
#if defined(USE_CUDA)
using Stream = cudaStream_t;
#elif defined(USE_HIP)
using Stream = hipStream_t;
#endif
)",
    .Run = run,
    .Exemptions = {&LiteralCondition, &EditedByHand, &SuppliedNumber,
                   &NoOptionDecides, &FixedMacro, &OtherMachine, &UnbuiltFile,
                   &OtherIncluders, &OnlyDiagnostics, &OtherBuildSystem,
                   &RefusedJob},
});

} // namespace
} // namespace everyflag
