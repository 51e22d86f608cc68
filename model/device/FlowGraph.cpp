#include "model/device/FlowGraph.h"

#include "model/build/Arithmetic.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace everyflag {
namespace {

/// In a template, the arguments of `T x(a, b)` are an expression with no type.
bool isBoolean(const clang::Expr &E) {
  return !E.getType().isNull() && E.getType()->isBooleanType();
}

/// Works out expressions from the value of one kind, through predicates too.
class KindEvaluator {
public:
  KindEvaluator(const ASTContext &Context, const ObjectPaths &Names,
                const std::string &Kind, const KindValue &Value,
                unsigned Depth = 0)
      : Context(Context), Names(Names), Kind(Kind), Value(Value), Depth(Depth) {
  }

  std::optional<int64_t> evaluate(const Expr *E) const {
    E = stripped(E);
    if (Names.of(E) == Kind)
      return Value.Value;
    if (Expr::EvalResult Constant;
        !E->isInstantiationDependent() && E->EvaluateAsInt(Constant, Context))
      return Constant.Val.getInt().getExtValue();
    if (const Expr *Held = Names.valueOf(E))
      return evaluate(Held);
    if (const auto *Not = dyn_cast<UnaryOperator>(E);
        Not && Not->getOpcode() == UO_LNot) {
      const auto Inner = evaluate(Not->getSubExpr());
      return Inner ? applyOperator(*Inner, "==", 0) : Inner;
    }
    if (const auto *Binary = dyn_cast<BinaryOperator>(E))
      return binary(*Binary);
    const auto Call = asCall(E);
    return Call ? call(*Call, E) : std::nullopt;
  }

  /// Whether \p E reads the kind, or hands its object to a function.
  bool dependsOnKind(const Expr *E) const {
    bool Found = false;
    forEachStatement(E, [&](const Stmt *S) {
      const auto *Part = dyn_cast<Expr>(S);
      if (!Part)
        return;
      const Expr *Held = Names.valueOf(Part);
      Found |= Names.of(Part) == Kind ||
               (Held && isBoolean(*Held) && dependsOnKind(Held));
      if (const auto Call = asCall(S);
          Call && isBoolean(*Part) && !isa<CXXOperatorCallExpr>(S))
        Found |= isOwner(Call->Receiver) ||
                 llvm::any_of(Call->Arguments,
                              [&](const Expr *A) { return isOwner(A); });
    });
    return Found;
  }

  bool matches(const SwitchCase *Label, int64_t Selector) const {
    const auto *Case = dyn_cast_or_null<CaseStmt>(Label);
    return Case && evaluate(Case->getLHS()) == Selector;
  }

private:
  /// How a statement ends: by returning a value, known or not, or by going on.
  struct Ending {
    bool Returns = false;
    std::optional<int64_t> Value = std::nullopt;
  };

  bool isOwner(const Expr *E) const {
    return llvm::StringRef(Kind).rsplit('.').first == Names.of(E);
  }

  std::optional<int64_t> binary(const BinaryOperator &E) const {
    const auto Left = evaluate(E.getLHS()), Right = evaluate(E.getRHS());
    if (Left && Right && precedenceOf(E.getOpcodeStr()) > 0)
      return applyOperator(*Left, E.getOpcodeStr(), *Right);
    const auto Known = Left ? Left : Right;
    if (E.isLogicalOp() && Known && (*Known != 0) == (E.getOpcode() == BO_LOr))
      return Known;
    return std::nullopt;
  }

  std::optional<int64_t> call(const CallShape &Call, const Expr *E) const {
    // Part of the analysis: how many nested predicates are inlined.
    constexpr unsigned MaxDepth = 8;
    const FunctionDecl *Definition = nullptr;
    if (Call.Name == "__builtin_expect" && !Call.Arguments.empty())
      return evaluate(Call.Arguments[0]);
    if (Call.Callee && Call.Callee->getBody(Definition) && Depth < MaxDepth) {
      const ObjectPaths Inside(Names, Call, *Definition);
      return KindEvaluator(Context, Inside, Kind, Value, Depth + 1)
          .run(Definition->getBody())
          .Value;
    }
    // A predicate from another file is taken at its word.
    if (E->getType()->isBooleanType() && dependsOnKind(E) &&
        sideOf(Call.Name) != Side::Neither && Value.Of != Side::Neither)
      return sideOf(Call.Name) == Value.Of ? 1 : 0;
    return std::nullopt;
  }

  Ending run(const Stmt *S) const {
    if (!S || isa<DeclStmt, NullStmt, Expr>(S))
      return {};
    if (const auto *Return = dyn_cast<ReturnStmt>(S))
      return {true, Return->getRetValue() ? evaluate(Return->getRetValue())
                                          : std::nullopt};
    if (const auto *Label = dyn_cast<SwitchCase>(S))
      return run(Label->getSubStmt());
    if (const auto *Block = dyn_cast<CompoundStmt>(S))
      return runFrom(*Block, nullptr);
    if (const auto *If = dyn_cast<IfStmt>(S); If && If->getCond())
      if (const auto Test = evaluate(If->getCond()))
        return run(*Test != 0 ? If->getThen() : If->getElse());
    if (const auto *Switch = dyn_cast<SwitchStmt>(S))
      return runSwitch(*Switch);
    return {true};
  }

