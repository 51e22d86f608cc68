#include "model/device/ScriptExpressions.h"
#include "model/packages/Api.h"
#include "model/support/NamePattern.h"
#include "model/verify/Parse.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace everyflag {

static std::string spot(const Decl *D) {
  const SourceManager &Sources = D->getASTContext().getSourceManager();
  const SourceLocation At = Sources.getFileLoc(D->getLocation());
  return Sources.getFilename(At).str() + ":" +
         std::to_string(Sources.getFileOffset(At));
}

std::string scriptKey(const FunctionDecl *Function) {
  if (const FunctionDecl *Pattern =
          Function->getTemplateInstantiationPattern(false))
    Function = Pattern;
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (Method && Method->getParent()->isLambda())
    return "lambda " + spot(Function);
  std::string Key = keyOf(Function);
  for (const ParmVarDecl *Parameter : Function->getFirstDecl()->parameters())
    Key += " " + Parameter->getType().getAsString();
  return Function->isExternallyVisible() && !Function->isMain()
             ? Key
             : Key + spot(Function->getFirstDecl());
}

/// The type that a container, a smart pointer or an optional holds.
static QualType heldBy(QualType Type) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type.isNull() ? nullptr
                    : Type.getNonReferenceType()->getAsCXXRecordDecl());
  const bool Holds =
      Class && Class->isInStdNamespace() &&
      Class->getTemplateArgs().size() > 0 &&
      Class->getTemplateArgs()[0].getKind() == TemplateArgument::Type;
  return Holds ? Class->getTemplateArgs()[0].getAsType() : QualType();
}

static bool isStandard(QualType Type, llvm::ArrayRef<llvm::StringRef> Names) {
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  return Class && Class->isInStdNamespace() &&
         llvm::is_contained(Names, Class->getName());
}

Place ExpressionWriter::placeOf(SourceLocation At) const {
  const SourceManager &Sources = Context.getSourceManager();
  At = Sources.getFileLoc(At);
  return {pathOf(Sources, At), Sources.getSpellingLineNumber(At),
          Sources.getSpellingColumnNumber(At)};
}

bool ExpressionWriter::isInErrorCheck(const Stmt *S) const {
  static const NamePattern Checks("check|try|err|fail|assert|call",
                                  llvm::Regex::IgnoreCase);
  return Context.getSourceManager().isMacroBodyExpansion(S->getBeginLoc()) &&
         isInMacro(Context, S->getBeginLoc(),
                   [](llvm::StringRef Macro) { return Checks.match(Macro); });
}

bool ExpressionWriter::isSystem(const Decl *D) const {
  return Context.getSourceManager().isInSystemHeader(D->getLocation());
}

std::string ExpressionWriter::need(const FunctionDecl *Function) {
  const FunctionDecl *Definition = nullptr;
  const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
  if ((Function->getBody(Definition) ||
       (Pattern && Pattern->getBody(Definition))) &&
      !Definition->hasAttr<CUDAGlobalAttr>() &&
      Queued.insert(Definition).second)
    Waiting.push_back(Definition);
  return scriptKey(Function);
}

const FunctionDecl *ExpressionWriter::nextNeeded() {
  if (Waiting.empty())
    return nullptr;
  const FunctionDecl *Next = Waiting.front();
  Waiting.pop_front();
  return Next;
}

ScriptExpression ExpressionWriter::variable(const ValueDecl *D) const {

  const bool IsGlobal = !D->getDeclContext()->isFunctionOrMethod();
  return {ScriptExpression::Variable,
          IsGlobal ? D->getQualifiedNameAsString()
                   : D->getNameAsString() + "@" + spot(D)};
}

ScriptExpression ExpressionWriter::temporary() {
  return {ScriptExpression::Variable,
          std::to_string(++Temporaries) + "@" + Function};
}

ScriptExpression ExpressionWriter::bound(ScriptExpression Value,
                                         QualType Type) {
  return Type->isReferenceType() ? ScriptExpression{ScriptExpression::Address,
                                                    "",
                                                    {std::move(Value)}}
                                 : Value;
}

