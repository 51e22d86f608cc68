#include "model/device/Habits.h"
#include "model/device/Extensions.h"
#include "model/device/RoutineFlow.h"
#include "model/device/Vocabulary.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag {
namespace {

using Family = std::pair<Lapse::Bond, std::string>;

bool isInParallelBlock(const Routine &In, uint32_t Position) {
  return llvm::any_of(In.File->Directives, [&](const Directive &D) {
    if (D.Kind != tok::pp_pragma || D.Operands.size() < 2 ||
        D.Operands[1].text() != "parallel")
      return false;
    const uint32_t Block = In.File->positionAt(D.End);
    return Block < Position && Position < In.closer(Block);
  });
}

/// Where the arguments end that say which device \p Work is for. A copy from a
/// device usually follows a wait, so only its destination does.
uint32_t endOfSubject(const Routine &In, const DeviceWork &Work) {
  if (Work.Needs != Reliance::Order || Work.Callee)
    return In.endOfStatement(Work.Position);
  uint32_t P = Work.Position + 2;
  while (P < In.closer(Work.Position + 1) && !In.at(P).is(tok::comma))
    P = In.closer(P) + 1;
  return P;
}

class HabitFinder {
public:
  explicit HabitFinder(CallGraph &Calls)
      : Calls(Calls), HasTensors(usesTensors(Calls.Code.Project)) {}

  std::vector<Lapse> run() {
    for (const Routine &Each : Calls.Code.all())
      if (!Calls.isSelector(Each))
        learn(Each);
    for (const Routine &Each : Calls.Code.all())
      if (!Calls.eventsOf(Each).Work.empty()) {
        // The ways from Python to a launch are followed one by one; see
        // Extensions.h.
        if (!HasTensors ||
            !(takesTensor(Each) || namesBackwardPass(Each.name()->getName())))
          judge(Each);
        judgeLoops(Each);
      }
    std::vector<Lapse> Result;
    for (auto &[Key, Own] : Families) {
      std::set<const Routine *> Against;
      for (const Lapse &Each : Own.Lapses)
        if (!Each.Excused)
          Against.insert(Each.In);
      for (Lapse &Each : Own.Lapses) {
        if (!Each.Excused && !isHabit(Key.first, Own, Against.size()))
          Each.Excused = Lapse::Excuse::NoHabit;
        Result.push_back(std::move(Each));
      }
    }
    return Result;
  }

private:
  struct Members {
    /// Those that select, each with where it does.
    llvm::MapVector<const Routine *, Place> Keepers;
    std::vector<Lapse> Lapses;
    bool HasGuard = false;
  };

  /// The looser the bond, the more it takes.
  static bool isHabit(Lapse::Bond Shares, const Members &Own, size_t Against) {
    const size_t For = Own.Keepers.size();
    if (Shares == Lapse::File)
      return For >= 4 * Against;
    // What a method selects with no guard stays selected for the others.
    const bool IsLoose =
        Shares == Lapse::Parameter ||
        (Shares == Lapse::Class && !Own.HasGuard && Against > 1);
    // One such method may be the set-up for all the others.
    return For >= (IsLoose ? 2 : 1) * Against &&
           (Shares != Lapse::Class || Own.HasGuard || For > 1);
  }

  /// A test's fixture is often named after the class that it tests.
  static Family classOf(const Routine &In) {
    return {Lapse::Class,
            In.Extent.Class->getName().str() + (In.IsClient ? " client" : "")};
  }

  /// Only the declaration in the class says so.
  bool isStatic(const Routine &In) const {
    return llvm::any_of(
        Calls.Code.Names.declarers(In.name()), [&](const Declarer *D) {
          return D->File && D->Owner == In.Extent.Class &&
                 llvm::any_of(
                     D->File->leadUpTo(D->File->positionAt(D->Offset)),
                     [](const Token &T) { return T.is(tok::kw_static); });
        });
  }

  std::optional<Family> familyOf(const Routine &In,
                                 const Declaration &Variable) const {
    if (Variable.Position > In.Close)
      return std::nullopt;
    // Another folder may be a user of the type, with other conventions.
    const auto Named = [&](Name Word) {
      return Family(
          Lapse::Parameter,
          (Word->getName() + " " + llvm::sys::path::parent_path(In.File->Path))
              .str());
    };
    if (Variable.Type && Calls.Code.Names.declares(Variable.Type) &&
        !In.at(Variable.Position - 1).is(tok::greater))
      return Named(Variable.Type);
    if (In.at(Variable.Position - 1).is(tok::kw_int, tok::kw_const) &&
        sideOf(Variable.Word->getName()) == Side::Device)
      return Named(Variable.Word);
    return std::nullopt;
  }

