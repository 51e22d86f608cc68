#include "model/device/CallGraph.h"
#include "model/device/RoutineFlow.h"
#include "model/device/Vocabulary.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace everyflag {

struct CallGraph::Meaning {
  Reliance Needs = Reliance::None;
  bool Selects = false, IsGuard = false, Asks = false;
  /// Whether it is a vendor's call that takes a stream.
  bool Queues = false;
};

CallGraph::CallGraph(Sources &Project, NameIndex &Names,
                     llvm::function_ref<bool(const SourceFile &)> Wanted)
    : Code(Project, Names, Wanted), Events(Code.all().size()) {
  findSelectors();
  llvm::DenseMap<Name, Meaning> Meanings;
  for (const Routine &Each : Code.all())
    readEvents(Each, Meanings);
  spreadChoices();
  spreadWork();
}

static bool isVendorWork(Name Word) {
  return roleOf(Word->getName()).Does > Role::AskCount;
}

/// Whether the class of \p Constructor has a member that is one of \p Types.
static bool holdsAny(const Routine &Constructor,
                     const llvm::DenseSet<Name> &Types) {
  return llvm::any_of(
      Constructor.Shape->Declarations, [&](const Declaration &D) {
        return D.In == Scope::Class && D.Owner == Constructor.name() &&
               Types.contains(D.Type);
      });
}

bool CallGraph::callsWork(const Routine &Function) {
  return Code.mentions(Function, [&](Name Word) {
    return !Selectors.contains(Word) &&
           llvm::any_of(Code.named(Word), [&](const Routine *Callee) {
             return Code.mentions(*Callee, isVendorWork);
           });
  });
}

std::vector<const Routine *>
CallGraph::wrappersOfSelectors(uint32_t MaxTokens) {
  std::vector<const Routine *> Result;
  for (const Routine &Each : Code.all())
    if (Each.Extent.End - Each.Close <= MaxTokens && !isSelector(Each) &&
        Code.mentions(Each,
                      [&](Name Word) {
                        return Selectors.contains(Word) &&
                               !Guards.contains(Word);
                      }) &&
        !Code.mentions(Each, isVendorWork))
      Result.push_back(&Each);
  return Result;
}

void CallGraph::findSelectors() {
  // Part of the analysis: how long a wrapper can be, and how deep they nest.
  constexpr uint32_t MaxTokens = 200, Rounds = 3;
  for (const char *Word : {"cudaSetDevice", "hipSetDevice"})
    if (const Name Known = Code.Project.Words.find(Word))
      Selectors.insert(Known);
  llvm::DenseSet<Name> Restoring;
  for (uint32_t Round = 0; Round < Rounds; ++Round) {
    llvm::MapVector<Name, std::vector<const Routine *>> Wrappers;
    for (const Routine *Each : wrappersOfSelectors(MaxTokens >> Round))
      if (Each->isDestructor())
        Restoring.insert(Each->name());
      // Past the first level, a short function often has a job of its own.
      else if (Round == 0 || Each->isConstructor() ||
               sideOf(Each->name()->getName()) == Side::Device)
        Wrappers[Each->name()].push_back(Each);
    for (const auto &[Word, Found] : Wrappers) {
      const Routine &First = *Found.front();
      const bool IsGuard =
          First.isConstructor() &&
          (Restoring.contains(Word) || holdsAny(First, Restoring));
      if (IsGuard)
        Guards.insert(Word);
      // A name counts only if a good part of its functions select.
      if (IsGuard ||
          (!First.isConstructor() && !looksLikeMacro(Word) &&
           3 * Found.size() >= Code.named(Word).size() &&
           (namesDeviceSetter(Word->getName()) || !callsWork(First))))
        Selectors.insert(Word);
    }
  }
  for (const Name Word : Restoring)
    if (namesDeviceGuard(Word->getName()))
      Guards.insert(Word);
}

