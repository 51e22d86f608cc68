#include "model/build/Algebra.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include <map>

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag {

static constexpr llvm::StringLiteral Blanks = " \t\n";
/// Pruning more elements than this is not worth a SAT search for each.
static constexpr size_t LongList = 16;

static Value reversed(Value V) {
  std::ranges::reverse(V);
  return V;
}

Value Algebra::tooMany() {
  noteTooLarge(Limit::Alternatives);
  return literal(
      Syms.unknown("too many alternatives #" + llvm::Twine(++Overflows)));
}

Value Algebra::narrow(const Value &V) {
  const llvm::SaveAndRestore SkipsSearch(S.SkipsSearch,
                                         S.SkipsSearch || V.size() > LongList);
  Value Result;
  Result.reserve(V.size());
  for (const Element &E : V)
    if (const Cond When = simplify(E.When); !When.isFalse())
      Result.push_back({When, E.Text});
  // Packages that append each other's libraries double a list at each level.
  // No one configuration has all of those repeats, so each text is kept once.
  constexpr ptrdiff_t ManyConditional = 48;
  if (llvm::count_if(Result,
                     [](const Element &E) {
                       return !E.When.isTrue() && !E.Text.empty();
                     }) > ManyConditional &&
      Separator == ';')
    if (Value Distinct = mergeEqual(Result);
        Distinct.size() * 3 < Result.size())
      return Distinct;
  return Result;
}

Value Algebra::select(Cond If, const Value &Then, const Value &Else) {
  if (If.isTrue())
    return Then;
  // Elements common to both are aligned, or each `set(L ${L} x)` would double.
  Value Result;
  auto Next = Else.begin();
  const auto CopyElseUpTo = [&](auto End) {
    for (; Next != End; ++Next)
      if (const Cond When = Next->When - If; S.possible(When))
        Result.push_back({When, Next->Text});
  };
  for (const Element &E : Then) {
    const auto Twin = std::find_if(Next, Else.end(), [&](const Element &Old) {
      return Old.Text == E.Text;
    });
    if (Twin == Else.end()) {
      Result.push_back({E.When & If, E.Text});
      continue;
    }
    CopyElseUpTo(Twin);
    Result.push_back({S.simplify(choose(If, E.When, Twin->When)), E.Text});
    if (If == Path && simplify(Twin->When) == E.When)
      Result.back().When = Twin->When;
    ++Next;
  }
  CopyElseUpTo(Else.end());
  return Result;
}

bool Algebra::isExclusive(const Value &V) {
  Cond Seen = Never;
  for (const Element &E : V) {
    if (possible(Seen & E.When))
      return false;
    Seen |= E.When;
  }
  return true;
}

std::optional<std::vector<Case>> Algebra::cases(const Value &V) {
  std::vector<Case> Result;
  if (V.size() > 1 && isExclusive(V)) {
    for (const Element &E : narrow(mergeEqual(V)))
      Result.push_back({E.When, {E.Text}});
    if (const Cond None = simplify(!present(V)); !None.isFalse())
      Result.push_back({None, {}});
    return Result;
  }
  Result.push_back({Always, {}});
  for (const Element &E : V) {
    for (size_t I = 0, Count = Result.size(); I < Count; ++I) {
      const Cond Here = S.simplify(E.When, Path & Result[I].When);
      if (Here.isFalse())
        continue;
      if (!Here.isTrue()) {
        Result.push_back({Result[I].When - Here, Result[I].Items});
        Result[I].When &= Here;
      }
      Result[I].Items.push_back(E.Text);
    }
    if (Result.size() > std::max<size_t>(maxAlternatives() / 4, 1))
      return std::nullopt;
  }
  return Result;
}

std::optional<Value> Algebra::expandSplices(const Element &E) {
  Value Result{{E.When, ""}};
  bool Overflow = false;
  Syms.scan(E.Text, [&](StringRef Piece, const Symbols::Symbol *Sym) {
    if (Overflow)
      return;
    const Value Choices =
        Sym && Sym->Splice ? strings(*Sym->Splice) : literal(Piece);
    Value Longer;
    for (const Element &Start : Result)
      for (const Element &Choice : Choices)
        if (possible(Start.When & Choice.When))
          Longer.push_back(
              {Start.When & Choice.When, Start.Text + Choice.Text});
    Result = std::move(Longer);
    Overflow = Result.size() > std::max<size_t>(maxAlternatives() / 4, 1);
  });
  if (Overflow)
    noteTooLarge(Limit::Alternatives);
  return Overflow ? std::nullopt : std::optional(Result);
}

Value Algebra::strings(const Value &V) {
  const auto Lists = cases(V);
  if (!Lists)
    return tooMany();
  Value Result;
  for (const Case &C : *Lists) {
    Element E{C.When, llvm::join(C.Items, StringRef(&Separator, 1))};
    // With too many alternatives the splices stay, and act as unknowns.
    const auto Expanded =
        Syms.hasSplice(E.Text) ? expandSplices(E) : std::nullopt;
    if (Expanded)
      llvm::append_range(Result, *Expanded);
    else
      Result.push_back(std::move(E));
  }
  return Result.size() > 1 ? mergeEqual(Result) : Result;
}

Value Algebra::apply(ArrayRef<Value> Operands,
                     llvm::function_ref<Value(ArrayRef<std::string>)> Fn) {
  std::vector<Case> Combinations{{Always, {}}};
  for (const Value &Operand : Operands) {
    Value Choices = strings(Operand);
    if (Choices.size() * Combinations.size() > 4 * maxAlternatives())
      Choices = tooMany();
    std::vector<Case> Longer;
    for (const Case &Start : Combinations)
      for (const Element &Choice : Choices)
        if (possible(Start.When & Choice.When)) {
          Longer.push_back({Start.When & Choice.When, Start.Items});
          Longer.back().Items.push_back(Choice.Text);
        }
    Combinations = std::move(Longer);
  }
  Value Result;
  bool Single = true;
  for (const Case &C : Combinations) {
    const llvm::SaveAndRestore Inside(Path, Path & C.When);
    const Value Part = Fn(C.Items);
    Single &= Part.size() <= 1;
    appendUnder(Result, Part, C.When);
  }
  return Single && Result.size() > 1 ? narrow(mergeEqual(Result)) : Result;
}

Cond Algebra::test(ArrayRef<Value> Operands,
                   llvm::function_ref<Cond(ArrayRef<std::string>)> Fn) {
  return present(apply(Operands, [&](ArrayRef<std::string> Texts) {
    return either(Fn(Texts), "1", "");
  }));
}

Algebra::Ends Algebra::splitFirst(const Value &V) {
  Ends Result;
  Cond Seen = Never;
  for (const Element &E : V) {
    if (const Cond First = simplify(E.When - Seen); First.isFalse()) {
      Result.Rest.push_back(E);
    } else if (const Cond Later = simplify(E.When & Seen); Later.isFalse()) {
      Result.End.push_back(E);
    } else {
      Result.End.push_back({First, E.Text});
      Result.Rest.push_back({Later, E.Text});
    }
    Seen =
        Seen.isTrue() || !possible(!(Seen | E.When)) ? Always : Seen | E.When;
  }
  Result.Absent = simplify(!Seen);
  return Result;
}

Algebra::Ends Algebra::splitLast(const Value &V) {
  const Ends Backwards = splitFirst(reversed(V));
  return {reversed(Backwards.End), reversed(Backwards.Rest), Backwards.Absent};
}

Value Algebra::last(const Value &V) { return splitLast(V).End; }

Value Algebra::concat(const Value &A, const Value &B) {
  if (A.empty() || B.empty())
    return A.empty() ? B : A;
  if (A.size() == 1 && B.size() == 1 && A[0].When.isTrue() &&
      B[0].When.isTrue())
    return {{Always, A[0].Text + B[0].Text}};
  // At a separator nothing is glued, and no element need be split in two.
  const Element Gap{Always, ""};
  if ((B.size() > 1 && B.front() == Gap) || (A.size() > 1 && A.back() == Gap)) {
    const bool InFront = B.size() > 1 && B.front() == Gap;
    Value Result(A.begin(), A.end() - (InFront ? 0 : 1));
    appendUnder(Result, {Gap}, simplify(!present(InFront ? A : B)));
    Result.insert(Result.end(), B.begin() + (InFront ? 1 : 0), B.end());
    return Result;
  }
  Ends Left = splitLast(A), Right = splitFirst(B);
  const auto EndsInBlank = [](const Element &E) {
    return !E.Text.empty() && Blanks.contains(E.Text.back());
  };
  const auto StartsWithBlank = [](const Element &E) {
    return StringRef(E.Text).find_first_of(Blanks) == 0;
  };
  constexpr size_t FewAlternatives = 8;
  if (Left.End.size() * Right.End.size() > FewAlternatives &&
      (llvm::all_of(Left.End, EndsInBlank) ||
       llvm::all_of(Right.End, StartsWithBlank)))
    for (Ends *Side : {&Left, &Right})
      if (Side->End.size() > 1)
        Side->End = {{!Side->Absent, Syms.splice(std::move(Side->End))}};

  Value Joined;
  if (Left.End.size() * Right.End.size() <= 4 * maxAlternatives()) {
    for (const Element &X : Left.End)
      for (const Element &Y : Right.End)
        Joined.push_back({X.When & Y.When, X.Text + Y.Text});
    appendUnder(Joined, Left.End, Right.Absent);
    appendUnder(Joined, Right.End, Left.Absent);
    Joined = narrow(mergeEqual(Joined));
  }
  llvm::append_range(
      Left.Rest,
      Joined.empty() || Joined.size() > maxAlternatives() ? tooMany() : Joined);
  llvm::append_range(Left.Rest, Right.Rest);
  return Left.Rest;
}

Value Algebra::appendText(const Value &A, const Value &B, Cond When,
                          bool Prepend) {
  const auto Join = [&](const Value &Old, const Value &New) {
    return Prepend ? concat(New, Old) : concat(Old, New);
  };
  const bool Constant =
      When.isTrue() && (B.size() == 1 && B.front().When.isTrue());
  if (B.empty() || Constant)
    return Join(A, B);
  const bool HasBlanks = llvm::all_of(B, [](const Element &E) {
    return StringRef(E.Text).find_first_of(Blanks) != StringRef::npos;
  });
  if (!HasBlanks || !isExclusive(B))
    return select(When, Join(narrow(A), B), A);
  const Value Splice = literal(Syms.splice(under(B, When)));
  const llvm::SaveAndRestore Everywhere(Path, Always);
  return Join(A, Splice);
}

void Algebra::splitInto(Value &Out, const Element &E, StringRef Separators) {
  std::string Pending;
  const auto Flush = [&] {
    llvm::SmallVector<StringRef> Words;
    llvm::SplitString(Pending, Words, Separators);
    for (const StringRef Word : Words)
      Out.push_back({E.When, Word.str()});
    Pending.clear();
  };
  Syms.scan(E.Text, [&](StringRef Piece, const Symbols::Symbol *Sym) {
    if (!Sym || !Sym->Splice) {
      Pending += Piece;
      return;
    }
    // A splice is only made where it begins or ends at a blank.
    Flush();
    constexpr size_t PiecesInMebibyte = 25000;
    if (Out.size() > limit(Limit::ValueMebibytes) * PiecesInMebibyte) {
      std::string Rest = Syms.unknown("the rest of a large value");
      if (Out.back().Text != Rest) {
        noteTooLarge(Limit::ValueMebibytes);
        Out.push_back({Always, std::move(Rest)});
      }
      return;
    }
    for (const Element &Inner : *Sym->Splice)
      if (possible(E.When & Inner.When))
        splitInto(Out, {E.When & Inner.When, Inner.Text}, Separators);
  });
  Flush();
}

Value Algebra::split(const Value &V, StringRef Separators) {
  Value Result;
  for (const Element &E : V)
    splitInto(Result, E, Separators);
  return Result;
}

Value Algebra::slice(const Value &V, size_t From, size_t To) {
  // Where each count of elements has gone before; counts that no longer matter
  // are merged.
  std::map<size_t, Cond> Before{{0, Always}};
  const size_t Cap = To == SIZE_MAX ? From : To;
  Value Result;
  for (const Element &E : V) {
    Cond Inside = Never;
    std::map<size_t, Cond> After;
    for (const auto &[Count, When] : Before) {
      if (From <= Count && Count < To)
        Inside |= When;
      After[std::min(Count + 1, Cap)] |= When & E.When;
      After[Count] |= When - E.When;
    }
    if (const Cond Kept = simplify(Inside & E.When); !Kept.isFalse())
      Result.push_back({Kept == (Inside & E.When) && !possible(E.When - Inside)
                            ? E.When
                            : Kept,
                        E.Text});
    Before.clear();
    for (const auto &[Count, When] : After)
      if (const Cond Simple = simplify(When); !Simple.isFalse())
        Before[Count] = Simple;
  }
  return Result;
}

Value Algebra::length(const Value &V) {
  std::map<size_t, Cond> Counts{{0, Always}};
  for (const Element &E : V) {
    std::map<size_t, Cond> After;
    for (const auto &[Count, When] : Counts) {
      After[Count + 1] |= When & E.When;
      After[Count] |= When - E.When;
    }
    Counts = std::move(After);
    std::erase_if(Counts, [&](const auto &C) { return !possible(C.second); });
    if (Counts.size() > std::max<size_t>(maxAlternatives() / 8, 1))
      return tooMany();
  }
  Value Result;
  for (const auto &[Count, When] : Counts)
    Result.push_back({simplify(When), std::to_string(Count)});
  return Result;
}

Value Algebra::withoutDuplicates(const Value &V) {
  llvm::StringMap<Cond> Seen;
  Value Result;
  for (const Element &E : V) {
    Cond &Earlier = Seen[E.Text];
    Result.push_back({E.When - Earlier, E.Text});
    Earlier |= E.When;
  }
  return narrow(Result);
}

Cond Algebra::isEmpty(const Value &V) {
  return !anyElement(split(V, ""),
                     [&](StringRef Text) { return !Syms.equal(Text, ""); });
}

Cond Algebra::equal(const Value &A, const Value &B) {
  if (A.empty() || B.empty())
    return isEmpty(A.empty() ? B : A);
  return test({A, B}, [&](ArrayRef<std::string> Texts) {
    return Syms.equal(Texts[0], Texts[1]);
  });
}

Cond Algebra::hasElement(const Value &List, StringRef Item) {
  return anyElement(List, [&](StringRef Text) {
    // One question for the item, or n unknown items would ask n * n.
    if (Symbols::in(Text) && Symbols::in(Item) && Text != Item)
      return Syms.question("listed", Item.str());
    // A symbol may itself be a list.
    return Syms.lone(Text) && !Symbols::in(Item) ? Syms.contains(Text, Item)
                                                 : Syms.equal(Text, Item);
  });
}

} // namespace everyflag
