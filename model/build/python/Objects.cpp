#include "model/build/python/Objects.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::function_ref;
using llvm::StringRef;
using llvm::Twine;

namespace everyflag::python {

void addChoices(Term &To, const Term &From, Cond When) {
  for (const Choice &C : From) {
    const Cond Both = C.When & When;
    const auto Same = llvm::find_if(
        To, [&](const Choice &Old) { return Old.What == C.What; });
    if (Same != To.end())
      Same->When |= Both;
    else if (!Both.isFalse())
      To.push_back({Both, C.What});
  }
}

Term pick(Cond If, const Term &Then, const Term &Else) {
  Term Result;
  addChoices(Result, Then, If);
  addChoices(Result, Else, !If);
  return Result;
}

Term boolean(Cond True) {
  return pick(True, only({Type::Bool, "", 1}), only({Type::Bool, "", 0}));
}

Cond whereAny(const Term &T) {
  Cond Result = Never;
  for (const Choice &C : T)
    Result |= C.When;
  return Result;
}

bool isUnknown(const Reading &R, StringRef Text) {
  bool Found = false;
  R.Syms.scan(Text, [&](StringRef, const Symbols::Symbol *Sym) {
    Found |= Sym && Sym->Kind == VariableKind::Unknown;
  });
  return Found;
}

Object &Heap::make(StringRef Kind) {
  R.step();
  return All.emplace_back(Object{Kind.str(), All.size(), R.Path});
}

Term Heap::list(const Term &Items, StringRef Kind) {
  Object &List = make(Kind);
  append(List, Items);
  return only({.Is = Type::List, .Body = &List});
}

Term Heap::listOf(Atoms Items, StringRef Kind) {
  Term Result;
  for (const Atom &A : Items)
    Result.push_back({Always, A});
  return list(Result, Kind);
}

Term Heap::listOfTexts(llvm::ArrayRef<std::string> Texts, Type As) {
  Term Result;
  for (const std::string &Text : Texts)
    Result.push_back({Always, {As, Text}});
  return list(Result);
}

Term Heap::dict() { return only({.Is = Type::Dict, .Body = &make("dict")}); }

Term Heap::record(std::map<std::string, Term> Attributes) {
  Object &Record = make("object");
  Record.Slots = std::move(Attributes);
  return only({.Is = Type::Instance, .Body = &Record});
}

Term Heap::unknown(const Twine &Name) {
  constexpr size_t Longest = 40;
  const std::string Whole = R.Syms.display(Name.str());
  if (Whole.size() <= Longest)
    return only({Type::Unknown, R.Syms.unknown(Whole)});
  // Names are made of names, and would soon be too long to read.
  std::string &Short = ShortNames[Whole];
  if (Short.empty()) {
    Short = (StringRef(Whole).split('(').first.take_front(Longest) + " at " +
             R.targetName(R.Here.File) + ":" + Twine(R.Here.Line))
                .str();
    if (const unsigned Count = ++Namesakes[Short]; Count > 1)
      Short += " #" + std::to_string(Count);
  }
  return only({Type::Unknown, R.Syms.unknown(Short)});
}

Term Heap::unknown(const Twine &Operation, Atoms Operands) {
  std::vector<std::string> Texts;
  for (const Atom &A : Operands) {
    Texts.push_back(spell(A));
    R.Syms.noteUse(Texts.back(), [](Usage &U) { U.Pasted = true; });
  }
  return unknown(Operation + "(" + llvm::join(Texts, ", ") + ")");
}

void Heap::when(Cond If, function_ref<void()> Body) {
  If = R.simplify(If);
  if (If.isFalse())
    return;
  const llvm::SaveAndRestore Path(R.Path, R.Path & If);
  Body();
}

Term Heap::narrow(const Term &T) {
  Term Result;
  for (const Choice &C : T)
    if (const Cond When = R.simplify(C.When); !When.isFalse())
      Result.push_back({When, C.What});
  return Result;
}

Term Heap::each(const Term &T, function_ref<Term(const Atom &)> Body) {
  Term Result;
  for (const Choice &C : narrow(T))
    when(C.When, [&] {
      addChoices(Result, R.step() ? Body(C.What) : unknown("the rest"), C.When);
    });
  const size_t Bytes = limit(Limit::ValueMebibytes) << 20;
  const bool IsLarge = llvm::any_of(
      Result, [&](const Choice &C) { return C.What.Text.size() > Bytes; });
  if (!IsLarge && Result.size() <= Algebra::maxAlternatives())
    return Result;
  R.noteTooLarge(IsLarge ? Limit::ValueMebibytes : Limit::Alternatives);
  return unknown("too large a value #" + Twine(++Overflows));
}

Term Heap::combine(llvm::ArrayRef<Term> Operands,
                   function_ref<Term(Atoms)> Body) {
  std::vector<Atom> Chosen(Operands.size());
  // Only the operands that vary cost a level of recursion.
  std::vector<size_t> Varying;
  for (const auto [Index, T] : llvm::enumerate(Operands))
    if (T.size() == 1)
      Chosen[Index] = T.front().What;
    else
      Varying.push_back(Index);
  size_t Tried = 0;
  const auto From = [&](const auto &Again, size_t At) -> Term {
    if (Tried > Algebra::maxAlternatives() || At > limit(Limit::Nesting)) {
      R.noteTooLarge(Limit::Alternatives);
      return unknown("too many alternatives #" + Twine(++Overflows));
    }
    if (At == Varying.size()) {
      ++Tried;
      return Body(Chosen);
    }
    return each(Operands[Varying[At]], [&](const Atom &A) {
      Chosen[Varying[At]] = A;
      return Again(Again, At + 1);
    });
  };
  return each(none(), [&](const Atom &) { return From(From, 0); });
}

Term Heap::eachList(const Term &Items, function_ref<Term(Atoms)> Body) {
  const Term Kept = narrow(Items);
  Value Indices;
  for (const auto [Index, C] : llvm::enumerate(Kept))
    Indices.push_back({C.When, std::to_string(Index)});
  const auto Lists = R.cases(Indices);
  if (!Lists) {
    R.noteTooLarge(Limit::Alternatives);
    return unknown("too many lists #" + Twine(++Overflows));
  }
  Term Result;
  for (const Case &C : *Lists)
    when(C.When, [&] {
      std::vector<Atom> List;
      List.reserve(C.Items.size());
      for (const std::string &Index : C.Items)
        List.push_back(Kept[std::stoul(Index)].What);
      const auto Rest =
          llvm::find_if(List, [](const Atom &A) { return A.Is == Type::Rest; });
      addChoices(Result,
                 Rest == List.end()
                     ? Body(List)
                     : unknown("list #" + Twine(++Overflows), *Rest),
                 C.When);
    });
  return Result;
}

Cond Heap::truth(const Atom &A) {
  if (A.isNumber() || A.Is == Type::None)
    return Cond(A.Number != 0);
  if (A.Is == Type::Text || A.isOpaque())
    return A.isPlain() ? Cond(!A.Text.empty()) : R.Syms.isSet(spell(A));
  if (A.Is != Type::List && A.Is != Type::Dict)
    return Always;
  Cond Result = Never;
  for (const auto &[When, Item] : A.Body->Items)
    Result |= When & (Item.Is == Type::Rest ? truth(Item) : Always);
  return Result;
}

Cond Heap::truth(const Term &T) {
  Cond Result = Never;
  for (const Choice &C : narrow(T))
    Result |= C.When & truth(C.What);
  return Result;
}

std::string Heap::spell(const Atom &A) {
  if (A.Body)
    return R.Syms.unknown(A.Body->Kind + " #" + Twine(A.Body->Id));
  switch (A.Is) {
  case Type::None:
    return "None";
  case Type::Bool:
    return A.Number ? "True" : "False";
  case Type::Int:
    return std::to_string(A.Number);
  case Type::External:
    return R.Syms.unknown(A.Text);
  default:
    return A.Text;
  }
}

Term Heap::itemsOf(const Term &T) {
  Term Result;
  for (const auto &[When, A] : narrow(T))
    if (A.Is == Type::List || A.Is == Type::Dict)
      for (const Choice &Item : A.Body->Items)
        Result.push_back({When & Item.When, Item.What});
    else if (A.isPlain())
      for (const char C : A.Text)
        Result.push_back({When, {Type::Text, std::string(1, C)}});
    else if (A.Is != Type::None)
      Result.push_back(
          {When,
           {Type::Rest,
            R.Syms.lone(A.Text) ? A.Text : R.Syms.unknown(spell(A))}});
  return narrow(Result);
}

void Heap::store(Object &In, const std::string &Name, const Term &New) {
  Term &Slot = In.Slots[Name];
  Slot = pick(hereFor(In), New, Slot);
}

void Heap::append(Object &List, const Term &Items) {
  const Cond Here = hereFor(List);
  for (const Choice &C : Items) {
    // Each item costs steps, which bound the memory of a list that doubles.
    for (size_t Bytes = 0; Bytes <= C.What.Text.size(); Bytes += sizeof(Choice))
      if (!R.step())
        return;
    if (List.Kind == "set" || List.Kind == "dict")
      addChoices(List.Items, {C}, Here);
    else if (const Cond When = C.When & Here; !When.isFalse())
      List.Items.push_back({When, C.What});
  }
}

void Heap::remove(Object &List, function_ref<Cond(const Atom &)> Test) {
  const Cond Here = hereFor(List);
  for (Choice &C : List.Items)
    C.When = C.When - (Here & Test(C.What));
  llvm::erase_if(List.Items, [](const Choice &C) { return C.When.isFalse(); });
}

static std::string slotFor(Heap &H, const Atom &Key) {
  return Key.isText() ? "'" + Key.Text : H.spell(Key);
}

/// Tuples are equal by their items, which the name of a slot does not show.
static bool isVague(const Atom &Key) {
  return Key.isOpaque() || Key.Is == Type::List || Symbols::in(Key.Text);
}

Term Heap::entry(Object &Dict, const Atom &Key) {
  const auto It = Dict.Slots.find(slotFor(*this, Key));
  Term Known = It == Dict.Slots.end() ? Term() : narrow(It->second);
  Cond Doubt = Never;
  for (const auto &[When, Other] : Dict.Items) {
    if (Other != Key && (isVague(Key) || isVague(Other)))
      Doubt |= When;
    if (R.Syms.lone(Key.Text) && Other.isPlain())
      R.Syms.noteUse(Key.Text, [&](Usage &U) { U.addWord(Other.Text); });
  }
  if (!R.possible(Doubt))
    return Known;
  return pick(Doubt, unknown("entry of dict #" + Twine(Dict.Id), Key), Known);
}

void Heap::setEntry(Object &Dict, const Atom &Key, const Term &New) {
  store(Dict, slotFor(*this, Key), New);
  if (New.empty())
    remove(Dict, [&](const Atom &A) { return Cond(A == Key); });
  else
    append(Dict, only(Key));
}

void Heap::update(Object &Dict, const Term &From) {
  each(From, [&](const Atom &Source) {
    each(itemsOf(only(Source)), [&](const Atom &Item) {
      if (Item.Is == Type::Rest)
        append(Dict, only(Item));
      else if (Source.Is == Type::Dict)
        setEntry(Dict, Item, entry(*Source.Body, Item));
      else if (const Term Pair = itemsOf(only(Item)); Pair.size() == 2)
        setEntry(Dict, Pair[0].What, only(Pair[1].What));
      else
        append(Dict, only({Type::Rest, spell(Item)}));
      return Term();
    });
    return Term();
  });
}

void Heap::spoil(const Term &T, const Twine &By) {
  const Atom Rest{Type::Rest, R.Syms.unknown(By)};
  std::set<const Object *> Seen;
  for (Term Work = T; !Work.empty();) {
    const auto [When, A] = Choice(Work.back());
    Work.pop_back();
    if (!A.Body || A.Body->Kind == "module" || A.Is == Type::Function ||
        A.Is == Type::Class || !Seen.insert(A.Body).second)
      continue;
    addChoices(Work, A.Body->Items, When);
    for (const Term &Slot : llvm::make_second_range(A.Body->Slots))
      addChoices(Work, Slot, When);
    if (A.Body->Kind != "tuple" && (A.Is == Type::List || A.Is == Type::Dict))
      append(*A.Body, {{When, Rest}});
  }
}

} // namespace everyflag::python
