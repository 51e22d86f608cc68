#include "model/device/Summary.h"

#include "model/device/FlowGraph.h"
#include "model/packages/Api.h"
#include "model/support/Tree.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace everyflag {

void DeviceSummary::merge(DeviceSummary Other) {
  llvm::append_range(Calls, Other.Calls);
  llvm::append_range(Comparisons, Other.Comparisons);
  for (auto &[From, To] : Other.Flows)
    Flows[From].merge(To);
  Seeds.merge(Other.Seeds);
  Reduced.merge(Other.Reduced);
  HostUses.merge(Other.HostUses);
}

namespace {

using Slots = std::vector<std::string>;

Side sideOfArgument(const TemplateArgument &Argument) {
  if (Argument.getKind() == TemplateArgument::Type) {
    const TagDecl *Tag = Argument.getAsType()->getAsTagDecl();
    return Tag ? sideOf(Tag->getName()) : Side::Neither;
  }
  if (Argument.getKind() == TemplateArgument::Integral)
    if (const EnumDecl *Enum = Argument.getIntegralType()->getAsEnumDecl())
      for (const EnumConstantDecl *Each : Enum->enumerators())
        if (llvm::APSInt::isSameValue(Each->getInitVal(),
                                      Argument.getAsIntegral()))
          return sideOf(Each->getName());
  return Side::Neither;
}

/// Whether a template argument, and no variable, says what the kind is.
bool isForDevices(const FunctionDecl &Function) {
  for (const DeclContext *In = &Function; In; In = In->getParent()) {
    llvm::ArrayRef<TemplateArgument> Arguments;
    if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(In))
      Arguments = Class->getTemplateArgs().asArray();
    if (const auto *Own = dyn_cast<FunctionDecl>(In);
        Own && Own->getTemplateSpecializationArgs())
      Arguments = Own->getTemplateSpecializationArgs()->asArray();
    for (const TemplateArgument &Each : Arguments)
      if (const Side Of = sideOfArgument(Each); Of != Side::Neither)
        return Of == Side::Device;
    if (const auto *Parameters = cast<Decl>(In)->getDescribedTemplateParams())
      for (const NamedDecl *Each : *Parameters)
        if (const auto *Constant = dyn_cast<NonTypeTemplateParmDecl>(Each);
            Constant && !valuesOfKind(Constant).empty())
          return true;
  }
  return false;
}

class FunctionReader {
public:
  /// For a lambda, \p Outer reads the function around it, where it is \p
  /// Lambda.
  FunctionReader(const FunctionDecl &Function, DeviceSummary &Out,
                 FunctionReader *Outer = nullptr, const Stmt *Lambda = nullptr)
      : Function(Function), Out(Out), Outer(Outer), Lambda(Lambda),
        Sources(Function.getASTContext().getSourceManager()),
        Key(Outer ? Outer->Key : keyOf(&Function)),
        Names(Outer ? ObjectPaths(Outer->Names, Function)
                    : ObjectPaths(Function)),
        Graph(Function, Names), IsForDevices(isForDevices(Function)) {}

  void run() {
    std::vector<const Stmt *> All;
    const auto Collect = [&](const Stmt *S) { All.push_back(S); };
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
      for (const CXXCtorInitializer *Initializer : Constructor->inits()) {
        forEachStatement(Initializer->getInit(), Collect);
        if (Initializer->getMember())
          flow(Initializer->getInit(), slotOf(Initializer->getMember()));
      }
    forEachStatement(Function.getBody(), Collect);
    for (const Stmt *S : All)
      survey(S);
    if (!Kinds.empty())
      for (const Stmt *S : All)
        readAssertion(S);
    for (const Stmt *S : All) {
      readFlows(S);
      if (const auto Shape = asCall(S))
        readCall(S, *Shape);
      if (const auto *Inner = dyn_cast<LambdaExpr>(S);
          Inner && Inner->getCallOperator()->hasBody())
        FunctionReader(*Inner->getCallOperator(), Out, this, S).run();
    }
    for (const Stmt *S : All)
      readHostUse(S);
  }

private:
  Place placeOf(const Stmt *S) const {
    const SourceLocation At = Sources.getFileLoc(S->getBeginLoc());
    return {joinPath("/", Sources.getFilename(At)),
            Sources.getSpellingLineNumber(At),
            Sources.getSpellingColumnNumber(At)};
  }

