#include "model/build/python/Operators.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/VersionTuple.h"

using llvm::StringRef;

namespace everyflag::python {

static Cond undecided(Heap &H, StringRef Question, Atoms Operands) {
  return H.truth(H.unknown(Question, Operands));
}

/// Where \p A is less than \p B, and where they are equal.
using Order = std::pair<Cond, Cond>;

static Order orderOf(Heap &H, const Atom &A, const Atom &B, unsigned Depth = 0);

static Order orderOfLists(Heap &H, const Atom &A, const Atom &B,
                          unsigned Depth) {
  const Term Sign = H.eachList(A.Body->Items, [&](Atoms Left) {
    return H.eachList(B.Body->Items, [&](Atoms Right) {
      Cond Less = Never, Same = Always;
      for (const auto [X, Y] : llvm::zip(Left, Right)) {
        const Order Item = orderOf(H, X, Y, Depth + 1);
        Less |= Same & Item.first;
        Same &= Item.second;
      }
      Less |= Same & Cond(Left.size() < Right.size());
      Same &= Cond(Left.size() == Right.size());
      return pick(Less, number(-1), pick(Same, number(0), number(1)));
    });
  });
  Order Result{Never, Never};
  for (const auto &[When, Each] : Sign) {
    const Order Part = orderOf(H, Each, {Type::Int});
    Result.first |= When & Part.first;
    Result.second |= When & Part.second;
  }
  return Result;
}

static Order orderOf(Heap &H, const Atom &A, const Atom &B, unsigned Depth) {
  const auto Of = [](const auto &X, const auto &Y) {
    return Order{Cond(X < Y), Cond(X == Y)};
  };
  if (A.isNumber() && B.isNumber())
    return Of(A.Number, B.Number);
  if (A.isPlain() && B.isPlain())
    return Of(A.Text, B.Text);
  if (llvm::VersionTuple X, Y; A.Is == Type::Version && B.Is == Type::Version &&
                               !X.tryParse(A.Text) && !Y.tryParse(B.Text))
    return Of(X, Y);
  if (A.Is == Type::List && B.Is == Type::List && A.Body->Kind != "set" &&
      Depth < limit(Limit::Nesting) && H.R.step())
    return orderOfLists(H, A, B, Depth);
  if (A.isOpaque() && B.isNumber() && B.Number < Variable::Unbounded) {
    const Cond AtLeast = H.R.Syms.atLeast(H.spell(A), B.Number, false);
    return {!AtLeast,
            AtLeast - H.R.Syms.atLeast(H.spell(A), B.Number + 1, false)};
  }
  const Cond Less = undecided(H, "less", {A, B});
  return {Less, undecided(H, "equal", {A, B}) - Less};
}

Cond equal(Heap &H, const Atom &A, const Atom &B) {
  if (A == B)
    return Always;
  if (B.isOpaque() && !A.isOpaque())
    return equal(H, B, A);
  if (A.isOpaque())
    return B.Is == Type::None || B.Body
               ? undecided(H, "equal", {A, B})
               : H.R.Syms.equal(H.spell(A), H.spell(B));
  if (A.isText() && A.Is == B.Is)
    return H.R.Syms.equal(A.Text, B.Text);
  if (A.Is == Type::None || B.Is == Type::None)
    H.R.Syms.noteUse(A.Text + B.Text,
                     [](Usage &U) { U.TestedAsBoolean = true; });
  const bool Alike = A.Is == B.Is && (!A.Body || A.Body->Kind == B.Body->Kind);
  return Alike || (A.isNumber() && B.isNumber()) ? orderOf(H, A, B).second
                                                 : Never;
}

Cond contains(Heap &H, const Atom &Whole, const Atom &Part) {
  if (Whole.Is == Type::Text && Part.Is == Type::Text)
    return H.R.Syms.contains(Whole.Text, Part.Text);
  if (Whole.Is != Type::List && Whole.Is != Type::Dict)
    return undecided(H, "contains", {Whole, Part});
  Cond Result = Never;
  for (const auto &[When, Item] : H.narrow(Whole.Body->Items))
    Result |=
        When & (Item.Is == Type::Rest ? undecided(H, "contains", {Item, Part})
                                      : equal(H, Item, Part));
  return Result;
}

Cond compare(Heap &H, StringRef Operator, const Atom &A, const Atom &B) {
  if (Operator == "In" || Operator == "NotIn")
    return Operator == "In" ? contains(H, B, A) : !contains(H, B, A);
  if (Operator == "Eq" || Operator == "NotEq")
    return Operator == "Eq" ? equal(H, A, B) : !equal(H, A, B);
  if (Operator.starts_with("Is")) {
    const Cond Same = A.isOpaque() || B.isOpaque() || A.isText()
                          ? equal(H, A, B)
                          : Cond(A == B);
    return Operator == "Is" ? Same : !Same;
  }
  const auto [Less, Same] = orderOf(H, A, B);
  const Cond Below = Operator == "Lt" || Operator == "GtE" ? Less : Less | Same;
  return Operator.starts_with("Lt") ? Below : !Below;
}

std::string joined(StringRef Base, StringRef Path) {
  if (Base.empty() || Path.starts_with("/"))
    return Path.str();
  return (Base + (Base.ends_with("/") ? "" : "/") + Path).str();
}

static std::optional<int64_t> onNumbers(StringRef Operator, int64_t A,
                                        int64_t B) {
  int64_t Result = 0;
  if ((Operator == "Add" && !llvm::AddOverflow(A, B, Result)) ||
      (Operator == "Sub" && !llvm::SubOverflow(A, B, Result)) ||
      (Operator == "Mult" && !llvm::MulOverflow(A, B, Result)))
    return Result;
  if (Operator == "FloorDiv" && B > 0)
    return llvm::divideFloorSigned(A, B);
  if (Operator == "Mod" && B > 0)
    return llvm::mod(A, B);
  if (Operator == "BitOr" || Operator == "BitAnd")
    return Operator == "BitOr" ? A | B : A & B;
  return std::nullopt;
}

/// `Format % Values`, if it has only `%s` and `%d`.
static Term percent(Heap &H, const Atom &Format, Atoms Values) {
  std::string Result;
  Atoms Left = Values;
  for (StringRef Rest = Format.Text; !Rest.empty();) {
    if (!Rest.consume_front("%") || Rest.starts_with("%")) {
      Result += Rest.front();
    } else if (!Left.empty() &&
               (Rest.starts_with("s") ||
                (Rest.starts_with("d") && Left.front().Is != Type::Bool))) {
      Result += H.spell(Left.consume_front());
    } else {
      return H.unknown("format " + Format.Text, Values);
    }
    Rest = Rest.drop_front();
  }
  return text(Result);
}

static std::optional<Term> onLists(Heap &H, StringRef Operator, const Atom &A,
                                   const Atom &B) {
  const StringRef Kind = (A.Is == Type::List ? A : B).Body->Kind;
  Term Items = H.itemsOf(only(A));
  if (Operator == "Add" || Operator == "BitOr")
    llvm::append_range(Items, H.itemsOf(only(B)));
  else if (Operator == "Sub" || Operator == "BitAnd")
    for (Choice &C : Items)
      C.When &= C.What.Is == Type::Rest
                    ? Always
                    : compare(H, Operator == "Sub" ? "NotIn" : "In", C.What, B);
  else
    return std::nullopt;
  return H.list(Items, Kind);
}

Term binary(Heap &H, StringRef Operator, const Atom &A, const Atom &B) {
  const auto Fits = [](const Atom &X) { return X.isText() || X.isOpaque(); };
  if (A.isNumber() && B.isNumber())
    if (const auto Result = onNumbers(Operator, A.Number, B.Number))
      return number(*Result);
  if (A.Is == Type::List || (A.isOpaque() && B.Is == Type::List))
    if (auto Result = onLists(H, Operator, A, B))
      return *Result;
  if (Operator == "BitOr" && A.Is == Type::Dict) {
    const Term Result = H.dict();
    H.update(*Result.front().What.Body, only(A));
    H.update(*Result.front().What.Body, only(B));
    return Result;
  }
  if (Operator == "Mod" && A.Is == Type::Text)
    return B.Is == Type::List
               ? H.eachList(B.Body->Items,
                            [&](Atoms Values) { return percent(H, A, Values); })
               : percent(H, A, B);
  if (Fits(A) && Fits(B) && (A.isText() || B.isText())) {
    if (Operator == "Add")
      return text(H.spell(A) + H.spell(B));
    if (Operator == "Div")
      return only({Type::Path, joined(H.spell(A), H.spell(B))});
  }
  return H.unknown(Operator, {A, B});
}

Term subscript(Heap &H, const Atom &Whole, const Atom &Index) {
  if (Whole.Is == Type::Dict)
    return H.entry(*Whole.Body, Index);
  if (!Index.isNumber() || (Whole.Is != Type::List && !Whole.isPlain()))
    return H.unknown("item", {Whole, Index});
  return H.eachList(H.itemsOf(only(Whole)), [&](Atoms Items) {
    const uint64_t At = Index.Number + (Index.Number < 0 ? Items.size() : 0);
    return At < Items.size() ? only(Items[At]) : Term();
  });
}

Term slice(Heap &H, const Atom &Whole, Atoms Bounds) {
  const auto IsGiven = [](const Atom &A) { return A.Is != Type::None; };
  if (Whole.Is == Type::List && llvm::none_of(Bounds, IsGiven))
    return H.list(Whole.Body->Items, Whole.Body->Kind);
  if ((Whole.Is != Type::List && !Whole.isPlain()) || IsGiven(Bounds[2]) ||
      llvm::any_of(Bounds,
                   [&](const Atom &A) { return IsGiven(A) && !A.isNumber(); }))
    return H.unknown("slice", {Whole, Bounds[0], Bounds[1], Bounds[2]});
  const auto Range = [&](int64_t Size) {
    const auto At = [&](const Atom &A, int64_t Default) {
      const int64_t Place = A.Number + (A.Number < 0 ? Size : 0);
      return IsGiven(A) ? std::clamp<int64_t>(Place, 0, Size) : Default;
    };
    const int64_t From = At(Bounds[0], 0);
    return std::pair(From, std::max<int64_t>(At(Bounds[1], Size) - From, 0));
  };
  if (Whole.isPlain()) {
    const auto [From, Count] = Range(Whole.Text.size());
    return text(Whole.Text.substr(From, Count));
  }
  return H.eachList(Whole.Body->Items, [&](Atoms Items) {
    const auto [From, Count] = Range(Items.size());
    return H.listOf(Items.slice(From, Count), Whole.Body->Kind);
  });
}

} // namespace everyflag::python
