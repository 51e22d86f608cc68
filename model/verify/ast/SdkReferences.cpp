#include "model/verify/ast/SdkReferences.h"

#include "model/verify/ast/Symbols.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

namespace everyflag {
namespace {

Reference referenceAt(const clang::ASTContext &Tree, const ApiName *Row,
                      clang::SourceLocation At) {
  const clang::SourceManager &Sources = Tree.getSourceManager();
  At = Sources.getFileLoc(At);
  return {Row - apiNames().data(), pathOf(Sources, At),
          Sources.getFileOffset(At)};
}

/// As signatures.py names them; empty for what converts to several, or is not
/// known.
llvm::StringRef classOf(const clang::Expr &Argument, clang::ASTContext &Tree) {
  const clang::Expr &Given = *Argument.IgnoreParenImpCasts();
  clang::QualType Type = Given.getType();
  if (Given.isInstantiationDependent() || Given.containsErrors() ||
      Given.isNullPointerConstant(Tree, clang::Expr::NPC_NeverValueDependent))
    return llvm::isa<clang::IntegerLiteral>(Given) ? "zero" : "";
  if (Type->isArithmeticType() || Type->isEnumeralType())
    return "number";
  if (Type->isArrayType())
    Type = Tree.getArrayDecayedType(Type);
  if (!Type->isPointerType())
    return "";
  Type = Type->getPointeeType();
  if (Type->isPointerType())
    return "pointer*";
  return Type->isArithmeticType() || Type->isEnumeralType() ? "number*" : "";
}

class UseFinder : public clang::DynamicRecursiveASTVisitor {
public:
  explicit UseFinder(clang::ASTContext &Tree) : Tree(Tree) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitMemberExpr(clang::MemberExpr *E) override {
    const auto *Field = llvm::dyn_cast<clang::FieldDecl>(E->getMemberDecl());
    if (Field && Field->getIdentifier())
      for (const ApiName *Row : findVersionedNames(Field->getName()))
        if (Row->Kind == "field" && Row->Owner == Field->getParent()->getName())
          Found.push_back(referenceAt(Tree, Row, E->getMemberLoc()));
    return true;
  }

  bool VisitCallExpr(clang::CallExpr *E) override {
    const clang::FunctionDecl *Callee = E->getDirectCallee();
    if (!Callee || !Callee->getIdentifier() || !Callee->isVariadic())
      return true;
    for (const ApiName *Row : findVersionedNames(Callee->getName())) {
      unsigned Count = 0, Index = 0;
      const auto [CountText, IndexText] = Row->Owner.split(':');
      if (Row->Kind != "argument" || CountText.getAsInteger(10, Count) ||
          IndexText.getAsInteger(10, Index) || Count != E->getNumArgs())
        continue;
      const llvm::StringRef Given = classOf(*E->getArg(Index - 1), Tree);
      const auto [Refused, Wanted] = Row->Type.split('>');
      // A literal 0 is a number, and a pointer too.
      if (Given == "zero" ? Refused == "number" && !Wanted.contains('*')
                          : Given == Refused)
        Found.push_back(referenceAt(
            Tree, Row, E->getCallee()->IgnoreParenImpCasts()->getEndLoc()));
    }
    return true;
  }

  clang::ASTContext &Tree;
  std::vector<Reference> Found;
};

} // namespace

std::vector<Reference> emittedCalls(clang::ASTContext &Tree) {
  std::vector<Reference> Result;
  for (Symbol &S : neededSymbols(Tree))
    if (const ApiName *Row = S.Owner.empty() ? findApiName(S.Name) : nullptr)
      Result.push_back({Row - apiNames().data(), std::move(S.File), S.Offset});
  return Result;
}

std::vector<Reference> versionedUses(clang::ASTContext &Tree) {
  UseFinder Finder(Tree);
  Finder.TraverseAST(Tree);
  return std::move(Finder.Found);
}

} // namespace everyflag
