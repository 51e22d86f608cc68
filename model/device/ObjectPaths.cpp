#include "model/device/ObjectPaths.h"

#include "model/index/Token.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace everyflag {

const Expr *stripped(const Expr *E) {
  while (E) {
    E = E->IgnoreParenCasts()->IgnoreImplicit();
    const auto *Copy = dyn_cast<CXXConstructExpr>(E);
    if (Copy && Copy->getConstructor()->isCopyOrMoveConstructor())
      E = Copy->getArg(0);
    else if (E == E->IgnoreParenCasts())
      break;
  }
  return E;
}

void forEachStatement(const Stmt *S,
                      llvm::function_ref<void(const Stmt *)> Visit) {
  if (!S)
    return;
  Visit(S);
  if (!isa<LambdaExpr>(S))
    for (const Stmt *Child : S->children())
      forEachStatement(Child, Visit);
}

bool isInMacro(const ASTContext &Context, SourceLocation At,
               llvm::function_ref<bool(llvm::StringRef)> Wanted) {
  const SourceManager &Sources = Context.getSourceManager();
  for (; At.isMacroID(); At = Sources.getImmediateExpansionRange(At).getBegin())
    if (Sources.isMacroBodyExpansion(At) &&
        Wanted(
            Lexer::getImmediateMacroName(At, Sources, Context.getLangOpts())))
      return true;
  return false;
}

static std::string unresolvedName(const Expr *Callee) {
  const auto *Lookup = dyn_cast_or_null<OverloadExpr>(stripped(Callee));
  return Lookup ? Lookup->getName().getAsString() : "";
}

std::optional<CallShape> asCall(const Stmt *S) {
  CallShape Result;
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
    Result.Callee = Construct->getConstructor();
    llvm::append_range(Result.Arguments, Construct->arguments());
  } else if (const auto *Plain = dyn_cast<CallExpr>(S)) {
    Result.Callee = Plain->getDirectCallee();
    Result.Name = unresolvedName(Plain->getCallee());
    llvm::append_range(Result.Arguments, Plain->arguments());
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(S))
      Result.Receiver = Member->getImplicitObjectArgument();
    if (isa<CXXOperatorCallExpr>(S) &&
        isa_and_nonnull<CXXMethodDecl>(Result.Callee)) {
      Result.Receiver = Result.Arguments.front();
      Result.Arguments.erase(Result.Arguments.begin());
    }
  } else if (const auto *Broken = dyn_cast<RecoveryExpr>(S);
             Broken && !Broken->subExpressions().empty()) {
    Result.Name = unresolvedName(Broken->subExpressions().front());
    llvm::append_range(Result.Arguments, Broken->subExpressions().drop_front());
  }
  if (Result.Callee)
    Result.Name = Result.Callee->getNameAsString();
  return Result.Name.empty() ? std::nullopt : std::optional(Result);
}

KindValues valuesOfKind(const ValueDecl *D) {
  if (!isa<VarDecl, FieldDecl, NonTypeTemplateParmDecl>(D))
    return {};
  const QualType Type = D->getType().getNonReferenceType();
  KindValues Result;
  if (const Side Named =
          Type->isBooleanType() ? sideOf(D->getNameAsString()) : Side::Neither;
      Named != Side::Neither)
    Result = {{"true", 1, Named},
              {"false", 0, Named == Side::Host ? Side::Device : Side::Host}};
  if (const EnumDecl *Enum = Type->getAsEnumDecl();
      Enum && !D->getASTContext().getSourceManager().isInSystemHeader(
                  Enum->getLocation()))
    for (const EnumConstantDecl *E : Enum->enumerators())
      Result.push_back({E->getNameAsString(), E->getInitVal().getExtValue(),
                        sideOf(E->getName())});
  const auto Has = [&](Side Wanted) {
    return llvm::any_of(Result,
                        [&](const KindValue &V) { return V.Of == Wanted; });
  };
  return Has(Side::Host) && Has(Side::Device) ? Result : KindValues();
}