  /// Notes the kinds that the function mentions or sets, and its NUMA calls.
  void survey(const Stmt *S) {
    const auto *E = dyn_cast<Expr>(S);
    if (!E)
      return;
    if (isa<DeclRefExpr, MemberExpr>(E) && !Names.of(E).empty()) {
      const auto *Member = dyn_cast<MemberExpr>(E);
      addKind(Member ? Member->getMemberDecl()
                     : cast<DeclRefExpr>(E)->getDecl(),
              Names.of(E));
      if (const auto *Record = pointee(E->getType())->getAsRecordDecl())
        addKindFields(*Record, Names.of(E));
    }
    if (isa<CXXThisExpr>(E))
      if (const auto *Record = pointee(E->getType())->getAsRecordDecl())
        addKindFields(*Record, "this");
    if (const auto *Assign = dyn_cast<BinaryOperator>(E);
        Assign && Assign->isAssignmentOp())
      Assigned.insert(Names.of(Assign->getLHS()));
    const auto Shape = asCall(S);
    const auto Node = Shape ? numaArgumentOf(Shape->Name) : std::nullopt;
    if (Shape && Node && *Node < Shape->Arguments.size())
      NumaCalls.emplace_back(S, Names.of(Shape->Arguments[*Node]));
  }

  /// Whether \p E is the kind, compares it, or is a predicate of it.
  bool tests(const Expr *E, const std::string &Kind) const {
    E = stripped(E);
    if (const auto *Not = dyn_cast<UnaryOperator>(E);
        Not && Not->getOpcode() == UO_LNot)
      return tests(Not->getSubExpr(), Kind);
    if (const auto *Binary = dyn_cast<BinaryOperator>(E))
      return tests(Binary->getLHS(), Kind) || tests(Binary->getRHS(), Kind);
    const auto Shape = asCall(E);
    if (!Shape)
      return Names.of(E) == Kind;
    const auto IsGiven = [&](const Expr *Given) {
      const std::string Path = Names.of(Given);
      return Path == Kind || Path == llvm::StringRef(Kind).rsplit('.').first;
    };
    return sideOf(Shape->Name) != Side::Neither &&
           E->getType()->isBooleanType() &&
           (IsGiven(Shape->Receiver) ||
            llvm::any_of(Shape->Arguments, IsGiven));
  }

  /// How a failed assertion ends the program is often not to be seen.
  void readAssertion(const Stmt *S) {
    std::vector<const Expr *> Claims;
    if (const auto Shape = asCall(S); Shape && namesAssertion(Shape->Name))
      Claims = Shape->Arguments;
    else if (const auto *E = dyn_cast<Expr>(S);
             E && !E->getType().isNull() && E->getType()->isBooleanType() &&
             isInMacro(Function.getASTContext(), E->getExprLoc(),
                       namesAssertion))
      Claims = {E};
    for (const Expr *Claim : Claims)
      for (const std::string &Kind : llvm::make_first_range(Kinds))
        if (tests(Claim, Kind))
          Asserted.try_emplace(Kind, S);
  }

  static QualType pointee(QualType Type) {
    return Type->isPointerType() ? Type->getPointeeType() : Type;
  }

  void addKind(const ValueDecl *D, const std::string &Path) {
    if (KindValues Values = valuesOfKind(D); !Values.empty())
      Kinds[Path] = std::move(Values);
  }

  void addKindFields(const RecordDecl &Record, const std::string &Object) {
    for (const FieldDecl *Field : Record.fields())
      addKind(Field, Object + "." + Field->getNameAsString());
  }

  bool reaches(const Stmt *S, const std::string &Kind, const KindValue &Value) {
    if (const auto It = Asserted.find(Kind); It != Asserted.end() &&
                                             Value.Of == Side::Host &&
                                             placeOf(It->second) < placeOf(S))
      return false;
    return !Assigned.contains(Kind) && Graph.reaches(S, Kind, Value) &&
           (!Outer || Outer->reaches(Lambda, Kind, Value));
  }

  KindsAtCall kindsAt(const Stmt *S, const std::string &Kind,
                      const KindValues &Values) {
    KindsAtCall Result;
    for (const KindValue &Value : Values) {
      if (!reaches(S, Kind, Value))
        continue;
      if (Value.Of == Side::Host)
        Result.Hosts.push_back(Value.Name);
      else
        Result.AnyDevice = true;
    }
    return Result;
  }

  std::string seed(Seed What, const Stmt *At) {
    const Place Where = placeOf(At);
    std::string Slot = Where.File + ":" + std::to_string(Where.Line);
    Out.Seeds.try_emplace(Slot, DeviceSummary::Origin{What, Where});
    return Slot;
  }

