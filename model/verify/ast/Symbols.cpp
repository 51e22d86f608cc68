#include "model/verify/ast/Symbols.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

namespace everyflag {
namespace {

/// Each function and variable of the project that stands outside a class.
void forEachGlobal(llvm::ArrayRef<clang::Decl *> All,
                   llvm::function_ref<void(clang::DeclaratorDecl &)> Visit) {
  for (clang::Decl *D : All) {
    if (D->getASTContext().getSourceManager().isInSystemHeader(
            D->getLocation()))
      continue;
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(D))
      forEachGlobal(llvm::to_vector(llvm::cast<clang::DeclContext>(D)->decls()),
                    Visit);
    else if (llvm::isa<clang::FunctionDecl, clang::VarDecl>(D) &&
             !D->isTemplated())
      Visit(*llvm::cast<clang::DeclaratorDecl>(D));
  }
}

std::string signatureOf(const clang::DeclaratorDecl &D) {
  const auto *Function = llvm::dyn_cast<clang::FunctionDecl>(&D);
  if (Function && Function->isExternC())
    return D.getNameAsString();
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  // The same in C and in C++.
  const clang::PrintingPolicy Policy{clang::LangOptions()};
  D.getNameForDiagnostic(Out, Policy, true);
  Out << (Function ? "()" : "");
  if (Function)
    for (const clang::ParmVarDecl *Parameter : Function->parameters())
      Out << ", "
          << Parameter->getType()
                 .getCanonicalType()
                 .getUnqualifiedType()
                 .getAsString(Policy);
  if (const auto *Method = llvm::dyn_cast<clang::CXXMethodDecl>(&D);
      Method && Method->isConst())
    Out << " const";
  return Text;
}

/// A function whose head has an unknown name in it is emitted all the same.
bool isPlainDefinition(const clang::DeclaratorDecl &D) {
  const auto *Function = llvm::dyn_cast<clang::FunctionDecl>(&D);
  return Function && Function->doesThisDeclarationHaveABody() &&
         !Function->isInlined() && !Function->isStatic() &&
         !Function->isInAnonymousNamespace();
}

/// Without separate compilation, device code never gets to the linker.
bool isStrong(const clang::DeclaratorDecl &D) {
  if (D.isInvalidDecl() || D.isWeak() || D.hasAttr<clang::CUDADeviceAttr>() ||
      D.hasAttr<clang::CUDAConstantAttr>())
    return false;
  const clang::ASTContext &Tree = D.getASTContext();
  if (const auto *Function = llvm::dyn_cast<clang::FunctionDecl>(&D))
    return !Function->isDeleted() &&
           Tree.GetGVALinkageForFunction(Function) == clang::GVA_StrongExternal;
  const auto *Variable = llvm::cast<clang::VarDecl>(&D);
  return Variable->isThisDeclarationADefinition() ==
             clang::VarDecl::Definition &&
         Tree.GetGVALinkageForVariable(Variable) == clang::GVA_StrongExternal;
}

/// Goes from a declaration through all the code that it makes the compiler
/// emit.
class Emission : public clang::DynamicRecursiveASTVisitor {
public:
  explicit Emission(clang::ASTContext &Tree) : Tree(Tree) {
    ShouldVisitImplicitCode = true;
  }

  std::vector<Symbol> run() {
    forEachGlobal(Tree.getTraversalScope(), [&](clang::DeclaratorDecl &D) {
      if (D.isInvalidDecl() ? isPlainDefinition(D) : Tree.DeclMustBeEmitted(&D))
        Emitted.insert(&D);
    });
    // The list grows on the way.
    for (size_t Next = 0; Next < Emitted.size();)
      TraverseDecl(Emitted[Next++]);
    return std::move(Found);
  }

  std::vector<Symbol> runOnAll() {
    ShouldVisitTemplateInstantiations = true;
    for (clang::Decl *D : Tree.getTraversalScope())
      if (!Tree.getSourceManager().isInSystemHeader(D->getLocation()))
        TraverseDecl(D);
    return std::move(Found);
  }

