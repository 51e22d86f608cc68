// What a check is given, and where it reports.

#ifndef EVERYFLAG_CHECKS_CONTEXT_H
#define EVERYFLAG_CHECKS_CONTEXT_H

#include "checks/Check.h"
#include "checks/Evidence.h"
#include "model/verify/ParsePlan.h"
#include "model/verify/Parser.h"

namespace everyflag {

class Context {
public:
  Context(Project &Subject, Parser &Clang) : Subject(Subject), Clang(Clang) {}

  Project &Subject;
  Parser &Clang;
  /// Whether notes will be shown, and whether `--deep` was given.
  bool Pedantic = false, Deep = false;
  /// Whether a deep run looks only at the changed files, in a few units.
  bool Brief = false;
  std::deque<Finding> Findings;
  std::vector<Unchecked> Skipped;
  /// Set when a check could not do its job at all.
  std::optional<std::string> Failure;
  /// Whether a parse was given up, which another run might not have to.
  bool Interrupted = false;
  /// Kept here for all the device checks; see deviceModel().
  std::shared_ptr<struct DeviceModel> Devices;

  void run(const Check &C);

  Finding &report(Severity Level, Place Where, size_t Length,
                  const llvm::Twine &Message);
  Finding &report(Severity Level, const SourceFile &File, const Token &At,
                  const llvm::Twine &Message);
  Finding &report(Severity Level, const SourceFile &File, const Directive &At,
                  const llvm::Twine &Message);

  /// Each file to report on, once for each build that reads it.
  void forEachFile(
      llvm::function_ref<void(IndexedBuild &, const SourceFile &)> Visit);
  void forEachFile(IndexedBuild &Build,
                   llvm::function_ref<void(const SourceFile &)> Visit);
  /// Like planParses; what is left open is added to Skipped.
  std::vector<Trial> plan(IndexedBuild &Build,
                          llvm::ArrayRef<Suspicion> Suspects);
  /// Like Parser::run; on failure, sets Failure and returns no results.
  std::vector<ParseResult> parse(size_t Count,
                                 llvm::function_ref<ParseInput(size_t)> Prepare,
                                 Extractor Extract = {});
  ParseResult parse(const Evidence &Proof);

  /// What \p Function makes of each tree; an empty value where there is none.
  template <auto Function>
  auto extract(size_t Count, llvm::function_ref<ParseInput(size_t)> Prepare) {
    std::vector<std::invoke_result_t<decltype(Function), clang::ASTContext &>>
        Values(Count);
    for (auto [Value, Result] :
         llvm::zip(Values, parse(Count, Prepare, Extractor::of<Function>())))
      if (!Result.Extracted.empty())
        Unpacker(Result.Extracted).get(Value);
    return Values;
  }
  template <auto Function> auto extract(ParseInput Input) {
    return std::move(
        extract<Function>(1, [&](size_t) { return std::move(Input); }).front());
  }

private:
  llvm::StringRef Current;
};

/// The unit of \p Proof in its example, with the function bodies of the file
/// that it is about, or with all.
ParseInput inputOf(const Evidence &Proof, bool AllBodies = false);

/// Adds a note at the definition \p M, unless that is a `-D`.
void noteDefinition(Finding &F, const Macro &M, const llvm::Twine &Message);
/// Makes a finding on any conditional that leads to \p Arm the cause of \p F.
void restOn(Finding &F, const SourceFile &File, uint32_t Arm);

} // namespace everyflag

#endif
