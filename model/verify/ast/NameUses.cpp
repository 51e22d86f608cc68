#include "model/verify/ast/NameUses.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/SaveAndRestore.h"

namespace everyflag {

static void raise(NameFate *Fate, NameFate To) {
  if (Fate)
    *Fate = std::max(*Fate, To);
}

class NameWatcher::MacroObserver : public clang::PPCallbacks {
public:
  explicit MacroObserver(NameWatcher &Owner) : Owner(Owner) {}

  void MacroExpands(const clang::Token &Macro, const clang::MacroDefinition &,
                    clang::SourceRange Call,
                    const clang::MacroArgs *) override {
    raise(Owner.fateOf(Macro.getIdentifierInfo(), Macro.getLocation()),
          NameFate::Resolved);
    if (!Call.getEnd().isFileID())
      return;
    // What is in the call, and never gets to the parser, was dropped.
    const auto [File, Begin] =
        Owner.Sources.getDecomposedExpansionLoc(Call.getBegin());
    for (auto &[Name, Fate] : Owner.entriesFrom(File, Begin)) {
      if (Name.Offset > Owner.Sources.getFileOffset(Call.getEnd()))
        break;
      raise(&Fate, NameFate::Dropped);
    }
  }

private:
  NameWatcher &Owner;
};

class NameWatcher::TreeWalk : public clang::DynamicRecursiveASTVisitor {
public:
  explicit TreeWalk(NameWatcher &Owner) : Owner(Owner) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(clang::Decl *D) override {
    if (!D || Owner.Sources.isInSystemHeader(D->getLocation()))
      return true;
    const llvm::SaveAndRestore Inside(InTemplate, D->isTemplated());
    return clang::DynamicRecursiveASTVisitor::TraverseDecl(D);
  }
  bool VisitNamedDecl(clang::NamedDecl *D) override {
    return resolved(D->getLocation());
  }
  bool VisitNamespaceAliasDecl(clang::NamespaceAliasDecl *D) override {
    return resolved(D->getTargetNameLoc());
  }
  bool VisitDeclRefExpr(clang::DeclRefExpr *E) override {
    return resolved(E->getLocation());
  }
  bool VisitMemberExpr(clang::MemberExpr *E) override {
    return resolved(E->getMemberLoc());
  }
  bool VisitOverloadExpr(clang::OverloadExpr *E) override {
    return E->getNumDecls() > 0 ? resolved(E->getNameLoc())
                                : dependent(*E, E->getNameLoc());
  }
  bool VisitCXXDependentScopeMemberExpr(
      clang::CXXDependentScopeMemberExpr *E) override {
    return dependent(*E, E->getMemberLoc());
  }
  bool
  VisitDependentScopeDeclRefExpr(clang::DependentScopeDeclRefExpr *E) override {
    return dependent(*E, E->getLocation());
  }
  /// This stands for a name whose declaration is there, and is invalid.
  bool VisitRecoveryExpr(clang::RecoveryExpr *E) override {
    return !E->subExpressions().empty() || resolved(E->getEndLoc());
  }
  bool VisitGotoStmt(clang::GotoStmt *S) override {
    return resolved(S->getLabelLoc());
  }
  bool VisitLabelStmt(clang::LabelStmt *S) override {
    return resolved(S->getIdentLoc());
  }
  bool VisitDesignatedInitExpr(clang::DesignatedInitExpr *E) override {
    for (const auto &Step : E->designators())
      if (Step.isFieldDesignator() && Step.getFieldDecl())
        resolved(Step.getFieldLoc());
    return true;
  }
  bool VisitOffsetOfExpr(clang::OffsetOfExpr *E) override {
    for (unsigned Index = 0; Index < E->getNumComponents(); ++Index)
      resolved(E->getComponent(Index).getEndLoc());
    return true;
  }
  bool VisitCXXConstructorDecl(clang::CXXConstructorDecl *D) override {
    for (const clang::CXXCtorInitializer *Each : D->inits())
      if (Each->isAnyMemberInitializer())
        resolved(Each->getMemberLocation());
    return true;
  }
  bool VisitLambdaExpr(clang::LambdaExpr *E) override {
    for (const clang::LambdaCapture &Each : E->explicit_captures())
      resolved(Each.getLocation());
    return true;
  }
  bool VisitConceptReference(clang::ConceptReference *Use) override {
    return resolved(Use->getConceptNameLoc());
  }
  bool VisitTypeLoc(clang::TypeLoc Type) override {
    if (const auto Named = Type.getAs<clang::TemplateSpecializationTypeLoc>())
      return resolved(Named.getTemplateNameLoc());
    if (const auto Member = Type.getAs<clang::DependentNameTypeLoc>())
      raise(Owner.Parsed.lookup(Member.getNameLoc()), NameFate::Dependent);
    // Any other type that ends in a name is the one that has that name.
    else if (Type.getNextTypeLoc().isNull())
      resolved(Type.getEndLoc());
    return true;
  }
  bool TraverseNestedNameSpecifierLoc(
      clang::NestedNameSpecifierLoc Qualifier) override {
    if (Qualifier && Qualifier.getAsNamespaceAndPrefix())
      resolved(Qualifier.getLocalBeginLoc());
    return clang::DynamicRecursiveASTVisitor::TraverseNestedNameSpecifierLoc(
        Qualifier);
  }
  bool TraverseTemplateArgumentLoc(
      const clang::TemplateArgumentLoc &Argument) override {
    resolved(Argument.getTemplateNameLoc());
    return clang::DynamicRecursiveASTVisitor::TraverseTemplateArgumentLoc(
        Argument);
  }

private:
  bool resolved(clang::SourceLocation At) {
    if (At.isValid())
      raise(Owner.Parsed.lookup(At), NameFate::Resolved);
    return true;
  }
  /// Clang also makes dependent what it could not understand.
  bool dependent(const clang::Expr &E, clang::SourceLocation At) {
    if (InTemplate && !E.containsErrors())
      raise(Owner.Parsed.lookup(At), NameFate::Dependent);
    return true;
  }

