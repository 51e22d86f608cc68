// An error of Clang's as plain data. Code goes by its kind and its names, which
// come from the diagnostic's id and arguments. The message is only for people.

#ifndef EVERYFLAG_MODEL_VERIFY_COMPILEERROR_H
#define EVERYFLAG_MODEL_VERIFY_COMPILEERROR_H

#include "clang/Basic/Diagnostic.h"
#include <string>
#include <vector>

namespace clang {
class Sema;
} // namespace clang

namespace everyflag {

enum class ErrorKind : uint8_t {
  Undeclared,      ///< Lookup found nothing.
  NoOverload,      ///< It found functions, and none of them fits the call.
  WrongArity,      ///< None of them takes that many arguments.
  Mismatch,        ///< A type or a declaration does not fit its use.
  Incomplete,      ///< A class is declared, and not defined.
  GpuTarget,       ///< A rule about host and device code, where nvcc differs.
  Redeclared,      ///< The scope has this name already.
  UnbalancedBrace, ///< A brace is missing, or closes nothing.
  Syntax,          ///< Any other error of the lexer or the parser.
  Warning,         ///< One that the unit's flags make an error.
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

  /// The classes and namespaces that it is about or stands in, with their
  /// bases.
  std::vector<std::string> Scopes = {};
  /// Whether Clang gave up on one of those classes, or on a base of one.
  bool HasBrokenClass = false;
  /// Whether lookup was in a class or a namespace that the code names.
  enum class Lookup : uint8_t { Unqualified, InClass, InNamespace, InStd };
  Lookup Sought = Lookup::Unqualified;

  bool isSyntax() const {
    return Kind == ErrorKind::Syntax || Kind == ErrorKind::UnbalancedBrace;
  }
  bool operator==(const CompileError &) const = default;
};

inline auto fieldsOf(CompileError &E) {
  return std::tie(E.File, E.Offset, E.Kind, E.Names, E.Message, E.IsStrictness,
                  E.IsTainted, E.Scopes, E.HasBrokenClass, E.Sought);
}

class ErrorCollector : public clang::DiagnosticConsumer {
public:
  ErrorCollector(std::vector<CompileError> &Out,
                 llvm::ArrayRef<std::string> FatalWarnings)
      : Out(Out), FatalWarnings(FatalWarnings) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  /// Set once the parse has begun.
  const clang::Sema *Semantics = nullptr;

private:
  void addNote(const clang::Diagnostic &Info);

  std::vector<CompileError> &Out;
  llvm::ArrayRef<std::string> FatalWarnings;
  /// Whether a candidate of the last error failed for another reason than its
  /// number of parameters.
  bool HasOtherCandidate = false;
  /// Whether the notes that come now belong to the last of Out.
  bool InError = false;
};

/// The file that \p At is in, by its absolute path.
std::string pathOf(const clang::SourceManager &Sources,
                   clang::SourceLocation At);

} // namespace everyflag

#endif