CallGraph::Meaning CallGraph::meaningOf(Name Word) {
  const auto Plain = [&](Name Each) {
    const StringRef Text = Each->getName();
    Meaning Result{Text == "<<" ? Reliance::Launch : relianceOf(Text)};
    // What an absent header declares is taken at its word.
    Result.IsGuard = Guards.contains(Each) ||
                     (!Selectors.contains(Each) && namesDeviceGuard(Text));
    Result.Selects = Result.IsGuard || Selectors.contains(Each) ||
                     (namesDeviceSetter(Text) && Code.named(Each).empty());
    const Role Does = roleOf(Text).Does;
    Result.Asks = Does == Role::AskCurrent;
    Result.Queues = Does == Role::Work || Does == Role::Record;
    return Result;
  };
  Meaning Result = Plain(Word);
  const llvm::ArrayRef<Name> Expansion = Code.expansionOf(Word);
  // A macro that checks errors may synchronise, or name the device, as well.
  const bool IsAlias = Expansion.size() <= 2;
  for (const Name Each : Expansion) {
    const Meaning Inner = Plain(Each);
    if (IsAlias || Inner.Needs == Reliance::Launch)
      Result.Needs = std::max(Result.Needs, Inner.Needs);
    Result.Selects |= Inner.Selects;
    Result.IsGuard |= Inner.IsGuard;
    Result.Asks |= IsAlias && Inner.Asks;
    Result.Queues |= IsAlias && Inner.Queues;
  }
  return Result;
}

/// The libraries' types have the prefixes of their functions.
static bool isCall(const Routine &In, uint32_t Position) {
  if (roleOf(In.at(Position).text()).Does == Role::UseHandle)
    return In.at(Position + 1).is(tok::l_paren) &&
           llvm::any_of(llvm::seq(Position, In.closer(Position + 1)),
                        [&](uint32_t P) { return In.at(P).is(tok::comma); });
  return In.at(Position + 1).is(tok::l_paren, tok::less) ||
         looksLikeMacro(In.at(Position).Word);
}

/// Whether the call at \p Position is given the default stream. If it records
/// an event of its own in its caller's stream, that may be the default one too.
static bool usesDefaultStream(const Routine &In, uint32_t Position) {
  const uint32_t Close = In.closer(Position + 1);
  const StringRef Call = In.at(Position).text(), Last = In.at(Close - 1).text();
  if (!In.at(Close - 2).is(tok::comma, tok::l_paren))
    return false;
  if (roleOf(Call).Does == Role::Record) {
    const Declaration *Stream = In.variableAt(Close - 1);
    return In.Extent.Class && !In.variableAt(Position + 2) &&
           (Last == "0" || Close == Position + 3 ||
            (Stream && Stream->Position < In.Close));
  }
  return (Call.ends_with("Async") || Call.ends_with("StreamSynchronize")) &&
         (Last == "0" || Last.ends_with("StreamLegacy"));
}

/// Whether \p Choice is for the work in one branch only, as when something is
/// made on its first use.
static bool isInBranch(const Routine &In, const DeviceEvents &Events,
                       const DeviceChoice &Choice) {
  for (uint32_t P = In.Close; P < Choice.Position; ++P) {
    const uint32_t Body = In.closer(P + 1) + 1;
    if (In.at(P).is(tok::kw_if) && Body < Choice.Position &&
        llvm::any_of(
            Events.Work,
            [&](const DeviceWork &Work) {
              return Choice.Position < Work.Position &&
                     Work.Position < In.closer(Body);
            }))
      return true;
  }
  return false;
}

void CallGraph::readEvents(const Routine &Function,
                           llvm::DenseMap<Name, Meaning> &Meanings) {
  if (Function.isMarked("__global__"))
    return;
  DeviceEvents &Out = events(Function);
  std::vector<uint32_t> Blocks{Function.Extent.End};
  for (uint32_t P = Function.Close + 1; P + 1 < Function.Extent.End; ++P) {
    const Token &T = Function.at(P);
    while (Blocks.back() < P)
      Blocks.pop_back();
    if (T.is(tok::l_brace))
      Blocks.push_back(Function.closer(P));
    if (opensLaunch(T)) {
      uint32_t Start = P;
      while (Start > Function.Close + 1 && !Function.at(Start).StartsLine)
        --Start;
      Out.Work.push_back(
          {Function.at(P - 1).is(tok::identifier) ? P - 1 : Start,
           Reliance::Launch});
    }
    if (!T.is(tok::identifier) || Function.Shape->Declares.test(P))
      continue;
    const auto [It, New] = Meanings.try_emplace(T.Word);
    if (New)
      It->second = meaningOf(T.Word);
    const Meaning Is = It->second;
    Out.Asks |= Is.Asks;
    if (Is.Selects) {
      // As in `Guard on(id)` and `optional<Guard> on(id)`.
      uint32_t Open = P + 1;
      Open += Function.at(Open).is(tok::greater);
      Open += Function.at(Open).is(tok::identifier);
      const bool HasArguments =
          Function.at(Open).is(tok::l_paren, tok::l_brace);
      Out.Choices.push_back(
          {P, Open, HasArguments ? Function.closer(Open) : Open,
           Is.IsGuard ? Blocks.back() : Function.Extent.End, Is.IsGuard});
      // Such a guard only saves the device, unless it is given one later.
      if (Function.at(Open).is(tok::semi) && Guards.contains(T.Word))
        Out.Choices.pop_back();
    } else if (Is.Needs != Reliance::None && isCall(Function, P)) {
      Out.Work.push_back({P, Is.Needs});
    } else if (Is.Queues && usesDefaultStream(Function, P)) {
      Out.Work.push_back({P, Reliance::Order});
    }
  }
  // What a loop leaves selected is just the last of its devices.
  for (DeviceChoice &Choice : Out.Choices)
    for (const CountedLoop &Loop : loopsOf(Function))
      if (Loop.contains(Choice.Position) &&
          inputsOf(Function, Choice.Open, Choice.Close)
              .Variables.contains(Loop.Counter))
        Choice.Until = std::min(Choice.Until, Loop.End);
}

