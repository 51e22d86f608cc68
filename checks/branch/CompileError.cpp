#include "checks/branch/Deep.h"
#include "checks/port/Foreign.h"
#include "model/index/suspects/Clashes.h"
#include "model/index/suspects/MissingHeaders.h"
#include "model/verify/Render.h"

using llvm::StringRef;

namespace everyflag {
namespace {

/// An error of \p Wanted kind that the example has, and the nearest
/// configuration without the fault has not.
bool isConfirmed(Context &C, const Evidence &Proof,
                 llvm::function_ref<bool(const CompileError &)> Wanted) {
  if (!Proof.Unit->isClaimed() || !Proof.holds(Proof.Build->noSwitches()))
    return false;
  std::vector<CompileError> Errors = C.parse(Proof).Errors;
  llvm::erase_if(Errors, std::not_fn(Wanted));
  const auto Near =
      Errors.empty()
          ? std::nullopt
          : findNearest(Proof.Build->Index.Scope.S,
                        Proof.Unit->whereReaching(*Proof.In) - Proof.When,
                        Proof.Example.Values);
  // Where the file is never sound, only an error that no absent header causes
  // will do.
  if (!Near)
    return llvm::any_of(Errors, [](const CompileError &E) {
      return E.Message == "expected '}'" ||
             E.Message.starts_with("extraneous closing brace");
    });
  Evidence Control = Proof;
  Control.Example.Values = *Near;
  const ParseResult Sound = C.parse(Control);
  return llvm::any_of(Errors, [&](const CompileError &E) {
    return !llvm::is_contained(Sound.Errors, E);
  });
}

void checkBrackets(Context &C, IndexedBuild &Build, const SourceFile &File) {
  constexpr size_t MaxNotes = 3;
  const BracketBalance Brackets(File);
  const auto Proof =
      llvm::none_of(
          Brackets.UnbalancedArms,
          [&](const auto &Each) { return File.isConditional(Each.first); })
          ? std::nullopt
          : findEvidence(Build, Build.compiling(), File,
                         [&](const Visit &V) { return Brackets.whereOff(V); });
  // Brackets have to balance also where no macro from outside is defined.
  if (!Proof ||
      (Proof->needsUnknown() &&
       !Proof->holds(
           usualValues(Build.Index.logic(), VariableKind::Unknown))) ||
      !isConfirmed(C, *Proof, std::mem_fn(&CompileError::IsSyntax)))
    return;
  Evaluator Holds(Build.Index.logic(), Proof->Example.Values);
  const Token &Stray = *Brackets.stray(*Proof->In, Holds);
  Finding &F =
      C.report(Proof->severity(), File, Stray,
               "this '" + Stray.text() + "' " +
                   (Stray.is(tok::l_brace, tok::l_paren) ? "is never closed "
                                                         : "closes nothing ") +
                   Proof->phrase());
  Proof->describe(F);
  for (const auto &[Arm, Surplus] : Brackets.UnbalancedArms)
    if (File.isConditional(Arm) && F.Notes.size() < MaxNotes) {
      restOn(F, File, Arm);
      F.Notes.push_back({File.place(File.opener(Arm).Begin),
                         Surplus > 0 ? "this arm opens more than it closes"
                                     : "this arm closes more than it opens"});
    }
}

void checkTwins(Context &C, IndexedBuild &Build, const SourceFile &File) {
  constexpr unsigned MaxParses = 3;
  unsigned Parses = 0;
  for (const auto &[First, Second] :
       findRedeclarations(File, C.Subject.names().outline(File))) {
    const uint32_t One = File.armAt(First->Offset),
                   Other = File.armAt(Second->Offset);
    const auto Proof =
        findEvidence(Build, Build.compiling(), File, [&](const Visit &V) {
          const Cond Both = V.Arms[One] & V.Arms[Other];
          return Build.compiling().possible(Both & V.Built, Build.plain()) &&
                         Build.compiling().possible(!Both, V.Built)
                     ? Both
                     : Never;
        });
    if (!Proof || ++Parses > MaxParses || Proof->needsUnknown() ||
        !isConfirmed(C, *Proof, [&](const CompileError &E) {
          const StringRef Text = E.Message;
          return E.File == File.Path && E.Offset == Second->Offset &&
                 (Text.contains("redef") || Text.contains("redecl") ||
                  Text.contains("duplicate"));
        }))
      continue;
    Finding &F = C.report(Proof->severity(), File, *Second,
                          "'" + Second->text() + "' is declared twice " +
                              Proof->phrase());
    Proof->describe(F);
    F.Notes.push_back({File.place(First->Offset),
                       File.isConditional(One)
                           ? "declared here too if " + File.spellCondition(One)
                           : "declared here first"});
    restOn(F, File, One);
    restOn(F, File, Other);
  }
}

/// One missing package or folder is one fault, however many files need it.
void checkHeaders(Context &C, IndexedBuild &Build, MissingHeaders &Headers,
                  const SourceFile &File, llvm::StringSet<> &Reported) {
  for (const MissingHeader &H : Headers.in(File)) {
    const auto Proof =
        Reported.contains(H.Cause)
            ? std::nullopt
            : findEvidence(Build, Build.compiling(), File,
                           [&](const Visit &V) { return H.Where.lookup(&V); });
    if (!Proof || Proof->needsUnknown() ||
        Proof->holds(whereUnread(Build.Model, Facts::CompileCommand,
                                 &Proof->Unit->Start->Command)) ||
        (H.Package.empty() && !Proof->machine().empty()))
      continue;
    Reported.insert(H.Cause);
    // The compiler's own folders may have another package's header.
    Finding &F = C.report(
        H.Package.empty() ? Proof->severity() : Severity::Warning, File, *H.At,
        H.Spelling +
            (H.Package.empty() ? " cannot be found "
                               : " is included without " + H.Package + " ") +
            Proof->phrase());
    Proof->describe(F);
    restOn(F, File, H.At->Arm);
    F.Subject = H.Package;
    F.Anchor = Place{Build.Model.File};
    yieldToOthers(F, *Proof);
  }
}

void checkAliases(Context &C, IndexedBuild &Build, const SourceFile &File,
                  llvm::StringSet<> &Reported) {
  const auto Found = findForeignName(C, Build, File, [&](const Mention &M) {
    return !M.Row->Counterpart.empty() && !Reported.contains(M.Row->Name);
  });
  if (!Found)
    return;
  const auto &[M, Proof] = *Found;
  Reported.insert(M->Row->Name);
  const bool Doubted =
      !unreadHeaders(Build.Index, *Proof.Unit, Proof.Example.Values).empty();
  Finding &F =
      C.report(Doubted ? Severity::Warning : Proof.severity(), File, *M->At,
               "'" + M->Row->Name + "' has no alias " + Proof.phrase() +
                   "; define it as " + M->Row->Counterpart);
  Proof.describe(F);
  restOn(F, File, M->Arm);
  F.Subject = M->Row->Name;
  F.Anchor = Place{Build.Model.File};
}

void run(Context &C) {
  const bool Aliases = portsByAliases(C.Subject.Code);
  for (const auto &Build : C.Subject.Builds) {
    MissingHeaders Headers(C.Subject, *Build);
    llvm::StringSet<> Reported;
    C.forEachFile(*Build, [&](const SourceFile &File) {
      if (!Build->Index.claims(&File))
        return;
      checkHeaders(C, *Build, Headers, File, Reported);
      if (Aliases)
        checkAliases(C, *Build, File, Reported);
      if (File.Arms.size() > 1 && !File.Template &&
          C.Subject.isAffected(File)) {
        checkBrackets(C, *Build, File);
        checkTwins(C, *Build, File);
      }
    });
    if (C.Deep)
      parseDeeply(C, *Build);
  }
}

const Registration Registered({
    .Id = "compile-error",
    .Finds = "any other error that only some configurations have",
    .Details = R"(
It looks for four kinds: a bracket that opens under one condition and closes
under another; a name that two arms declare together; a header that is included
where the build does not provide it; and, in a project that ports itself with
macros such as `#define hipFree cudaFree`, a name that has no such macro. Move the
guard, or add the alias.

With --deep, Clang also parses each unit under a pairwise cover of the options
that it depends on, and the first error of a parse is reported. That takes about
as long as ten builds. A unit that includes a header which is not read is passed
over, as is an error on a line with an SDK's name in it.
)",
    .Bad = R"(
namespace demo {
#ifdef USE_GPU
void launch();
}
#endif
)",
    .Good = R"(
namespace demo {
#ifdef USE_GPU
void launch();
#endif
}
)",
    .Run = run,
});

} // namespace
} // namespace everyflag
