#include "model/verify/ast/StandInTypes.h"

#include "model/build/BuildModel.h"
#include "clang/AST/ASTContext.h"
#include "clang/Sema/ExternalSemaSource.h"
#include "clang/Sema/Lookup.h"

namespace everyflag {

namespace {

class StandInSource : public clang::ExternalSemaSource {
public:
  explicit StandInSource(llvm::ArrayRef<std::string> Names) : Names(Names) {}

  bool LookupUnqualified(clang::LookupResult &Result, clang::Scope *) override {
    const clang::IdentifierInfo *Word =
        Result.getLookupName().getAsIdentifierInfo();
    if (!Word || Result.isForRedeclaration() ||
        Result.getLookupKind() != clang::Sema::LookupOrdinaryName ||
        !llvm::binary_search(Names, Word->getName()))
      return false;
    clang::TypedefDecl *&Type = Made[Word];
    if (!Type) {
      clang::ASTContext &Tree = Result.getSema().getASTContext();
      clang::RecordDecl *Record =
          Tree.buildImplicitRecord((UnknownName + Word->getName()).str());
      Record->startDefinition();
      Record->completeDefinition();
      Type = Tree.buildImplicitTypedef(Tree.getCanonicalTagType(Record),
                                       Word->getName());
    }
    Result.addDecl(Type);
    return true;
  }

private:
  llvm::ArrayRef<std::string> Names;
  llvm::DenseMap<const clang::IdentifierInfo *, clang::TypedefDecl *> Made;
};

} // namespace

void standInFor(llvm::ArrayRef<std::string> Names, clang::Sema &Semantics) {
  if (!Names.empty())
    Semantics.addExternalSource(
        llvm::makeIntrusiveRefCnt<StandInSource>(Names));
}

/// The full spelling has the template arguments and the parameters too.
bool hasStandIn(clang::QualType Type) {
  return !Type.isNull() &&
         llvm::StringRef(Type.getCanonicalType().getAsString())
             .contains(UnknownName);
}

bool hasStandIn(const clang::Decl &D) {
  if (const auto *Value = llvm::dyn_cast<clang::ValueDecl>(&D))
    return hasStandIn(Value->getType());
  const auto *Tag = llvm::dyn_cast<clang::TagDecl>(&D);
  return Tag && hasStandIn(D.getASTContext().getCanonicalTagType(Tag));
}

} // namespace everyflag