std::string keyOf(const FunctionDecl *Function) {
  if (const FunctionDecl *Pattern =
          Function->getTemplateInstantiationPattern(false))
    Function = Pattern;
  return Function->getQualifiedNameAsString() + "/" +
         std::to_string(Function->getNumParams());
}

std::string slotOf(const ValueDecl *D) {
  const auto *Function = dyn_cast<FunctionDecl>(D->getDeclContext());
  if (!Function)
    return D->getQualifiedNameAsString();
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(D))
    return keyOf(Function) + "$" +
           std::to_string(Parameter->getFunctionScopeIndex());
  return keyOf(Function) + "@" +
         D->getLocation().printToString(D->getASTContext().getSourceManager());
}

/// The array and the index of `a[i]` or `a.at(i)`.
static std::pair<const Expr *, const Expr *> asElement(const Expr *E) {
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return {Subscript->getBase(), Subscript->getIdx()};
  const auto Call = asCall(E);
  if (Call && Call->Receiver && Call->Arguments.size() == 1 &&
      (Call->Name == "operator[]" || Call->Name == "at"))
    return {Call->Receiver, Call->Arguments[0]};
  return {};
}

/// The operand of `*p`, `&x`, or a smart pointer's `->`.
static const Expr *asIndirection(const Expr *E) {
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return Unary->getOpcode() == UO_Deref || Unary->getOpcode() == UO_AddrOf
               ? Unary->getSubExpr()
               : nullptr;
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E);
  return Operator && Operator->getNumArgs() == 1 &&
                 (Operator->getOperator() == OO_Arrow ||
                  Operator->getOperator() == OO_Star)
             ? Operator->getArg(0)
             : nullptr;
}

std::string slotOf(const Expr *E) {
  E = stripped(E);
  if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
    return slotOf(Reference->getDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return slotOf(Member->getMemberDecl());
  const Expr *Inner = asIndirection(E);
  Inner = Inner ? Inner : asElement(E).first;
  return Inner ? slotOf(Inner) : "";
}

ObjectPaths::ObjectPaths(const FunctionDecl &Function) {
  for (const auto [Index, Parameter] : llvm::enumerate(Function.parameters()))
    Parameters[Parameter] = "$" + std::to_string(Index);
  forEachStatement(Function.getBody(), [&](const Stmt *S) {
    const Expr *Target = nullptr;
    if (const auto *Binary = dyn_cast<BinaryOperator>(S);
        Binary && Binary->isAssignmentOp())
      Target = Binary->getLHS();
    if (const auto *Unary = dyn_cast<UnaryOperator>(S);
        Unary &&
        (Unary->isIncrementDecrementOp() || Unary->getOpcode() == UO_AddrOf))
      Target = Unary->getSubExpr();
    if (const auto *Reference = dyn_cast_or_null<DeclRefExpr>(stripped(Target)))
      Changed.insert(Reference->getDecl());
  });
}

ObjectPaths::ObjectPaths(const ObjectPaths &Outer, const FunctionDecl &Lambda)
    : ObjectPaths(Lambda) {
  Parameters = Outer.Parameters;
  Changed.insert_range(Outer.Changed);
}

ObjectPaths::ObjectPaths(const ObjectPaths &Caller, const CallShape &Call,
                         const FunctionDecl &Definition)
    : ObjectPaths(Definition) {
  This = Caller.of(Call.Receiver);
  for (const auto [Parameter, Argument] :
       llvm::zip(Definition.parameters(), Call.Arguments))
    Parameters[Parameter] = Caller.of(Argument);
}

const Expr *ObjectPaths::valueOf(const Expr *E) const {
  const auto *Reference = dyn_cast<DeclRefExpr>(stripped(E));
  const auto *Local =
      Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
  if (!Local || !Local->isLocalVarDecl() || Local->isCXXForRangeDecl() ||
      !Local->getInit() ||
      (Changed.contains(Local) && !Local->getType().isConstQualified()))
    return nullptr;
  bool Circular = false;
  forEachStatement(Local->getInit(), [&](const Stmt *S) {
    const auto *Inner = dyn_cast<DeclRefExpr>(S);
    Circular |= Inner && Inner->getDecl() == Local;
  });
  return Circular ? nullptr : Local->getInit();
}

std::string ObjectPaths::of(const ValueDecl *D) const {
  const auto It = Parameters.find(D);
  return It == Parameters.end() ? D->getNameAsString() : It->second;
}

std::string ObjectPaths::of(const Expr *E) const {
  E = stripped(E);
  if (!E)
    return "";
  const auto Extend = [&](const Expr *Base, const std::string &Step) {
    const std::string Start = of(Base);
    return Start.empty() ? Start : Start + Step;
  };
  if (isa<CXXThisExpr>(E))
    return This;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(E)) {
    const std::string Copied = of(valueOf(E));
    if (isa<EnumConstantDecl>(Reference->getDecl()))
      return "";
    return Copied.empty() ? of(Reference->getDecl()) : Copied;
  }
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return Extend(Member->getBase(),
                  "." + Member->getMemberDecl()->getNameAsString());
  if (const Expr *Inner = asIndirection(E))
    return of(Inner);
  if (const auto [Array, Index] = asElement(E); Array) {
    const auto *Literal = dyn_cast<IntegerLiteral>(stripped(Index));
    return Extend(
        Array,
        "[" +
            (Literal ? std::to_string(Literal->getValue().getLimitedValue())
                     : of(Index)) +
            "]");
  }
  return "";
}