  Ending runSwitch(const SwitchStmt &Switch) const {
    const auto Selector = evaluate(Switch.getCond());
    const auto *Block = dyn_cast<CompoundStmt>(Switch.getBody());
    if (!Selector || !Block)
      return {true};
    const SwitchCase *Taken = nullptr;
    for (const SwitchCase *Label = Switch.getSwitchCaseList(); Label;
         Label = Label->getNextSwitchCase())
      if (matches(Label, *Selector) || (!Taken && isa<DefaultStmt>(Label)))
        Taken = Label;
    return Taken ? runFrom(*Block, Taken) : Ending();
  }

  Ending runFrom(const CompoundStmt &Block, const SwitchCase *Start) const {
    for (const Stmt *S : Block.body()) {
      for (; const auto *Label = dyn_cast<SwitchCase>(S);
           S = Label->getSubStmt())
        Start = Label == Start ? nullptr : Start;
      if (Start)
        continue;
      if (isa<BreakStmt>(S))
        break;
      if (const Ending End = run(S); End.Returns)
        return End;
    }
    return {};
  }

  const ASTContext &Context;
  const ObjectPaths &Names;
  const std::string &Kind;
  const KindValue &Value;
  unsigned Depth;
};

const Expr *testOf(const CFGBlock &Block) {
  if (const auto *Switch =
          dyn_cast_or_null<SwitchStmt>(Block.getTerminatorStmt()))
    return Switch->getCond();
  return Block.succ_size() == 2 ? Block.getLastCondition() : nullptr;
}

const CFGBlock *successor(const CFGBlock &Block, unsigned Edge) {
  return Block.succ_begin()[Edge].getReachableBlock();
}

} // namespace

FlowGraph::FlowGraph(const FunctionDecl &Function, const ObjectPaths &Names)
    : Names(Names), Context(Function.getASTContext()) {
  CFG::BuildOptions Options;
  Options.setAllAlwaysAdd().AddInitializers = true;
  Graph = CFG::buildCFG(&Function, Function.getBody(), &Context, Options);
  if (!Graph)
    return;
  for (const CFGBlock *Block : *Graph)
    for (const CFGElement &Element : *Block)
      if (const auto S = Element.getAs<CFGStmt>())
        Blocks[S->getStmt()] = Block->getBlockID();
}

llvm::BitVector FlowGraph::explore(EdgeFilter Follows) const {
  llvm::BitVector Seen(Graph->getNumBlockIDs());
  for (std::vector<const CFGBlock *> Work{&Graph->getEntry()}; !Work.empty();) {
    const CFGBlock &Block = *Work.back();
    Work.pop_back();
    if (Seen.test(Block.getBlockID()))
      continue;
    Seen.set(Block.getBlockID());
    for (unsigned Edge = 0; Edge < Block.succ_size(); ++Edge)
      if (const CFGBlock *Next = successor(Block, Edge);
          Next && Follows(Block, Edge))
        Work.push_back(Next);
  }
  return Seen;
}

bool FlowGraph::reaches(const Stmt *S, const std::string &Kind,
                        const KindValue &Value) {
  const auto Block = Blocks.find(S);
  if (Block == Blocks.end())
    return false;
  const auto [It, New] = Known.try_emplace({Kind, Value.Value});
  const KindEvaluator Given(Context, Names, Kind, Value);
  if (New)
    It->second = explore([&](const CFGBlock &From, unsigned Edge) {
      const Expr *Test = testOf(From);
      if (!Test || !Given.dependsOnKind(Test))
        return true;
      const std::optional<int64_t> Result = Given.evaluate(Test);
      if (!Result)
        return false;
      if (!isa<SwitchStmt>(From.getTerminatorStmt()))
        return (*Result != 0) == (Edge == 0);
      // The last edge of a switch is the default.
      unsigned Taken = 0;
      for (; Taken + 1 < From.succ_size(); ++Taken)
        if (const CFGBlock *To = successor(From, Taken);
            To && Given.matches(dyn_cast_or_null<SwitchCase>(To->getLabel()),
                                *Result))
          break;
      return Edge == Taken;
    });
  return It->second.test(Block->second);
}

bool FlowGraph::dominates(const Stmt *Earlier, const Stmt *Later) const {
  const auto First = Blocks.find(Earlier), Second = Blocks.find(Later);
  if (First == Blocks.end() || Second == Blocks.end())
    return false;
  return First->second == Second->second ||
         !explore([&](const CFGBlock &From, unsigned) {
            return From.getBlockID() != First->second;
          }).test(Second->second);
}

} // namespace everyflag
