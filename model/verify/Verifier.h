// Answers the questions of all checks. Every parse of a run goes through it.
//
// A question gets up to three parses:
//
//  1. A first look, which it shares with as many others as the Scheduler can
//  fit.
//     Most suspects are refuted here. These parses are what Limit::Parses
//     counts.
//  2. One in its own witness, unless that is the same text as the first.
//  3. One in its control, in which the fault has to be gone.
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

  /// Whether the limits on the number and the size of parses are lifted.
  bool IsExhaustive = false;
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
  /// \p MostParses, hands over each, and returns those that got none.
  using Surveyor =
      llvm::function_ref<void(const PlannedParse &, const ParseResult &)>;
  std::vector<size_t> survey(llvm::ArrayRef<Question> Questions,
                             uint64_t MostParses, Surveyor Receive);

  ForeignNames &foreignNames();

  /// One for another revision of the project, with the same cache and cores.
  Verifier forRevision(Project &Other) const { return {Other, Clang}; }

private:
  class Batch;
  struct Parsed {
    std::shared_ptr<const ParseResult> Result;
    /// Equal for two parses of the same text with the same flags.
    uint64_t TextHash = 0;
    size_t Bytes = 0;
  };
  std::vector<Parsed> parseAll(llvm::ArrayRef<PlannedParse> Plan,
                               llvm::ArrayRef<Question> Questions);
  ParseInput inputFor(const PlannedParse &Step,
                      llvm::ArrayRef<Question> Questions);

  Project &Subject;
  Parser &Clang;
  std::optional<ForeignNames> Foreign;
  size_t FirstLooks = 0, BytesOfFirstLooks = 0;
};

} // namespace everyflag

#endif
