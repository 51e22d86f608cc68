#include "model/build/python/Library.h"
#include "model/build/python/Operators.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag::python {

/// What comes of the machine's text is the machine's too, and no unknown.
static Outcome derivedText(const Call &C) {
  std::vector<std::string> Texts;
  for (const Atom &A : C.Placed)
    Texts.push_back(C.I.spell(A));
  if (isUnknown(C.I.R, llvm::join(Texts, "")))
    return C.I.unknown(C.Name, C.Placed);
  return only({Type::Unknown, C.I.R.Syms.derived(C.Name, Texts)});
}

static bool isAllPlain(const Call &C) {
  return llvm::all_of(C.Placed, [](const Atom &A) {
    return A.isPlain() || A.isNumber() || A.Is == Type::None;
  });
}

/// The survey's placeholders pass through, so that it sees the tests of them.
static bool isPlaceholder(const Call &C) {
  const Symbols::Symbol *Sym = C.I.R.Syms.lone(C(0).Text);
  return Sym && Sym->Placeholder;
}

static Outcome changeCase(const Call &C) {
  if (!isAllPlain(C))
    return isPlaceholder(C) ? only(C(0)) : derivedText(C);
  const StringRef Text = C.Placed.front().Text;
  return text(C.Name == "upper" ? Text.upper() : Text.lower());
}

static Outcome strip(const Call &C) {
  if (!isAllPlain(C))
    return isPlaceholder(C) ? only(C(0)) : derivedText(C);
  const std::string Drop = C(1).isText() ? C(1).Text : " \t\n\v\f\r";
  StringRef Text = C.Placed.front().Text;
  if (C.Name == "removeprefix")
    Text.consume_front(Drop);
  else if (C.Name == "removesuffix")
    Text.consume_back(Drop);
  else if (C.Name == "strip")
    Text = Text.trim(Drop);
  else
    Text = C.Name == "lstrip" ? Text.ltrim(Drop) : Text.rtrim(Drop);
  return text(Text);
}

static Outcome startsOrEnds(const Call &C) {
  if (C.Placed.size() != 2)
    return std::nullopt;
  const StringRef Text = C.Placed.front().Text;
  const bool Starts = C.Name == "startswith";
  // The part at that end that has no symbol.
  const StringRef Sure = Starts ? Text.take_front(Text.find(Symbols::Open))
                                : Text.substr(Text.rfind(Symbols::Close) + 1);
  Cond Result = Never;
  for (const auto &[When, A] :
       C(1).Is == Type::List ? C.I.itemsOf(only(C(1))) : only(C(1))) {
    if (!A.isPlain() || (Sure != Text && Sure.size() < A.Text.size()))
      return derivedText(C);
    Result |=
        When & Cond(Starts ? Sure.starts_with(A.Text) : Sure.ends_with(A.Text));
  }
  return boolean(Result);
}

static Outcome split(const Call &C) {
  const Atom Separator = C(1, "sep"), Most = C(2, "maxsplit");
  if (!isAllPlain(C) || (Separator.Text.empty() && Most.isNumber()))
    return derivedText(C);
  llvm::SmallVector<StringRef> Parts;
  const StringRef Text = C.Placed.front().Text;
  if (Separator.Text.empty())
    llvm::SplitString(Text, Parts);
  else
    Text.split(Parts, Separator.Text, Most.isNumber() ? Most.Number : -1);
  return C.I.listOfTexts(std::vector<std::string>(Parts.begin(), Parts.end()));
}

static Outcome join(const Call &C) {
  if (C(0).Is != Type::Text)
    return std::nullopt;
  return C.I.eachList(C.I.itemsOf(only(C(1))), [&](Atoms Items) {
    std::string Result;
    llvm::ListSeparator Between(C.Placed.front().Text);
    for (const Atom &A : Items) {
      Result += StringRef(Between).str() + C.I.spell(A);
      if (Result.size() > limit(Limit::ValueMebibytes) << 20)
        break;
    }
    return text(Result);
  });
}

static Outcome replace(const Call &C) {
  if (!isAllPlain(C) || C.Placed.size() != 3 || C(1).Text.empty())
    return derivedText(C);
  const auto Parts = llvm::split(C.Placed[0].Text, C.Placed[1].Text);
  if (std::distance(Parts.begin(), Parts.end()) * C(2).Text.size() >
      limit(Limit::ValueMebibytes) << 20)
    return std::nullopt;
  return text(llvm::join(Parts, C(2).Text));
}

/// Only for fields that are empty, a number or a name.
static Outcome format(const Call &C) {
  if (C(0).Is != Type::Text)
    return std::nullopt;
  std::string Result;
  size_t Next = 0;
  for (StringRef Rest = C.Placed.front().Text; !Rest.empty();) {
    if (Rest.starts_with("{{") || Rest.starts_with("}}")) {
      Rest = Rest.drop_front();
    } else if (Rest.consume_front("{")) {
      const auto [Field, After] = Rest.split('}');
      size_t At = SIZE_MAX - 1;
      if (Field.empty())
        At = Next++;
      else
        llvm::to_integer(Field, At, 10);
      if ((At + 1 >= C.Placed.size() && !C.Named.contains(Field.str())) ||
          Result.size() > limit(Limit::ValueMebibytes) << 20)
        return std::nullopt;
      Result += C.I.spell(C(At + 1, Field.str()));
      Rest = After;
      continue;
    }
    Result += Rest.front();
    Rest = Rest.drop_front();
  }
  return text(Result);
}

