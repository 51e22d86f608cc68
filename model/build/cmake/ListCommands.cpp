// The list() command.

#include "model/build/cmake/Commands.h"
#include "model/build/cmake/Regex.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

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

  bool hasArgument(StringRef Word) const {
    return llvm::is_contained(flatten(Args), Element{Always, Word.str()});
  }

  Value sorted() {
    const bool ByName = hasArgument("FILE_BASENAME"),
               AnyCase = hasArgument("INSENSITIVE"),
               Natural = hasArgument("NATURAL"),
               Descending = hasArgument("DESCENDING");
    const auto KeyOf = [&](const Element &E) {
      const StringRef Text =
          ByName ? llvm::sys::path::filename(E.Text) : StringRef(E.Text);
      return AnyCase ? Text.lower() : Text.str();
    };
    llvm::stable_sort(List, [&](const Element &A, const Element &B) {
      const std::string First = KeyOf(Descending ? B : A),
                        Second = KeyOf(Descending ? A : B);
      return Natural ? StringRef(First).compare_numeric(Second) < 0
                     : First < Second;
    });
    return List;
  }

  /// The positions that \p Texts name, if they and the list are the same in all
  /// configurations.
  std::optional<std::vector<int64_t>> positions(Words Texts) const {
    if (llvm::any_of(List, [&](const Element &E) {
          return !E.When.isTrue() || R.Syms.lone(E.Text);
        }))
      return std::nullopt;
    std::vector<int64_t> Result;
    for (const StringRef Text : Texts) {
      int At = 0;
      if (Text.getAsInteger(10, At))
        return std::nullopt;
      Result.push_back(At < 0 ? At + std::ssize(List) : At);
    }
    return Result;
  }

  Value withoutPositions() {
    std::vector<std::string> Texts;
    Texts.reserve(Args.size());
    for (size_t Index = 0; Index < Args.size(); ++Index)
      Texts.push_back(constant(Args, Index).str());
    const auto Removed = positions(Texts);
    if (!Removed)
      return unknown("REMOVE_AT");
    Value Result;
    for (const auto [Index, E] : llvm::enumerate(List))
      if (!llvm::is_contained(*Removed, static_cast<int64_t>(Index)))
        Result.push_back(E);
    return Result;
  }

  std::optional<Value> edit(StringRef Mode) {
    if (Mode == "PREPEND")
      return flatten({{flatten(Args)}, {List}});
    if (Mode == "REMOVE_DUPLICATES")
      return R.withoutDuplicates(List);
    if (Mode == "REVERSE")
      return reversed(List);
    if (Mode == "SORT")
      return sorted();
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
        // Before an element of the list is behind it in the reversed list.
        const Value New = flatten(Args.drop_front());
        return &In == &List ? replaceRange(In, At, At, New)
                            : replaceRange(In, At + 1, At + 1, reversed(New));
      });
    if (Mode == "REMOVE_AT")
      return Args.size() != 1
                 ? withoutPositions()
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

  /// Whether the selector of list(TRANSFORM) takes an element, if that is
  /// known.
  std::optional<bool> selects(Words Selector, int64_t Index, StringRef Text) {
    if (Selector.empty())
      return true;
    if (Selector[0] == "REGEX" && Selector.size() == 2) {
      const Regex Compiled(Selector[1]);
      return Compiled.decides(Text)
                 ? std::optional(!Compiled.find(Text).empty())
                 : std::nullopt;
    }
    const auto At = positions(Selector.drop_front());
    if (At && Selector[0] == "AT")
      return llvm::is_contained(*At, Index);
    if (!At || Selector[0] != "FOR" || At->size() < 2)
      return std::nullopt;
    const int64_t Step = At->size() > 2 ? std::max<int64_t>((*At)[2], 1) : 1;
    return (*At)[0] <= Index && Index <= (*At)[1] &&
           (Index - (*At)[0]) % Step == 0;
  }

  void transformAll(Words Texts) {
    const StringRef Out = after(Texts, "OUTPUT_VARIABLE");
    if (!Out.empty())
      Texts = Texts.drop_back(2);
    const StringRef Action = Texts.empty() ? StringRef() : Texts[0];
    const size_t Length =
        std::min<size_t>(Texts.size(), Action == "REPLACE"        ? 3
                                       : Action.ends_with("PEND") ? 2
                                                                  : 1);
    const Words Selector = Texts.drop_front(Length);
    Texts = Texts.take_front(Length);
    int64_t Index = 0;
    const Value Result = transform(List, [&](StringRef Text) -> std::string {
      if (const auto Taken = selects(Selector, Index++, Text); Taken != true)
        return Taken ? Text.str()
                     : R.Syms.unknown("list(TRANSFORM " + Text + ")");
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
