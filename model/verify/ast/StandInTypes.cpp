#include "model/verify/ast/StandInTypes.h"

#include "model/build/BuildModel.h"
#include "model/packages/Api.h"
#include "clang/AST/ASTContext.h"
#include "clang/Sema/ExternalSemaSource.h"
#include "clang/Sema/Lookup.h"
#include "llvm/Support/FormatVariadic.h"

namespace everyflag {

namespace {

/// It converts to anything, and any operator on it gives another.
constexpr llvm::StringLiteral ValueType = "everyflag_unknown_value";

class StandInSource : public clang::ExternalSemaSource {
public:
  explicit StandInSource(const ParseInput &Input) : Input(Input) {}

  bool LookupUnqualified(clang::LookupResult &Result, clang::Scope *) override {
    const clang::IdentifierInfo *Word =
        Result.getLookupName().getAsIdentifierInfo();
    if (!Word || Result.isForRedeclaration() ||
        Result.getLookupKind() != clang::Sema::LookupOrdinaryName)
      return false;
    clang::ASTContext &Tree = Result.getSema().getASTContext();
    clang::NamedDecl *&Found = Made[Word];
    if (!Found && llvm::binary_search(Input.StandInTypes, Word->getName()))
      Found = makeType(*Word, Tree);
    else if (!Found && Input.WithStandInValues &&
             llvm::binary_search(Input.StandInValues, Word->getName()))
      Found = makeValue(*Word, Tree);
    if (Found)
      Result.addDecl(Found);
    return Found != nullptr;
  }

private:
  static clang::RecordDecl *findClass(llvm::StringRef Name,
                                      clang::ASTContext &Tree) {
    return Tree.getTranslationUnitDecl()
        ->lookup(&Tree.Idents.get(Name))
        .find_first<clang::RecordDecl>();
  }

  static clang::NamedDecl *makeType(const clang::IdentifierInfo &Word,
                                    clang::ASTContext &Tree) {
    const std::string Name = (UnknownName + Word.getName()).str();
    clang::RecordDecl *Record = findClass(Name, Tree);
    if (!Record) {
      Record = Tree.buildImplicitRecord(Name);
      Record->startDefinition();
      Record->completeDefinition();
    }
    return Tree.buildImplicitTypedef(Tree.getCanonicalTagType(Record),
                                     Word.getName());
  }

  static clang::NamedDecl *makeValue(const clang::IdentifierInfo &Word,
                                     clang::ASTContext &Tree) {
    const clang::RecordDecl *Class = findClass(ValueType, Tree);
    if (!Class)
      return nullptr;
    const clang::QualType Type = Tree.getCanonicalTagType(Class);
    return clang::VarDecl::Create(
        Tree, Tree.getTranslationUnitDecl(), {}, {}, &Word, Type,
        Tree.getTrivialTypeSourceInfo(Type), clang::SC_Extern);
  }

  const ParseInput &Input;
  llvm::DenseMap<const clang::IdentifierInfo *, clang::NamedDecl *> Made;
};

} // namespace

/// `@` stands for the type's name. `constexpr` lets device code use it too.
static std::string declareValueType() {
  std::string Text = R"(#pragma clang system_header
template <bool> struct @_if {};
template <> struct @_if<true> { typedef struct @ type; };
struct @ {
  template <class T> constexpr operator T() const;
  template <class... T> constexpr @ operator()(T &&...) const;
  template <class T> constexpr @ operator[](T &&) const;
  constexpr @ operator++(int) const;
  constexpr @ operator--(int) const;
)";
  for (const llvm::StringRef Sign : llvm::split("! ~ - * ++ --", ' '))
    Text += ("constexpr @ operator" + Sign + "() const;\n").str();
  Text += "};\n";
  for (const llvm::StringRef Sign : llvm::split(
           "+ - * / % | & ^ << >> == != < <= > >= += -= *= /= |= &=", ' '))
    Text += ("template <class A, class B> constexpr typename "
             "@_if<__is_convertible(A *, const @ *) || "
             "__is_convertible(B *, const @ *)>::type operator" +
             Sign + "(const A &, const B &);\n")
                .str();
  return llvm::join(llvm::split(Text, '@'), ValueType);
}

void allowStandInValues(ParseInput &Input) {
  if ((Input.StandInValues.empty() && Input.StandInTypes.empty()) ||
      llvm::is_contained(Input.Language, "c") ||
      std::exchange(Input.WithStandInValues, true))
    return;
  const std::string Path = "/everyflag-sdk/values.h";
  std::string &Text = Input.Files[Path] = declareValueType();
  for (const std::string &Word : Input.StandInTypes)
    Text += llvm::formatv(
        "struct {0}{1} : {2} {{ {0}{1}() = default; "
        "template <class... T> constexpr {0}{1}(T &&...) {{} };\n",
        UnknownName, Word, ValueType);
  Input.Arguments.insert(Input.Arguments.begin(), {"-include", Path});
}

void standInFor(const ParseInput &Input, clang::Sema &Semantics) {
  if (!Input.StandInTypes.empty() || Input.WithStandInValues)
    Semantics.addExternalSource(
        llvm::makeIntrusiveRefCnt<StandInSource>(Input));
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