bool ExpressionWriter::mayRunDestructor(QualType Type) const {
  if (isStandard(Type, {"unique_ptr", "optional"}))
    Type = heldBy(Type);
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  return Class && !isSystem(Class) && Class->hasDefinition() &&
         !Class->hasTrivialDestructor();
}

void ExpressionWriter::discard(const Expr *E, Steps &Out) {
  const ScriptExpression Value = write(E, Out);
  // A guard with no name ends at once.
  if (E->isPRValue() && mayRunDestructor(E->getType()))
    Out.push_back({Step::Scope, placeOf(E), {Value}});
}

void ExpressionWriter::declare(const VarDecl &Variable, Steps &Out) {
  const ScriptExpression Value = write(Variable.getInit(), Out);
  // A static keeps what an earlier call gave it.
  if (!Variable.isStaticLocal() || Variable.getType().isConstQualified())
    Out.push_back({Step::Assign,
                   {},
                   {variable(&Variable), bound(Value, Variable.getType())}});
}

void ExpressionWriter::initialise(const CXXCtorInitializer &Initializer,
                                  Steps &Out) {
  const FieldDecl *Member = Initializer.getMember();
  if (!Member) {
    const auto Shape = asCall(stripped(Initializer.getInit()));
    if (Shape && Shape->Callee && !isSystem(Shape->Callee))
      invoke({Step::Call, placeOf(Initializer.getInit()), {}, Shape->Name},
             Shape->Callee, {ScriptExpression::This}, Shape->Arguments, Out);
    return;
  }
  const size_t First = Out.size();
  const ScriptExpression Value = write(Initializer.getInit(), Out);
  for (Step &Each : llvm::drop_begin(Out, First))
    Each.Member = placeOf(Member->getLocation());
  Out.push_back(
      {Step::Assign, {}, {field({ScriptExpression::This}, *Member), Value}});
}

ScriptExpression ExpressionWriter::name(const DeclRefExpr &E) {
  const ValueDecl *D = E.getDecl();
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    return {ScriptExpression::Function, need(Function)};
  if (const auto *Constant = dyn_cast<EnumConstantDecl>(D)) {
    // The built-in declarations have the vendors' names, but not their values.
    if (!isSystem(D) && !vendorOfName(D->getName()))
      return {ScriptExpression::Number,
              std::to_string(Constant->getInitVal().getExtValue())};
    const bool Succeeds = D->getName().ends_with_insensitive("success");
    return {ScriptExpression::Number,
            Succeeds
                ? "0"
                : std::to_string(-2 - static_cast<int64_t>(
                                          D->getLocation().getRawEncoding()))};
  }
  const auto *Variable = dyn_cast<VarDecl>(D);
  Steps Unused;
  if (Variable && !Variable->hasLocalStorage() &&
      Variable->getType().isConstQualified() && Variable->getInit() &&
      isa<IntegerLiteral>(stripped(Variable->getInit())))
    return write(Variable->getInit(), Unused);
  return D->getType()->isReferenceType()
             ? ScriptExpression{ScriptExpression::Target, "", {variable(D)}}
             : variable(D);
}

ScriptExpression ExpressionWriter::field(ScriptExpression Object,
                                         const FieldDecl &Field) {
  // Instances of a template share their fields.
  std::string Slot =
      Field.getParent()->getName().str() + "::" + Field.getName().str();
  const QualType Type = isStandard(Field.getType(), {"optional"})
                            ? heldBy(Field.getType())
                            : Field.getType();
  if (const RecordDecl *Class = Type->getAsRecordDecl();
      Class && !isSystem(Class) && !Found.NestedFields.contains(Slot))
    for (const FieldDecl *Inner : Class->fields())
      Found.NestedFields[Slot].push_back(Class->getName().str() +
                                         "::" + Inner->getName().str());
  return {ScriptExpression::Field, std::move(Slot), {std::move(Object)}};
}

