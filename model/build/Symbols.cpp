#include "model/build/Symbols.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag {

/// Names are built from names, so they are cut before they can grow.
static std::string shorten(StringRef Name) {
  constexpr size_t Longest = 72;
  if (Name.size() <= Longest)
    return Name.str();
  return Name.take_front(Longest - 12).str() + "...#" +
         llvm::utohexstr(llvm::xxh3_64bits(Name) >> 32, true);
}

void Symbols::scan(
    StringRef Text,
    llvm::function_ref<void(StringRef, const Symbol *)> Visit) const {
  while (!Text.empty()) {
    const size_t End = Text.front() == Open ? Text.find(Close) : 0;
    size_t Index = 0;
    if (End != StringRef::npos && !Text.slice(1, End).getAsInteger(10, Index) &&
        Index < Table.size()) {
      Visit(Text.take_front(End + 1), &Table[Index]);
      Text = Text.drop_front(End + 1);
      continue;
    }
    const StringRef Plain = Text.take_front(Text.find(Open, 1));
    Visit(Plain, nullptr);
    Text = Text.drop_front(Plain.size());
  }
}

const Symbols::Symbol *Symbols::lone(StringRef Text) const {
  const Symbol *Found = nullptr;
  scan(Text, [&](StringRef Piece, const Symbol *S) {
    if (Piece.size() == Text.size())
      Found = S;
  });
  return Found;
}

bool Symbols::hasSplice(StringRef Text) const {
  bool Found = false;
  scan(Text, [&](StringRef, const Symbol *S) { Found |= S && S->Splice; });
  return Found;
}

void Symbols::noteUse(StringRef Text,
                      llvm::function_ref<void(Usage &)> Record) const {
  scan(Text, [&](StringRef, const Symbol *S) {
    if (S && S->Placeholder)
      Record(*S->Placeholder);
  });
}

std::string Symbols::add(Symbol S) {
  std::string Text = Open + std::to_string(Table.size()) + Close;
  if (!S.Splice) {
    const auto [It, New] =
        ByName.try_emplace(static_cast<char>(S.Kind) + S.Name, Text);
    if (!New)
      return It->second;
  }
  Table.push_back(std::move(S));
  return Text;
}

std::string Symbols::probe(const llvm::Twine &Name, bool UsuallySet) {
  return add({shorten(display(Name.str())), VariableKind::Probe, UsuallySet});
}

std::string Symbols::unknown(const llvm::Twine &Name) {
  return add({shorten(display(Name.str()))});
}

std::string Symbols::placeholder(StringRef Name, Usage &Uses) {
  return add({.Name = "-D" + Name.str(), .Placeholder = &Uses});
}

std::string Symbols::splice(Value V, bool IsList) {
  return add({.Name = "text" + std::to_string(Table.size()),
              .Splice = std::move(V),
              .IsList = IsList});
}

VariableKind Symbols::kindOf(ArrayRef<std::string> Operands) const {
  VariableKind Kind = VariableKind::Probe;
  for (const std::string &Operand : Operands)
    scan(Operand, [&](StringRef, const Symbol *S) {
      if (S && S->Kind == VariableKind::Unknown)
        Kind = S->Kind;
    });
  return Kind;
}

std::string Symbols::derived(StringRef Operation,
                             ArrayRef<std::string> Operands) {
  return add({shorten(Operation.str() + "(" +
                      display(llvm::join(Operands, " ")) + ")"),
              kindOf(Operands)});
}

Cond Symbols::question(StringRef Operation, ArrayRef<std::string> Operands,
                       bool Usual) {
  return L.flag(nameOf(derived(Operation, Operands)), kindOf(Operands), Usual);
}

std::string Symbols::display(StringRef Text) const {
  std::string Result;
  scan(Text, [&](StringRef Piece, const Symbol *S) {
    Result += S ? "<" + S->Name + ">" : Piece.str();
  });
  return Result;
}