  NameWatcher &Owner;
  bool InTemplate = false;
};

NameWatcher::NameWatcher(const ParseInput &Input, clang::Preprocessor &Lexer)
    : Input(Input), Sources(Lexer.getSourceManager()) {
  if (Input.Watched.empty())
    return;
  for (const WatchedName &Each : Input.Watched) {
    Found[Each] = NameFate::Unseen;
    Words.insert(Lexer.getIdentifierInfo(Each.Word));
  }
  Lexer.addPPCallbacks(std::make_unique<MacroObserver>(*this));
  Lexer.setTokenWatcher([this](const clang::Token &T) {
    if (T.isNot(clang::tok::identifier))
      return;
    if (NameFate *Fate = fateOf(T.getIdentifierInfo(), T.getLocation())) {
      raise(Fate, NameFate::Lost);
      Parsed[T.getLocation()] = Fate;
    }
  });
}

llvm::iterator_range<NameWatcher::Fates::iterator>
NameWatcher::entriesFrom(clang::FileID File, uint32_t Offset) {
  const auto [It, New] = Paths.try_emplace(File);
  if (New) {
    const std::string Path =
        Input.realPath(pathOf(Sources, Sources.getLocForStartOfFile(File)));
    const auto First = Found.lower_bound({Path, 0, ""});
    if (First != Found.end() && First->first.File == Path)
      It->second = Path;
  }
  if (It->second.empty())
    return {Found.end(), Found.end()};
  return {Found.lower_bound({It->second, Offset, ""}),
          Found.lower_bound({It->second, UINT32_MAX, ""})};
}

NameFate *NameWatcher::fateOf(const clang::IdentifierInfo *Word,
                              clang::SourceLocation At) {
  if (!Words.contains(Word))
    return nullptr;
  const auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(At));
  for (auto &[Name, Fate] : entriesFrom(File, Offset)) {
    if (Name.Offset != Offset)
      break;
    if (Name.Word == Word->getName())
      return &Fate;
  }
  return nullptr;
}

std::map<WatchedName, NameFate> NameWatcher::finish(clang::ASTContext &Tree) {
  if (!Parsed.empty())
    TreeWalk(*this).TraverseAST(Tree);
  return Found;
}

} // namespace everyflag