ScriptExpression ExpressionWriter::unary(const UnaryOperator &E, Steps &Out) {
  ScriptExpression Inner = write(E.getSubExpr(), Out);
  if (E.isIncrementDecrementOp())
    Out.push_back({Step::Assign, {}, {Inner, {}}});
  if (E.getOpcode() == UO_AddrOf && Inner.Is != ScriptExpression::Function)
    return {ScriptExpression::Address, "", {Inner}};
  if (E.getOpcode() == UO_Deref)
    return {ScriptExpression::Target, "", {Inner}};
  if (E.getOpcode() == UO_LNot)
    return {ScriptExpression::Operator,
            "==",
            {Inner, {ScriptExpression::Number, "0"}}};
  if (E.getOpcode() == UO_Minus)
    return {ScriptExpression::Operator,
            "-",
            {{ScriptExpression::Number, "0"}, Inner}};
  return E.getOpcode() == UO_Not ? ScriptExpression() : Inner;
}

ScriptExpression ExpressionWriter::binary(const BinaryOperator &E, Steps &Out) {
  ScriptExpression Left = write(E.getLHS(), Out);
  Step Fork{Step::Branch, placeOf(&E), {Left}, E.getOpcodeStr().str()};
  Steps &Later = E.getOpcode() == BO_LAnd ? Fork.Body : Fork.Otherwise;
  ScriptExpression Right = write(E.getRHS(), E.isLogicalOp() ? Later : Out);
  if (!Later.empty())
    Out.push_back(std::move(Fork));
  if (E.isAssignmentOp()) {
    Out.push_back(
        {Step::Assign,
         {},
         {Left, E.getOpcode() == BO_Assign ? Right : ScriptExpression()}});
    return Left;
  }
  if (E.getOpcode() == BO_Add && E.getLHS()->getType()->isPointerType())
    return {ScriptExpression::Address,
            "",
            {{ScriptExpression::Element, "", {Left, Right}}}};
  return E.isCommaOp() ? Right
                       : ScriptExpression{ScriptExpression::Operator,
                                          E.getOpcodeStr().str(),
                                          {Left, Right}};
}

ScriptExpression ExpressionWriter::list(const Expr &E, Arguments Items,
                                        Steps &Out) {
  const RecordDecl *Class = E.getType()->getAsRecordDecl();
  if (Items.size() == 1 && !E.getType()->isArrayType() &&
      (!Class || isSystem(Class) ||
       Items[0]->getType()->getAsRecordDecl() == Class))
    return write(Items[0], Out);
  if (Items.empty() && E.getType()->isScalarType())
    return {ScriptExpression::Number, "0"};
  ScriptExpression Object =
      create(dyn_cast_or_null<CXXRecordDecl>(Class), placeOf(&E), Out);
  std::vector<const FieldDecl *> Fields;
  if (Class)
    llvm::append_range(Fields, Class->fields());
  // Part of the analysis: the later items of a braced list are unknown values.
  constexpr size_t MaxItems = 16;
  for (const auto [Index, Item] : llvm::enumerate(Items.take_front(MaxItems))) {
    const ScriptExpression Value = write(Item, Out);
    if (Index < Fields.size())
      Out.push_back({Step::Assign, {}, {field(Object, *Fields[Index]), Value}});
    else
      Out.push_back({Step::Append, {}, {Object, Value}});
  }
  return Object;
}

ScriptExpression ExpressionWriter::closure(const LambdaExpr &E, Steps &Out) {
  for (const LambdaCapture &Capture : E.captures())
    if (Capture.capturesVariable())
      if (const auto *Own = dyn_cast<VarDecl>(Capture.getCapturedVar());
          Own && Own->isInitCapture())
        declare(*Own, Out);
  return {ScriptExpression::Function,
          need(E.getCallOperator()),
          {{ScriptExpression::This}}};
}

