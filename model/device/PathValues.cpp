#include "model/device/PathValues.h"
#include "model/build/Arithmetic.h"
#include "model/support/Invariant.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag {

// Part of the analysis: a value with a longer spelling becomes an unknown one.
static constexpr size_t MaxLength = 120;

std::optional<int64_t> numberOf(StringRef Value) {
  int64_t Number = 0;
  if (Value.consume_front("#") && !Value.consumeInteger(10, Number) &&
      (Value.empty() ||
       (Value.consume_front("'") && llvm::all_of(Value, llvm::isDigit))))
    return Number;
  return std::nullopt;
}

std::vector<std::string> loopsIn(StringRef Value) {
  std::vector<std::string> Result;
  for (; Value.contains('{'); Value = Value.split('}').second)
    Result.push_back(Value.slice(Value.find('{'), Value.find('}') + 1).str());
  llvm::sort(Result);
  Result.erase(llvm::unique(Result), Result.end());
  return Result;
}

/// Without the place of a number.
static Symbolic plain(const Symbolic &Value) {
  return numberOf(Value) ? StringRef(Value).split('\'').first.str() : Value;
}

Symbolic SymbolTable::intern(char Kind, const std::string &Slot) {
  const auto [It, New] = Numbers.try_emplace(Slot, Slots.size());
  if (New)
    Slots.push_back(Slot);
  return Kind + std::to_string(It->second);
}

const std::string &SymbolTable::slotOf(StringRef Short) const {
  const size_t Index = std::stoul(Short.drop_front().str());
  EVERYFLAG_INVARIANT(Index < Slots.size(),
                      "a short name comes from this table's intern()");
  return Slots[Index];
}

Symbolic SymbolTable::number(int64_t Value, const Place &Where) {
  if (Where.Line == 0 || Value <= 0)
    return "#" + std::to_string(Value);
  Origins.push_back(Where);
  return "#" + std::to_string(Value) + "'" + std::to_string(Origins.size() - 1);
}

const Place *SymbolTable::originOf(StringRef Number) const {
  size_t Index = 0;
  return numberOf(Number) && !Number.split('\'').second.getAsInteger(10, Index)
             ? &Origins[Index]
             : nullptr;
}

Symbolic PathValues::settle(Symbolic Value) {
  for (int Hops = 0; Hops < 4; ++Hops) {
    Symbolic Next = load(Value);
    if (Next == Value || numberOf(Next))
      break;
    Value = std::move(Next);
  }
  return Value;
}

Symbolic PathValues::addressOf(const ScriptExpression &T) {
  if (T.Is == ScriptExpression::Variable)
    return All->intern('v', T.Text);
  if (T.Is == ScriptExpression::Target)
    return of(T.Parts[0]);
  if (T.Is != ScriptExpression::Field && T.Is != ScriptExpression::Element)
    return of(T);
  const Symbolic Object = settle(of(T.Parts[0]));
  if (Object.size() > MaxLength || numberOf(Object))
    return All->fresh();
  if (T.Is == ScriptExpression::Field)
    return Object + "." + All->intern('f', T.Text);
  Symbolic Index = plain(of(T.Parts[1]));
  if (T.Text == "back")
    Index = FilledBy.contains(Object)
                ? FilledBy[Object]
                : operate("-", load(Object + "." + All->intern('f', SizeField)),
                          "#1");
  return Object + "[" + plain(Index) + "]";
}

/// What a loop stored under its counter, as it is for another index.
Symbolic PathValues::atOtherIndex(const Symbolic &Value, const Symbolic &Old,
                                  const Symbolic &New, unsigned Depth) {
  const auto Replaced = [&](const Symbolic &Text) {
    return llvm::join(llvm::split(Text, Old), New);
  };
  if (const auto It = All->Resources.find(Value); It != All->Resources.end()) {
    MadeResource Copy = It->second;
    Copy.Device = Replaced(Copy.Device);
    return All->Resources.emplace(All->fresh('r'), Copy).first->first;
  }
  if (!StringRef(Value).starts_with("o") || Depth == 0 ||
      Value.find_first_of(".[") != std::string::npos)
    return Replaced(Value);
  const Symbolic Object = All->fresh('o');
  for (const auto &[Field, Inner] : fieldsOf(Value))
    Held.put(Object + Field, atOtherIndex(Inner, Old, New, Depth - 1));
  return Object;
}

