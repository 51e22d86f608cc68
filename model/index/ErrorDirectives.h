// The `#error` directives that a build reaches, sorted into those that state a
// constraint and those that may be a mistake.

#ifndef EVERYFLAG_MODEL_INDEX_ERRORDIRECTIVES_H
#define EVERYFLAG_MODEL_INDEX_ERRORDIRECTIVES_H

#include "model/index/SourceIndex.h"

namespace everyflag {

enum class ErrorDirectiveKind : uint8_t {
  Constraint,   ///< It says which configurations are valid.
  BesideCode,   ///< Its arm holds code, which was meant to be compiled.
  DemandsMacro, ///< It insists on one macro, which an option sets.
};

struct ErrorDirective {
  const SourceFile *File;
  const Directive *At;
  ErrorDirectiveKind Kind;
  /// Where some unit reaches it.
  Cond When;
};

/// The only macro that the conditionals around \p Arm test, if there is one.
const MacroTest *soleTest(const SourceFile &File, uint32_t Arm);

std::vector<ErrorDirective> findErrorDirectives(SourceIndex &Index);

/// Where the build files accept the configuration, its compilers are the
/// build's own, and no stop of \p ErrorDirectives is reached. A stop is left
/// out if it would leave no configuration that needs no macro defined by hand.
/// If \p SupportedOnly, the machine is also one that the sources mention.
Cond avoiding(SourceIndex &Index,
              llvm::ArrayRef<ErrorDirective> ErrorDirectives,
              bool SupportedOnly);

} // namespace everyflag

#endif