  Slots sourcesOfCall(const Stmt *S, const CallShape &Shape) {
    if (const auto What = seedReturnedBy(Shape.Name))
      return {seed(*What, S)};
    for (const Expr *Argument : Shape.Arguments) {
      std::optional<Seed> What;
      forEachStatement(Argument, [&](const Stmt *Part) {
        if (const auto *Text = dyn_cast<clang::StringLiteral>(Part);
            Text && Text->isOrdinary())
          What = seedInEnvironment(Text->getString());
      });
      if (What && llvm::StringRef(Shape.Name).contains_insensitive("env"))
        return {seed(*What, S)};
    }
    if (!Shape.Arguments.empty() &&
        llvm::is_contained({"atoi", "atol", "strtol", "strtoul", "stoi", "stol",
                            "basic_string"},
                           Shape.Name))
      return sourcesOf(Shape.Arguments[0]);
    return Shape.Callee ? Slots{keyOf(Shape.Callee)} : Slots();
  }

  Slots sourcesOf(const Expr *E) {
    E = stripped(E);
    if (!E)
      return {};
    if (std::string Slot = slotOf(E); !Slot.empty())
      return {std::move(Slot)};
    Slots Result;
    if (const auto *Binary = dyn_cast<BinaryOperator>(E);
        Binary &&
        (Binary->getOpcode() == BO_Add || Binary->getOpcode() == BO_Mul)) {
      Result = sourcesOf(Binary->getLHS());
      llvm::append_range(Result, sourcesOf(Binary->getRHS()));
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
      Result = sourcesOf(Choice->getTrueExpr());
      llvm::append_range(Result, sourcesOf(Choice->getFalseExpr()));
      // `rank < count ? rank : 0` reduces it.
      if (const auto *Test =
              dyn_cast<BinaryOperator>(stripped(Choice->getCond())))
        for (const Expr *Compared : {Test->getLHS(), Test->getRHS()})
          for (const std::string &Slot : sourcesOf(Compared))
            llvm::erase(Result, Slot);
    } else if (const auto Shape = asCall(E)) {
      Result = sourcesOfCall(E, *Shape);
    }
    return Result;
  }

  void flow(const Expr *From, const std::string &To) {
    if (!To.empty())
      for (const std::string &Source : sourcesOf(From))
        Out.Flows[Source].insert(To);
  }

