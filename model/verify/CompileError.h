// An error of Clang's as plain data. Code goes by its kind and its names, which
// come from the diagnostic's id and arguments. The message is only for people.

#ifndef EVERYFLAG_MODEL_VERIFY_COMPILEERROR_H
#define EVERYFLAG_MODEL_VERIFY_COMPILEERROR_H

#include "clang/Basic/Diagnostic.h"
#include <string>
#include <vector>

namespace everyflag {

enum class ErrorKind : uint8_t {
  Undeclared,      ///< Lookup found nothing.
  NoOverload,      ///< It found functions, and none of them fits the call.
  Redeclared,      ///< The scope has this name already.
  UnbalancedBrace, ///< A brace is missing, or closes nothing.
  Syntax,          ///< Any other error of the lexer or the parser.
  Other,
};

struct CompileError {
  std::string File;
  /// Where the text stands in the file, or the macro that expands to it.
  uint32_t Offset = 0;
  ErrorKind Kind = ErrorKind::Other;
  /// The identifiers among the diagnostic's arguments.
  std::vector<std::string> Names;
  std::string Message;
  /// Whether Clang makes an error of what other compilers let pass.
  bool IsStrictness = false;
  /// Whether it involves a type that stands in for one that was not read.
  bool IsTainted = false;

  bool isSyntax() const {
    return Kind == ErrorKind::Syntax || Kind == ErrorKind::UnbalancedBrace;
  }
  bool operator==(const CompileError &) const = default;
};

inline auto fieldsOf(CompileError &E) {
  return std::tie(E.File, E.Offset, E.Kind, E.Names, E.Message, E.IsStrictness,
                  E.IsTainted);
}

class ErrorCollector : public clang::DiagnosticConsumer {
public:
  explicit ErrorCollector(std::vector<CompileError> &Out) : Out(Out) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

private:
  std::vector<CompileError> &Out;
  /// Whether the notes that come now belong to the last of Out.
  bool InError = false;
};

/// The file that \p At is in, by its absolute path.
std::string pathOf(const clang::SourceManager &Sources,
                   clang::SourceLocation At);

} // namespace everyflag

#endif
