#include "model/device/Replay.h"
#include "model/support/Invariant.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::ArrayRef;
using llvm::SaveAndRestore;

namespace everyflag {

static void
forEachFunctionIn(const ScriptExpression &T,
                  llvm::function_ref<void(const std::string &)> Visit) {
  if (T.Is == ScriptExpression::Function)
    Visit(T.Text);
  for (const ScriptExpression &Part : T.Parts)
    forEachFunctionIn(Part, Visit);
}

/// Marks the steps that neither reach a vendor's call nor leave their block.
static bool markComputations(std::vector<Step> &Steps,
                             llvm::function_ref<bool(const Step &)> Matters) {
  bool All = true;
  for (Step &S : Steps) {
    const bool Body = markComputations(S.Body, Matters),
               Otherwise = markComputations(S.Otherwise, Matters);
    All &= S.OnlyComputes =
        Body && Otherwise && S.Is <= Step::Scope && !Matters(S);
  }
  return All;
}

void Program::link() {
  std::multimap<std::string, std::string> Callers;
  std::vector<std::string> Direct, Selectors;
  const auto IsDirect = [&](const Step &S) {
    const bool IsUnseen =
        S.Is == Step::Call && !S.IsHarmless && !ByKey.contains(S.Callee);
    return S.Api.Does > Role::Neutral ||
           (IsUnseen &&
            (MaySelect.contains(S.Name) || MayCount.contains(S.Name) ||
             Launchers.contains(S.Name)));
  };
  for (const auto &[Key, Variants] : ByKey)
    for (const Script &Each : Variants)
      forEachStep(Each.Body, [&](const Step &S) {
        const auto Add = [&](const std::string &Callee) {
          Callers.emplace(Callee, Key);
        };
        Add(S.Is == Step::Create ? S.Name : S.Callee);
        Called.insert(S.Is == Step::Create ? S.Name : S.Callee);
        for (const ScriptExpression &T : S.Operands)
          forEachFunctionIn(T, Add);

        if (IsDirect(S))
          Direct.push_back(Key);
        if (S.Api.Does == Role::Select) {
          MaySelect.insert(Each.Name);
          Selectors.push_back(Key);
        }
      });
  const auto WithCallers = [&](std::vector<std::string> Work) {
    llvm::StringSet<> Result;
    while (!Work.empty()) {
      const std::string Key = Work.back();
      Work.pop_back();
      if (Result.insert(Key).second)
        for (const auto &Entry : llvm::make_range(Callers.equal_range(Key)))
          Work.push_back(Entry.second);
    }
    return Result;
  };
  Relevant = WithCallers(Direct);
  Selecting = WithCallers(Selectors);
  for (auto &[Key, Variants] : ByKey)
    for (Script &Each : Variants)
      markComputations(Each.Body, [&](const Step &S) {
        // A closure, or what an object's end runs, is known only on a path.
        return IsDirect(S) || Relevant.contains(S.Callee) ||
               S.Name == "operator()" ||
               (S.Is == Step::Create && Relevant.contains(S.Name));
      });
}

void Program::forEachRelevant(
    llvm::function_ref<void(const Script &)> Visit) const {
  for (const auto &[Key, Variants] : ByKey)
    if (Relevant.contains(Key))
      llvm::for_each(Variants, Visit);
}

void Program::forEachSelecting(
    llvm::function_ref<void(const Script &)> Visit) const {
  forEachRelevant([&](const Script &Function) {
    if (Selecting.contains(Function.Key))
      Visit(Function);
  });
}

namespace {

using PathSet = std::vector<Path>;

class Replayer {
public:
  // These three are part of the analysis, and no limits: what lies beyond them
  // is taken as unknown, and the replay goes on.
  /// How many nested calls are followed.
  static constexpr size_t MaxDepth = 10;
  /// The steps of a function that is followed only for its result.
  static constexpr size_t MaxSmallSize = 24;
  /// A loop with a known count runs this often at most.
  static constexpr int64_t MaxUnrolled = 4;

  Replayer(const Program &Code, SymbolTable &All, ReplayObserver &Observer)
      : Code(Code), All(All), Observer(Observer) {}

  std::optional<Limit> Reached;

