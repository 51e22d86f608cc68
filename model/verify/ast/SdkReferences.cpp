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

class FieldFinder : public clang::DynamicRecursiveASTVisitor {
public:
  explicit FieldFinder(clang::ASTContext &Tree) : Tree(Tree) {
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

std::vector<Reference> versionedFields(clang::ASTContext &Tree) {
  FieldFinder Finder(Tree);
  Finder.TraverseAST(Tree);
  return std::move(Finder.Found);
}

} // namespace everyflag