  static std::vector<Family> familiesOf(const Routine &In,
                                        const CountedLoop &Loop, uint32_t Begin,
                                        uint32_t End) {
    std::vector<Family> Result;
    const auto Add = [&](Name Word) {
      Result.emplace_back(Lapse::Loop,
                          (Word->getName() + " " + In.File->Path).str());
    };
    for (uint32_t P = Begin; P < End; ++P)
      if (In.at(P).is(tok::identifier) && In.at(P + 1).is(tok::l_square) &&
          In.at(P + 2).Word == Loop.Counter->Word &&
          In.at(P + 3).is(tok::r_square))
        Add(In.at(P).Word);
    if (Loop.Bound &&
        (Loop.IsOverRange || namesDeviceCount(Loop.Bound->getName())) &&
        inputsOf(In, Begin, End).Variables.contains(Loop.Counter))
      Add(Loop.Bound);
    return Result;
  }

  /// Whether it leaves a device that it takes to be current, and comes back.
  static bool isExcursion(const DeviceEvents &Events) {
    const auto Own = llvm::to_vector(
        llvm::make_filter_range(Events.Choices, [](const DeviceChoice &C) {
          return !C.IsSideEffect && !C.IsGuard;
        }));
    return !Events.Asks && Own.size() > 1 &&
           (Events.Work.empty() ||
            Events.Work.back().Position < Own.back().Position);
  }

  void learn(const Routine &In) {
    for (const DeviceChoice &Choice : Calls.eventsOf(In).Choices) {
      if (Choice.IsSideEffect)
        continue;
      const auto Keep = [&](const Family &Key) {
        Families[Key].Keepers.try_emplace(&In, In.place(Choice.Position));
        Families[Key].HasGuard |= Choice.IsGuard;
      };
      // The object of `queue.activate()` counts as an argument.
      const bool IsMember =
          In.at(Choice.Position - 1).is(tok::period, tok::arrow);
      const Inputs From = inputsOf(
          In, IsMember ? Choice.Position - 2 : Choice.Open, Choice.Close);
      bool IsInLoop = false, Varies = false;
      for (const CountedLoop &Loop : loopsOf(In)) {
        if (!Loop.contains(Choice.Position))
          continue;
        IsInLoop = true;
        if (From.Variables.contains(Loop.Counter)) {
          Varies = true;
          llvm::for_each(familiesOf(In, Loop, Loop.Begin, Loop.End), Keep);
        }
      }
      // A loop that selects one device again and again does so for its threads.
      if ((IsInLoop && !Varies) || isInParallelBlock(In, Choice.Position) ||
          isExcursion(Calls.eventsOf(In)))
        continue;
      // To select once and for all is the opposite habit.
      if (!Choice.IsGuard &&
          (In.isConstructor() || namesSetUp(In.name()->getName())))
        continue;
      const bool IsBare = !IsMember && Choice.Close <= Choice.Open + 1;
      if (!IsBare && !From.UsesOuter && From.Variables.empty())
        continue;
      // An object that goes through several devices has none of its own.
      if (In.Extent.Class && !Varies &&
          (IsBare || From.UsesOuter || In.isConstructor()))
        Keep(classOf(In));
      for (const Declaration *Variable : From.Variables)
        if (const auto Key = familyOf(In, *Variable))
          Keep(*Key);
      Keep({Lapse::File, In.File->Path});
    }
  }

  std::vector<Family> familiesOf(const Routine &In) const {
    std::vector<Family> Result;
    if (In.Extent.Class && !isStatic(In))
      Result.push_back(classOf(In));
    for (const Declaration &Variable : In.variables())
      if (const auto Key = familyOf(In, Variable))
        Result.push_back(*Key);
    Result.emplace_back(Lapse::File, In.File->Path);
    return Result;
  }

  bool isIn(const Routine &In, const Family &Key) const {
    return llvm::is_contained(familiesOf(In), Key);
  }

  /// Whether only siblings call it unselected, which answer for it.
  bool isHelper(const Routine &In, const Family &Key) {
    bool Any = false;
    for (const Caller &Site : Calls.Code.callersOf(In)) {
      if (Site.In && Site.In->IsClient && !In.IsClient)
        continue;
      if (!(Site.IsCall && isIn(*Site.In, Key)) && !Calls.isSelectedFor(Site))
        return false;
      Any = true;
    }
    return Any;
  }

