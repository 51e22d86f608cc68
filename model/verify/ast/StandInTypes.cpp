#include "model/verify/ast/StandInTypes.h"

#include "model/build/BuildModel.h"
#include "model/packages/Api.h"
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

/// Of some of the SDKs' types only the name is known, and they are all `int`.
static bool isPlaceholderOfSdk(clang::QualType Type) {
  Type = Type.getNonReferenceType();
  while (!Type->getPointeeType().isNull() && !Type->getAs<clang::TypedefType>())
    Type = Type->getPointeeType();
  for (const auto *Alias = Type->getAs<clang::TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<clang::TypedefType>())
    if (const ApiName *Row = findApiName(Alias->getDecl()->getName());
        Row && Row->Kind == "name")
      return true;
  return false;
}

/// The full spelling has the template arguments and the parameters too.
bool hasStandIn(clang::QualType Type) {
  if (Type.isNull())
    return false;
  return isPlaceholderOfSdk(Type) ||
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