ScriptExpression ExpressionWriter::create(const CXXRecordDecl *Class,
                                          const Place &Where, Steps &Out) {
  const CXXDestructorDecl *End =
      Class && Class->hasDefinition() && !isSystem(Class)
          ? Class->getDestructor()
          : nullptr;
  ScriptExpression Object = temporary();
  Out.push_back({Step::Create,
                 Where,
                 {Object},
                 End && End->isUserProvided() ? need(End) : ""});
  return Object;
}

ScriptExpression ExpressionWriter::invoke(Step Call, const FunctionDecl *Callee,
                                          ScriptExpression Receiver,
                                          Arguments Given, Steps &Out) {
  Call.Operands = {temporary(), std::move(Receiver)};
  for (const auto [Index, Argument] : llvm::enumerate(Given)) {
    const ScriptExpression Value = write(Argument, Out);
    Call.Operands.push_back(
        Callee && Index < Callee->getNumParams()
            ? bound(Value, Callee->getParamDecl(Index)->getType())
            : Value);
  }
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  Call.IsHarmless = Callee && isSystem(Callee);
  if (Callee && !Call.IsHarmless && Call.Api.Does == Role::None &&
      (!Method || !Method->isVirtual() || Method->hasAttr<FinalAttr>() ||
       Method->getParent()->isEffectivelyFinal()))
    Call.Callee = need(Callee);
  Out.push_back(std::move(Call));
  ScriptExpression Result = Out.back().Operands.front();
  // What an absent header would declare is taken at its word.
  static const NamePattern Ends(
      "(^|_)(skip|fail|fatal|abort|throw|exit|die|panic)(_|$)",
      llvm::Regex::IgnoreCase);
  if (Callee ? Callee->isNoReturn()
             : Ends.match(Out.back().Name) &&
                   !llvm::StringRef(Out.back().Name).contains_insensitive("if"))
    Out.push_back({Step::Stop});
  return Result;
}

ScriptExpression ExpressionWriter::spawn(Arguments Given, const Place &Where,
                                         Steps &Out) {
  return invoke({.Is = Step::Call, .Where = Where, .Api = {Role::Spawn}},
                nullptr, {}, Given, Out);
}

ScriptExpression ExpressionWriter::construct(QualType Type, Arguments Given,
                                             const Place &Where, Steps &Out) {
  if (isStandard(Type, {"thread", "jthread"}) && !Given.empty())
    return spawn(Given, Where, Out);
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  if (Class && Class->hasDefinition() && !isSystem(Class) &&
      (Given.size() != 1 || Given[0]->getType()->getAsCXXRecordDecl() != Class))
    for (const CXXConstructorDecl *Each : Class->ctors())
      if (!Each->isCopyOrMoveConstructor() &&
          Each->getMinRequiredArguments() <= Given.size() &&
          Given.size() <= Each->getNumParams()) {
        ScriptExpression Object = create(Class, Where, Out);
        invoke({Step::Call, Where, {}, Each->getNameAsString()}, Each, Object,
               Given, Out);
        return Object;
      }
  return Given.size() == 1 ? write(Given[0], Out) : ScriptExpression();
}

