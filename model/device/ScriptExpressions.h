// Turns expressions into script expressions, and their calls into steps.

#ifndef EVERYFLAG_MODEL_DEVICE_SCRIPTEXPRESSIONS_H
#define EVERYFLAG_MODEL_DEVICE_SCRIPTEXPRESSIONS_H

#include "model/device/ObjectPaths.h"
#include "model/device/Script.h"
#include <deque>

namespace everyflag {

/// The same for a function in every file, and different for its overloads.
std::string scriptKey(const clang::FunctionDecl *Function);

class ExpressionWriter {
public:
  using Steps = std::vector<Step>;

  ExpressionWriter(clang::ASTContext &Context, Scripts &Out)
      : Context(Context), Found(Out) {}

  /// The key of the function being written, and how many of its temporaries are
  /// in use.
  std::string Function;
  unsigned Temporaries = 0;

  ScriptExpression write(const clang::Expr *E, Steps &Out);
  /// For an expression that is a statement.
  void discard(const clang::Expr *E, Steps &Out);
  void declare(const clang::VarDecl &Variable, Steps &Out);
  void initialise(const clang::CXXCtorInitializer &Initializer, Steps &Out);

  ScriptExpression variable(const clang::ValueDecl *D) const;
  ScriptExpression temporary();
  /// What something of \p Type holds once it is given \p Value.
  static ScriptExpression bound(ScriptExpression Value, clang::QualType Type);
  bool mayRunDestructor(clang::QualType Type) const;

  Place placeOf(clang::SourceLocation At) const;
  Place placeOf(const clang::Stmt *S) const {
    return placeOf(S->getBeginLoc());
  }
  /// Whether \p S is written in the body of a macro such as `CHECK` or `TRY`.
  bool isInErrorCheck(const clang::Stmt *S) const;
  bool isSystem(const clang::Decl *D) const;

  /// Queues the function's definition, if there is one, and gives its key.
  std::string need(const clang::FunctionDecl *Function);
  const clang::FunctionDecl *nextNeeded();

private:
  using Arguments = llvm::ArrayRef<const clang::Expr *>;

  ScriptExpression name(const clang::DeclRefExpr &E);
  ScriptExpression field(ScriptExpression Object,
                         const clang::FieldDecl &Field);
  ScriptExpression unary(const clang::UnaryOperator &E, Steps &Out);
  ScriptExpression binary(const clang::BinaryOperator &E, Steps &Out);
  ScriptExpression list(const clang::Expr &E, Arguments Items, Steps &Out);
  ScriptExpression closure(const clang::LambdaExpr &E, Steps &Out);
  ScriptExpression call(const clang::Expr &E, const CallShape &Shape,
                        Steps &Out);
  ScriptExpression invoke(Step Call, const clang::FunctionDecl *Callee,
                          ScriptExpression Receiver, Arguments Given,
                          Steps &Out);
  ScriptExpression create(const clang::CXXRecordDecl *Class, const Place &Where,
                          Steps &Out);
  /// As `emplace` and `make_unique` do, which name no constructor.
  ScriptExpression construct(clang::QualType Type, Arguments Given,
                             const Place &Where, Steps &Out);
  ScriptExpression spawn(Arguments Given, const Place &Where, Steps &Out);
  std::optional<ScriptExpression>
  standardCall(const clang::Expr &E, const CallShape &Shape, Steps &Out);

  clang::ASTContext &Context;
  Scripts &Found;
  std::deque<const clang::FunctionDecl *> Waiting;
  llvm::DenseSet<const clang::FunctionDecl *> Queued;
};

} // namespace everyflag

#endif
