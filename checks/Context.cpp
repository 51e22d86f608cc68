#include "checks/Context.h"

#include "checks/Plausibility.h"
#include "model/support/Interrupt.h"
#include "model/support/Invariant.h"

namespace everyflag {

void Context::run(llvm::ArrayRef<const Check *> Checks) {
  if (Changed)
    Clang.WasDeclared = [this](Name Word) {
      return !Changed->oldHomesOf(Word).empty();
    };
  for (const auto [Number, Each] : llvm::enumerate(Checks)) {
    Begin(Each->Id, Checks.size() - Number);
    Current = Each;
    if (wasInterrupted())
      Results.Skipped.push_back(
          {{Subject.Code.Files.root()},
           "the run was interrupted before " + Each->Id.str()});
    else
      Each->Run(*this);
  }
  if (!Questions.empty())
    Begin("verify the suspects", 0);
  Answers = Clang.answer(Questions);
  for (const auto &[Asker, Then] : Waiting) {
    if (std::exchange(Current, Asker) != Asker || &Then == &Waiting[0].second)
      Begin(Asker->Id, 0);
    Then();
  }
  EVERYFLAG_INVARIANT(Answers.size() == Questions.size(),
                      "a check asks nothing once the answers are in");
  for (const auto &Build : Subject.Builds)
    if (Build->Index.logic().Undecided)
      Results.Skipped.push_back(
          {{Build->Model.File.empty() ? Subject.Code.Files.root()
                                      : Build->Model.File},
           "some conditions are too hard for the solver, so findings that "
           "depend on them are missing",
           Limit::SolverConflicts});
  llvm::append_range(Results.Skipped, Subject.names().Skipped);
  Results.Compiled = std::move(Clang.Compiled);
  Results.Failure = Clang.Failure;
  Results.GaveUpParse = Clang.GaveUpParse;
}

void Context::forEachFile(
    llvm::function_ref<void(IndexedBuild &, const SourceFile &)> Visit) {
  for (const auto &Build : Subject.Builds)
    forEachFile(*Build, [&](const SourceFile &File) { Visit(*Build, File); });
}

void Context::forEachFile(IndexedBuild &Build,
                          llvm::function_ref<void(const SourceFile &)> Visit) {
  for (const auto &Entry : Build.Index.visitsByFile())
    if (Subject.isInFocus(*Entry.first) &&
        Subject.isWanted(*Entry.first, Build))
      Visit(*Entry.first);
}

Finding &Context::report(Basis From, Span At, const llvm::Twine &Message) {
  EVERYFLAG_INVARIANT(From == Basis::Advice || From == Basis::Heuristic,
                      "a proof comes with its evidence");
  Finding &F = Results.Findings.emplace_back();
  F.Check = Current->Id;
  Rating Rated = rate({From});
  F.Level = Rated.Level;
  F.Because = std::move(Rated.Because);
  F.Where = std::move(At.Where);
  F.Length = At.Length;
  F.Message = Message.str();
  F.Build = Subject.Builds.front()->Model.File;
  return F;
}

Finding &Context::report(const Evidence &Proof, Span At,
                         const llvm::Twine &Message) {
  Finding &F = report(Basis::Heuristic, std::move(At), Message);
  Grounds Of = Proof.grounds();
  Rating Rated = rate(Of);
  F.Level = Rated.Level;
  F.Because = std::move(Rated.Because);
  Proof.describe(F);
  if (F.Level != Severity::Note)
    F.Near = standingOf(Proof, F.Witness, Trusted[Proof.Build]);
  if (Of.Unread.empty())
    return F;
  // Say what to read up on where that alone keeps it from being an error.
  const Uncertainty First = std::exchange(Of.Unread, {}).front();
  if (rate(Of).Level == Severity::Error)
    F.Doubt = {First.Where.File.empty() ? F.Where : First.Where,
               "not certain, since " + First.Reason};
  return F;
}

bool Context::isWatched(const SourceFile &File) const {
  return !Clang.Watched.File.empty() &&
         File.place(0).File == Clang.Watched.File;
}

void Context::dismiss(const Suspect &S, const llvm::Twine &Outcome) {
  if (!Clang.Watched.File.empty() && S.isOnLine(Clang.Watched))
    Results.Dismissed.insert(
        {Current->Id.str(), "asked whether " + S.That, Outcome.str()});
}

void Context::drop(const Suspect &S, const Exemption &Why) {
  EVERYFLAG_INVARIANT(llvm::is_contained(Current->Exemptions, &Why) ||
                          llvm::is_contained(SharedExemptions, &Why),
                      "a check lists each exemption that it uses");
  dismiss(S, outcomeOf(Why));
}

bool Context::dropIfUncertain(const Suspect &S, const Evidence &Proof) {
  if (!Proof.Example.Certain)
    drop(S, Proof.holds(Proof.Build->noSwitches()) ? NeedsUnknown
                                                   : HandDefinedMacro);
  return !Proof.Example.Certain;
}

Cond Context::withoutExcused(const Suspect &S, Solver &Valid, Cond When,
                             llvm::ArrayRef<Excuse> Excuses) {
  Cond Left = When;
  for (const Excuse &Each : Excuses)
    Left = Left - Each.Where;
  if (Valid.possible(Left))
    return Left;
  if (S.File && isWatched(*S.File))
    for (const Excuse &Each : Excuses) {
      if (!Valid.possible(When))
        break;
      When = When - Each.Where;
      if (!Valid.possible(When))
        drop(S, *Each.Why);
    }
  return Never;
}

void Context::leaveOpen(const Suspect &S, const llvm::Twine &Reason,
                        std::optional<Limit> Reached) {
  const Unchecked Entry{
      S.place(),
      ("it is left open whether " + S.That +
       (S.Others.empty()
            ? ""
            : ", and " + std::to_string(S.Others.size()) + " more like it") +
       ": " + Reason)
          .str(),
      Reached};
  dismiss(S, "left open: " + Unchecked{{}, Reason.str(), Reached}.text());
  Results.Skipped.push_back(Entry);
  ++Results.LeftOpen;
  for (ArmId &Arm : S.arms())
    Results.OpenArms.insert(std::move(Arm));
}

bool Context::settle(const Suspect &S, const Answer &A) {
  if (A.Is == Verdict::Refuted)
    dismiss(S, "Clang refutes it: " + A.Reason);
  else if (A.Is == Verdict::Unknown)
    leaveOpen(S, A.Reason, A.Reached);
  else if (A.Is == Verdict::SameCause)
    drop(S, SameCause);
  return A.Is == Verdict::Confirmed;
}

void Context::afterAnswers(std::function<void()> Then) {
  EVERYFLAG_INVARIANT(Current->AsksClang, "a check says that it asks Clang");
  Waiting.emplace_back(Current, std::move(Then));
}

void Context::verify(Suspect S, Question Q, Confirmed Then) {
  Q.Asker = Current->Id;
  if (!Q.Cause.empty())
    Q.Cause = pack(Q.Asker, Q.Build->Model.File, Q.Cause);
  ++Results.Verified;
  afterAnswers([this, Index = Questions.size(), S = std::move(S),
                Then = std::move(Then)] {
    if (settle(S, Answers[Index]))
      Then(Answers[Index]);
  });
  Questions.push_back(std::move(Q));
}

void Context::verify(Suspect S, Evidence Proof, ClaimPtr Sought,
                     std::function<void(Evidence, const Answer &)> Then,
                     std::string Cause, Cond Control) {
  Proof.From = Proof.From == Basis::Conditions ? Basis::Clang : Proof.From;
  Question Q{.Build = Proof.Build,
             .Unit = Proof.Unit,
             .Sought = std::move(Sought),
             .When = Proof.inUnit(),
             .Example = Proof.Example,
             .Control = Control,
             .Cause = std::move(Cause)};
  verify(std::move(S), std::move(Q),
         [Proof = std::move(Proof), Then = std::move(Then)](const Answer &A) {
           Then(Proof, A);
         });
}

void addNote(Finding &F, Place Where, const llvm::Twine &Message) {
  constexpr size_t Enough = 4;
  if (F.Notes.size() < Enough)
    F.Notes.push_back({std::move(Where), Message.str()});
}

void restOn(Finding &F, const SourceFile &File, uint32_t Arm) {
  for (const SourceFile::Step Step : File.stepsTo(Arm)) {
    const Directive &D = File.opener(Step.Arm);
    const Place First = File.place(D.Begin);
    for (unsigned Line = First.Line; Line <= File.place(D.End).Line; ++Line)
      F.RestsOn.emplace_back(First.File, Line);
  }
}

void noteDefinition(Finding &F, const Macro &M, const llvm::Twine &Message) {
  if (M.Site.File)
    F.Notes.push_back({M.Site.File->place(M.Site.At->Begin), Message.str()});
}

void yieldToOthers(Finding &F, const Evidence &Proof) {
  Evaluator Holds(Proof.Build->Index.logic(), Proof.Example.Values);
  for (const Reached &R : Proof.Unit->visits())
    if (Holds(R.When))
      F.Alongside.insert(R.In->File->place(0).File);
}

} // namespace everyflag