  void add(const Family &Key, const Routine &In, const DeviceWork &Work,
           std::optional<Lapse::Excuse> Why) {
    const auto It = Families.find(Key);
    if (It == Families.end())
      return;
    const auto &Keepers = It->second.Keepers;
    // The nearest example is the most telling.
    const auto Near = llvm::find_if(
        Keepers, [&](const auto &Each) { return Each.first->File == In.File; });
    It->second.Lapses.push_back(
        {Key.first, StringRef(Key.second).split(' ').first.str(), &In,
         Work.Callee, In.place(Work.Position), Calls.originOf(In, Work),
         (Near == Keepers.end() ? Keepers.front() : *Near).second, Why});
  }

  /// It asks for the current device, or has a guard on another path.
  bool adoptsCurrentDevice(const Routine &In) const {
    const DeviceEvents &Events = Calls.eventsOf(In);
    return Events.Choices.empty()
               ? Events.Asks
               : llvm::any_of(Events.Choices, [&](const DeviceChoice &C) {
                   return In.at(C.Until + 1).is(tok::kw_else);
                 });
  }

  void judge(const Routine &Top) {
    for (const Family &Key : familiesOf(Top)) {
      if (!Families.contains(Key))
        continue;
      const Routine *In = &Top;
      const DeviceWork *Work = Calls.unselectedWork(
          Top, Key.first == Lapse::File ? Reliance::Device : Reliance::Order);
      // A function that is given nothing does not work for a parameter.
      if (!Work || Top.name()->getName() == "main" ||
          (Key.first == Lapse::Parameter && Work->Callee &&
           Work->Callee->Close == Work->Callee->Open + 1 &&
           !Work->Callee->Extent.Class))
        continue;
      std::optional<Lapse::Excuse> Why;
      if (Calls.isSelectedFor(Top) || isHelper(Top, Key) ||
          (Key.first == Lapse::File &&
           !llvm::all_of(Calls.Code.callersOf(Top),
                         [](const Caller &Site) { return Site.IsSure; })))
        Why = Lapse::Excuse::CallerSelects;
      // Overloads that forward to one function are mended there.
      for (llvm::DenseSet<const Routine *> Seen{In};
           Work->Callee && Work->Callee->File == Top.File &&
           Work->Callee->name() == Top.name() &&
           Seen.insert(Work->Callee).second;) {
        In = Work->Callee;
        Work = Calls.unselectedWork(*In, Work->Needs);
      }
      if (adoptsCurrentDevice(*In) ||
          (Work->Callee && adoptsCurrentDevice(*Work->Callee) &&
           Key.first == Lapse::File))
        Why = Lapse::Excuse::AdoptsCurrentDevice;
      add(Key, *In, *Work, Why);
    }
  }

  void judgeLoops(const Routine &In) {
    const DeviceEvents &Events = Calls.eventsOf(In);
    const std::vector<CountedLoop> Loops = loopsOf(In);
    // What an earlier loop leaves selected is just the last of its devices.
    const auto Covers = [&](const DeviceChoice &C, uint32_t Position) {
      return C.Position <= Position && Position < C.Until &&
             llvm::none_of(
                 Loops,
                 [&](const CountedLoop &Loop) {
                   return Loop.contains(C.Position) && !Loop.contains(Position);
                 });
    };
    for (const CountedLoop &Loop : Loops)
      for (const DeviceWork &Work : Events.Work) {
        if (!Loop.contains(Work.Position) ||
            llvm::any_of(Events.Choices, [&](const DeviceChoice &C) {
              return Covers(C, Work.Position);
            }))
          continue;
        const std::vector<Family> Keys =
            familiesOf(In, Loop, Work.Position, endOfSubject(In, Work));
        for (const Family &Key : Keys)
          add(Key, In, Work, std::nullopt);
        if (!Keys.empty())
          break;
      }
  }

  CallGraph &Calls;
  bool HasTensors;
  std::map<Family, Members> Families;
};

} // namespace

std::vector<Lapse> findLapses(CallGraph &Calls) {
  return HabitFinder(Calls).run();
}

bool selectsEachDevice(const CallGraph &Calls) {
  return llvm::any_of(Calls.Code.all(), [&](const Routine &In) {
    return llvm::any_of(Calls.eventsOf(In).Choices, [&](const DeviceChoice &C) {
      return !C.IsSideEffect &&
             llvm::any_of(loopsOf(In), [&](const CountedLoop &Loop) {
               return Loop.contains(C.Position);
             });
    });
  });
}

} // namespace everyflag
