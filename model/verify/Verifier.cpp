#include "model/verify/Verifier.h"

#include "model/build/Unread.h"
#include "model/support/Interrupt.h"
#include "model/support/Invariant.h"
#include "model/verify/Render.h"
#include "llvm/Support/xxhash.h"

using llvm::ArrayRef;

namespace everyflag {

/// Enough to keep many cores busy, and few enough to stop near a limit.
constexpr uint64_t ParsesAtOnce = 16;

static uint64_t hashOfText(const ParseInput &Input) {
  Packer Parts;
  for (const auto &[Path, Text] : Input.Files)
    Parts.put(std::pair(Path, llvm::xxh3_64bits(Text)));
  return llvm::xxh3_64bits(
      pack(Parts.Bytes, Input.Main, Input.Language, Input.Arguments));
}

ForeignNames &Verifier::foreignNames() {
  if (!Foreign)
    Foreign.emplace(Subject).WasDeclared = WasDeclared;
  return *Foreign;
}

ParseInput Verifier::inputFor(const PlannedParse &Step,
                              ArrayRef<Question> Questions) {
  ParseInput Input = render(Step.Build->Index, *Step.Unit, Step.Values);
  Evaluator Holds(Step.Build->Index.logic(), Step.Values);
  const std::vector<std::string> Unread =
      unreadHeaders(Step.Build->Index, *Step.Unit, Step.Values);
  Input.HasUnreadHeaders = !Unread.empty();
  // Where all is read, a name that nothing declares is a fault.
  if (!Step.Unit->isClaimed() ||
      Holds(whereUnread(Step.Build->Model, Facts::Macros,
                        &Step.Unit->Start->Command)) ||
      Input.HasUnreadHeaders) {
    std::vector<const SourceFile *> Files;
    for (const auto &[V, When] : Step.Unit->visits())
      if (Holds(When))
        Files.push_back(V->File);
    foreignNames().declare(Files, Unread, Input);
  }
  Input.KeepsAll = Step.KeepsAll;
  for (const size_t Index : Step.Questions)
    Questions[Index].Sought->prepare(Input);
  return Input;
}

bool Verifier::hasSpareWork() {
  // The standard headers alone make a small project's parses cost this much.
  constexpr uint64_t LinesOfAnyProject = 50000;
  if (!AllowedWork)
    AllowedWork = limit(Limit::ParseWork) *
                  (LinesOfAnyProject + Subject.lineCount()) / 1000;
  return Work < *AllowedWork;
}

std::vector<Verifier::Parsed> Verifier::parseAll(ArrayRef<PlannedParse> Plan,
                                                 ArrayRef<Question> Questions,
                                                 bool HeedsDeadline) {
  std::vector<ParseResult> Results(Plan.size());
  for (ParseResult &Each : Results)
    Each.Crashed = true;
  if (!Failure)
    if (llvm::Error Problem =
            Clang
                .run(
                    Plan.size(),
                    [&](size_t Index) {
                      return inputFor(Plan[Index], Questions);
                    },
                    Stage,
                    HeedsDeadline ? Deadline : Parser::Clock::time_point::max())
                .moveInto(Results))
      Failure = llvm::toString(std::move(Problem));
  std::vector<Parsed> All;
  for (auto [Step, Result] : llvm::zip_equal(Plan, Results)) {
    GaveUpParse |= Result.Crashed;
    if (Result.WasCalledOff)
      CalledOff =
          wasInterrupted()
              ? "the run was interrupted"
              : "the time of --budget ran out; another run goes on from here";
    Work += Result.Work;
    Evaluator Holds(Step.Build->Index.logic(), Step.Values);
    if (!Result.Crashed)
      Compiled.merge(compiledBy(Result, Subject, *Step.Unit, Holds, Watched));
    Result.LeftOut.clear();
    All.push_back(std::make_shared<ParseResult>(std::move(Result)));
  }
  return All;
}

static Answer crashed(const Question &Q, const Project &Subject) {
  return {
      {Verdict::Unknown, "Clang crashed on " +
                             relativePath(Subject.Code.Files.root(),
                                          Q.Unit->Root->File->place(0).File) +
                             ", or ran out of time or memory"},
      Limit::ParseSeconds};
}

static Answer misread() {
  return {{Verdict::Unknown, "Clang has the same error where there should be "
                             "none, so it misreads this code"}};
}

/// Takes the questions of one call of answer() through their three parses.
class Verifier::Batch {
public:
  Batch(Verifier &Owner, ArrayRef<Question> Questions, bool IsFollowUp)
      : Owner(Owner), Questions(Questions), IsFollowUp(IsFollowUp),
        Answers(Questions.size()), Queue(Questions) {}

