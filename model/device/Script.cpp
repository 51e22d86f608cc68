// Turns the statements of each function into steps.

#include "model/device/Script.h"
#include "model/device/ScriptExpressions.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace everyflag {

void forEachStep(llvm::ArrayRef<Step> Steps,
                 llvm::function_ref<void(const Step &)> Visit) {
  for (const Step &S : Steps) {
    Visit(S);
    forEachStep(S.Body, Visit);
    forEachStep(S.Otherwise, Visit);
  }
}

void Scripts::merge(Scripts Other) {
  NestedFields.merge(Other.NestedFields);
  for (auto &[Key, Variants] : Other.ByKey)
    for (Script &New : Variants)
      if (std::vector<Script> &Known = ByKey[Key]; llvm::none_of(
              Known, [&](const Script &Old) { return Old.Size == New.Size; }))
        Known.push_back(std::move(New));
}

const Script *Scripts::find(const std::string &Key) const {
  const auto It = ByKey.find(Key);
  return It == ByKey.end()
             ? nullptr
             : &*std::ranges::max_element(It->second, {}, &Script::Size);
}

namespace {

using Steps = std::vector<Step>;

class StatementWriter {
public:
  explicit StatementWriter(ExpressionWriter &Expressions)
      : Expressions(Expressions) {}