std::string Symbols::nameOf(StringRef Text) const {
  const Symbol *S = lone(Text);
  return S ? S->Name : shorten(display(Text));
}

std::string Symbols::edit(StringRef Text,
                          llvm::function_ref<std::string(StringRef)> Fn) {
  std::string Result;
  scan(Text, [&](StringRef Piece, const Symbol *S) {
    if (!S)
      Result += Fn(Piece);
    else if (S->Splice)
      Result +=
          splice(transform(*S->Splice,
                           [&](StringRef Inner) { return edit(Inner, Fn); }),
                 S->IsList);
    else
      Result += Piece;
  });
  return Result;
}

Cond Symbols::isSet(StringRef Text) {
  bool HasPlainText = false;
  Cond Set = Never;
  scan(Text, [&](StringRef, const Symbol *S) {
    HasPlainText |= !S;
    if (S)
      Set |= L.flag(S->Name, S->Kind, S->UsuallySet);
  });
  if (HasPlainText)
    return Always;
  noteUse(Text, [](Usage &U) { U.TestedAsBoolean = true; });
  return Set;
}

Cond Symbols::equal(StringRef A, StringRef B) {
  if (A == B || (!in(A) && !in(B)))
    return Cond(A == B);
  if (!in(A))
    std::swap(A, B);
  if (in(B))
    return question("equal", {std::min(A, B).str(), std::max(A, B).str()});
  const StringRef Prefix = A.take_front(A.find(Open));
  const StringRef Suffix = A.substr(A.rfind(Close) + 1);
  if (!B.consume_front(Prefix) || !B.consume_back(Suffix))
    return Never;
  A = A.drop_front(Prefix.size()).drop_back(Suffix.size());
  if (B.empty())
    return !isSet(A);
  if (lone(A))
    noteUse(A, [&](Usage &U) { U.addWord(B); });
  // The words that it is compared with are the values of one variable, so that
  // it cannot equal two of them.
  const VariableId Id = L.declare({.Name = "<" + nameOf(A) + ">",
                                   .Kind = kindOf(A.str()),
                                   .Max = Variable::Unbounded,
                                   .ValueNames = {""}});
  std::vector<std::string> &Words = L.variable(Id).ValueNames;
  if (!llvm::is_contained(Words, B))
    Words.push_back(B.str());
  return L.equals(Id, llvm::find(Words, B) - Words.begin());
}

Cond Symbols::contains(StringRef Text, StringRef Part) {
  if (!in(Part)) {
    bool Found = Part.empty();
    scan(Text, [&](StringRef Piece, const Symbol *S) {
      Found |= !S && Piece.contains(Part);
    });
    if (Found || !in(Text))
      return Cond(Found);
    noteUse(Text, [&](Usage &U) {
      U.addWord(Part);
      U.Searched = true;
    });
  } else if (Text.contains(Part)) {
    return Always;
  }
  return question("contains", {Text.str(), Part.str()});
}

Cond Symbols::atLeast(StringRef Text, int64_t Bound, bool IsVersion) {
  noteUse(Text, [](Usage &U) { U.Pasted = true; });
  const bool Known = kindOf(Text.str()) == VariableKind::Probe;
  if (IsVersion && Known)
    return L.atLeast(L.declare({.Name = nameOf(Text),
                                .Kind = VariableKind::Version,
                                .Max = Variable::Unbounded,
                                .Usual = Variable::Unbounded}),
                     Bound);
  // Searches give -1, and a variable holds no negative numbers.
  if (Bound <= 0)
    return Bound < 0 || nameOf(Text).starts_with("position(")
               ? Always
               : !question("negative", {Text.str()});
  return L.atLeast(L.declare({.Name = "number(" + nameOf(Text) + ")",
                              .Kind = kindOf(Text.str()),
                              .Max = Variable::Unbounded}),
                   Bound);
}

} // namespace everyflag
