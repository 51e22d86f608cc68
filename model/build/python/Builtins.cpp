#include "model/build/python/Library.h"
#include "model/build/python/Operators.h"
#include "llvm/Support/VersionTuple.h"

using llvm::StringRef;

namespace everyflag::python {

static Term itemsOfArgument(const Call &C, size_t At) {
  return C.I.itemsOf(only(C(At)));
}

static Outcome toNumber(const Call &C) {
  const Atom A = C(0);
  if (A.isNumber())
    return number(A.Number);
  if (C.Placed.size() != 1)
    return std::nullopt;
  // A test of the number is a test of the text, which the survey has to see.
  if (C.I.R.Syms.lone(A.Text))
    return only({Type::Unknown, A.Text});
  int64_t Result = 0;
  if (!A.isPlain())
    return std::nullopt;
  return C.I.orRaise(StringRef(A.Text).trim().getAsInteger(10, Result)
                         ? Term()
                         : number(Result),
                     "'" + A.Text + "' is no number");
}

static Outcome toBoolean(const Call &C) {
  if (!C(0).isPlain())
    return toNumber(C);
  const std::string Word = StringRef(C(0).Text).lower();
  if (llvm::is_contained({"y", "yes", "t", "true", "on", "1"}, Word))
    return number(1);
  return C.I.orRaise(
      llvm::is_contained({"n", "no", "f", "false", "off", "0"}, Word)
          ? number(0)
          : Term(),
      "'" + Word + "' is no truth value");
}

static Outcome range(const Call &C) {
  const bool HasStart = C.Placed.size() == 2;
  if (C.Placed.empty() || C.Placed.size() > 2 ||
      !llvm::all_of(C.Placed, std::mem_fn(&Atom::isNumber)))
    return std::nullopt;
  std::vector<Atom> Items;
  for (int64_t N = HasStart ? C(0).Number : 0; N < C(HasStart).Number; ++N) {
    if (Items.size() >= limit(Limit::LoopTurns))
      return std::nullopt;
    Items.push_back({Type::Int, "", N});
  }
  return C.I.listOf(Items);
}

static Outcome pairUp(const Call &C) {
  const bool Counts = C.Name == "enumerate";
  if (!Counts && C.Placed.size() != 2)
    return std::nullopt;
  return C.I.eachList(itemsOfArgument(C, 0), [&](Atoms Left) {
    return C.I.eachList(
        Counts ? Term() : itemsOfArgument(C, 1), [&](Atoms Right) {
          Term Pairs;
          for (const auto [At, A] : llvm::enumerate(Left))
            if (Counts || At < Right.size()) {
              const Atom Index{Type::Int, "",
                               static_cast<int64_t>(At + C(1, "start").Number)};
              llvm::append_range(Pairs,
                                 Counts ? C.I.listOf({Index, A}, "tuple")
                                        : C.I.listOf({A, Right[At]}, "tuple"));
            }
          return C.I.list(Pairs);
        });
  });
}

/// Where the order cannot be known, the items still are.
static Outcome sorted(const Call &C) {
  Term Items = itemsOfArgument(C, 0);
  if (C.Name == "sorted")
    llvm::stable_sort(Items, [](const Choice &A, const Choice &B) {
      return std::tie(A.What.Number, A.What.Text) <
             std::tie(B.What.Number, B.What.Text);
    });
  if (C.Name == "reversed" || C(SIZE_MAX, "reverse").Number)
    std::ranges::reverse(Items);
  return C.I.list(Items);
}

static Outcome extreme(const Call &C) {
  if (!C.Named.empty())
    return std::nullopt;
  const auto Of = [&](Atoms Items) {
    Term Best = Items.empty() ? C.I.unknown(C.Name) : only(Items.front());
    for (const Atom &Next : Items)
      Best = C.I.each(Best, [&](const Atom &A) {
        return A == Next
                   ? only(A)
                   : pick(compare(C.I, C.Name == "min" ? "Lt" : "Gt", Next, A),
                          only(Next), only(A));
      });
    return Best;
  };
  return C.Placed.size() == 1 ? C.I.eachList(itemsOfArgument(C, 0), Of)
                              : Of(C.Placed);
}

static Outcome anyOrAll(const Call &C) {
  const bool Any = C.Name == "any";
  Cond Found = Never;
  for (const auto &[When, A] : itemsOfArgument(C, 0))
    Found |= When & (Any ? C.I.truth(A) : !C.I.truth(A));
  return boolean(Any ? Found : !Found);
}

static Outcome mapOrFilter(const Call &C) {
  if (C.Placed.size() != 2)
    return std::nullopt;
  Term Result = C.I.list({});
  Object &List = *Result.front().What.Body;
  C.I.each(itemsOfArgument(C, 1), [&](const Atom &A) {
    const Term Given = C(0).Is == Type::None || A.Is == Type::Rest
                           ? only(A)
                           : C.I.call(only(C(0)), {{only(A)}});
    C.I.append(List, C.Name == "map" ? Given : Term{{C.I.truth(Given), A}});
    return Term();
  });
  return Result;
}

static Outcome isInstance(const Call &C) {
  const Atom A = C(0);
  if (A.isOpaque() || A.Is == Type::Instance || A.Is == Type::Version)
    return std::nullopt;
  const std::map<Type, StringRef> Names{{Type::Bool, "bool"},
                                        {Type::Int, "int"},
                                        {Type::Text, "str"},
                                        {Type::Path, "pathlib.Path"}};
  StringRef Own = A.Body ? StringRef(A.Body->Kind) : "";
  if (Names.contains(A.Is))
    Own = Names.at(A.Is);
  bool Found = false;
  for (const auto &[When, Asked] :
       C(1).Is == Type::List ? itemsOfArgument(C, 1) : only(C(1))) {
    if (!When.isTrue() || !isKnown(Asked.Text))
      return std::nullopt;
    Found |= Asked.Text == Own || (Asked.Text == "int" && A.isNumber());
  }
  return boolean(Cond(Found));
}

static Term copyOf(Heap &H, const Atom &A, uint64_t Levels) {
  if (Levels == 0 || (A.Is != Type::List && A.Is != Type::Dict))
    return only(A);
  const auto Inner = [&](const Atom &B) { return copyOf(H, B, Levels - 1); };
  Object &Copy = H.make(A.Body->Kind);
  for (const auto &[When, Item] : Term(A.Body->Items))
    H.when(When, [&] {
      if (H.R.step())
        H.append(Copy, A.Is == Type::List ? Inner(Item) : only(Item));
    });
  for (const auto &[Name, Slot] : A.Body->Slots)
    Copy.Slots[Name] = H.each(Slot, Inner);
  return only({.Is = A.Is, .Body = &Copy});
}

static Outcome chain(const Call &C) {
  Term All;
  for (const Atom &A : C.Placed)
    llvm::append_range(All, C.I.itemsOf(only(A)));
  return C.I.list(C.verb() == "chain" ? All : C.I.itemsOf(All));
}

static Outcome product(const Call &C) {
  if (!C.Named.empty())
    return std::nullopt;
  Term Rows = C.I.list({}, "tuple");
  for (const Atom &Factor : C.Placed) {
    Term Longer;
    for (const auto &[Has, Row] : Rows)
      for (const auto &[When, Item] : C.I.itemsOf(only(Factor))) {
        if (Item.Is == Type::Rest || Longer.size() >= limit(Limit::LoopTurns))
          return std::nullopt;
        Term Items = Row.Body->Items;
        Items.push_back({Always, Item});
        Longer.push_back({Has & When, C.I.list(Items, "tuple").front().What});
      }
    Rows = std::move(Longer);
  }
  return C.I.list(Rows);
}

static Outcome namespaceOf(const Call &C) {
  std::map<std::string, Term> Attributes;
  for (const auto &[Name, A] : C.Named)
    Attributes[Name] = only(A);
  return C.I.record(std::move(Attributes));
}

static Outcome moduleSpec(const Call &C) {
  return C.I.record({{"name", only(C(0, "name"))},
                     {"origin", only(C(1, "location"))},
                     {"loader", only({Type::External, "importlib.loader"})}});
}

/// The module runs at once, rather than when its loader is told to.
static Outcome moduleOfSpec(const Call &C) {
  return C.I.combine(
      {C.I.attribute(only(C(0)), "origin"), C.I.attribute(only(C(0)), "name")},
      [&](Atoms Spec) {
        const std::string File = joinPath(C.I.Folder, Spec[0].Text);
        return C.I.R.Files.locate(File).empty()
                   ? C.I.unknown("module", Spec)
                   : C.I.runModule(File, Spec[1].Text);
      });
}

static Outcome toVersion(const Call &C) {
  if (llvm::VersionTuple Parsed; !C(0).isPlain() || Parsed.tryParse(C(0).Text))
    return std::nullopt;
  return only({Type::Version, C(0).Text});
}

static Outcome attributeNamed(const Call &C) {
  if (!C(1).isPlain())
    return std::nullopt;
  Term Found = C.I.attribute(only(C(0)), C(1).Text);
  if (C.Name == "getattr" && C.Placed.size() == 2)
    return Found;
  if (llvm::any_of(Found, [](const Choice &X) { return X.What.isOpaque(); }) &&
      !isKnown(C(0).Text + "." + C(1).Text))
    return std::nullopt;
  return C.Name == "getattr" ? Found : boolean(Always);
}

Handlers builtinFunctions() {
  using C = const Call &;
  static const std::array Table{
      Handler{"str",
              [](C X) -> Outcome {
                return text(X.Placed.empty() ? "" : X.I.spell(X(0)));
              }},
      Handler{"bool", [](C X) -> Outcome { return boolean(X.I.truth(X(0))); }},
      Handler{"int", toNumber},
      Handler{"distutils.util.strtobool", toBoolean},
      Handler{"list tuple set",
              [](C X) -> Outcome {
                return X.I.list(itemsOfArgument(X, 0), X.Name);
              }},
      Handler{"dict", [](C) -> Outcome { return std::nullopt; }},
      Handler{"len",
              [](C X) -> Outcome {
                return X.I.eachList(itemsOfArgument(X, 0), [](Atoms Items) {
                  return number(Items.size());
                });
              }},
      Handler{"range", range},
      Handler{"enumerate zip", pairUp},
      Handler{"sorted reversed", sorted},
      Handler{"min max", extreme},
      Handler{"any all", anyOrAll},
      Handler{"map filter", mapOrFilter},
      Handler{"isinstance", isInstance},
      Handler{"getattr hasattr", attributeNamed},
      Handler{"copy.copy copy.deepcopy",
              [](C X) -> Outcome {
                if (X(0).Is == Type::Instance)
                  return std::nullopt;
                return copyOf(X.I, X(0),
                              X.verb() == "copy" ? 1 : limit(Limit::Nesting));
              }},
      Handler{"itertools.chain itertools.chain.from_iterable", chain},
      // The extensions keep their other sources, and their flags.
      Handler{"Cython.Build.cythonize",
              [](C X) -> Outcome {
                return X(0).Is == Type::List ? only(X(0)) : X.I.listOf(X(0));
              }},
      Handler{"itertools.product", product},
      Handler{"types.SimpleNamespace", namespaceOf},
      Handler{"importlib.util.spec_from_file_location", moduleSpec},
      Handler{"importlib.util.module_from_spec", moduleOfSpec},
      Handler{"packaging.version.parse packaging.version.Version "
              "pkg_resources.parse_version distutils.version.LooseVersion",
              toVersion},
  };
  return Table;
}

} // namespace everyflag::python
