// Evaluates the expression of an `#if` in all configurations at once.

#ifndef EVERYFLAG_MODEL_INDEX_PREPROCESSOR_EXPRESSION_H
#define EVERYFLAG_MODEL_INDEX_PREPROCESSOR_EXPRESSION_H

#include "model/index/preprocessor/Macros.h"

namespace everyflag {

struct ExpressionContext {
  Solver &S;
  Tokenizer &Words;
  llvm::function_ref<const MacroState *(Name)> Lookup;
  /// Takes the operand of `__has_include`, with its quotes or brackets.
  llvm::function_ref<Cond(llvm::StringRef)> HasInclude;
  /// Whether the expression is from a generated source, and can name a Cond.
  bool Generated = false;
};

struct Evaluation {
  Cond Holds = Never;
  /// Where a macro with an empty body leaves a hole in the expression.
  Cond Hole = Never;
  /// False if it could not be evaluated; Holds is then an unknown.
  bool Understood = true;
  /// The limit that left it, or a part of it, unknown.
  std::optional<Limit> Reached = std::nullopt;
};

Evaluation evaluate(llvm::ArrayRef<Token> Expression,
                    const ExpressionContext &C);

} // namespace everyflag

#endif