/// The only kind among \p Siblings, or the one whose name starts like \p Index.
template <typename Range>
static const ValueDecl *kindAmong(const Range &Siblings,
                                  const ValueDecl *Index) {
  const std::vector<std::string> Words = wordsOf(Index->getNameAsString());
  std::vector<const ValueDecl *> Kinds, Alike;
  for (const ValueDecl *Sibling : Siblings) {
    if (valuesOfKind(Sibling).empty())
      continue;
    Kinds.push_back(Sibling);
    const std::vector<std::string> Own = wordsOf(Sibling->getNameAsString());
    if (!Own.empty() && !Words.empty() && Own[0] == Words[0])
      Alike.push_back(Sibling);
  }
  const auto IsBool = [](const ValueDecl *D) {
    return D->getType()->isBooleanType();
  };
  if (!llvm::all_of(Kinds, IsBool))
    llvm::erase_if(Kinds, IsBool);
  if (Alike.size() == 1)
    return Alike[0];
  return Kinds.size() == 1 ? Kinds[0] : nullptr;
}

std::optional<IndexAndKind> ObjectPaths::pairingOf(const Expr *Index) const {
  Index = stripped(Index);
  if (Index->getType().isNull() || !Index->getType()->isIntegerType() ||
      Index->getType()->isEnumeralType())
    return std::nullopt;
  if (const auto *Member = dyn_cast<MemberExpr>(Index)) {
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    const ValueDecl *Kind =
        Field ? kindAmong(Field->getParent()->fields(), Field) : nullptr;
    const std::string Object = of(Member->getBase());
    if (!Kind || Object.empty())
      return std::nullopt;
    return IndexAndKind{slotOf(Field), Object + "." + Kind->getNameAsString(),
                        valuesOfKind(Kind)};
  }
  const auto *Reference = dyn_cast<DeclRefExpr>(Index);
  if (!Reference)
    return std::nullopt;
  const ValueDecl *Variable = Reference->getDecl();
  if (Parameters.contains(Variable) && !Changed.contains(Variable)) {
    const ValueDecl *Kind = kindAmong(
        cast<FunctionDecl>(Variable->getDeclContext())->parameters(), Variable);
    if (!Kind)
      return std::nullopt;
    return IndexAndKind{slotOf(Variable), of(Kind), valuesOfKind(Kind)};
  }
  const Expr *Value = stripped(valueOf(Index));
  const auto Call = Value ? asCall(Value) : std::nullopt;
  if (!Call)
    return Value ? pairingOf(Value) : std::nullopt;
  // `remap(index, kind)` still counts the same things; `nearestGpu` does not.
  if (Call->Arguments.size() < 2 || sideOf(Call->Name) == Side::Device ||
      sideOf(Variable->getNameAsString()) == Side::Device)
    return std::nullopt;
  return pairingOf(Call->Arguments[0]);
}

} // namespace everyflag
