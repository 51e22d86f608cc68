// Answers the questions of all checks. Every parse of a run goes through it.
//
// A question gets up to three parses:
//
//  1. A first look, which it shares with as many others as the Scheduler fits,
//     and which has only the declarations that they need (slice/Slice.h). Most
//     suspects are refuted here. Limits and deadlines stop only these parses.
//  2. One in its own witness, with all of the project's declarations.
//  3. The same in its control, in which the fault has to be gone.
//
// A parse that crashed, or that a question never got, makes it Unknown.

#ifndef EVERYFLAG_MODEL_VERIFY_VERIFIER_H
#define EVERYFLAG_MODEL_VERIFY_VERIFIER_H

#include "model/verify/CompiledCode.h"
#include "model/verify/ForeignNames.h"
#include "model/verify/Parser.h"
#include "model/verify/Scheduler.h"

namespace everyflag {

class Verifier {
public:
  Verifier(Project &Subject, Parser &Clang) : Subject(Subject), Clang(Clang) {}

  /// Whether the limits on the number and the work of parses are lifted.
  bool IsExhaustive = false;
  Parser::Clock::time_point Deadline = Parser::Clock::time_point::max();
  /// The line that `why` asks about, if any.
  Place Watched;

  /// Whether an earlier revision declared a name. May be null.
  std::function<bool(Name)> WasDeclared;

  CompiledCode Compiled;
  /// Set when Clang cannot work on this machine at all.
  std::optional<std::string> Failure;
  /// Whether a parse was given up, which another run might not have to.
  bool GaveUpParse = false;

  /// One answer for each question.
  std::vector<Answer> answer(llvm::ArrayRef<Question> Questions);
  /// For a question in one configuration that follows from a confirmed one. No
  /// limit keeps it from being parsed.
  Answer followUp(const Question &Q);
  /// For questions whose whole parse is wanted. It packs them into at most
  /// \p MostParses, or if \p TakesSpareWork into as many more as the limit on
  /// work allows. It hands over each, and returns those that got none.
  using Surveyor =
      llvm::function_ref<void(const PlannedParse &, const ParseResult &)>;
  std::vector<size_t> survey(llvm::ArrayRef<Question> Questions,
                             uint64_t MostParses, bool TakesSpareWork,
                             Surveyor Receive);
  /// Why no more parses are begun, if the time is up or the user said so.
  const std::optional<std::string> &calledOff() const { return CalledOff; }

  ForeignNames &foreignNames();

  /// One for another revision of the project, with the same cache and cores.
  Verifier forRevision(Project &Other) const { return {Other, Clang}; }

private:
  class Batch;
  using Parsed = std::shared_ptr<const ParseResult>;
  std::vector<Parsed> parseAll(llvm::ArrayRef<PlannedParse> Plan,
                               llvm::ArrayRef<Question> Questions,
                               bool HeedsDeadline);
  bool hasSpareWork();
  ParseInput inputFor(const PlannedParse &Step,
                      llvm::ArrayRef<Question> Questions);

  Project &Subject;
  Parser &Clang;
  std::optional<ForeignNames> Foreign;
  std::optional<std::string> CalledOff;
  /// For the progress line.
  std::string Stage;
  /// Parses from the cache count too, so that it changes no result.
  uint64_t FirstLooks = 0, Work = 0;
  std::optional<uint64_t> AllowedWork;
};

} // namespace everyflag

#endif