  PathSet body(const Script &Function, Path Start) {
    Stack.push_back(&Function);
    PathSet Ends = run(Function.Body, only(std::move(Start)));
    Stack.pop_back();
    llvm::erase_if(Ends, [](const Path &P) { return P.State == Path::Jumped; });
    return Ends;
  }

private:
  /// Paths that agree on the device become one.
  void merge(PathSet &Set) {
    PathSet Kept;
    for (Path &P : Set) {
      const auto Twin = llvm::find_if(Kept, [&](const Path &K) {
        return K.State == P.State && K.Device == P.Device &&
               K.SelectedBy == P.SelectedBy && K.Used == P.Used &&
               (K.Known.Devices > 1) == (P.Known.Devices > 1) &&
               (K.ResultOrLabel == P.ResultOrLabel ||
                (K.State == Path::Returned &&
                 !(numberOf(K.ResultOrLabel) && numberOf(P.ResultOrLabel))));
      });
      if (Twin != Kept.end()) {
        Twin->Known.join(P.Known);
        Twin->IsDeviceCertain &= P.IsDeviceCertain;
        if (Twin->HasFailed && !P.HasFailed) {
          Twin->HasFailed = false;
          Twin->LeftAt = P.LeftAt;
        }
        Twin->UsedAny |= P.UsedAny;
        if (Twin->ResultOrLabel != P.ResultOrLabel &&
            !All.Resources.contains(Twin->ResultOrLabel))
          Twin->ResultOrLabel = All.Resources.contains(P.ResultOrLabel)
                                    ? P.ResultOrLabel
                                    : All.fresh();
      } else if (Kept.size() < MaxPaths) {
        Kept.push_back(std::move(P));
      } else {
        Reached = Reached.value_or(Limit::ReplayPaths);
      }
    }
    Set = std::move(Kept);
  }

  PathSet run(ArrayRef<Step> Steps, PathSet Set) {
    for (const Step &S : Steps) {
      const SaveAndRestore Leading(Outer, Stack.size() == 1 ? &S : Outer);
      const SaveAndRestore Making(
          Member, S.Member.Line && !Member.Line ? S.Member : Member);
      PathSet Next;
      for (Path &P : Set) {
        if (S.Is == Step::Label && P.State == Path::Jumped &&
            P.ResultOrLabel == S.Name)
          resume(P);
        if (++Taken > MaxSteps)
          Reached = Reached.value_or(Limit::ReplaySteps);
        if (P.State != Path::Running)
          Next.push_back(std::move(P));
        else if (Taken <= MaxSteps)
          llvm::move(step(S, std::move(P)), std::back_inserter(Next));
      }
      Set = std::move(Next);
      if (Set.size() > 1)
        merge(Set);
    }
    return Set;
  }

  static void resume(Path &P) {
    P.State = Path::Running;
    P.ResultOrLabel.clear();
  }

  static PathSet only(Path P) {
    PathSet Result;
    Result.push_back(std::move(P));
    return Result;
  }

  PathSet step(const Step &S, Path P) {
    EVERYFLAG_INVARIANT(P.State == Path::Running,
                        "a path that has left its block takes no step");
    PathValues &Known = P.Known;
    P.HasFailed |= S.IsFailure;
    switch (S.Is) {
    case Step::Assign: {
      const Symbolic Value = Known.of(S.Operands[1]);
      Known.store(Known.addressOf(S.Operands[0]), Value);
      break;
    }
    case Step::Append:
      Known.append(Known.settle(Known.of(S.Operands[0])),
                   Known.of(S.Operands[1]), Loop);
      break;
    case Step::Create: {
      const Symbolic Object = All.fresh('o');
      Known.store(Known.addressOf(S.Operands[0]), Object);
      if (const Script *End = Code.find(S.Name))
        Destructors[Object] = End;

      break;
    }
    case Step::Call:
      return call(S, std::move(P));
    case Step::Branch:
      return branch(S, std::move(P));
    case Step::Loop:
      return loop(S, std::move(P));
    case Step::Scope:
      return scope(S, std::move(P));
    case Step::Return:
      P.ResultOrLabel = Known.of(S.Operands[0]);
      P.LeftAt = S.Where;
      P.State = Path::Returned;
      break;
    case Step::Break:
    case Step::Continue:
      P.State = S.Is == Step::Break ? Path::Broke : Path::Continued;
      break;
    case Step::Goto:
      P.ResultOrLabel = S.Name;
      P.State = Path::Jumped;
      break;
    case Step::Stop:
      return {};
    case Step::Label:
      break;
    }
    return only(std::move(P));
  }