  std::vector<Answer> run() {
    // A follow-up belongs to a question that has had its first look.
    while (IsFollowUp ||
           (!reachedLimit() && !Owner.Failure && !Owner.CalledOff)) {
      if (!IsFollowUp)
        Owner.Stage = "verifying, " + std::to_string(Queue.waiting().size()) +
                      " suspects left";
      const std::vector<PlannedParse> Plan =
          Queue.next(Owner.IsExhaustive || IsFollowUp
                         ? ParsesAtOnce
                         : std::min(ParsesAtOnce,
                                    limit(Limit::Parses) - Owner.FirstLooks));
      if (Plan.empty())
        break;
      Owner.FirstLooks += IsFollowUp ? 0 : Plan.size();
      look(Plan, !IsFollowUp);
      confirm(Plan);
    }
    for (const size_t Index : Queue.waiting())
      Answers[Index] = {
          {Verdict::Unknown,
           Owner.CalledOff.value_or("there are too many suspects to parse")},
          reachedLimit()};
    keepOneForEachCause();
    return std::move(Answers);
  }

private:
  std::optional<Limit> reachedLimit() const {
    if (Owner.IsExhaustive || Owner.CalledOff)
      return std::nullopt;
    if (Owner.FirstLooks >= limit(Limit::Parses))
      return Limit::Parses;
    if (!Owner.hasSpareWork())
      return Limit::ParseWork;
    return std::nullopt;
  }

  Answer unparsed(size_t Index, const ParseResult &Result) const {
    return Result.WasCalledOff ? Answer{{Verdict::Unknown, *Owner.CalledOff}}
                               : crashed(Questions[Index], Owner.Subject);
  }

  /// Has each question judged by its parse.
  void look(ArrayRef<PlannedParse> Plan, bool HeedsDeadline) {
    for (const auto &[Step, Done] :
         llvm::zip_equal(Plan, Owner.parseAll(Plan, Questions, HeedsDeadline)))
      for (const size_t Index : Step.Questions) {
        Answer &A = Answers[Index];
        if (Done->Crashed)
          A = unparsed(Index, *Done);
        else
          static_cast<Judgement &>(A) = Questions[Index].Sought->judge(*Done);
        A.Parse = A.Is == Verdict::Confirmed ? Done : nullptr;
      }
  }

  /// Parses in which questions are gathered by the text that they need.
  struct SharedPlan {
    std::vector<PlannedParse> Steps;
    std::map<std::pair<const Compilation *, uint64_t>, size_t> ByText;
  };
  void addTo(SharedPlan &Plan, size_t Index, const Configuration &Values) {
    const Question &Q = Questions[Index];
    const PlannedParse Step{Q.Build, Q.Unit, Values, {}, true};
    const uint64_t Hash = hashOfText(Owner.inputFor(Step, Questions));
    const auto [It, New] =
        Plan.ByText.try_emplace({Q.Unit, Hash}, Plan.Steps.size());
    if (New)
      Plan.Steps.push_back(Step);
    Plan.Steps[It->second].Questions.push_back(Index);
  }

  /// Of the questions that showed in \p FirstLooks, those with one cause go one
  /// after the other, and all others together.
  void confirm(ArrayRef<PlannedParse> FirstLooks) {
    std::vector<size_t> Shown;
    for (const PlannedParse &Step : FirstLooks)
      llvm::copy_if(Step.Questions, std::back_inserter(Shown), [&](size_t I) {
        return Answers[I].Is == Verdict::Confirmed;
      });
    llvm::sort(Shown);
    while (!Shown.empty()) {
      std::vector<size_t> Now, Later;
      llvm::StringSet<> Busy;
      for (const size_t Index : Shown) {
        const std::string &Cause = Questions[Index].Cause;
        if (Settled.contains(Cause))
          Answers[Index] = {{Verdict::SameCause}};
        else if (Misread.contains({Questions[Index].Unit, Cause}))
          Answers[Index] = misread();
        else
          (Cause.empty() || Busy.insert(Cause).second ? Now : Later)
              .push_back(Index);
      }
      lookInWitnesses(Now);
      lookInControls(Now);
      for (const size_t Index : Now)
        if (Answers[Index].Is == Verdict::Confirmed)
          settle(Questions[Index].Cause);
      Shown = std::move(Later);
    }
  }

