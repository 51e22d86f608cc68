#include "model/device/Selections.h"

#include "model/packages/Api.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag {

StringRef functionName(StringRef Key) {
  const StringRef Qualified = Key.rsplit('/').first;
  return Qualified.substr(Qualified.rfind(':') + 1);
}

/// The parameter that \p Path starts from, and the rest of the path.
static std::optional<unsigned> parameterOf(StringRef &Path) {
  unsigned Index = 0;
  if (!Path.consume_front("$") || Path.consumeInteger(10, Index))
    return std::nullopt;
  return Index;
}

static bool namesDevice(StringRef Text) {
  llvm::SmallVector<StringRef> Parts;
  llvm::SplitString(Text, Parts, ".:[]/");
  return llvm::any_of(
      Parts, [](StringRef Part) { return sideOf(Part) == Side::Device; });
}

Selections::Selections(const DeviceSummary &Summary, CallerTest CallersTest)
    : Summary(Summary), CallersTest(std::move(CallersTest)) {
  for (const Call &C : Summary.Calls) {
    Callers.emplace(C.Callee, &C);
    if (selectsDevice(C.Callee) && !C.Arguments.empty())
      All.push_back({&C, C.Arguments.data()});
  }
  std::set<std::pair<std::string, unsigned>> Wrappers;
  for (size_t Next = 0; Next < All.size(); ++Next) {
    const Selection S = All[Next];
    StringRef Rest = S.Index->Path;
    const auto Parameter = parameterOf(Rest);
    // A function that is told the kind as well is judged by itself.
    if (!Parameter || !Rest.empty() || !S.Index->Kind.empty() ||
        !Wrappers.emplace(S.At->Caller, *Parameter).second)
      continue;
    for (const auto &[Key, Outer] :
         llvm::make_range(Callers.equal_range(S.At->Caller)))
      if (*Parameter < Outer->Arguments.size())
        All.push_back({Outer, &Outer->Arguments[*Parameter]});
  }

  for (const auto &[Start, From] : Summary.Seeds)
    spread(Start, From);
}

/// A value that enters a function as an argument does not leave it as the
/// result: that would hand it to every other caller too.
void Selections::spread(const std::string &Start,
                        const DeviceSummary::Origin &From) {
  std::set<std::pair<std::string, bool>> Seen;
  for (std::deque<std::pair<std::string, bool>> Work{{Start, false}};
       !Work.empty();) {
    const auto [Slot, Passed] = std::move(Work.front());
    Work.pop_front();
    if (Summary.Reduced.contains(Slot) || !Seen.emplace(Slot, Passed).second)
      continue;
    Tainted.try_emplace({From.What, Slot}, Taint{From.Where, Tainted.size()});
    const auto Flows = Summary.Flows.find(Slot);
    if (Flows == Summary.Flows.end())
      continue;
    for (const StringRef Next : Flows->second) {
      const bool IsLocal = Next.contains('@'), IsParameter = Next.contains('$');
      const bool IsResult = !IsLocal && !IsParameter && Next.contains('/');
      if (!IsResult || !Passed)
        Work.emplace_back(Next, IsLocal ? Passed : IsParameter);
    }
  }
}

bool Selections::canBe(const Call &At, const std::string &Kind,
                       const std::string &Host, bool TrustNames,
                       unsigned Depth) const {
  // Part of the analysis: a kind that is passed down through more callers
  // is assumed to have been tested.
  constexpr unsigned MaxDepth = 6;
  if (TrustNames && At.IsForDevices)
    return false;
  if (const auto Tested = At.Kinds.find(Kind); Tested != At.Kinds.end()) {
    if (!llvm::is_contained(Tested->second.Hosts, Host))
      return false;
    if (!Tested->second.AnyDevice)
      return true;
  }
  // An element of `gpuWorkers` has been sorted out already.
  const auto [Container, Element] = StringRef(Kind).rsplit('[');
  if (Depth == MaxDepth ||
      (TrustNames && !Element.empty() && namesDevice(Container)))
    return false;
  StringRef Rest = Kind;
  const bool FromThis = Rest.consume_front("this.");
  const auto Parameter = FromThis ? std::nullopt : parameterOf(Rest);
  const auto Seen = llvm::make_range(Callers.equal_range(At.Caller));
  if (!FromThis && !Parameter)
    return !TrustNames || sideOf(functionName(At.Caller)) != Side::Device;
  if (Seen.empty())
    return !TrustNames || (sideOf(functionName(At.Caller)) != Side::Device &&
                           !CallersTest(At.Where));
  return llvm::any_of(Seen, [&](const auto &Entry) {
    const Call &Outer = *Entry.second;
    if (Parameter && *Parameter >= Outer.Arguments.size())
      return false;
    const Operand &Given =
        Parameter ? Outer.Arguments[*Parameter] : Outer.Receiver;
    if (Given.Path.empty())
      return Given.Enumerator == Host;
    return canBe(Outer, Given.Path + (FromThis ? "." : "") + Rest.str(), Host,
                 TrustNames, Depth + 1);
  });
}