  /// Takes the effects of \p S as possible, which costs less than a fork.
  PathSet assumeMayRun(const Step &S, Path P) {
    forEachStep(S, [&](const Step &Inner) {
      if (Inner.Is == Step::Assign)
        P.Known.mayStore(P.Known.addressOf(Inner.Operands[0]),
                         P.Known.of(Inner.Operands[1]));
      else if (Inner.Is == Step::Append)
        P.Known.append(P.Known.settle(P.Known.of(Inner.Operands[0])),
                       All.fresh(), All.freshLoop());
      else if (Inner.Is == Step::Create)
        P.Known.store(P.Known.addressOf(Inner.Operands[0]), All.fresh());
      else if (Inner.Is == Step::Call)
        P.Known.store(P.Known.addressOf(Inner.Operands[0]),
                      callUnseen(Inner, All.fresh(), {}, P));
    });
    return only(std::move(P));
  }

  PathSet branch(const Step &S, Path P) {
    const Symbolic Test = P.Known.of(S.Operands[0]);
    if (const auto Constant = numberOf(Test))
      return run(*Constant ? S.Body : S.Otherwise, only(std::move(P)));
    // What only computes may as well run, which keeps its result known.
    if (S.OnlyComputes && !S.Name.empty())
      return run(S.Body.empty() ? S.Otherwise : S.Body, only(std::move(P)));
    // A later test may repeat this one, and a test of the count is a check.
    if (S.OnlyComputes && !llvm::StringRef(Test).contains(DeviceCount) &&
        !llvm::StringRef(Test).contains(EntryDevice))
      return assumeMayRun(S, std::move(P));
    PathSet Result;
    Path Other = P;
    if (P.Known.assume(S.Operands[0], true))
      Result = run(S.Body, only(std::move(P)));
    if (Other.Known.assume(S.Operands[0], false))
      llvm::move(run(S.Otherwise, only(std::move(Other))),
                 std::back_inserter(Result));
    return Result;
  }

  /// A loop of unknown count runs once, for any value of its counter.
  PathSet loop(const Step &S, Path P) {
    const Symbolic Bound = P.Known.of(S.Operands[2]);
    const auto First = numberOf(P.Known.of(S.Operands[1])),
               End = numberOf(Bound);
    const bool Unrolled = First && End;
    const Place *Origin = All.originOf(Bound);
    const SaveAndRestore Inside(Loop, Unrolled ? Loop : All.freshLoop());
    // A later iteration starts with what this one leaves.
    P.IsDeviceCertain &= Unrolled;
    PathSet Set = only(std::move(P));
    for (int64_t Round = 0;
         Round < (Unrolled ? std::min(*End - *First, MaxUnrolled) : 1);
         ++Round) {
      for (Path &Each : Set)
        if (Each.State == Path::Running &&
            S.Operands[0].Is != ScriptExpression::Unknown)
          Each.Known.store(
              Each.Known.addressOf(S.Operands[0]),
              Unrolled ? All.number(*First + Round, Origin ? *Origin : Place())
                       : Loop);
      Set = run(S.Body, std::move(Set));
      for (Path &Each : Set)
        if (Each.State == Path::Continued)
          resume(Each);
    }
    for (Path &Each : Set) {
      if (Each.State == Path::Broke)
        resume(Each);
      if (!Unrolled)
        escape(Each);
    }
    return Set;
  }

  PathSet destroy(const Symbolic &Object, PathSet Set, unsigned Depth) {
    if (const auto It = Destructors.find(Object); It != Destructors.end()) {
      PathSet Next;
      for (Path &P : Set)
        llvm::move(follow(*It->second, Object, {}, std::move(P)),
                   std::back_inserter(Next));
      Set = std::move(Next);
    }
    if (Depth > 0 && !Set.empty())
      for (const auto &[Field, Held] : Set.front().Known.fieldsOf(Object))
        if (Held[0] == 'o' && Field[0] == '.')
          Set = destroy(Held, std::move(Set), Depth - 1);
    return Set;
  }

  PathSet scope(const Step &S, Path Start) {
    PathSet Result;
    for (Path &P : run(S.Body, only(std::move(Start)))) {
      const auto Leaving = std::tuple(std::exchange(P.State, Path::Running),
                                      P.ResultOrLabel, P.LeftAt);
      const Symbolic Object = P.Known.of(S.Operands[0]);
      const SaveAndRestore Leading(Outer, Stack.size() == 1 ? &S : Outer);
      for (Path &After : Object[0] == 'o' && Object != P.ResultOrLabel
                             ? destroy(Object, only(std::move(P)), 2)
                             : only(std::move(P))) {
        std::tie(After.State, After.ResultOrLabel, After.LeftAt) = Leaving;
        Result.push_back(std::move(After));
      }
    }
    return Result;
  }