  void readFlows(const Stmt *S) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D))
          flow(Variable->getInit(), slotOf(Variable));
    if (const auto *Return = dyn_cast<ReturnStmt>(S))
      flow(Return->getRetValue(), keyOf(&Function));
    // Counting the ranks on the same host is the other way to a local rank.
    if (const auto *Step = dyn_cast<UnaryOperator>(S);
        Step && Step->isIncrementOp() &&
        namesLocalRank(Names.of(Step->getSubExpr())) && !LoopSteps.contains(S))
      Out.Flows[seed(Seed::Rank, S)].insert(slotOf(Step->getSubExpr()));
    if (const auto *Loop = dyn_cast<ForStmt>(S))
      LoopSteps.insert(Loop->getInc());
    if (const auto *Loop = dyn_cast<ForStmt>(S))
      if (const auto *Bound =
              dyn_cast_or_null<BinaryOperator>(stripped(Loop->getCond()));
          Bound &&
          (Bound->getOpcode() == BO_LT || Bound->getOpcode() == BO_LE)) {
        flow(Bound->getRHS(), slotOf(Bound->getLHS()));
        LoopBounds.insert(Bound);
      }
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    if (!Binary)
      return;
    const auto *Right = dyn_cast<BinaryOperator>(stripped(Binary->getRHS()));
    if (Binary->getOpcode() == BO_RemAssign ||
        (Binary->getOpcode() == BO_Assign && Right &&
         Right->getOpcode() == BO_Rem))
      Out.Reduced.insert(slotOf(Binary->getLHS()));
    else if (Binary->isAssignmentOp())
      flow(Binary->getRHS(), slotOf(Binary->getLHS()));
    else if (Binary->isComparisonOp() && !LoopBounds.contains(Binary))
      Out.Comparisons.push_back(
          {sourcesOf(Binary->getLHS()), sourcesOf(Binary->getRHS())});
  }

  Operand operandOf(const Expr *E, const Stmt *At) {
    Operand Result;
    if (!E)
      return Result;
    llvm::raw_string_ostream Text(Result.Text);
    PrintingPolicy Policy = Function.getASTContext().getPrintingPolicy();
    Policy.SuppressImplicitBase = true;
    stripped(E)->printPretty(Text, nullptr, Policy);
    Result.Path = Names.of(E);
    Result.Sources = sourcesOf(E);
    if (const auto *Reference = dyn_cast<DeclRefExpr>(stripped(E));
        Reference && isa<EnumConstantDecl>(Reference->getDecl()))
      Result.Enumerator = Reference->getDecl()->getNameAsString();
    if (isa<CXXBoolLiteralExpr>(stripped(E)))
      Result.Enumerator = Result.Text;
    if (const auto Pair = Names.pairingOf(E)) {
      Result.Slot = Pair->Slot;
      Result.Kind = Pair->Kind;
      for (const KindValue &Value : Pair->Values)
        if (Value.Of == Side::Host)
          Result.HostKinds.push_back(Value.Name);
    }
    for (const auto &[Numa, Path] : NumaCalls)
      if (!Path.empty() && Path == Result.Path &&
          (Graph.dominates(Numa, At) || Graph.dominates(At, Numa)))
        Result.AsNumaNode = placeOf(Numa);
    return Result;
  }

  void readCall(const Stmt *S, const CallShape &Shape) {
    if (const auto What = seedWrittenBy(Shape.Name);
        What && !Shape.Arguments.empty())
      Out.Flows[seed(*What, S)].insert(slotOf(Shape.Arguments.back()));
    const bool Selects = selectsDevice(Shape.Name);
    if (Selects)
      for (const Expr *Argument : Shape.Arguments)
        Selected.insert(stripped(Argument));
    else if (!Shape.Callee ||
             Sources.isInSystemHeader(Shape.Callee->getLocation()))
      return;
    Call C{placeOf(S),
           Key,
           Selects ? Shape.Name : keyOf(Shape.Callee),
           operandOf(Shape.Receiver, S),
           {},
           {},
           IsForDevices};
    for (const auto [Index, Argument] : llvm::enumerate(Shape.Arguments)) {
      C.Arguments.push_back(operandOf(Argument, S));
      if (!Selects)
        flow(Argument, C.Callee + "$" + std::to_string(Index));
    }
    for (const auto &[Kind, Values] : Kinds)
      C.Kinds[Kind] = kindsAt(S, Kind, Values);
    Out.Calls.push_back(std::move(C));
  }

  void readHostUse(const Stmt *S) {
    const auto *E = isa<DeclRefExpr, MemberExpr>(S) ? cast<Expr>(S) : nullptr;
    const auto Pair =
        E && !Selected.contains(E) ? Names.pairingOf(E) : std::nullopt;
    if (!Pair)
      return;
    const KindsAtCall Here = kindsAt(S, Pair->Kind, Pair->Values);
    if (!Here.Hosts.empty() && !Here.AnyDevice)
      Out.HostUses.try_emplace(Pair->Slot, placeOf(S));
  }

  const FunctionDecl &Function;
  DeviceSummary &Out;
  FunctionReader *Outer;
  const Stmt *Lambda;
  const SourceManager &Sources;
  std::string Key;
  ObjectPaths Names;
  FlowGraph Graph;
  bool IsForDevices;
  /// By path, the first assertion about each kind.
  std::map<std::string, const Stmt *> Asserted;
  std::map<std::string, KindValues> Kinds;
  std::set<std::string> Assigned;
  std::vector<std::pair<const Stmt *, std::string>> NumaCalls;
  llvm::DenseSet<const Stmt *> LoopBounds, LoopSteps, Selected;
};

class FunctionFinder : public DynamicRecursiveASTVisitor {
public:
  DeviceSummary Out;

  FunctionFinder() { ShouldVisitTemplateInstantiations = true; }

  bool TraverseDecl(Decl *D) override {
    if (!D || D->getASTContext().getSourceManager().isInSystemHeader(
                  D->getLocation()))
      return true;
    const auto *Function = dyn_cast<FunctionDecl>(D);
    if (!Function)
      return DynamicRecursiveASTVisitor::TraverseDecl(D);
    if (Function->doesThisDeclarationHaveABody() && Function->getBody() &&
        !Function->isImplicit())
      FunctionReader(*Function, Out).run();
    return true;
  }
};

} // namespace

DeviceSummary summarise(ASTContext &Context) {
  FunctionFinder Finder;
  Finder.TraverseAST(Context);
  return std::move(Finder.Out);
}

} // namespace everyflag
