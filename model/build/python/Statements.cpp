#include "model/build/python/Interpreter.h"
#include "model/build/python/Library.h"
#include "model/build/python/Operators.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::SaveAndRestore;
using llvm::StringRef;
using llvm::Twine;

namespace everyflag::python {

Interpreter::Interpreter(Reading &R)
    : Heap(R), Folder(llvm::sys::path::parent_path(R.Model.File)),
      Environment(make("dict")), ImportFolders(listOfTexts(Folder)) {}

void Interpreter::raise(Cond If, const Twine &Message) {
  // What follows a refusal is still read, in case that is a misreading.
  if (Tries == 0)
    R.refuse(If, Message);
  else
    Raised |= (R.Path & If);
}

Term Interpreter::orRaise(const Term &T, const Twine &Message) {
  const Cond Has = R.simplify(whereAny(T));
  if (Has.isTrue())
    return T;
  raise(!Has, Message);
  return pick(Has, T, unknown(Message));
}

void Interpreter::mayRaise(const Twine &What, VariableKind Kind) {
  if (Tries > 0)
    raise(R.L.flag(R.Syms.display((What + " fails").str()), Kind), "");
}

Cond Interpreter::running() const {
  return !(Current->Returned | Current->Broken | Current->Continued | Raised);
}

bool Interpreter::isTooDeep() {
  if (Depth <= limit(Limit::CallDepth))
    return false;
  R.skip("calls and blocks nest too deeply here", Facts::BuildCode,
         Limit::CallDepth);
  return true;
}

void Interpreter::runBlock(const Node &Statements) {
  const SaveAndRestore Deeper(Depth, Depth + 1);
  if (isTooDeep())
    return;
  for (const Node &S : Statements)
    when(running(), [&] {
      const SaveAndRestore Line(R.Here.Line, S.Line);
      if (R.step())
        run(S);
    });
}

void Interpreter::run(const Node &S) {
  if (S.is("Expr")) {
    evaluate(S["value"]);
  } else if (S.is("Assign") || S.is("AnnAssign")) {
    if (S["value"].isNone())
      return;
    const Term New = evaluate(S["value"]);
    when(!Raised, [&] {
      assign(S["target"], New);
      for (const Node &Target : S["targets"])
        assign(Target, New);
    });
  } else if (S.is("AugAssign")) {
    runAugmented(S);
  } else if (S.is("Delete")) {
    for (const Node &Target : S["targets"])
      assign(Target, {});
  } else if (S.is("If")) {
    const Cond Test = truth(evaluate(S["test"]));
    when(Test, [&] { runBlock(S["body"]); });
    when(!Test, [&] { runBlock(S["orelse"]); });
  } else if (S.is("For") || S.is("While")) {
    runLoop(S);
  } else if (S.is("Break") || S.is("Continue")) {
    (S.is("Break") ? Current->Broken : Current->Continued) |= R.Path;
  } else if (S.is("Return")) {
    const Term Result = evaluate(S["value"]);
    Current->Result = pick(R.Path - Raised, Result, Current->Result);
    Current->Returned |= R.Path - Raised;
  } else if (S.is("FunctionDef") || S.is("ClassDef")) {
    bind(S["name"].Text,
         decorated(S, S.is("ClassDef") ? defineClass(S) : defineFunction(S)));
  } else if (S.is("Import")) {
    runImport(S);
  } else if (S.is("ImportFrom")) {
    runImportFrom(S);
  } else if (S.is("With")) {
    for (const Node &Item : S["items"])
      assign(Item["optional_vars"], evaluate(Item["context_expr"]));
    runBlock(S["body"]);
  } else if (S.is("Try")) {
    runTry(S);
  } else if (S.is("Raise") || S.is("Assert")) {
    runRaise(S);
  } else if (S.is("Global") || S.is("Nonlocal")) {
    share(S);
  } else if (!S.is("Pass") && !S.is("AsyncFunctionDef")) {
    R.skip("the " + StringRef(S.Kind).lower() + " statement is not read",
           Facts::BuildCode);
  }
}

void Interpreter::runAugmented(const Node &S) {
  const Term Old = evaluate(S["target"]), More = evaluate(S["value"]);
  const StringRef Operator = S["op"].Kind;
  assign(S["target"], each(Old, [&](const Atom &A) {
           // Other names for the list see the change too.
           if (A.Is == Type::List && A.Body->Kind != "tuple" &&
               (Operator == "Add" || Operator == "BitOr")) {
             append(*A.Body, itemsOf(More));
             return only(A);
           }
           return each(More, [&](const Atom &B) {
             return binary(*this, Operator, A, B);
           });
         }));
}

void Interpreter::runLoop(const Node &S) {
  Cond Left = Never;
  {
    const SaveAndRestore Broken(Current->Broken, Never);
    const SaveAndRestore Continued(Current->Continued, Never);
    if (S.is("While"))
      runTurns(S);
    else
      forEachItem(itemsOf(evaluate(S["iter"])), S["target"], [&] {
        runBlock(S["body"]);
        Current->Continued = Never;
      });
    Left = Current->Broken;
  }
  when(!Left, [&] { runBlock(S["orelse"]); });
}

void Interpreter::runTurns(const Node &S) {
  Cond Goes = Always;
  for (uint64_t Turns = 0, Undecided = 0; R.step(); ++Turns) {
    when(Goes & running(), [&] { Goes &= truth(evaluate(S["test"])); });
    Goes = R.simplify(Goes & running());
    if (Goes.isFalse())
      return;
    Undecided += !Goes.isTrue();
    const bool IsLong = Turns >= limit(Limit::LoopTurns);
    if (IsLong || Undecided > limit(Limit::UndecidedTurns))
      return when(Goes, [&] {
        R.skip("this loop is cut short", Facts::BuildCode,
               IsLong ? Limit::LoopTurns : Limit::UndecidedTurns);
      });
    when(Goes, [&] { runBlock(S["body"]); });
    Current->Continued = Never;
  }
}

void Interpreter::runTry(const Node &S) {
  const std::vector<Node> &Handlers = S["handlers"].Children;
  Cond Failed = Never;
  if (Handlers.empty()) {
    runBlock(S["body"]);
  } else {
    const SaveAndRestore Inside(Tries, Tries + 1);
    const SaveAndRestore Own(Raised, Never);
    runBlock(S["body"]);
    Failed = Raised;
  }
  when(!Failed, [&] { runBlock(S["orelse"]); });
  // Exceptions have no types here, so any of the handlers may be the one.
  for (const Node &Handler : Handlers) {
    const Cond Takes =
        &Handler == &Handlers.back() || Failed.isFalse()
            ? Always
            : truth(unknown("the handler on line " + Twine(Handler.Line)));
    when(Failed & Takes, [&] {
      if (!Handler["name"].isNone())
        bind(Handler["name"].Text, unknown("an exception"));
      runBlock(Handler["body"]);
    });
    Failed = Failed - Takes;
  }
  // The last block runs however the others were left.
  const std::array Exits{&Current->Returned, &Current->Broken,
                         &Current->Continued, &Raised};
  std::array<Cond, Exits.size()> Before;
  for (auto [Exit, Saved] : llvm::zip(Exits, Before))
    Saved = std::exchange(*Exit, Never);
  runBlock(S["finalbody"]);
  for (auto [Exit, Saved] : llvm::zip(Exits, Before))
    *Exit |= Saved;
}

void Interpreter::runRaise(const Node &S) {
  const bool Asserts = S.is("Assert");
  when(Asserts ? !truth(evaluate(S["test"])) : Always, [&] {
    const std::vector<Node> &Given = S["exc"]["args"].Children;
    const Term Message = evaluate(Given.empty() ? S["msg"] : Given.front());
    if (!Message.empty() && Message.front().What.isText())
      raise(Always, Message.front().What.Text);
    else
      raise(Always, Asserts ? "an assertion fails" : "an exception is raised");
  });
}

void Interpreter::share(const Node &S) {
  for (const Node &Name : S["names"]) {
    Object *Owner = &moduleScope();
    for (Object *Scope = Current->Scope->Outer; S.is("Nonlocal") && Scope;
         Scope = Scope->Outer)
      if (Scope->Slots.contains(Name.Text)) {
        Owner = Scope;
        break;
      }
    Current->Shared[Name.Text] = Owner;
  }
}

void Interpreter::bind(const std::string &Name, const Term &New) {
  const auto It = Current->Shared.find(Name);
  store(It == Current->Shared.end() ? *Current->Scope : *It->second, Name, New);
}

void Interpreter::assign(const Node &Target, const Term &New) {
  if (Target.isNone())
    return;
  if (Target.is("Name"))
    return bind(Target["id"].Text, New);
  if (Target.is("Tuple") || Target.is("List"))
    return unpack(Target["elts"], New);
  const Node &Index = Target["slice"];
  combine({evaluate(Target["value"]), evaluate(Index)}, [&](Atoms Parts) {
    const Atom &Owner = Parts[0];
    if (Target.is("Attribute") && Owner.Body) {
      store(*Owner.Body, Target["attr"].Text, New);
    } else if (Owner.Is == Type::Dict) {
      setEntry(*Owner.Body, Parts[1], New);
    } else if (Owner.Is == Type::List) {
      // What is left of the old items is not worked out.
      remove(*Owner.Body, [](const Atom &) { return Always; });
      spoil(only(Owner), "the list changed on line " + Twine(R.Here.Line));
    } else if (isEnvironment(Owner)) {
      setEntry(Environment, Parts[1], New.empty() ? none() : New);
    } else if (Owner.Is == Type::External && decidesCommands(Owner.Text)) {
      R.skip("the script changes " + Owner.Text, Facts::CompileCommand);
    }
    return Term();
  });
}

void Interpreter::unpack(const Node &Targets, const Term &New) {
  const size_t Count = Targets.Children.size();
  const size_t Star =
      llvm::find_if(Targets, [](const Node &N) { return N.is("Starred"); }) -
      Targets.begin();
  const auto Give = [&](size_t At, const Term &Part) {
    const Node &Target = Targets.Children[At];
    assign(At == Star ? Target["value"] : Target, Part);
  };
  const Term Failed = eachList(itemsOf(New), [&](Atoms Items) {
    if (Star == Count ? Items.size() != Count : Items.size() + 1 < Count)
      return unknown("unpack", Items);
    const size_t Extra = Items.size() + 1 - Count;
    for (size_t At = 0; At < Count; ++At)
      Give(At, At == Star ? listOf(Items.slice(At, Extra))
                          : only(Items[At < Star ? At : At + Extra - 1]));
    return Term();
  });
  each(Failed, [&](const Atom &Whole) {
    for (size_t At = 0; At < Count; ++At)
      Give(At, unknown("item " + Twine(At), Whole));
    return Term();
  });
}

} // namespace everyflag::python