  void escape(Path &P) {
    Observer.escape(P);
    P.Used = true;
  }

  /// The result is left in ResultOrLabel.
  PathSet follow(const Script &Callee, const Symbolic &Receiver,
                 ArrayRef<Symbolic> Arguments, Path P) {
    if (Stack.size() >= MaxDepth || llvm::is_contained(Stack, &Callee)) {
      P.ResultOrLabel = All.fresh();
      escape(P);
      return only(std::move(P));
    }
    Observer.enter(P, Callee);
    for (const auto [Index, Parameter] : llvm::enumerate(Callee.Parameters))
      P.Known.store(All.intern('v', Parameter),
                    Index < Arguments.size() ? Arguments[Index] : All.fresh());
    const Symbolic This = std::exchange(P.Known.This, Receiver);
    PathSet Ends = body(Callee, std::move(P));
    for (Path &End : Ends) {
      End.Known.This = This;
      for (const std::string &Local : Callee.Locals)
        End.Known.drop(Local);
      End.State = Path::Running;
      End.ResultOrLabel =
          End.ResultOrLabel.empty() ? All.fresh() : End.ResultOrLabel;
    }
    return Ends;
  }

  void spawn(const Step &S, ArrayRef<Symbolic> Arguments, Path P) {
    const auto Closure = All.Closures.find(P.Known.settle(Arguments.front()));
    const Script *Start = Closure == All.Closures.end()
                              ? nullptr
                              : Code.find(Closure->second.first);
    if (!Start)
      return;
    Symbolic Receiver = Closure->second.second;
    Arguments = Arguments.drop_front();
    if (Start->Is == Script::Plain && !Start->Class.empty() &&
        Arguments.size() > Start->Parameters.size())
      Receiver = P.Known.settle(Arguments.consume_front());
    P.SpawnDevice = std::exchange(P.Device, ThreadDevice.str());
    P.Spawn = &S;
    P.FirstWork = P.SelectedBy = nullptr;
    P.IsDeviceCertain = false;
    follow(*Start, Receiver, Arguments, std::move(P));
  }

  void callVendor(const Step &S, ArrayRef<Symbolic> Arguments, Path &P) {
    EVERYFLAG_INVARIANT(Outer && !Arguments.empty(),
                        "a vendor's call has an outer step, and at least a "
                        "stand-in for an argument");
    const ApiRole Api = S.Api;
    const Position Here{S, *Outer, *Stack.back(), Member};
    if (Api.Does == Role::Select) {
      Observer.select(P, Here, Arguments[0]);
      P.Device = Arguments[0];
      P.SelectedBy = Outer;
      P.OnlySelected = P.IsDeviceCertain = true;
      P.Used = false;
      return;
    }
    Observer.work(P, Here, Arguments);
    if (Api.Does == Role::AskCurrent || Api.Does == Role::AskCount)
      P.Known.store(Arguments[0],
                    Api.Does == Role::AskCount ? DeviceCount.str() : P.Device);
    else if (Api.Does == Role::Make)
      P.Known.store(
          Arguments[0],
          All.Resources
              .emplace(
                  All.fresh('r'),
                  MadeResource{Api.Makes, P.Device, S.Where, Outer->Where,
                               P.SelectedBy ? P.SelectedBy->Where : Place(),
                               Member})
              .first->first);
    else if (Api.Does != Role::Launch)
      forget(S, P);
    if (S.Name.find("CanAccessPeer") != std::string::npos)
      P.Known.Devices = INT32_MAX;
    if (Api.Does == Role::Neutral || Api.Does == Role::AskCount)
      return;
    P.Used = true;
    // Freeing nothing only starts the device.
    if (Api.Does == Role::AskCurrent ||
        (S.Name.ends_with("Free") && numberOf(Arguments[0])))
      return;
    P.UsedAny |= P.SelectedBy != nullptr;
    P.OnlySelected &= P.SelectedBy != Outer;
  }

  /// A call may write through what it is given.
  void forget(const Step &S, Path &P) {
    for (const ScriptExpression &Argument : llvm::drop_begin(S.Operands, 2))
      if (Argument.Is == ScriptExpression::Address)
        if (const Symbolic Address = P.Known.of(Argument),
            Old = P.Known.load(Address);
            Old[0] != 'o' && Old[0] != 'r' &&
            !(S.IsHarmless && S.Name.starts_with("operator")))
          P.Known.store(Address,
                        All.fresh(S.Name.starts_with("MPI_") ? 'i' : '?'));
  }