std::optional<std::string> Selections::hostKindAt(const Selection &S,
                                                  bool TrustNames) const {
  for (const std::string &Host : S.Index->HostKinds)
    if (canBe(*S.At, S.Index->Kind, Host, TrustNames, 0))
      return Host;
  return std::nullopt;
}

bool Selections::isInHostArm(const Selection &S) {
  const auto It = S.At->Kinds.find(S.Index->Kind);
  return It != S.At->Kinds.end() && !It->second.Hosts.empty() &&
         !It->second.AnyDevice;
}

std::vector<const Selection *>
Selections::guardedTwins(const Selection &S) const {
  std::set<std::string> Slots{S.Index->Slot}, Functions;
  for (const Call &Each : Summary.Calls)
    for (const auto [Index, Given] : llvm::enumerate(Each.Arguments))
      if (Given.Slot == S.Index->Slot)
        Slots.insert(Each.Callee + "$" + std::to_string(Index));
  // A function that fills the record in has the index as a parameter.
  for (const auto &[From, To] : Summary.Flows)
    if (StringRef(From).contains('$') && To.contains(S.Index->Slot))
      Slots.insert(From);
  std::vector<const Selection *> Result;
  for (const Selection &Other : All) {
    const auto It = Other.At->Kinds.find(Other.Index->Kind);
    if (Slots.contains(Other.Index->Slot) && It != Other.At->Kinds.end() &&
        It->second.Hosts.empty() && It->second.AnyDevice &&
        Functions.insert(Other.At->Caller).second)
      Result.push_back(&Other);
  }
  return Result;
}

std::optional<Place> Selections::hostUse(const Selection &S) const {
  const auto It = Summary.HostUses.find(S.Index->Slot);
  return It == Summary.HostUses.end() ? std::nullopt
                                      : std::optional(It->second);
}

const Selections::Taint *Selections::origin(llvm::ArrayRef<std::string> Slots,
                                            Seed What) const {
  for (const std::string &Slot : Slots)
    if (const auto It = Tainted.find({What, Slot}); It != Tainted.end())
      return &It->second;
  return nullptr;
}

const Selections::Taint *Selections::taintOf(const Selection &S,
                                             Seed What) const {
  // A wrapper's callers are selections too, and the one at fault is among them.
  StringRef Rest = S.Index->Path;
  if (parameterOf(Rest) && Rest.empty() && S.Index->Kind.empty())
    return nullptr;
  return origin(S.Index->Sources, What);
}

std::optional<Place> Selections::origin(const Selection &S, Seed What) const {
  const Taint *Own = taintOf(S, What);
  if (!Own || llvm::any_of(All, [&](const Selection &Other) {
        const Taint *Theirs = taintOf(Other, What);
        return Theirs && Theirs->From == Own->From &&
               std::tie(Theirs->Order, Other.At->Where) <
                   std::tie(Own->Order, S.At->Where);
      }))
    return std::nullopt;
  return Own->From;
}

bool Selections::checksRanksAgainstDevices() const {
  return llvm::any_of(
      Summary.Comparisons, [&](const DeviceSummary::Comparison &C) {
        const auto Checks = [&](llvm::ArrayRef<std::string> Count,
                                llvm::ArrayRef<std::string> Other) {
          return origin(Count, Seed::DeviceCount) &&
                 (origin(Other, Seed::Rank) || origin(Other, Seed::RankCount));
        };
        return Checks(C.Left, C.Right) || Checks(C.Right, C.Left);
      });
}

} // namespace everyflag
