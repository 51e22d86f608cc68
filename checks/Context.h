// What a check is given, and where it says what became of each suspect.
//
// A check that needs no parse reports as it goes. One that needs Clang hands
// each suspect to verify(), with what to do if it is confirmed:
//
//   C.verify(Suspect(File, Use, "'x' can be undeclared"), Proof,
//            undeclaredName({File, Use}),
//            [&C](const Evidence &Proof, const Answer &) { C.report(Proof,
//            ...); });
//
// That runs later, once all checks have asked and the Verifier has answered, so
// it must not refer to the check's local variables.

#ifndef EVERYFLAG_CHECKS_CONTEXT_H
#define EVERYFLAG_CHECKS_CONTEXT_H

#include "checks/Evidence.h"
#include "checks/Exemptions.h"
#include "checks/Suspect.h"
#include "model/build/Trusted.h"
#include "model/index/change/AffectedCode.h"
#include "model/verify/Claims.h"
#include "model/verify/Verifier.h"

namespace everyflag {

class Context {
public:
  Context(Project &Subject, Parser &Parses)
      : Subject(Subject), Clang(Subject, Parses) {}

  Project &Subject;
  Verifier Clang;
  CheckResults Results;
  /// Whether `--deep` was given, and whether it then looks only at the changed
  /// files.
  bool Deep = false, OnlyChangedFiles = false;
  /// The SDKs that `--sdk` asks about.
  std::vector<Vendor> MovesTo;
  /// If two revisions are compared: what the change affects, and a way to the
  /// project as it was, which gives null if that cannot be read.
  const AffectedCode *Changed = nullptr;
  std::function<Project *()> LoadOldRevision;
  /// The files of the work tree that the new revision lacks.
  std::set<std::string> Uncommitted;
  /// For each build, the configurations that somebody builds every day.
  std::map<const IndexedBuild *, std::vector<TrustedConfiguration>> Trusted;
  /// Whether the notes of a check will be shown.
  std::function<bool(const Check &)> ShowsNotes;
  /// Is told the name of each step as it begins, and how many checks are still
  /// to start.
  std::function<void(llvm::StringRef, size_t)> Begin;
  /// Kept here for all the device checks; see withDeviceModel().
  std::shared_ptr<struct DeviceModel> Devices;

  /// Runs them, has their questions answered, and lets them report.
  void run(llvm::ArrayRef<const Check *> Checks);

  bool showsNotes() const { return ShowsNotes(*Current); }
  /// Each file to report on, once for each build that reads it.
  void forEachFile(
      llvm::function_ref<void(IndexedBuild &, const SourceFile &)> Visit);
  void forEachFile(IndexedBuild &Build,
                   llvm::function_ref<void(const SourceFile &)> Visit);

  /// The text that a finding underlines.
  struct Span {
    Place Where;
    size_t Length = 1;

    Span(Place Where, size_t Length)
        : Where(std::move(Where)), Length(Length) {}
    Span(const SourceFile &File, const Token &At)
        : Span(File.place(At.Offset), At.text().size()) {}
    Span(const SourceFile &File, const Directive &At)
        : Span(File.place(At.Begin), At.End - At.Begin) {}
  };
  /// The finding gets the build, the witness and the command of \p Proof.
  Finding &report(const Evidence &Proof, Span At, const llvm::Twine &Message);
  /// For a finding that no configuration proves. \p From is Advice or
  /// Heuristic.
  Finding &report(Basis From, Span At, const llvm::Twine &Message);

  /// Whether `why` asks about a line of this file. Only then is it worth any
  /// work to tell which exemption drops a suspect.
  bool isWatched(const SourceFile &File) const;
  bool watchesAnyLine() const { return !Clang.Watched.File.empty(); }
  /// \p Why has to be among the check's exemptions, or a shared one.
  void drop(const Suspect &S, const Exemption &Why);
  /// Drops \p S if its example is not certain, and says whether it did.
  bool dropIfUncertain(const Suspect &S, const Evidence &Proof);
  struct Excuse {
    const Exemption *Why;
    Cond Where;
  };
  /// \p When without the excused configurations. If that leaves none, it drops
  /// \p S for the excuse that took the last, and gives Never.
  Cond withoutExcused(const Suspect &S, Solver &Valid, Cond When,
                      llvm::ArrayRef<Excuse> Excuses);
  /// Lists \p S under `unchecked`. \p Reason is a clause.
  void leaveOpen(const Suspect &S, const llvm::Twine &Reason,
                 std::optional<Limit> Reached = std::nullopt);

  using Confirmed = std::function<void(const Answer &)>;
  /// \p Then is called if the answer is Confirmed, in the order of asking.
  void verify(Suspect S, Question Q, Confirmed Then);
  /// Asks whether the unit of \p Proof shows \p Sought. \p Cause and \p Control
  /// are as in a Question.
  void verify(Suspect S, Evidence Proof, ClaimPtr Sought,
              std::function<void(Evidence, const Answer &)> Then,
              std::string Cause = "", Cond Control = Never);
  /// Calls \p Then once all that was asked before has its answer.
  void afterAnswers(std::function<void()> Then);
  /// Accounts for an answer. True if it confirms \p S.
  bool settle(const Suspect &S, const Answer &A);

private:
  void dismiss(const Suspect &S, const llvm::Twine &Outcome);

  const Check *Current = nullptr;
  std::vector<Question> Questions;
  std::vector<Answer> Answers;
  std::vector<std::pair<const Check *, std::function<void()>>> Waiting;
};

/// Adds a note at the definition \p M, unless that is a `-D`.
void noteDefinition(Finding &F, const Macro &M, const llvm::Twine &Message);
/// Adds a note, unless the finding has as many as anybody would read.
void addNote(Finding &F, Place Where, const llvm::Twine &Message);
/// Makes a finding on any conditional that leads to \p Arm the cause of \p F.
void restOn(Finding &F, const SourceFile &File, uint32_t Arm);
/// Makes any other fault in the unit of \p Proof, under the same settings, the
/// cause of \p F.
void yieldToOthers(Finding &F, const Evidence &Proof);

} // namespace everyflag

#endif