  Symbolic callUnseen(const Step &S, const Symbolic &Receiver,
                      ArrayRef<Symbolic> Arguments, Path &P) {
    Symbolic Result = All.fresh(
        S.IsHarmless && S.Operands[1].Is == ScriptExpression::Unknown &&
                !llvm::is_contained(Arguments, P.Device)
            ? 'i'
            : '?');
    // As a test framework's REQUIRE(count >= 2) does.
    if (Code.MayCount.contains(S.Name) ||
        (!S.IsHarmless && llvm::any_of(Arguments, [](llvm::StringRef A) {
          return A.contains(DeviceCount);
        })))
      P.Known.Devices = INT32_MAX;
    if (llvm::is_contained(Arguments, DeviceCount) &&
        (S.Name == "min" || S.Name == "max"))
      return "(" + DeviceCount.str() + Result + ")";
    if (Arguments.empty() && !S.Name.empty() && Receiver.size() < 80 &&
        !isOpaque(Receiver))
      Result = Receiver + "." + All.intern('f', S.Name + "()") + "?";
    forget(S, P);
    if (S.IsHarmless)
      return Result;
    if (const auto It = Code.Launchers.find(S.Name);
        It != Code.Launchers.end() && It->second < Arguments.size()) {
      Step Launch = S;
      Launch.Api.Does = Role::Launch;
      callVendor(Invented.emplace_back(std::move(Launch)),
                 Arguments[It->second], P);
    } else if (Code.MaySelect.contains(S.Name)) {
      P.Device = All.fresh();
      P.OnlySelected = false;
    }
    if (const Script *Seen = Code.find(S.Callee);
        !Seen || Code.Relevant.contains(S.Callee) ||
        Seen->Size > MaxSmallSize) {
      escape(P);
      P.IsDeviceCertain = false;
    }
    return Result;
  }

  PathSet call(const Step &S, Path P) {
    Symbolic Receiver = P.Known.settle(P.Known.of(S.Operands[1]));
    std::vector<Symbolic> Arguments;
    for (const ScriptExpression &Argument : llvm::drop_begin(S.Operands, 2))
      Arguments.push_back(P.Known.of(Argument));
    const Script *Callee = Code.find(S.Callee);
    if (const auto It = All.Closures.find(Receiver);
        It != All.Closures.end() && S.Callee.empty()) {
      Callee = Code.find(It->second.first);
      Receiver = It->second.second;
    }
    PathSet Ends;
    if (Callee &&
        (Code.Relevant.contains(Callee->Key) || Callee->Size <= MaxSmallSize)) {
      Ends = follow(*Callee, Receiver, Arguments, std::move(P));
    } else {
      // Each of the vendors' calls is taken to succeed.
      if (S.Api.Does != Role::None && Arguments.empty())
        Arguments.push_back(All.fresh());
      if (S.Api.Does == Role::Spawn)
        spawn(S, Arguments, P);
      else if (S.Api.Does != Role::None)
        callVendor(S, Arguments, P);
      P.ResultOrLabel = S.Api.Does == Role::None
                            ? callUnseen(S, Receiver, Arguments, P)
                            : "#0";
      Ends = only(std::move(P));
    }
    for (Path &End : Ends)
      End.Known.store(End.Known.addressOf(S.Operands[0]),
                      std::exchange(End.ResultOrLabel, ""));
    return Ends;
  }

  const Program &Code;
  SymbolTable &All;
  ReplayObserver &Observer;
  std::vector<const Script *> Stack;
  std::map<Symbolic, const Script *> Destructors;
  std::deque<Step> Invented;
  const Step *Outer = nullptr;
  Place Member;
  Symbolic Loop;
  const uint64_t MaxSteps = limit(Limit::ReplaySteps),
                 MaxPaths = limit(Limit::ReplayPaths);
  uint64_t Taken = 0;
};

} // namespace

std::vector<Path> replay(const Program &Code, const Script &Function,
                         SymbolTable &All, ReplayObserver &Observer,
                         StoppedReplays &Stopped) {
  Replayer Player(Code, All, Observer);
  All.Resources.clear();
  All.Closures.clear();
  std::vector<Path> Ends = Player.body(Function, Path(All));
  if (Player.Reached)
    Stopped.try_emplace(&Function, *Player.Reached);
  return Ends;
}

} // namespace everyflag
