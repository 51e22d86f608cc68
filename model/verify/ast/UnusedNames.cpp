#include "model/verify/ast/UnusedNames.h"

#include "model/verify/ast/StandInTypes.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"

namespace everyflag {
namespace {

class Reads : public clang::DynamicRecursiveASTVisitor {
public:
  std::vector<const clang::DeclaratorDecl *> Declared;
  llvm::DenseSet<const clang::Decl *> Read, Assigned;

  bool TraverseDecl(clang::Decl *D) override {
    return !D ||
           D->getASTContext().getSourceManager().isInSystemHeader(
               D->getLocation()) ||
           clang::DynamicRecursiveASTVisitor::TraverseDecl(D);
  }
  bool VisitDeclaratorDecl(clang::DeclaratorDecl *D) override {
    Declared.push_back(D);
    return true;
  }
  bool VisitBinaryOperator(clang::BinaryOperator *E) override {
    if (E->getOpcode() == clang::BO_Assign)
      Targets.insert(E->getLHS());
    return true;
  }
  bool VisitDeclRefExpr(clang::DeclRefExpr *E) override {
    const auto *Variable = llvm::dyn_cast<clang::VarDecl>(E->getDecl());
    const bool OnlySet = Targets.contains(E) && Variable &&
                         Variable->isLocalVarDecl() &&
                         Variable->getType()->isScalarType();
    (OnlySet ? Assigned : Read).insert(E->getDecl());
    return true;
  }

private:
  llvm::DenseSet<const clang::Expr *> Targets;
};

/// An object whose constructor or destructor does something is in use already.
bool isWarnedAbout(const clang::DeclaratorDecl &D) {
  if (D.hasAttr<clang::UnusedAttr>() || D.hasAttr<clang::UsedAttr>() ||
      D.hasAttr<clang::CleanupAttr>() || D.hasAttr<clang::ConstructorAttr>() ||
      D.hasAttr<clang::DestructorAttr>())
    return false;
  if (const auto *Function = llvm::dyn_cast<clang::FunctionDecl>(&D))
    return !Function->isExternallyVisible() && !Function->isInlined() &&
           !Function->isTemplated() && !Function->isCXXClassMember() &&
           Function->doesThisDeclarationHaveABody();
  const auto *Variable = llvm::dyn_cast<clang::VarDecl>(&D);
  if (!Variable || llvm::isa<clang::ParmVarDecl>(D))
    return Variable != nullptr;
  if (Variable->isExceptionVariable())
    return false;
  const clang::QualType Type =
      D.getASTContext().getBaseElementType(D.getType());
  const clang::CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  // For GCC, neither a constant nor a call's result is an unused global.
  if (!Variable->isLocalVarDecl() &&
      (D.isExternallyVisible() || Type.isConstQualified() ||
       (Variable->getInit() && !Variable->hasConstantInitialization() &&
        Variable->getInit()->HasSideEffects(D.getASTContext()))))
    return false;
  return !Type->isDependentType() && !Type->isUndeducedType() &&
         (!Class || (Class->hasDefinition() && Class->isTrivial()));
}

bool isInPlainHostCode(const clang::Decl &D) {
  const auto *Function =
      llvm::isa<clang::FunctionDecl>(D)
          ? &D
          : llvm::cast_if_present<clang::Decl>(D.getParentFunctionOrMethod());
  return !Function || (!Function->isTemplated() &&
                       !Function->hasAttr<clang::CUDADeviceAttr>() &&
                       !Function->hasAttr<clang::CUDAGlobalAttr>());
}

Warned whoWarnsOf(const clang::DeclaratorDecl &D) {
  const bool IsObject = llvm::isa<clang::VarDecl>(D) &&
                        !llvm::isa<clang::ParmVarDecl>(D) &&
                        !D.getType()->isPointerType();
  if (D.isInvalidDecl() || (IsObject && hasStandIn(D.getType())))
    return Warned::Unknown;
  return isInPlainHostCode(D) ? Warned::ByAll : Warned::BySome;
}

} // namespace

UnusedNames unusedNames(clang::ASTContext &Tree) {
  Reads Found;
  Found.TraverseAST(Tree);
  const clang::SourceManager &Sources = Tree.getSourceManager();
  UnusedNames Result;
  for (const clang::DeclaratorDecl *D : Found.Declared)
    if (!Found.Read.contains(D) &&
        (!D->isReferenced() || Found.Assigned.contains(D)) &&
        D->getLocation().isFileID() && isWarnedAbout(*D))
      Result[{pathOf(Sources, D->getLocation()),
              Sources.getFileOffset(D->getLocation())}] = whoWarnsOf(*D);
  return Result;
}

} // namespace everyflag
