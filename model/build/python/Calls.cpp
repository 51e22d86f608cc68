#include "model/build/python/Interpreter.h"
#include "model/build/python/Library.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::SaveAndRestore;
using llvm::StringRef;
using llvm::Twine;

namespace everyflag::python {

static std::vector<std::string> placedParameters(const Node &Function) {
  std::vector<std::string> Result;
  for (const StringRef Group : {"posonlyargs", "args"})
    for (const Node &Parameter : Function["args"][Group])
      Result.push_back(Parameter["arg"].Text);
  return Result;
}

static bool yields(const Node &N) {
  return N.is("Yield") || N.is("YieldFrom") ||
         (!N.is("FunctionDef") && llvm::any_of(N, yields));
}

Term Interpreter::defineFunction(const Node &Code) {
  Object &Function = make("function");
  Function.Code = &Code;
  Function.Outer = Current->Scope;
  const Node &All = Code["args"];
  const std::vector<std::string> Names = placedParameters(Code);
  for (const auto [Name, Default] :
       llvm::zip(llvm::reverse(Names), llvm::reverse(All["defaults"].Children)))
    Function.Slots[Name] = evaluate(Default);
  for (const auto [Parameter, Default] :
       llvm::zip(All["kwonlyargs"], All["kw_defaults"]))
    Function.Slots[Parameter["arg"].Text] = evaluate(Default);
  return only({.Is = Type::Function, .Body = &Function});
}

Term Interpreter::defineClass(const Node &Code) {
  Object &Class = make("class");
  Class.Code = &Code;
  Class.Outer = Current->Scope;
  Class.Items = elements(Code["bases"]);
  const SaveAndRestore Inner(Current->Scope, &Class);
  runBlock(Code["body"]);
  return only({.Is = Type::Class, .Body = &Class});
}

Term Interpreter::decorated(const Node &Code, Term Plain) {
  for (const Node &Each : llvm::reverse(Code["decorator_list"].Children)) {
    const Term Maker = evaluate(Each.is("Call") ? Each["func"] : Each);
    const StringRef Name = Maker.size() == 1 ? Maker[0].What.Text : StringRef();
    Object *Function = Plain.size() == 1 ? Plain[0].What.Body : nullptr;
    if (Function &&
        llvm::is_contained({"staticmethod", "classmethod", "property"}, Name))
      Function->Kind = Name;
    else if (!llvm::is_contained(
                 {"functools.lru_cache", "functools.cache", "functools.wraps"},
                 Name))
      Plain = call(evaluate(Each), {{Plain}});
  }
  return Plain;
}

void Interpreter::passAll(const Term &Dict, Arguments &Args) {
  for (const auto &[When, A] : narrow(Dict))
    for (const auto &[Has, Key] : itemsOf(only(A)))
      if (A.Is == Type::Dict && Key.isPlain())
        addChoices(Args.Named[Key.Text], entry(*A.Body, Key), When & Has);
      else
        Args.Open |= When & Has;
}

Term Interpreter::evaluateCall(const Node &E) {
  const Node &Name = E["func"];
  const bool IsMethod = Name.is("Attribute");
  if (Name["id"].Text == "super" && Current->Self && Current->Function)
    return only({.Is = Type::Super,
                 .Body = Current->Function->Outer,
                 .Self = Current->Self});
  const Term Owner = evaluate(IsMethod ? Name["value"] : Name);
  Arguments Args;
  const bool Spreads =
      llvm::any_of(E["args"], [](const Node &N) { return N.is("Starred"); });
  const Term Spread = Spreads ? elements(E["args"]) : Term();
  if (!Spreads)
    for (const Node &Each : E["args"])
      Args.Placed.push_back(evaluate(Each));
  for (const Node &Each : E["keywords"])
    if (Each["arg"].isNone())
      passAll(evaluate(Each["value"]), Args);
    else
      Args.Named[Each["arg"].Text] = evaluate(Each["value"]);
  const SaveAndRestore Line(R.Here.Line, E.Line);
  const auto Call = [&](const Arguments &All) {
    if (!IsMethod)
      return call(Owner, All);
    return each(Owner, [&](const Atom &A) {
      return hasMethods(A) ? callMethod(*this, A, Name["attr"].Text, All)
                           : call(attributeOf(A, Name["attr"].Text), All);
    });
  };
  if (!Spreads)
    return Call(Args);
  Cond Called = Never;
  Term Result = eachList(Spread, [&](Atoms Items) {
    Arguments All = Args;
    llvm::transform(Items, std::back_inserter(All.Placed), only);
    Called |= R.Path;
    return Call(All);
  });
  Args.Open = Always;
  when(!Called, [&] { Result = pick(Called, Result, Call(Args)); });
  return Result;
}

Term Interpreter::call(const Term &Callee, const Arguments &Args) {
  const SaveAndRestore Deeper(Depth, Depth + 1);
  if (isTooDeep())
    return unknown("the rest");
  return each(Callee, [&](const Atom &A) {
    if (A.Is == Type::Function)
      return callFunction(A, Args);
    if (A.Is == Type::Class)
      return instantiate(*A.Body, Args);
    return A.Is == Type::External ? callExternal(*this, A, Args)
                                  : callUnread(spell(A), Args);
  });
}

Term Interpreter::callUnread(const Twine &Name, const Arguments &Args) {
  const std::string Shown = (Name + "() on line " + Twine(R.Here.Line)).str();
  std::vector<Term> All = Args.Placed;
  llvm::append_range(All, llvm::make_second_range(Args.Named));
  std::vector<Atom> Seen;
  for (const Term &Each : All) {
    if (!leavesArguments(Name.str()))
      spoil(Each, "what " + Shown + " adds");
    for (const Choice &C : Each)
      Seen.push_back(C.What);
  }
  mayRaise(Shown, VariableKind::Unknown);
  // The same call may well give something else on another line.
  Seen.push_back({Type::Int, "", R.Here.Line});
  return Seen.size() == 1 ? unknown(Shown) : unknown(Name, Seen);
}

void Interpreter::bindParameters(const Object &Function, Arguments Args) {
  const Node &All = (*Function.Code)["args"];
  std::vector<std::string> Names = placedParameters(*Function.Code);
  Term Further;
  for (const auto [At, Given] : llvm::enumerate(Args.Placed))
    if (At < Names.size())
      Args.Named[Names[At]] = Given;
    else
      llvm::append_range(Further, Given);
  for (const Node &Parameter : All["kwonlyargs"])
    Names.push_back(Parameter["arg"].Text);
  for (const std::string &Name : Names) {
    const Term Given = std::move(Args.Named[Name]), Unknown = unknown(Name);
    Args.Named.erase(Name);
    const auto Default = Function.Slots.find(Name);
    bind(Name, pick(whereAny(Given), Given,
                    Default == Function.Slots.end()
                        ? Unknown
                        : pick(Args.Open, Unknown, Default->second)));
  }
  const Choice Rest{Args.Open, {Type::Rest, R.Syms.unknown("more arguments")}};
  Further.push_back(Rest);
  if (!All["vararg"].isNone())
    bind(All["vararg"]["arg"].Text, list(Further, "tuple"));
  if (All["kwarg"].isNone())
    return;
  const Term Others = dictOf(*this, Args.Named);
  append(*Others.front().What.Body, {Rest});
  bind(All["kwarg"]["arg"].Text, Others);
}

Term Interpreter::callFunction(const Atom &Callee, Arguments Args) {
  const Object &Function = *Callee.Body;
  const Node &Code = *Function.Code;
  // A recursion on what is not known would not end.
  if (llvm::is_contained(Active, &Code) &&
      llvm::any_of(Args.Placed, [](const Term &T) {
        return llvm::any_of(T, [](auto &C) { return C.What.isOpaque(); });
      }))
    return callUnread(Code["name"].Text, Args);
  if (Callee.Self)
    Args.Placed.insert(
        Args.Placed.begin(),
        only({.Is = Callee.Self->Kind == "class" ? Type::Class : Type::Instance,
              .Body = Callee.Self}));
  Frame Own{&make("scope"), &Function, Callee.Self};
  // A method does not see the names of its class.
  Own.Scope->Outer =
      Function.Outer->Kind == "class" ? Function.Outer->Outer : Function.Outer;
  const SaveAndRestore Inside(Current, &Own);
  const SaveAndRestore Where(R.Here, Place{moduleScope().File, Code.Line});
  bindParameters(Function, std::move(Args));
  const Term Yielded = yields(Code["body"]) ? list({}) : Term();
  Own.Yielded = Yielded.empty() ? nullptr : Yielded.front().What.Body;
  Active.push_back(&Code);
  if (Code.is("Lambda")) {
    Own.Result = evaluate(Code["body"]);
    Own.Returned = Always;
  } else {
    runBlock(Code["body"]);
  }
  Active.pop_back();
  return Own.Yielded ? Yielded : narrow(pick(Own.Returned, Own.Result, none()));
}

Term Interpreter::instantiate(Object &Class, const Arguments &Args) {
  Object &Self = make("object");
  Self.Outer = &Class;
  const Term Setup = inClass(Class, "__init__", &Self);
  when(whereAny(Setup), [&] { call(Setup, Args); });
  return only({.Is = Type::Instance, .Body = &Self});
}

Term Interpreter::inBases(const Object &Class, const std::string &Name,
                          Object *Self) {
  const SaveAndRestore Deeper(Depth, Depth + 1);
  Term Result;
  if (isTooDeep() || !R.step())
    return Result;
  for (const auto &[When, Base] : Class.Items)
    if (Base.Is == Type::Class)
      addChoices(Result, inClass(*Base.Body, Name, Self),
                 When - whereAny(Result));
    else if (Base.Is == Type::External && Base.Text != "object")
      addChoices(Result,
                 only({Type::External, Base.Text + "." + Name, 0, {}, Self}),
                 When - whereAny(Result));
  return Result;
}

Term Interpreter::inClass(const Object &Class, const std::string &Name,
                          Object *Self) {
  const auto It = Class.Slots.find(Name);
  Term Own = It == Class.Slots.end() ? Term() : It->second;
  for (auto &[When, A] : Own)
    if (A.Is == Type::Function && A.Body->Kind != "staticmethod")
      A.Self = A.Body->Kind == "classmethod" ? A.Body->Outer : Self;
  return pick(whereAny(Own), Own, inBases(Class, Name, Self));
}

Term Interpreter::attributeOf(const Atom &Owner, const std::string &Name) {
  if (Owner.Is == Type::External)
    return external(*this, Owner.Text + "." + Name);
  Term Found;
  if (Owner.Is == Type::Super) {
    Found = inBases(*Owner.Body, Name, Owner.Self);
  } else if (Owner.Is == Type::Class) {
    Found = inClass(*Owner.Body, Name, nullptr);
  } else if (Owner.Is == Type::Instance) {
    Object &Self = *Owner.Body;
    if (const auto It = Self.Slots.find(Name); It != Self.Slots.end())
      Found = It->second;
    if (Self.Outer)
      addChoices(Found, inClass(*Self.Outer, Name, &Self), !whereAny(Found));
    else if (Found.empty() && StringRef(Self.File).ends_with("/__init__.py"))
      Found = moduleAt(joinPath(Self.File, "../" + Name)).value_or(Term());
  } else {
    Found = fieldOf(*this, Owner, Name);
  }
  return each(pick(whereAny(Found), Found, unknown(spell(Owner) + "." + Name)),
              [&](const Atom &A) {
                return A.Self && A.Body && A.Body->Kind == "property"
                           ? call(only(A), {})
                           : only(A);
              });
}

Term Interpreter::attribute(const Term &Owner, const std::string &Name) {
  return each(Owner, [&](const Atom &A) { return attributeOf(A, Name); });
}

} // namespace everyflag::python