void CallGraph::spreadChoices() {
  std::vector<const Routine *> Leaving;
  for (const Routine &Each : Code.all()) {
    const DeviceEvents &Own = eventsOf(Each);
    const auto Lasting =
        llvm::count_if(Own.Choices, [&](const DeviceChoice &C) {
          return !C.IsGuard && !isInBranch(Each, Own, C);
        });
    if (Lasting == 0 || (Own.Asks && Lasting > 1) || isSelector(Each))
      continue;
    Leaving.push_back(&Each);
    if (Each.Extent.Class && namesSetUp(Each.name()->getName()))
      Settled.insert(Each.Extent.Class);
  }
  llvm::DenseSet<const Routine *> Seen(llvm::from_range, Leaving);
  for (size_t Next = 0; Next < Leaving.size(); ++Next)
    for (const Caller &Site : Code.callersOf(*Leaving[Next])) {
      if (!Site.IsCall)
        continue;
      const uint32_t P = Site.Position;
      events(*Site.In).Choices.push_back(
          {P, P, P, Site.In->Extent.End, false, true});
      if (Site.IsSure && Seen.insert(Site.In).second)
        Leaving.push_back(Site.In);
    }
}

void CallGraph::spreadWork() {
  for (const Reliance Level :
       {Reliance::Launch, Reliance::Device, Reliance::Order}) {
    const auto HasLevel = [&](const Routine &Function) {
      return llvm::any_of(eventsOf(Function).Work, [&](const DeviceWork &W) {
        return W.Needs == Level && !isSelectedAt(Function, W.Position);
      });
    };
    llvm::SetVector<const Routine *> Working;
    for (const Routine &Each : Code.all())
      if (HasLevel(Each))
        Working.insert(&Each);
    for (size_t Next = 0; Next < Working.size(); ++Next)
      for (const Caller &Site : Code.callersOf(*Working[Next])) {
        if (!Site.IsCall || !Site.IsSure)
          continue;
        events(*Site.In).Work.push_back({Site.Position, Level, Working[Next]});
        if (!isSelectedAt(*Site.In, Site.Position))
          Working.insert(Site.In);
      }
  }
  for (DeviceEvents &Each : Events)
    std::ranges::stable_sort(Each.Work, {}, &DeviceWork::Position);
}

bool CallGraph::isSelectedAt(const Routine &Function, uint32_t Position) const {
  return llvm::any_of(eventsOf(Function).Choices, [&](const DeviceChoice &C) {
    return (C.Position < Position ||
            (C.Position == Position && !C.IsSideEffect)) &&
           Position < C.Until;
  });
}

const DeviceWork *CallGraph::unselectedWork(const Routine &Function,
                                            Reliance Least) const {
  for (const DeviceWork &Each : eventsOf(Function).Work)
    if (Each.Needs >= Least && !isSelectedAt(Function, Each.Position))
      return &Each;
  return nullptr;
}

Place CallGraph::originOf(const Routine &Function,
                          const DeviceWork &Work) const {
  llvm::DenseSet<const Routine *> Seen;
  const Routine *In = &Function;
  const DeviceWork *At = &Work;
  while (At->Callee && Seen.insert(At->Callee).second) {
    In = At->Callee;
    At = unselectedWork(*In, At->Needs);
  }
  return In->place(At->Position);
}