  void write(const Stmt *S, Steps &Out) {
    if (!S)
      return;
    const llvm::SaveAndRestore Reused(Expressions.Temporaries);
    if (const auto *Block = dyn_cast<CompoundStmt>(S))
      return sequence({Block->body_begin(), Block->body_end()}, Out);
    if (const auto *E = dyn_cast<Expr>(S))
      return Expressions.discard(E, Out);
    if (const auto *If = dyn_cast<IfStmt>(S))
      return branch(*If, Out);
    if (isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(S))
      return loop(S, Out);
    if (const auto *Switch = dyn_cast<SwitchStmt>(S))
      return choice(*Switch, Out);
    if (const auto *Try = dyn_cast<CXXTryStmt>(S))
      return write(Try->getTryBlock(), Out);
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      return declare(*Declarations, Out);
    if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
      ScriptExpression Value = Expressions.write(Return->getRetValue(), Out);
      Out.push_back({Step::Return, Expressions.placeOf(S), {std::move(Value)}});
      Out.back().IsFailure = Expressions.isInErrorCheck(S);
    } else if (isa<BreakStmt, ContinueStmt>(S)) {
      Out.push_back({isa<BreakStmt>(S) ? Step::Break : Step::Continue});
    } else if (const auto *Jump = dyn_cast<GotoStmt>(S)) {
      Out.push_back({Step::Goto, {}, {}, Jump->getLabel()->getName().str()});
      Out.back().IsFailure = Expressions.isInErrorCheck(S);
    } else if (const auto *Label = dyn_cast<LabelStmt>(S)) {
      Out.push_back({Step::Label, {}, {}, Label->getName()});
      write(Label->getSubStmt(), Out);
    } else if (const auto *Case = dyn_cast<SwitchCase>(S)) {
      write(Case->getSubStmt(), Out);
    } else if (const auto *Marked = dyn_cast<AttributedStmt>(S)) {
      write(Marked->getSubStmt(), Out);
    }
  }

private:
  void declare(const DeclStmt &S, Steps &Out) {
    for (const Decl *D : S.decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        Expressions.declare(*Variable, Out);
  }

  /// What follows the declaration of an object is the scope of that object.
  void sequence(llvm::ArrayRef<const Stmt *> List, Steps &Out) {
    Steps *Into = &Out;
    for (const Stmt *S : List) {
      write(S, *Into);
      if (const auto *Declarations = dyn_cast_or_null<DeclStmt>(S))
        for (const Decl *D : Declarations->decls())
          if (const auto *Variable = dyn_cast<VarDecl>(D);
              Variable && Variable->hasLocalStorage() &&
              !Variable->isNRVOVariable() &&
              Expressions.mayRunDestructor(Variable->getType())) {
            Into->push_back({Step::Scope,
                             Expressions.placeOf(S),
                             {Expressions.variable(Variable)}});
            Into = &Into->back().Body;
          }
    }
  }

  void branch(const IfStmt &If, Steps &Out) {
    write(If.getInit(), Out);
    write(If.getConditionVariableDeclStmt(), Out);
    Step Fork{Step::Branch,
              Expressions.placeOf(&If),
              {Expressions.write(If.getCond(), Out)}};
    sequence(If.getThen(), Fork.Body);
    sequence(If.getElse(), Fork.Otherwise);
    Out.push_back(std::move(Fork));
  }

  /// A loop that runs once, so that `break` leaves it.
  static Step once(Steps Body) {
    Step Block{
        Step::Loop,
        {},
        {{}, {ScriptExpression::Number, "0"}, {ScriptExpression::Number, "1"}}};
    Block.Body = std::move(Body);
    return Block;
  }

  /// Each case runs up to the next `break`.
  void choice(const SwitchStmt &Switch, Steps &Out) {
    const ScriptExpression Selector = Expressions.write(Switch.getCond(), Out);
    const auto *Block = dyn_cast<CompoundStmt>(Switch.getBody());
    if (!Block)
      return;
    const llvm::ArrayRef<const Stmt *> All(Block->body_begin(),
                                           Block->body_end());
    Steps Chain, Default;
    Steps *Last = &Chain;
    for (size_t Index = 0; Index < All.size(); ++Index) {
      size_t End = Index + 1;
      while (End < All.size() && !isa<SwitchCase>(All[End]))
        ++End;
      for (const auto *Label = dyn_cast<SwitchCase>(All[Index]); Label;
           Label = dyn_cast<SwitchCase>(Label->getSubStmt())) {
        const auto *Case = dyn_cast<CaseStmt>(Label);
        if (Case)
          Last->push_back(
              {Step::Branch,
               Expressions.placeOf(Case),
               {{ScriptExpression::Operator,
                 "==",
                 {Selector, Expressions.write(Case->getLHS(), Out)}}}});
        sequence(All.slice(Index, End - Index),
                 Case ? Last->back().Body : Default);
        Last = Case ? &Last->back().Otherwise : Last;
      }
    }
    *Last = std::move(Default);
    Out.push_back(once(std::move(Chain)));
  }

  void counted(const ForStmt &For, Step &Loop, Steps &Out) {
    write(For.getInit(), Out);
    const auto *Test =
        dyn_cast_or_null<BinaryOperator>(stripped(For.getCond()));
    const auto *Move = dyn_cast_or_null<UnaryOperator>(stripped(For.getInc()));
    if (Test && Test->isComparisonOp())
      Loop.Operands[0] = Expressions.write(Test->getLHS(), Out);
    else if (Move)
      Loop.Operands[0] = Expressions.write(Move->getSubExpr(), Out);
    if (!Test || !Move || !Move->isIncrementOp())
      return;
    Loop.Operands[1] = Loop.Operands[0];
    Loop.Operands[2] = Expressions.write(Test->getRHS(), Out);
    if (Test->getOpcode() == BO_LE)
      Loop.Operands[2] = {ScriptExpression::Operator,
                          "+",
                          {Loop.Operands[2], {ScriptExpression::Number, "1"}}};
  }

  void loop(const Stmt *S, Steps &Out) {
    Step Loop{Step::Loop, Expressions.placeOf(S), {{}, {}, {}}};
    const Stmt *Body = nullptr;
    if (const auto *For = dyn_cast<ForStmt>(S)) {
      counted(*For, Loop, Out);
      Body = For->getBody();
    } else if (const auto *Each = dyn_cast<CXXForRangeStmt>(S)) {
      const ScriptExpression Range =
          Expressions.write(Each->getRangeInit(), Out);
      const VarDecl *Item = Each->getLoopVariable();
      const ScriptExpression Value{
          ScriptExpression::Element,
          "",
          {Range, Loop.Operands[0] = Expressions.temporary()}};
      Loop.Operands[1] = {ScriptExpression::Number, "0"};
      Loop.Operands[2] = {ScriptExpression::Field, SizeField, {Range}};
      Loop.Body.push_back({Step::Assign,
                           {},
                           {Expressions.variable(Item),
                            Expressions.bound(Value, Item->getType())}});
      Body = Each->getBody();
    } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
      Expressions.write(While->getCond(), Out);
      Body = While->getBody();
    } else {
      const ScriptExpression Test =
          Expressions.write(cast<DoStmt>(S)->getCond(), Out);
      Loop = Test.Is == ScriptExpression::Number && Test.Text == "0" ? once({})
                                                                     : Loop;
      Body = cast<DoStmt>(S)->getBody();
    }
    sequence(Body, Loop.Body);
    Out.push_back(std::move(Loop));
  }