/// The standard library's bodies are not parsed, so its common calls are known
/// by name.
std::optional<ScriptExpression>
ExpressionWriter::standardCall(const Expr &E, const CallShape &Shape,
                               Steps &Out) {
  const auto Is = [&](llvm::ArrayRef<llvm::StringRef> Names) {
    return llvm::is_contained(Names, Shape.Name);
  };
  const Arguments Given = Shape.Arguments;
  const Place Where = placeOf(&E);
  if (isa<CXXConstructExpr>(E)) {
    if (isStandard(E.getType(), {"thread", "jthread"}) && !Given.empty())
      return spawn(Given, Where, Out);
    if (!Given.empty() &&
        (isStandard(E.getType(), {"unique_ptr", "shared_ptr", "optional",
                                  "function", "reference_wrapper", "atomic"}) ||
         isStandard(Given[0]->getType(), {"initializer_list"})))
      return write(Given[0], Out);
    ScriptExpression Object = create(nullptr, Where, Out);
    if (Given.empty() && isStandard(E.getType(), {"vector", "deque", "list"}))
      Out.push_back({Step::Assign,
                     {},
                     {{ScriptExpression::Field, SizeField, {Object}},
                      {ScriptExpression::Number, "0"}}});
    return Object;
  }
  if (!Shape.Receiver) {
    if (Is({"move", "forward", "ref", "cref", "as_const", "exchange",
            "__builtin_expect"}) &&
        !Given.empty())
      return write(Given[0], Out);
    if (Is({"make_unique", "make_shared", "make_optional"}))
      return construct(heldBy(E.getType()), Given, Where, Out);
    if (Is({"pthread_create"}) && Given.size() == 4)
      return spawn(Given.drop_front(2), Where, Out);
    if (Is({"async"}) && !Given.empty())
      return spawn(Given.drop_front(Given[0]->getType()->isEnumeralType()),
                   Where, Out);
    return std::nullopt;
  }
  const QualType Type = Shape.Receiver->getType();
  const QualType Held =
      heldBy(Type->isPointerType() ? Type->getPointeeType() : Type);
  if (Is({"get", "value", "data", "load", "operator*", "operator->"}) ||
      llvm::StringRef(Shape.Name).starts_with("operator "))
    return Shape.Name == "operator bool" ? ScriptExpression()
                                         : write(Shape.Receiver, Out);
  if (Is({"operator[]", "at"}) && Given.size() == 1)
    return ScriptExpression{ScriptExpression::Element,
                            "",
                            {write(Shape.Receiver, Out), write(Given[0], Out)}};
  if (Is({"size"}))
    return ScriptExpression{
        ScriptExpression::Field, SizeField, {write(Shape.Receiver, Out)}};
  if (Is({"front", "back"}))
    return ScriptExpression{
        ScriptExpression::Element,
        Shape.Name,
        {write(Shape.Receiver, Out), {ScriptExpression::Number, "0"}}};
  const bool Adds = Is({"push_back", "emplace_back"});
  if (!Adds && !Is({"operator=", "reset", "store"}) &&
      !(Is({"emplace"}) && isStandard(Type, {"optional"})))
    return std::nullopt;
  const ScriptExpression Object = write(Shape.Receiver, Out);
  if (Is({"reset"}))
    Out.push_back({Step::Scope, Where, {Object}});
  ScriptExpression Value = Is({"emplace", "emplace_back"})
                               ? construct(Held, Given, Where, Out)
                               : write(Given.empty() ? nullptr : Given[0], Out);
  Out.push_back({Adds ? Step::Append : Step::Assign, {}, {Object, Value}});
  return Value;
}

ScriptExpression ExpressionWriter::call(const Expr &E, const CallShape &Shape,
                                        Steps &Out) {
  Step Call{Step::Call, placeOf(&E), {}, Shape.Name};
  std::vector<const Expr *> Given = Shape.Arguments;
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&E)) {
    const CallExpr *Shape = Launch->getConfig();
    Given.insert(Given.begin(),
                 Shape->getNumArgs() > 3 ? Shape->getArg(3) : nullptr);
    Call.Api.Does = Role::Launch;
    return invoke(Call, nullptr, {}, Given, Out);
  }
  if (Call.Api = Shape.Receiver ? ApiRole() : roleOf(Shape.Name);
      Call.Api.Does != Role::None) {
    if (Call.Api.Does == Role::Launch)
      Given = {Given.size() > 5 ? Given[5] : nullptr};
    return invoke(Call, nullptr, {}, Given, Out);
  }
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Shape.Callee);
  if (Shape.Name == "operator=" && Shape.Receiver && Given.size() == 1) {
    const ScriptExpression Value = write(Given[0], Out);
    Out.push_back({Step::Assign, {}, {write(Shape.Receiver, Out), Value}});
    return Value;
  }
  if (Shape.Callee && (isSystem(Shape.Callee) || Shape.Callee->getBuiltinID()))
    if (auto Known = standardCall(E, Shape, Out))
      return std::move(*Known);
  if (isa<CXXConstructExpr>(E)) {
    ScriptExpression Object = create(Method->getParent(), Call.Where, Out);
    if (!Method->isTrivial())
      invoke(Call, Method, Object, Given, Out);
    return Object;
  }
  // The receiver of a closure says which function it is.
  const bool IsClosure = Shape.Name == "operator()" && Method &&
                         (Method->getParent()->isLambda() || isSystem(Method));
  ScriptExpression Receiver = write(Shape.Receiver, Out);
  if (IsClosure && Method->getParent()->isLambda())
    need(Method);
  return invoke(Call, IsClosure ? nullptr : Shape.Callee, std::move(Receiver),
                Given, Out);
}