  bool VisitDeclRefExpr(clang::DeclRefExpr *E) override {
    if (!E->isNonOdrUse())
      use(E->getDecl(), E->getLocation());
    return true;
  }
  bool VisitMemberExpr(clang::MemberExpr *E) override {
    use(E->getMemberDecl(), E->getMemberLoc(), !E->hasQualifier());
    return true;
  }
  bool VisitCXXConstructExpr(clang::CXXConstructExpr *E) override {
    use(E->getConstructor(), E->getLocation());
    for (clang::CXXMethodDecl *Method :
         E->getConstructor()->getParent()->methods())
      if (Method->isVirtual() || llvm::isa<clang::CXXDestructorDecl>(Method))
        use(Method, E->getLocation(), true);
    return true;
  }
  /// The standard library's bodies are skipped, those that construct too.
  bool VisitCallExpr(clang::CallExpr *E) override {
    const clang::FunctionDecl *Callee = E->getDirectCallee();
    const clang::TemplateArgumentList *Arguments =
        Callee ? Callee->getTemplateSpecializationArgs() : nullptr;
    if (!Arguments || !Callee->isInStdNamespace() || !Callee->getIdentifier() ||
        !llvm::is_contained({"make_shared", "make_unique"},
                            Callee->getName()) ||
        Arguments->get(0).getKind() != clang::TemplateArgument::Type)
      return true;
    const clang::CXXRecordDecl *Class =
        Arguments->get(0).getAsType()->getAsCXXRecordDecl();
    if (!Class || !Class->hasDefinition())
      return true;
    llvm::SmallVector<clang::CXXConstructorDecl *> Fitting;
    llvm::copy_if(Class->ctors(), std::back_inserter(Fitting),
                  [&](const clang::CXXConstructorDecl *C) {
                    return !C->isCopyOrMoveConstructor() &&
                           C->getMinRequiredArguments() <= E->getNumArgs() &&
                           E->getNumArgs() <= C->getNumParams();
                  });
    if (Fitting.size() == 1)
      use(Fitting.front(), E->getExprLoc());
    return true;
  }
  /// A call whose arguments Clang could not make sense of is a call still.
  bool VisitUnresolvedLookupExpr(clang::UnresolvedLookupExpr *E) override {
    if (E->getNumDecls() == 1)
      use(*E->decls_begin(), E->getNameLoc());
    return true;
  }
  bool TraverseIfStmt(clang::IfStmt *S) override {
    bool Holds = false;
    if (!S->getCond() || S->getCond()->isValueDependent() ||
        !S->getCond()->EvaluateAsBooleanCondition(Holds, Tree) ||
        S->getCond()->HasSideEffects(Tree))
      return clang::DynamicRecursiveASTVisitor::TraverseIfStmt(S);
    return TraverseStmt(S->getInit()) &&
           TraverseStmt(Holds ? S->getThen() : S->getElse());
  }

private:
  /// A call through the object's table needs no symbol.
  void use(clang::Decl *D, clang::SourceLocation At, bool MayDispatch = false) {
    if (auto *Function = llvm::dyn_cast<clang::FunctionDecl>(D)) {
      const auto *Method = llvm::dyn_cast<clang::CXXMethodDecl>(D);
      if (clang::FunctionDecl *Definition = Function->getDefinition())
        Emitted.insert(Definition);
      else if (!(MayDispatch && Method && Method->isVirtual()) &&
               !Function->isImplicitlyInstantiable())
        need(*Function, At);
    } else if (const auto *Variable = llvm::dyn_cast<clang::VarDecl>(D);
               Variable && Variable->hasExternalStorage() &&
               !Variable->hasDefinition()) {
      need(*Variable, At);
    }
  }

  void need(const clang::DeclaratorDecl &D, clang::SourceLocation At) {
    if (D.isWeak())
      return;
    const clang::SourceManager &Sources = Tree.getSourceManager();
    const auto *Owner = llvm::dyn_cast<clang::NamedDecl>(
        D.getDeclContext()->getRedeclContext());
    At = Sources.getFileLoc(At);
    Found.push_back({D.getNameAsString(), Owner ? Owner->getNameAsString() : "",
                     signatureOf(D), pathOf(Sources, At),
                     Sources.getFileOffset(At)});
  }

  clang::ASTContext &Tree;
  llvm::SetVector<clang::Decl *> Emitted;
  std::vector<Symbol> Found;
};

} // namespace

std::vector<Symbol> neededSymbols(clang::ASTContext &Tree) {
  return Emission(Tree).run();
}

std::vector<Symbol> usedSymbols(clang::ASTContext &Tree) {
  return Emission(Tree).runOnAll();
}

DefinedSymbols definedSymbols(clang::ASTContext &Tree) {
  DefinedSymbols Result;
  forEachGlobal(Tree.getTraversalScope(), [&](clang::DeclaratorDecl &D) {
    const auto *Function = llvm::dyn_cast<clang::FunctionDecl>(&D);
    if (Function
            ? Function->isThisDeclarationADefinition()
            : llvm::cast<clang::VarDecl>(D).isThisDeclarationADefinition() !=
                  clang::VarDecl::DeclarationOnly) {
      Result.Signatures.insert(signatureOf(D));
      if (D.isInvalidDecl())
        Result.InvalidNames.insert(D.getNameAsString());
      const clang::SourceManager &Sources = Tree.getSourceManager();
      if (const auto At = Sources.getFileLoc(D.getLocation()); isStrong(D))
        Result.Strong[{pathOf(Sources, At), Sources.getFileOffset(At)}] =
            signatureOf(D);
    }
  });
  return Result;
}

} // namespace everyflag
