// Gives the object that an expression refers to a name, its path, so that two
// expressions for one object compare equal as strings.
//
//   void fill(Job &job) {
//     const Buffer &out = job.output;
//     use(out.index);   // both are `$0.output.index`
//     use(job.output.index);
//   }
//
// Summary.h defines the terms kind, path and slot.

#ifndef EVERYFLAG_MODEL_DEVICE_OBJECTPATHS_H
#define EVERYFLAG_MODEL_DEVICE_OBJECTPATHS_H

#include "model/device/Vocabulary.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/DenseSet.h"

namespace everyflag {

/// A call, also where a missing header left its callee undeclared.
struct CallShape {
  std::string Name;
  const clang::FunctionDecl *Callee = nullptr;
  const clang::Expr *Receiver = nullptr;
  std::vector<const clang::Expr *> Arguments = {};
};
std::optional<CallShape> asCall(const clang::Stmt *S);

struct KindValue {
  std::string Name;
  int64_t Value;
  Side Of;
};
using KindValues = std::vector<KindValue>;

/// Empty unless \p D is a kind: of one of the project's enumerations that has
/// both host and device enumerators, or a bool with a name such as `onHost`.
KindValues valuesOfKind(const clang::ValueDecl *D);

std::string keyOf(const clang::FunctionDecl *Function);
std::string slotOf(const clang::ValueDecl *D);
/// The slot that \p E reads or writes; an array's elements share the array's.
std::string slotOf(const clang::Expr *E);
const clang::Expr *stripped(const clang::Expr *E);
/// Calls \p Visit on \p S and all below it, but not inside lambdas.
void forEachStatement(const clang::Stmt *S,
                      llvm::function_ref<void(const clang::Stmt *)> Visit);

/// Whether \p At is in the expansion of a macro whose name is \p Wanted.
bool isInMacro(const clang::ASTContext &Context, clang::SourceLocation At,
               llvm::function_ref<bool(llvm::StringRef)> Wanted);

/// An index and the kind that says what it counts.
struct IndexAndKind {
  std::string Slot, Kind;
  KindValues Values;
};

/// The paths of one function.
class ObjectPaths {
public:
  explicit ObjectPaths(const clang::FunctionDecl &Function);
  /// The paths of a lambda, which are those of the function around it.
  ObjectPaths(const ObjectPaths &Outer, const clang::FunctionDecl &Lambda);
  /// The paths of a callee, in the terms of its caller.
  ObjectPaths(const ObjectPaths &Caller, const CallShape &Call,
              const clang::FunctionDecl &Definition);

  /// Empty if \p E is not a path. A local that only copies a path is that path.
  std::string of(const clang::Expr *E) const;
  /// What a local holds, if it is never changed.
  const clang::Expr *valueOf(const clang::Expr *E) const;
  std::optional<IndexAndKind> pairingOf(const clang::Expr *Index) const;

private:
  std::string of(const clang::ValueDecl *D) const;

  std::string This = "this";
  llvm::DenseMap<const clang::ValueDecl *, std::string> Parameters;
  llvm::DenseSet<const clang::ValueDecl *> Changed;
};

} // namespace everyflag

#endif
