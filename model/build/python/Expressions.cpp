#include "model/build/python/Interpreter.h"
#include "model/build/python/Library.h"
#include "model/build/python/Operators.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::SaveAndRestore;
using llvm::StringRef;
using llvm::Twine;

namespace everyflag::python {

Term Interpreter::evaluate(const Node &E) {
  const SaveAndRestore Deeper(Depth, Depth + 1);
  if (E.isNone())
    return none();
  if (isTooDeep() || !R.step())
    return unknown("the rest");
  if (E.is("Constant"))
    return constant(E["value"]);
  if (E.is("Name"))
    return lookUp(E["id"].Text);
  if (E.is("Attribute"))
    return attribute(evaluate(E["value"]), E["attr"].Text);
  if (E.is("Call"))
    return evaluateCall(E);
  if (E.is("List") || E.is("Tuple") || E.is("Set"))
    return list(elements(E["elts"]), StringRef(E.Kind).lower());
  if (E.is("Dict"))
    return dictionary(E);
  if (E.is("Subscript"))
    return indexed(E);
  if (E.is("BoolOp") || E.is("IfExp"))
    return logical(E);
  if (E.is("Compare"))
    return comparison(E);
  if (E.is("UnaryOp"))
    return unary(E);
  if (E.is("BinOp"))
    return arithmetic(E);
  if (E.is("JoinedStr") || E.is("FormattedValue"))
    return formatted(E);
  if (!E["generators"].isNone())
    return comprehension(E);
  if (E.is("Lambda"))
    return defineFunction(E);
  if (E.is("NamedExpr")) {
    const Term Result = evaluate(E["value"]);
    assign(E["target"], Result);
    return Result;
  }
  if (StringRef(E.Kind).starts_with("Yield") && Current->Yielded) {
    const Term Given = evaluate(E["value"]);
    append(*Current->Yielded, E.is("Yield") ? Given : itemsOf(Given));
  }
  return unknown("the expression on line " + Twine(E.Line));
}

Term Interpreter::constant(const Node &Plain) {
  if (Plain.is("str") && !Symbols::in(Plain.Text))
    return text(Plain.Text);
  if (Plain.is("int"))
    return number(Plain.Number);
  if (Plain.is("bool"))
    return boolean(Cond(Plain.Number != 0));
  return Plain.isNone() ? none()
                        : unknown("a constant on line " + Twine(R.Here.Line));
}

Term Interpreter::lookUp(const std::string &Name) {
  Term Result;
  Cond Missing = Always;
  for (const Object *Scope = Current->Scope; Scope && !Missing.isFalse();
       Scope = Scope->Outer)
    if (const auto It = Scope->Slots.find(Name); It != Scope->Slots.end()) {
      addChoices(Result, It->second, Missing);
      Missing = R.simplify(Missing - whereAny(It->second));
    }
  // A module's items are the packages that it takes all names from.
  for (const auto &[When, Package] : moduleScope().Items)
    when(Missing & When, [&] {
      if (const std::string Full = Package.Text + "." + Name; isKnown(Full)) {
        addChoices(Result, external(*this, Full), Missing & When);
        Missing = Missing - When;
      }
    });
  addChoices(Result, only({Type::External, Name}), Missing);
  return narrow(Result);
}

Term Interpreter::logical(const Node &E) {
  Term Result;
  if (E.is("IfExp")) {
    const Cond Test = truth(evaluate(E["test"]));
    when(Test, [&] { addChoices(Result, evaluate(E["body"]), Test); });
    when(!Test, [&] { addChoices(Result, evaluate(E["orelse"]), !Test); });
    return Result;
  }
  Cond Open = Always;
  for (const Node &Operand : E["values"])
    when(Open, [&] {
      const Term Given = evaluate(Operand);
      Cond Decides = Always;
      if (&Operand != &E["values"].Children.back())
        Decides = E["op"].is("Or") ? truth(Given) : !truth(Given);
      addChoices(Result, Given, Open & Decides);
      Open = Open - Decides;
    });
  return Result;
}

Term Interpreter::comparison(const Node &E) {
  Cond Holds = Always;
  Term Left = evaluate(E["left"]);
  for (const auto [Operator, Operand] : llvm::zip(E["ops"], E["comparators"]))
    when(Holds, [&] {
      const Term Right = evaluate(Operand);
      Holds &= truth(combine({Left, Right}, [&](Atoms Two) {
        if (!isEnvironment(Two[1]) || !StringRef(Operator.Kind).ends_with("In"))
          return boolean(compare(*this, Operator.Kind, Two[0], Two[1]));
        return boolean(truth(
            each(environmentValue(*this, Two[0], {}), [&](const Atom &Set) {
              return boolean(
                  compare(*this, Operator.is("In") ? "IsNot" : "Is", Set, {}));
            })));
      }));
      Left = Right;
    });
  return boolean(Holds);
}

Term Interpreter::arithmetic(const Node &E) {
  const Term Left = evaluate(E["left"]), Right = evaluate(E["right"]);
  const auto IsList = [](const Choice &C) {
    return C.What.Is == Type::List && C.What.Body->Kind == "list";
  };
  // As one list, a sum of n conditional lists does not have 2^n choices.
  if (E["op"].is("Add") && llvm::all_of(Left, IsList) &&
      llvm::all_of(Right, IsList)) {
    Term Items = itemsOf(Left);
    llvm::append_range(Items, itemsOf(Right));
    return list(Items);
  }
  return combine({Left, Right}, [&](Atoms Two) {
    return binary(*this, E["op"].Kind, Two[0], Two[1]);
  });
}

Term Interpreter::unary(const Node &E) {
  const Term Operand = evaluate(E["operand"]);
  if (E["op"].is("Not"))
    return boolean(!truth(Operand));
  return each(Operand, [&](const Atom &A) {
    return E["op"].is("USub") ? binary(*this, "Sub", {Type::Int}, A)
                              : unknown(E["op"].Kind, A);
  });
}

Term Interpreter::formatted(const Node &E) {
  if (E.is("FormattedValue")) {
    const int64_t Conversion = E["conversion"].Number;
    const bool IsPlain =
        E["format_spec"].isNone() && (Conversion < 0 || Conversion == 's');
    return each(evaluate(E["value"]), [&](const Atom &A) {
      return IsPlain ? only(A) : unknown("format", A);
    });
  }
  Term Result = text("");
  for (const Node &Part : E["values"])
    Result = combine({Result, evaluate(Part)}, [&](Atoms Two) {
      return text(spell(Two[0]) + spell(Two[1]));
    });
  return Result;
}

Term Interpreter::indexed(const Node &E) {
  const Term Whole = evaluate(E["value"]);
  const Node &Index = E["slice"];
  if (Index.is("Slice"))
    return combine(
        {Whole, evaluate(Index["lower"]), evaluate(Index["upper"]),
         evaluate(Index["step"])},
        [&](Atoms All) { return slice(*this, All.front(), All.drop_front()); });
  return combine({Whole, evaluate(Index)}, [&](Atoms Two) {
    if (!isEnvironment(Two[0]))
      return orRaise(subscript(*this, Two[0], Two[1]),
                     "there is no item " + spell(Two[1]));
    return orRaise(each(environmentValue(*this, Two[1], {}),
                        [](const Atom &Set) {
                          return Set.Is == Type::None ? Term() : only(Set);
                        }),
                   spell(Two[1]) + " is not set");
  });
}

Term Interpreter::elements(const Node &List) {
  Term Result;
  for (const Node &E : List)
    llvm::append_range(Result, E.is("Starred") ? itemsOf(evaluate(E["value"]))
                                               : evaluate(E));
  return Result;
}

Term Interpreter::dictionary(const Node &E) {
  const Term Result = dict();
  Object &Dict = *Result.front().What.Body;
  for (const auto [Key, Given] : llvm::zip(E["keys"], E["values"])) {
    const Term Keys = evaluate(Key), New = evaluate(Given);
    if (Key.isNone())
      update(Dict, New);
    else
      each(Keys, [&](const Atom &A) {
        setEntry(Dict, A, New);
        return Term();
      });
  }
  return Result;
}

void Interpreter::forEachItem(const Term &Items, const Node &Target,
                              llvm::function_ref<void()> Body) {
  for (const auto &[When, Item] : Items) {
    // One turn stands for all the turns over items that are not known.
    const bool IsRest = Item.Is == Type::Rest;
    when(When & running() & (IsRest ? truth(Item) : Always), [&] {
      assign(Target, IsRest ? only({Type::Unknown,
                                    R.Syms.derived("an item", Item.Text)})
                            : only(Item));
      Body();
    });
  }
}

Term Interpreter::comprehension(const Node &E) {
  const Term Result =
      E.is("DictComp") ? dict() : list({}, E.is("SetComp") ? "set" : "list");
  Object &Scope = make("scope");
  Scope.Outer = Current->Scope;
  const SaveAndRestore Inner(Current->Scope, &Scope);
  comprehend(E, E["generators"].Children, *Result.front().What.Body);
  return Result;
}

void Interpreter::comprehend(const Node &E, llvm::ArrayRef<Node> Loops,
                             Object &Into) {
  const SaveAndRestore Deeper(Depth, Depth + 1);
  if (isTooDeep())
    return;
  if (Loops.empty() && !E.is("DictComp"))
    return append(Into, evaluate(E["elt"]));
  if (Loops.empty()) {
    each(evaluate(E["key"]), [&](const Atom &Key) {
      setEntry(Into, Key, evaluate(E["value"]));
      return Term();
    });
    return;
  }
  const Node &Loop = Loops.front();
  forEachItem(itemsOf(evaluate(Loop["iter"])), Loop["target"], [&] {
    Cond Kept = Always;
    for (const Node &Test : Loop["ifs"])
      when(Kept, [&] { Kept &= truth(evaluate(Test)); });
    when(Kept, [&] { comprehend(E, Loops.drop_front(), Into); });
  });
}

} // namespace everyflag::python