/// The name of the function that \p Site is an argument of, or null.
static Name receiverOf(const Caller &Site) {
  for (uint32_t P = Site.Position; Site.In && P > Site.In->Close; --P)
    if (Site.In->at(P).is(tok::l_paren) && Site.In->closer(P) > Site.Position)
      return Site.In->at(P - 1).Word;
  return nullptr;
}

bool CallGraph::isSelectedFor(const Caller &Site) {
  if (!Site.IsCall)
    return llvm::any_of(Code.named(receiverOf(Site)), [&](const Routine *Each) {
      return !eventsOf(*Each).Choices.empty();
    });
  return isSelectedAt(*Site.In, Site.Position) ||
         Settled.contains(Site.In->Extent.Class) || isSelectedFor(*Site.In);
}

bool CallGraph::isSelectedFor(const Routine &Function) {
  // Part of the analysis: a device is taken to be selected further up than
  // this many callers.
  constexpr unsigned MaxDepth = 32;
  // A call from within a cycle adds no way in.
  if (const auto [It, New] = SelectedFor.try_emplace(&Function, true);
      !New || Depth == MaxDepth)
    return It->second;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  bool Any = false, Every = true;
  for (const Caller &Site : Code.callersOf(Function))
    if (Every && (!Site.In || !Site.In->IsClient || Function.IsClient)) {
      Any = true;
      Every = isSelectedFor(Site);
    }
  return SelectedFor[&Function] = Any && Every;
}

/// Whether \p Site is in the arguments of a call that starts a thread, or in
/// the block that a child runs after a fork.
static bool startsApart(const Caller &Site) {
  const Routine &In = *Site.In;
  for (uint32_t P = In.Close; P < Site.Position; ++P) {
    const StringRef Word = In.at(P).text();
    const bool Spawns = llvm::is_contained(
        {"thread", "jthread", "async", "pthread_create"}, Word);
    const uint32_t Open = P + 1 + In.at(P + 1).is(tok::identifier);
    if (Spawns && Site.Position < In.closer(Open))
      return true;
    if (Word != "fork" || !In.at(P + 1).is(tok::l_paren))
      continue;
    // The child is what ends in an exit, before its block does.
    for (uint32_t Next = Site.Position;
         Next < In.Extent.End && !In.at(Next).is(tok::r_brace);
         Next = In.closer(Next) + 1)
      if (In.at(Next).text().ends_with_insensitive("exit"))
        return true;
    if (In.at(Site.Position - 2).text().ends_with_insensitive("exit"))
      return true;
  }
  return false;
}

bool CallGraph::runsApart(const Routine &Function, unsigned Level) {
  // Part of the analysis: how many calls may lie between it and the start.
  constexpr unsigned MaxLevel = 3;
  const llvm::ArrayRef<Caller> Sites = Code.callersOf(Function);
  return !Sites.empty() && llvm::all_of(Sites, [&](const Caller &Site) {
    return Site.In && (startsApart(Site) || (Site.IsCall && Level < MaxLevel &&
                                             runsApart(*Site.In, Level + 1)));
  });
}

/// Whether a test before \p Site has a name such as `isGpu` or `MEM_CPU`.
static bool followsKindTest(const Caller &Site) {
  const Routine &In = *Site.In;
  for (uint32_t P = In.Close; P < Site.Position; ++P) {
    const Token &T = In.at(P);
    uint32_t End = P;
    if (T.is(tok::kw_case))
      while (End < Site.Position && !In.at(End).is(tok::colon))
        ++End;
    else if (T.is(tok::kw_if) ||
             (T.is(tok::identifier) && namesAssertion(T.text()) &&
              roleOf(In.at(P + 2).text()).Does == Role::None))
      End = In.closer(P + 1 + In.at(P + 1).is(tok::kw_constexpr));
    for (uint32_t Q = P + 1; Q < std::min(End, Site.Position); ++Q)
      if (In.at(Q).is(tok::identifier) &&
          sideOf(In.at(Q).text()) != Side::Neither)
        return true;
  }
  return false;
}

bool CallGraph::isCalledAfterKindTest(const Routine &Function, unsigned Level) {
  // Part of the analysis: how many calls may lie between it and the test.
  constexpr unsigned MaxLevel = 2;
  const llvm::ArrayRef<Caller> Sites = Code.callersOf(Function);
  return !Sites.empty() && llvm::all_of(Sites, [&](const Caller &Site) {
    return Site.In &&
           (followsKindTest(Site) ||
            sideOf(Site.In->name()->getName()) == Side::Device ||
            (Level < MaxLevel && isCalledAfterKindTest(*Site.In, Level + 1)));
  });
}

} // namespace everyflag