  void lookInWitnesses(ArrayRef<size_t> Indices) {
    SharedPlan Plan;
    for (const size_t Index : Indices) {
      const Question &Q = Questions[Index];
      std::optional<Witness> Example =
          Q.Example ? Q.Example
                    : findWitness(Q.Build->compiling(), Q.When, Q.Avoided);
      if (!Example) {
        Answers[Index] = {
            {Verdict::Unknown, "its condition is too hard for the solver"}};
        continue;
      }
      auto Control =
          findNearest(Q.Build->Index.Scope.S, Q.Control, Example->Values);
      if (auto Reason =
              Q.Objection ? Q.Objection(*Example, Control) : std::nullopt) {
        Answers[Index] = {{Verdict::Unknown, std::move(*Reason)}};
        continue;
      }
      if (!Q.When.isFalse())
        addTo(Plan, Index, Example->Values);
      Answers[Index].Example = std::move(*Example);
      Answers[Index].Control = std::move(Control);
    }
    look(Plan.Steps, false);
  }

  void lookInControls(ArrayRef<size_t> Indices) {
    SharedPlan Plan;
    for (const size_t Index : Indices)
      if (const Answer &A = Answers[Index];
          A.Is == Verdict::Confirmed && A.Control)
        addTo(Plan, Index, *A.Control);
    for (const auto &[Step, Done] : llvm::zip_equal(
             Plan.Steps, Owner.parseAll(Plan.Steps, Questions, false)))
      for (const size_t Index : Step.Questions) {
        const Question &Q = Questions[Index];
        if (Done->Crashed)
          Answers[Index] = unparsed(Index, *Done);
        else if (!Q.Sought->isGone(*Answers[Index].Parse, *Done)) {
          Answers[Index] = misread();
          if (!Q.Cause.empty())
            Misread.emplace(Q.Unit, Q.Cause);
        }
      }
  }

  void settle(const std::string &Cause) {
    if (Cause.empty())
      return;
    Settled.insert(Cause);
    for (const size_t Index : Queue.withdraw(Cause))
      Answers[Index] = {{Verdict::SameCause}};
  }

  /// A question that was left open does not matter once its cause is found.
  void keepOneForEachCause() {
    for (auto [Q, A] : llvm::zip_equal(Questions, Answers)) {
      if (A.Is == Verdict::Unknown && Settled.contains(Q.Cause))
        A = {{Verdict::SameCause}};
      EVERYFLAG_INVARIANT(A.Is != Verdict::Confirmed || !A.Parse->Crashed,
                          "a parse that crashed confirms nothing");
      EVERYFLAG_INVARIANT(A.Is != Verdict::Unknown || !A.Reason.empty(),
                          "an Unknown answer says why");
    }
  }

  Verifier &Owner;
  ArrayRef<Question> Questions;
  bool IsFollowUp;
  std::vector<Answer> Answers;
  Scheduler Queue;
  llvm::StringSet<> Settled;
  /// The causes whose control had the fault too, which needs no second try.
  std::set<std::pair<const Compilation *, std::string>> Misread;
};

std::vector<Answer> Verifier::answer(ArrayRef<Question> Questions) {
  return Batch(*this, Questions, false).run();
}

std::vector<size_t> Verifier::survey(ArrayRef<Question> Questions,
                                     uint64_t MostParses, bool TakesSpareWork,
                                     Surveyor Receive) {
  Scheduler Queue(Questions);
  std::vector<size_t> Unparsed;
  for (uint64_t Left = MostParses; !Failure && !CalledOff;) {
    if (IsExhaustive || (TakesSpareWork && hasSpareWork()))
      Left = std::max(Left, ParsesAtOnce);
    Stage =
        "compiling, " + std::to_string(Queue.waiting().size()) + " arms left";
    const std::vector<PlannedParse> Plan =
        Queue.next(std::min(ParsesAtOnce, Left));
    if (Plan.empty())
      break;
    Left -= Plan.size();
    for (const auto &[Step, Done] :
         llvm::zip_equal(Plan, parseAll(Plan, Questions, true)))
      if (Done->WasCalledOff)
        llvm::append_range(Unparsed, Step.Questions);
      else
        Receive(Step, *Done);
  }
  llvm::append_range(Unparsed, Queue.waiting());
  return Unparsed;
}

Answer Verifier::followUp(const Question &Q) {
  EVERYFLAG_INVARIANT(Q.When.isFalse(), "a follow-up has one configuration");
  return Batch(*this, Q, true).run().front();
}

} // namespace everyflag