Symbolic PathValues::load(const Symbolic &Address) {
  if (const Symbolic *Value = Held.find(Address))
    return *Value;
  const size_t Open = Address.find('['), Close = Address.find(']');
  const auto Filled = Open == std::string::npos
                          ? FilledBy.end()
                          : FilledBy.find(Address.substr(0, Open));
  if (Filled == FilledBy.end() || Address.find('[', Open + 1) < Close)
    return Address;
  const Symbolic *Any = Held.find(Address.substr(0, Open + 1) + Filled->second +
                                  Address.substr(Close));
  if (!Any)
    return Address;
  Symbolic Value = atOtherIndex(Symbolic(*Any), Filled->second,
                                Address.substr(Open + 1, Close - Open - 1), 3);
  Held.put(Address, Value);
  return Value;
}

void PathValues::store(const Symbolic &Address, const Symbolic &Value) {
  if (numberOf(Address))
    return;
  Held.put(Address, Value);
  const auto [Array, Rest] = StringRef(Address).split('[');
  if (const StringRef Index = Rest.split(']').first;
      Index.starts_with("{") && Index.ends_with("}"))
    FilledBy[Array.str()] = Index;
}

void PathValues::append(const Symbolic &Container, const Symbolic &Value,
                        const Symbolic &Loop) {
  const Symbolic Size = Container + "." + All->intern('f', SizeField);
  // A list that was just made has no size yet.
  const Symbolic *Old = Held.find(Size);
  const auto Count = Old ? numberOf(*Old) : std::optional<int64_t>(0);
  const bool IsCounted =
      Count && Loop.empty() && StringRef(Container).starts_with("o");
  if (IsCounted || !Loop.empty())
    store(Container + "[" + (IsCounted ? "#" + std::to_string(*Count) : Loop) +
              "]",
          Value);
  Held.put(Size, IsCounted ? "#" + std::to_string(*Count + 1) : All->fresh());
}

Symbolic PathValues::operate(const std::string &Operator, const Symbolic &Left,
                             const Symbolic &Right) {
  const auto A = numberOf(Left), B = numberOf(Right);
  if (const auto Result = A && B && precedenceOf(Operator) > 0
                              ? applyOperator(*A, Operator, *B)
                              : std::nullopt) {
    const Place *From = All->originOf(Left);
    return All->number(*Result, From && Operator == "+" ? *From : Place());
  }
  if ((Operator == "&&" && (A == 0 || B == 0)) ||
      (Operator == "||" && (A.value_or(0) || B.value_or(0))))
    return Operator == "&&" ? "#0" : "#1";
  // No device has a negative number, and no resource is null.
  const bool IsDevice = Left == EntryDevice || Left == ThreadDevice;
  if (B && ((IsDevice &&
             (*B < 0 || (*B == 0 && (Operator == "<" || Operator == ">=")))) ||
            (*B == 0 && All->Resources.contains(Left))))
    return operate(Operator, "#1", Right);
  if (Left == Right && (Operator == "==" || Operator == "!="))
    return Operator == "==" ? "#1" : "#0";
  if (Left.size() + Right.size() > MaxLength)
    return All->fresh();
  const bool Swaps =
      (Operator == "==" || Operator == "!=") && plain(Right) < plain(Left);
  return "(" + plain(Swaps ? Right : Left) + Operator +
         plain(Swaps ? Left : Right) + ")";
}

Symbolic PathValues::of(const ScriptExpression &T) {
  switch (T.Is) {
  case ScriptExpression::Unknown:
    return All->fresh();
  case ScriptExpression::Number:
    return All->number(std::stoll(T.Text), T.Where);
  case ScriptExpression::This:
    return This;
  case ScriptExpression::Address:
    return addressOf(T.Parts[0]);
  case ScriptExpression::Function:
    return All->Closures
        .try_emplace(All->fresh('c'), T.Text, T.Parts.empty() ? "" : This)
        .first->first;
  case ScriptExpression::Operator: {
    const Symbolic Left = of(T.Parts[0]);
    return operate(T.Text, Left, of(T.Parts[1]));
  }
  default:
    return load(addressOf(T));
  }
}