  ExpressionWriter &Expressions;
};

Script scriptOf(const FunctionDecl &Function, ExpressionWriter &Expressions) {
  Script Result;
  Expressions.Function = Result.Key = scriptKey(&Function);
  Expressions.Temporaries = 0;
  Result.Name = Function.getNameAsString();
  Result.Where = Expressions.placeOf(Function.getLocation());
  for (const ParmVarDecl *Parameter : Function.parameters())
    Result.Parameters.push_back(Expressions.variable(Parameter).Text);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function)) {
    Result.Class = Method->getParent()->getQualifiedNameAsString();
    if (Method->getParent()->isLambda())
      Result.Is = Script::Lambda;
    else if (isa<CXXConstructorDecl, CXXDestructorDecl>(Method))
      Result.Is = isa<CXXConstructorDecl>(Method) ? Script::Constructor
                                                  : Script::Destructor;
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      Expressions.initialise(*Initializer, Result.Body);
  StatementWriter(Expressions).write(Function.getBody(), Result.Body);
  Result.Locals.insert(Result.Parameters.begin(), Result.Parameters.end());
  forEachStep(Result.Body, [&](const Step &S) {
    ++Result.Size;
    // A lambda also sets the variables that it captures.
    if (!S.Operands.empty() && S.Is != Step::Return &&
        S.Operands[0].Is == ScriptExpression::Variable &&
        (llvm::isDigit(S.Operands[0].Text[0]) ||
         (Result.Is != Script::Lambda &&
          S.Operands[0].Text.find('@') != std::string::npos)))
      Result.Locals.insert(S.Operands[0].Text);
  });
  return Result;
}

class ScriptCollector : public DynamicRecursiveASTVisitor {
public:
  explicit ScriptCollector(ExpressionWriter &Expressions)
      : Expressions(Expressions) {}

  bool TraverseDecl(Decl *D) override {
    if (!D || Expressions.isSystem(D))
      return true;
    if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
      Expressions.need(Function);
      return true;
    }
    return DynamicRecursiveASTVisitor::TraverseDecl(D);
  }

private:
  ExpressionWriter &Expressions;
};

} // namespace

Scripts writeScripts(ASTContext &Context) {
  Scripts Result;
  ExpressionWriter Expressions(Context, Result);
  ScriptCollector(Expressions).TraverseAST(Context);
  // A template's instance comes after it, and says more. One stands for all.
  std::map<std::string, bool> IsInstance;
  while (const FunctionDecl *Function = Expressions.nextNeeded()) {
    const auto [It, New] = IsInstance.try_emplace(scriptKey(Function));
    if (!New && (It->second || Function->isDependentContext()))
      continue;
    It->second = !Function->isDependentContext();
    Result.ByKey[It->first] = {scriptOf(*Function, Expressions)};
  }
  return Result;
}

} // namespace everyflag