ScriptExpression ExpressionWriter::write(const Expr *E, Steps &Out) {
  E = stripped(E);
  if (!E)
    return {};
  if (const auto *Literal = dyn_cast<IntegerLiteral>(E))
    return {ScriptExpression::Number,
            std::to_string(Literal->getValue().getLimitedValue(INT32_MAX)),
            {},
            placeOf(E)};
  if (const auto *Literal = dyn_cast<CXXBoolLiteralExpr>(E))
    return {ScriptExpression::Number, Literal->getValue() ? "1" : "0"};
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr, ImplicitValueInitExpr,
          CXXScalarValueInitExpr>(E))
    return {ScriptExpression::Number, "0"};
  if (isa<CXXThisExpr>(E))
    return {ScriptExpression::This};
  if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
    return name(*Reference);
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    return Field ? field(write(Member->getBase(), Out), *Field)
                 : variable(Member->getMemberDecl());
  }
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return {
        ScriptExpression::Element,
        "",
        {write(Subscript->getBase(), Out), write(Subscript->getIdx(), Out)}};
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return unary(*Unary, Out);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return binary(*Binary, Out);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
    ScriptExpression Result = temporary();
    Step Fork{Step::Branch, placeOf(E), {write(Choice->getCond(), Out)}};
    for (const auto &[Arm, Into] :
         {std::pair(Choice->getTrueExpr(), &Fork.Body),
          {Choice->getFalseExpr(), &Fork.Otherwise}}) {
      const ScriptExpression Value = write(Arm, *Into);
      Into->push_back({Step::Assign, {}, {Result, Value}});
    }
    Out.push_back(std::move(Fork));
    return Result;
  }
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return write(Default->getExpr(), Out);
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return write(Default->getExpr(), Out);
  if (const auto *Braces = dyn_cast<CXXStdInitializerListExpr>(E))
    return write(Braces->getSubExpr(), Out);
  if (const auto *Braces = dyn_cast<InitListExpr>(E))
    return list(*E, Braces->inits(), Out);
  if (const auto *New = dyn_cast<CXXNewExpr>(E))
    return write(New->getInitializer(), Out);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E))
    return closure(*Lambda, Out);
  if (isa<CXXThrowExpr>(E))
    Out.push_back({Step::Stop});
  if (const auto Shape = asCall(E))
    return call(*E, *Shape, Out);
  // A call through a pointer, or of a member that depends on a template.
  if (const auto *Other = dyn_cast<CallExpr>(E)) {
    const auto *Member =
        dyn_cast<CXXDependentScopeMemberExpr>(stripped(Other->getCallee()));
    const std::vector<const Expr *> Given(Other->arg_begin(), Other->arg_end());
    return call(*E,
                {Member ? Member->getMember().getAsString() : "", nullptr,
                 Other->getCallee(), Given},
                Out);
  }
  if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, StmtExpr>(E))
    return {};
  for (const Stmt *Child : E->children())
    write(dyn_cast_or_null<Expr>(Child), Out);
  // What is made of a type that is not known may be a guard.
  if (const auto *Made = dyn_cast<CXXUnresolvedConstructExpr>(E))
    Out.push_back({Step::Call,
                   placeOf(E),
                   {temporary(), {}},
                   Made->getTypeAsWritten().getAsString()});
  return {};
}

} // namespace everyflag