Handlers textMethods() {
  static const std::array Table{
      Handler{"lower upper casefold", changeCase},
      Handler{"strip lstrip rstrip removeprefix removesuffix", strip},
      Handler{"startswith endswith", startsOrEnds},
      Handler{"split", split},
      Handler{"join", join},
      Handler{"replace", replace},
      Handler{"format", format},
      Handler{"isdigit",
              [](const Call &C) -> Outcome {
                if (!isAllPlain(C))
                  return derivedText(C);
                return boolean(Cond(!C(0).Text.empty() &&
                                    llvm::all_of(C(0).Text, llvm::isDigit)));
              }},
  };
  return Table;
}

static Outcome addItems(const Call &C) {
  Object &List = *C(0).Body;
  const size_t Before = List.Items.size();
  const bool Inserts = C.Name == "insert";
  C.I.append(List, C.Name == "extend" || C.Name == "update"
                       ? C.I.itemsOf(only(C(1)))
                       : only(C(Inserts ? 2 : 1)));
  // Among conditional items the place is only near the right one.
  if (const uint64_t At = C(1).Number; Inserts && At < Before)
    std::rotate(List.Items.begin() + At, List.Items.begin() + Before,
                List.Items.end());
  return none();
}

static Outcome removeItem(const Call &C) {
  Object &List = *C(0).Body;
  const Term Old = List.Items;
  std::vector<Cond> Goes;
  Cond Done = Never;
  for (const auto &[When, A] : Old) {
    Goes.push_back(C.Name == "clear"    ? Always
                   : A.Is == Type::Rest ? Never
                                        : equal(C.I, A, C(1)) - Done);
    Done |= When & Goes.back();
  }
  size_t At = 0;
  C.I.remove(List, [&](const Atom &) { return Goes[At++]; });
  return none();
}

static Outcome popItem(const Call &C) {
  Object &List = *C(0).Body;
  Term Result = C.I.eachList(List.Items, [&](Atoms Items) {
    const int64_t Given = C.Placed.size() > 1 ? C(1).Number : -1;
    const uint64_t At = Given + (Given < 0 ? Items.size() : 0);
    if (At >= Items.size() || C(1).isOpaque())
      return C.I.unknown("pop", C(0));
    C.I.remove(List, [](const Atom &) { return Always; });
    for (const auto [Index, A] : llvm::enumerate(Items))
      if (Index != At)
        C.I.append(List, only(A));
    return only(Items[At]);
  });
  for (const auto &[When, A] : Result)
    if (A.isOpaque())
      C.I.when(When, [&] { C.I.spoil(only(C(0)), "what pop() leaves"); });
  return Result;
}

Handlers listMethods() {
  using C = const Call &;
  static const std::array Table{
      Handler{"append add extend update insert", addItems},
      Handler{"remove discard clear", removeItem},
      Handler{"pop", popItem},
      Handler{"copy",
              [](C X) -> Outcome {
                return X.I.list(X(0).Body->Items, X(0).Body->Kind);
              }},
      // No fact of a build rests on such an order.
      Handler{"sort reverse", [](C) -> Outcome { return none(); }},
      Handler{"index count", [](C) -> Outcome { return std::nullopt; }},
  };
  return Table;
}

static Outcome getEntry(const Call &C) {
  Object &Dict = *C(0).Body;
  const Term Found = C.I.entry(Dict, C(1));
  Term Result = pick(whereAny(Found), Found, only(C(2)));
  if (C.Name != "get")
    C.I.setEntry(Dict, C(1), C.Name == "pop" ? Term() : Result);
  return Result;
}

static Outcome listEntries(const Call &C) {
  Term Result = C.I.list({});
  C.I.each(C.I.itemsOf(only(C(0))), [&](const Atom &Key) {
    Term Item = only(Key);
    if (Key.Is != Type::Rest && C.Name != "keys") {
      const Term Given = C.I.entry(*C(0).Body, Key);
      llvm::append_range(Item, Given);
      Item = C.Name == "values" ? Given : C.I.list(Item, "tuple");
    }
    C.I.append(*Result.front().What.Body, Item);
    return Term();
  });
  return Result;
}

Term updateDict(const Call &C, Object &Dict, const Atom &From) {
  C.I.update(Dict, only(From));
  for (const auto &[Name, A] : C.Named)
    C.I.setEntry(Dict, {Type::Text, Name}, only(A));
  return none();
}

Handlers dictMethods() {
  using C = const Call &;
  static const std::array Table{
      Handler{"get pop setdefault", getEntry},
      Handler{"keys values items", listEntries},
      Handler{"update",
              [](C X) -> Outcome { return updateDict(X, *X(0).Body, X(1)); }},
      Handler{"copy",
              [](C X) -> Outcome { return binary(X.I, "BitOr", X(0), {}); }},
  };
  return Table;
}

} // namespace everyflag::python