void PathValues::noteCountTest(StringRef Operator, Symbolic Left,
                               Symbolic Right, bool Holds) {
  const bool Flipped = Right == DeviceCount;
  if (Flipped)
    std::swap(Left, Right);
  const auto Bound = numberOf(Right);
  if (Left != DeviceCount || !Bound) {
    // Any other test of the count is taken to be enough.
    if (StringRef(Left + Right).contains(DeviceCount))
      Devices = INT32_MAX;
    return;
  }
  const auto Passes = [&](int64_t Count) {
    return (applyOperator(Flipped ? *Bound : Count, Operator,
                          Flipped ? Count : *Bound)
                .value_or(0) != 0) == Holds;
  };
  for (const int64_t Least : {Devices, *Bound, *Bound + 1})
    if (Least >= Devices && Passes(Least)) {
      Devices = Least;
      return;
    }
}

bool PathValues::assume(const ScriptExpression &Test, bool Holds) {
  const bool IsOperator = Test.Is == ScriptExpression::Operator;
  // `a && b` and `b && a` share their fact.
  if (IsOperator && (Test.Text == "&&" || Test.Text == "||")) {
    const auto [Low, High] =
        std::minmax({of(Test.Parts[0]), of(Test.Parts[1])});
    if (Facts.try_emplace(Low + Test.Text + High, Holds).first->second != Holds)
      return false;
  }
  if (IsOperator && Test.Text == (Holds ? "&&" : "||"))
    return assume(Test.Parts[0], Holds) && assume(Test.Parts[1], Holds);
  if (IsOperator && Test.Text == "==" &&
      Test.Parts[0].Is == ScriptExpression::Operator &&
      Test.Parts[1].Text == "0" && Test.Parts[1].Is == ScriptExpression::Number)
    return assume(Test.Parts[0], !Holds);
  Symbolic Value = of(Test);
  if (const auto Number = numberOf(Value))
    return (*Number != 0) == Holds;
  if (IsOperator)
    noteCountTest(Test.Text, of(Test.Parts[0]), of(Test.Parts[1]), Holds);
  else if (Value != DeviceCount && StringRef(Value).contains(DeviceCount))
    Devices = INT32_MAX;
  // `a != b`, `a == b` and `!flag` share their facts.
  while (StringRef(Value).starts_with("(#0==(") &&
         StringRef(Value).ends_with("))")) {
    Value = Value.substr(5, Value.size() - 6);
    Holds = !Holds;
  }
  if (Value[0] != '(')
    Value = operate("!=", Value, "#0");
  if (const size_t At = Value.find("!=");
      At != std::string::npos && Value.rfind('(') == 0) {
    Value[At] = '=';
    Holds = !Holds;
  }
  return Facts.try_emplace(Value, Holds).first->second == Holds;
}

bool PathValues::areSame(const Symbolic &A, const Symbolic &B) const {
  const auto [Low, High] = std::minmax({plain(A), plain(B)});
  const auto Known = Facts.find("(" + Low + "==" + High + ")");
  return Low == High || (Known != Facts.end() && Known->second);
}

/// What is made on only one path is made where it is needed.
static bool isKept(const Symbolic &Value) {
  return Value[0] == 'o' || Value[0] == 'r';
}

Symbolic PathValues::either(const Symbolic &A, const Symbolic &B) {
  const auto IsInput = [](const Symbolic &Value) {
    return numberOf(Value) || (Value[0] == 'i' && !isOpaque(Value));
  };
  if (A == B || isKept(A) || plain(A) == plain(B))
    return A;
  return isKept(B) ? B : All->fresh(IsInput(A) && IsInput(B) ? 'i' : '?');
}

void PathValues::mayStore(const Symbolic &Address, const Symbolic &Value) {
  store(Address, either(load(Address), Value));
}

void PathValues::join(const PathValues &Other) {
  Devices = std::min(Devices, Other.Devices);
  std::erase_if(Facts, [&](const auto &Fact) {
    const auto It = Other.Facts.find(Fact.first);
    return It == Other.Facts.end() || *It != Fact;
  });
  Held.join(Other.Held, [&](const Symbolic &Address, const Symbolic &One,
                            const Symbolic *Second) {
    // An object's fields exist only on the paths that made it.
    return Second || Address[0] != 'o' ? either(One, Second ? *Second : Address)
                                       : One;
  });
  FilledBy.insert(Other.FilledBy.begin(), Other.FilledBy.end());
}

} // namespace everyflag
