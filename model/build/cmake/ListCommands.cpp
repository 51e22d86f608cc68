// The list() command.

#include "model/build/cmake/Commands.h"
#include "model/build/cmake/Regex.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag::cmake {
namespace {

class ListCommand {
public:
  ListCommand(Interpreter &I, StringRef Name, Operands Args)
      : I(I), R(I.R), Name(Name), Args(Args), List(I.Vars.get(Name)) {}

  void run(StringRef Mode) {
    if (const auto Changed = edit(Mode)) {
      I.when(Mode == "PREPEND" || Mode == "INSERT" ? Always
                                                   : I.Vars.find(Name).Defined,
             [&] { I.Vars.set(Name, *Changed); });
    } else if (Mode == "TRANSFORM") {
      I.forEachCase(Args, [&](Words Texts) { transformAll(Texts); });
    } else if (Mode == "POP_FRONT" || Mode == "POP_BACK") {
      pop(Mode == "POP_BACK");
    } else if (!Args.empty()) {
      const Value Answer = query(Mode, Args.drop_back());
      I.forEachCase(Args.back(), [&](Words Out) {
        if (!Out.empty())
          I.Vars.set(Out.back(), Answer);
      });
    }
  }

private:
  Value unknown(StringRef Mode) {
    return literal(R.Syms.unknown("list(" + Mode + " " + Name + ") at line " +
                                  llvm::Twine(R.Here.Line)));
  }

  static Value reversed(Value V) {
    std::ranges::reverse(V);
    return V;
  }

  /// Calls \p Fn with the list and an index into it; a negative index counts
  /// from the end, and is turned into one into the reversed list.
  Value atIndex(const Value &Index,
                llvm::function_ref<Value(const Value &, size_t)> Fn) {
    return R.apply(Index, [&](Words Texts) {
      int At = 0;
      if (StringRef(Texts[0]).getAsInteger(10, At))
        return unknown("GET");
      return At >= 0 ? Fn(List, At) : reversed(Fn(reversed(List), -(At + 1)));
    });
  }

  Value replaceRange(const Value &In, size_t From, size_t To, const Value &By) {
    Value Result = R.slice(In, 0, From);
    llvm::append_range(Result, By);
    llvm::append_range(Result, R.slice(In, To));
    return Result;
  }

  std::optional<Value> edit(StringRef Mode) {
    if (Mode == "PREPEND")
      return flatten({{flatten(Args)}, {List}});
    if (Mode == "REMOVE_DUPLICATES")
      return R.withoutDuplicates(List);
    if (Mode == "REVERSE")
      return reversed(List);
    if (Mode == "SORT") {
      llvm::stable_sort(List, [](auto &A, auto &B) { return A.Text < B.Text; });
      return List;
    }
    if (Mode == "REMOVE_ITEM") {
      const Value Items = flatten(Args);
      return filter(List, [&](StringRef Text) {
        return !anyElement(Items,
                           [&](StringRef Item) { return Cond(Item == Text); });
      });
    }
    if (Mode == "FILTER" && Args.size() == 3)
      return R.apply(Args[2].Text, [&](Words Pattern) {
        const Regex Compiled(Pattern[0]);
        return filter(List, [&](StringRef Text) {
          const Cond Match = Compiled.matches(R.Syms, Text);
          return constant(Args, 0) == "INCLUDE" ? Match : !Match;
        });
      });
    if (Mode == "INSERT" && !Args.empty())
      return atIndex(Args[0].Text, [&](const Value &In, size_t At) {
        return replaceRange(In, At, At, flatten(Args.drop_front()));
      });
    if (Mode == "REMOVE_AT")
      return Args.size() != 1
                 ? unknown(Mode)
                 : atIndex(Args[0].Text, [&](const Value &In, size_t At) {
                     return replaceRange(In, At, At + 1, {});
                   });
    return std::nullopt;
  }

  Value find(StringRef Item) {
    // Most searches only ask whether the item is there.
    constexpr int Few = 6;
    if (llvm::count_if(List,
                       [](const Element &E) { return !E.When.isTrue(); }) > Few)
      return either(R.simplify(R.hasElement(List, Item)),
                    R.Syms.derived(
                        "position",
                        {Item.str(), R.Syms.unknown("the list at line " +
                                                    llvm::Twine(R.Here.Line))}),
                    "-1");
    Value Result, Before;
    Cond Found = Never;
    for (const Element &E : List) {
      if (const Cond First = R.hasElement({E}, Item) - Found;
          R.possible(First)) {
        appendUnder(Result, R.length(Before), First);
        Found |= First;
      }
      Before.push_back(E);
    }
    Result.push_back({!Found, "-1"});
    return R.narrow(Result);
  }

