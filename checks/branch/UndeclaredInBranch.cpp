#include "checks/Context.h"
#include "model/build/Unread.h"
#include "model/index/suspects/DeclaringMacros.h"
#include "model/index/suspects/UseExcuses.h"
#include "model/logic/Describe.h"
#include "model/packages/Package.h"
#include "model/verify/Render.h"

namespace everyflag {
namespace {

constexpr Exemption VendoredDeclaration{
    "vendored-declaration",
    "A vendored file declares the name. Where that copy is off, an installed "
    "one usually takes its place."};
constexpr Exemption NeverDeclared{
    "never-declared",
    "No configuration compiles the project's declaration of the name, so the "
    "use must mean another one."};
constexpr Exemption RefusedConfiguration{
    "refused-configuration",
    "The configurations without the declaration stop at an `#error` or a "
    "failed `static_assert`, or are "
    "for a platform that no source mentions."};
constexpr Exemption UnbuiltFile{
    "unbuilt-file",
    "No target builds the file, and whoever does may include the declaration "
    "or build it only where that is on."};
constexpr Exemption NameOfLinux{
    "name-of-linux",
    "The project declares the name only for other systems, so Linux's own "
    "headers have it."};
constexpr Exemption UnwrittenHeader{
    "unwritten-header",
    "The unit includes a header of the project that the build does not write, "
    "or does not put on the include path, in that configuration. That is the "
    "fault to mend, unless an installed copy takes its place."};
constexpr Exemption UsersCompiler{
    "users-compiler",
    "The name is declared if the user names a GPU compiler as CXX, which the "
    "build leaves to them."};

constexpr Exemption DeclaredByPackage{
    "declared-by-package",
    "The unit includes a header of another package that declares the name, by "
    "the table of packages."};

Suspect suspectOf(const SourceFile &File, const Use &U) {
  return {File, U.Offsets, "'" + U.Word->getName() + "' can be undeclared"};
}

Suspect suspectOf(const UndeclaredUse &U) {
  Suspect S = suspectOf(*U.At->File, *U.What);
  for (const Declarer *D : U.Nearby)
    if (D->File)
      S.DecidedBy.emplace_back(D->File, D->Arm);
  return S;
}

void report(Context &C, const Evidence &Proof, const UndeclaredUse &U,
            uint32_t Offset) {
  const SourceFile &File = *U.At->File;
  const llvm::StringRef Word = U.What->Word->getName();
  Finding &F = C.report(
      Proof, {File.place(Offset), U.What->Through.empty() ? Word.size() : 1},
      "'" + Word + "' is not declared " + Proof.phrase());
  F.Subject = Word;
  if (const Declarer *First = U.Nearby.front(); First->File)
    F.Anchor = First->File->place(First->Offset);
  restOn(F, File, U.What->Arm);
  Solver &Any = Proof.Build->Index.Scope.S;
  for (const Declarer *D : U.Nearby) {
    if (!D->File)
      continue;
    restOn(F, *D->File, D->Arm);
    addNote(F, D->File->place(D->Offset),
            "declared only if " +
                (D->File->isConditional(D->Arm)
                     ? D->File->spellCondition(D->Arm)
                     : describe(Any, U.Declared,
                                Any.possible(U.Declared, U.Used) ? U.Used
                                                                 : Always)));
  }
  if (!U.What->Through.empty())
    F.Notes.push_back(
        {U.What->Through[0]->File->place(U.What->Through[0]->Offset),
         "used by this macro"});
}

bool isGivenToMacro(NameIndex &Names, IndexedBuild &Build,
                    const UndeclaredUse &U, const Configuration &Values) {
  Evaluator Holds(Build.Index.logic(), Values);
  return llvm::any_of(U.Nearby,
                      [&](const Declarer *D) {
                        return D->File && D->In != Scope::Local &&
                               mayBeDeclaredByMacro(
                                   *D->File, Names.outline(*D->File),
                                   U.What->Word, [&](uint32_t Arm) {
                                     return Holds(
                                         Build.Index.compiled(D->File, Arm));
                                   });
                      }) &&
         !unreadHeaders(Build.Index, *U.In, Values).empty();
}

/// A header that is not read may take the declaration's place, if the witness
/// includes it and the nearest configuration with the declaration does not.
std::optional<std::string>
objection(NameIndex &Names, IndexedBuild &Build, const UndeclaredUse &U,
          const Witness &Example, const std::optional<Configuration> &Control) {
  if (isGivenToMacro(Names, Build, U, Example.Values))
    return "it is given to a macro that may declare it";
  const bool OthersMayDeclare =
      !isInScopeOfProject(U) ||
      (U.What->IsUnqualified && U.What->Locals.empty()) ||
      llvm::none_of(U.Nearby,
                    [&](const Declarer *D) { return D->File == U.At->File; });
  if (!OthersMayDeclare)
    return std::nullopt;
  // Without a control, only another target's flags turn the declaration on.
  const auto Nearest =
      Control ? Control
              : findNearest(Build.Index.Scope.S, U.Declared, Example.Values);
  const std::vector<std::string> Anyway =
      Nearest ? unreadHeaders(Build.Index, *U.In, *Nearest)
              : std::vector<std::string>();
  for (const std::string &Header :
       unreadHeaders(Build.Index, *U.In, Example.Values))
    if (!llvm::is_contained(Anyway, Header) &&
        headerMayDeclare(Header, U.What->Word->getName()))
      return "that depends on " + Header + ", which is not read";
  return std::nullopt;
}

void conclude(Context &C, IndexedBuild &Build, const UndeclaredUse &U,
              const Answer &A) {
  Evidence Proof{&Build, U.Used - U.Declared, A.Example, U.At, U.In};
  Proof.From = Basis::Clang;
  const llvm::StringRef Word = U.What->Word->getName();
  const std::vector<std::string> Unread =
      unreadHeaders(Build.Index, *U.In, A.Example.Values);
  if (!isInScopeOfProject(U))
    Proof.doubtHeaders(Unread, Word);
  report(C, Proof, U, A.Offset);
}

/// A class that is off as a whole shows as an undeclared name of its own.
bool isUnderIfInsideClass(const Declarer *D) {
  return D->File->isConditional(D->Arm) &&
         llvm::none_of(D->File->codeIn(D->Arm),
                       [&](const Token &T) { return T.Word == D->Owner; });
}

/// The tokens tell a local's scope well, and seldom whose member a name is.
Odds oddsOf(const UndeclaredUse &U) {
  if (!U.What->Locals.empty() ||
      (U.What->KnowsClass && llvm::any_of(U.Nearby, isUnderIfInsideClass)))
    return Odds::Good;
  return llvm::any_of(U.Nearby,
                      [&](const Declarer *D) {
                        return D->File == U.At->File || D->In != Scope::Class;
                      })
             ? Odds::Fair
             : Odds::Long;
}

void examine(Context &C, IndexedBuild &Build, const UndeclaredUse &U) {
  const Suspect S = suspectOf(U);
  if (mayBeServedByOtherBuild(U, Build.Index))
    return C.drop(S, UnbuiltFile);
  if (isNameOfLinux(U, Build))
    return C.drop(S, NameOfLinux);
  const std::optional<Cond> MayBeDeclared = whereUnknownsDeclare(U, Build);
  if (!MayBeDeclared)
    return C.leaveOpen(S, "too many unknown macros bear on it",
                       Limit::UnknownsGrowth);
  const Cond When = C.withoutExcused(
      S, Build.compiling(), U.Used - U.Declared,
      {{&RefusedConfiguration, whereAssertionStops(U)},
       {&NeedsUnknown, *MayBeDeclared},
       {&UsersCompiler, whereUsersCompilerDeclares(*MayBeDeclared, Build)},
       {&HandDefinedMacro, whereDefinedByHand(U, Build)}});
  if (When.isFalse())
    return;
  const bool MayBeMacro = llvm::any_of(
      U.Nearby, [](const Declarer *D) { return D->Define || !D->File; });
  C.verify(
      S,
      {.Build = &Build,
       .Unit = U.In,
       .Sought = undeclaredName({*U.At->File, U.What->Word, U.What->Offsets},
                                MayBeMacro,
                                U.What->IsUnqualified && isInScopeOfProject(U)),
       .When = When,
       .Avoided = whereUnread(Build.Model, Facts::CompileCommand,
                              &U.In->Start->Command),
       .Control = U.Used & U.Declared,
       .Objection =
           [&C, &Build, U](const Witness &Example, const auto &Control) {
             return objection(C.Subject.names(), Build, U, Example, Control);
           },
       .Chance = oddsOf(U),
       // One missing declaration is one finding, however often it is used.
       .Cause = causeOf(U.What->Word, U.Nearby.front())},
      [&C, &Build, U](const Answer &A) { conclude(C, Build, U, A); });
}

/// Whether a change reaches any place that the finding would name.
bool isAffected(const Project &Subject, const UndeclaredUse &U) {
  const auto Reaches = [&](const Declarer *D) {
    return D->File && Subject.isAffected(*D->File);
  };
  return Subject.isAffected(*U.At->File) || llvm::any_of(U.Nearby, Reaches) ||
         llvm::any_of(U.What->Through, Reaches);
}

std::vector<UndeclaredUse> findSuspects(Context &C, IndexedBuild &Build) {
  const auto Wants = [&](const SourceFile &File) { return C.isWatched(File); };
  const auto Hear = [&](const SourceFile &File, const Use &U, UseExcuse Why) {
    static constexpr std::array Rows{&VendoredDeclaration, &NeverDeclared,
                                     &RefusedConfiguration, &UnwrittenHeader};
    C.drop(suspectOf(File, U), *Rows[static_cast<size_t>(Why)]);
  };
  std::vector<UndeclaredUse> Uses = findUndeclaredUses(
      Build.Index, C.Subject.names(), Build.compiling(), Build.plain(),
      [&](const SourceFile &File) { return C.Subject.isWanted(File); },
      [&](const Compilation &Unit) { return C.Subject.isInFocus(Unit); },
      {Wants, Hear});
  llvm::erase_if(Uses, [&](const UndeclaredUse &U) {
    return !C.Subject.isWanted(*U.At->File, Build) ||
           !isAffected(C.Subject, U) ||
           (C.Changed &&
            !C.Changed->bearsOn(*U.At->File, U.What->Arm, U.What->Word, *U.In));
  });
  llvm::stable_sort(Uses, [](const UndeclaredUse &A, const UndeclaredUse &B) {
    return std::tie(A.At->File->Path, A.What->Offsets.front()) <
           std::tie(B.At->File->Path, B.What->Offsets.front());
  });
  return Uses;
}

void run(Context &C) {
  for (const auto &Build : C.Subject.Builds) {
    InclusionSearch Unwritten = unwrittenHeaders(Build->Model);
    PackageHeaders Packages(Build->Index);
    // Without its config header, all of a unit's features would seem off. That
    // is one doubt, however many names it touches.
    std::map<std::string, Suspect> ByUnreadHeader;
    for (UndeclaredUse &U : findSuspects(C, *Build)) {
      const Suspect S = suspectOf(U);
      if (const Inclusion *Unread = C.Subject.unreadConfigHeader(*U.In)) {
        const auto [It, New] =
            ByUnreadHeader.try_emplace(Unread->Found->Path, S);
        if (!New)
          It->second.absorb(S);
        continue;
      }
      const Cond Lacking = Unwritten.in(*U.In->Root).When,
                 Provided = Packages.whereDeclare(U);
      if (C.withoutExcused(
               S, Build->compiling(), U.Used - U.Declared,
               {{&UnwrittenHeader, Lacking}, {&DeclaredByPackage, Provided}})
              .isFalse())
        continue;
      U.Used &= !(Lacking | (Provided - U.Declared));
      examine(C, *Build, U);
    }
    for (const auto &[Header, S] : ByUnreadHeader)
      C.leaveOpen(S, "how this build writes " + Header + " is not known");
  }
}

const Registration Registered({
    .Id = "undeclared-in-branch",
    .Finds = "a variable, function, member, type, enumerator or macro that is "
             "used where its declaration is off",
    .Details = R"(
The use and the declaration are under different conditions, and some valid
configuration has the first without the second. It fails to compile for whoever
tries it first. Widen the declaration's guard, or narrow the use's.

Clang parses the file in that configuration and in the nearest one that has the
declaration. It is reported only if the error is in the first and not in the
second. It is a warning if it needs an unusual platform or an old SDK, or if a
header that is not read could declare the name.
)",
    .Bad = R"(
#if USE_HIP
  auto kind = hipMemcpyDefault;
#endif
#if !USE_DRIVER_COPY
  copy(to, from, kind);
#endif
)",
    .Good = R"(
#if !USE_DRIVER_COPY
  auto kind = hipMemcpyDefault;
  copy(to, from, kind);
#endif
)",
    .Run = run,
    .AsksClang = true,
    .Sees = Directness::UndeclaredName,
    .Exemptions = {&DeclaredByPackage, &VendoredDeclaration, &NeverDeclared,
                   &RefusedConfiguration, &UnbuiltFile, &NameOfLinux,
                   &UnwrittenHeader, &UsersCompiler},
});

} // namespace
} // namespace everyflag