  Value query(StringRef Mode, Operands Inputs) {
    if (Mode == "LENGTH")
      return llvm::any_of(List, [&](auto &E) { return R.Syms.lone(E.Text); })
                 ? unknown(Mode)
                 : R.length(List);
    if (Mode == "GET") {
      Value Result;
      for (const Operand &Index : Inputs)
        llvm::append_range(Result,
                           atIndex(Index.Text, [&](const Value &In, size_t At) {
                             return R.slice(In, At, At + 1);
                           }));
      return Result;
    }
    if (Mode == "FIND" && Inputs.size() == 1)
      return R.apply(Inputs[0].Text, [&](Words Item) { return find(Item[0]); });
    if (Mode == "JOIN" && Inputs.size() == 1)
      return join(R, List, Inputs[0].Text);
    size_t From = 0;
    int Length = 0;
    if (Mode == "SUBLIST" && !constant(Inputs, 0).getAsInteger(10, From) &&
        !constant(Inputs, 1).getAsInteger(10, Length))
      return R.slice(List, From, Length < 0 ? SIZE_MAX : From + Length);
    return unknown(Mode);
  }

  void pop(bool Back) {
    const Value In = Back ? reversed(List) : List;
    for (size_t Index = 0; Index < Args.size(); ++Index)
      I.Vars.set(constant(Args, Index), R.slice(In, Index, Index + 1));
    const Value Rest = R.slice(In, std::max<size_t>(Args.size(), 1));
    I.Vars.set(Name, Back ? reversed(Rest) : Rest);
  }

  void transformAll(Words Texts) {
    const StringRef Out = after(Texts, "OUTPUT_VARIABLE");
    if (!Out.empty())
      Texts = Texts.drop_back(2);
    const StringRef Action = Texts.empty() ? StringRef() : Texts[0];
    const Value Result = transform(List, [&](StringRef Text) -> std::string {
      if (Action == "APPEND" && Texts.size() == 2)
        return Text.str() + Texts[1];
      if (Action == "PREPEND" && Texts.size() == 2)
        return Texts[1] + Text.str();
      if (Action == "TOLOWER" || Action == "TOUPPER")
        return Action == "TOLOWER" ? Text.lower() : Text.upper();
      if (Action == "STRIP")
        return Text.trim().str();
      if (Action == "REPLACE" && Texts.size() == 3)
        if (const Regex Compiled(Texts[1]); Compiled.decides(Text))
          return Compiled.replaceAll(Text, Texts[2]);
      return R.Syms.unknown("list(TRANSFORM " + Text + ")");
    });
    I.Vars.set(Out.empty() ? Name : Out, Result);
  }

  Interpreter &I;
  Reading &R;
  StringRef Name;
  Operands Args;
  Value List;
};

} // namespace

/// One string with a splice for each element, which asks the solver nothing.
static Value joinWithBlanks(Reading &R, const Value &List,
                            const std::string &Glue) {
  std::string Text;
  Cond Started = Never;
  for (const Element &E : List) {
    if (E.When.isTrue() && Started.isTrue())
      Text += Glue + E.Text;
    else
      Text +=
          R.Syms.splice(under(either(Started, Glue + E.Text, E.Text), E.When));
    Started |= E.When;
  }
  return {{Started, Text}};
}

Value join(Reading &R, const Value &List, const Value &Glue) {
  constexpr int Few = 6;
  if (Glue.size() == 1 && Glue[0].When.isTrue() &&
      StringRef(Glue[0].Text).find_first_of(" \t\n") != StringRef::npos &&
      llvm::count_if(List, [](const Element &E) { return !E.When.isTrue(); }) >
          Few)
    return joinWithBlanks(R, List, Glue[0].Text);
  Value Result;
  Cond Started = Never;
  for (const Element &E : List) {
    const Value Next =
        R.concat(under(Glue, R.simplify(Started)), literal(E.Text));
    Result = R.appendText(Result, Next, E.When, false);
    Started |= E.When;
  }
  return Result;
}

void addListCommands(CommandTable &Table) {
  Table["list"] = [](Interpreter &I, Operands Args) {
    if (Args.size() >= 2)
      I.forEachCase(Args.take_front(2), [&](Words Head) {
        if (Head.size() != 2)
          return;
        if (Head[0] == "APPEND")
          I.Vars.append(Head[1], flatten(Args.drop_front(2)));
        else
          ListCommand(I, Head[1], Args.drop_front(2)).run(Head[0]);
      });
  };
}

} // namespace everyflag::cmake
