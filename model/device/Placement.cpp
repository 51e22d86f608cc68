#include "model/device/Placement.h"
#include "model/support/Invariant.h"
#include "model/support/NamePattern.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag {
namespace {

bool isUnselected(const Symbolic &Device) {
  return Device == EntryDevice || Device == ThreadDevice;
}

/// Code for one GPU has no other.
bool isDefault(const Symbolic &Device) {
  return isUnselected(Device) || numberOf(Device) == 0;
}

/// The last field in \p Value, and what it is a field of.
std::pair<StringRef, StringRef> lastField(StringRef Value) {
  const auto [Object, Field] = Value.rsplit('.');
  return {Field.contains(']') ? "" : Field, Object};
}

/// Each resource that \p Object holds, with the field that leads to it.
void collect(Path &P, const SymbolTable &All, const Symbolic &Object,
             unsigned Depth,
             std::vector<std::pair<std::string, const MadeResource *>> &Out,
             const std::string &Top = "") {
  for (const auto &[Field, Held] : P.Known.fieldsOf(Object))
    if (const auto It = All.Resources.find(Held); It != All.Resources.end())
      Out.emplace_back(Top.empty() ? Field : Top, &It->second);
    else if (Held[0] == 'o' && Depth > 0)
      collect(P, All, Held, Depth - 1, Out, Top.empty() ? Field : Top);
}

/// What a first replay of every function shows of the project's habits.
class Conventions : public ReplayObserver {
public:
  struct Binding {
    /// The fields that lead from the owner to its device.
    std::string Device;
    MadeResource First;
  };

  /// By the field that holds a resource.
  std::map<std::string, Binding> Bindings;
  std::map<std::string, MadeResource> MadeUnderSelection;
  /// Where each field's value is selected.
  std::map<std::string, Place> DeviceFields;
  /// By class, a method that selects the object's device.
  std::map<std::string, Place> SelectingMethods;
  llvm::StringSet<> CalledUnderSelection;
  /// By function, those that reach it before they select a device.
  llvm::StringMap<llvm::StringSet<>> UnselectedCallers;

  /// Whether a device is selected on each known way to \p Function.
  bool isAlwaysSelectedFor(const Script &Function) const {
    const auto It = UnselectedCallers.find(Function.Key);
    return CalledUnderSelection.contains(Function.Key) &&
           (It == UnselectedCallers.end() ||
            llvm::all_of(It->second.keys(), [&](StringRef Caller) {
              return CalledUnderSelection.contains(Caller);
            }));
  }

  void learn(const Program &Code, const Script &Function, SymbolTable &All,
             StoppedReplays &Stopped) {
    Root = &Function;
    Slots = &All;
    for (Path &End : replay(Code, Function, All, *this, Stopped))
      for (const auto &[Field, Held] : End.Known.fieldsOf("this"))
        if (const auto It = All.Resources.find(Held); It != All.Resources.end())
          bind(End, Field.substr(1), It->second);
  }

  void select(Path &, const Position &Here, const Symbolic &Device) override {
    const StringRef Field = lastField(Device).first;
    if (Field.starts_with("f") && !isOpaque(Field) &&
        Here.In.Is != Script::Destructor)
      DeviceFields.try_emplace(Slots->slotOf(Field), Here.At.Where);
    if (Device.starts_with("this.") && Root->Is == Script::Plain)
      SelectingMethods.try_emplace(Root->Class, Here.Outer.Where);
  }

  void enter(Path &P, const Script &Callee) override {
    if (P.Device != EntryDevice)
      CalledUnderSelection.insert(Callee.Key);
    else
      UnselectedCallers[Callee.Key].insert(Root->Key);
  }

private:
  void bind(Path &End, const std::string &Field, const MadeResource &What) {
    const StringRef Device = What.Device;
    if (isDefault(What.Device) || isOpaque(Device) ||
        StringRef(Field).contains('['))
      return;
    if (Root->Is == Script::Constructor)
      MadeUnderSelection.try_emplace(Field, What);
    if (Device.starts_with("this."))
      Bindings.try_emplace(Field, Binding{Device.drop_front(4).str(), What});
    for (const auto &[Other, Held] : End.Known.fieldsOf("this"))
      if (Device == Held || Device.starts_with(Held + "."))
        Bindings.try_emplace(
            Field, Binding{Other + Device.substr(Held.size()).str(), What});
  }

  const Script *Root = nullptr;
  SymbolTable *Slots = nullptr;
};

class MisplacementFinder : public ReplayObserver {
public:
  MisplacementFinder(const Program &Code, const Script &Root,
                     const Conventions &Usual, SymbolTable &All,
                     PlacementOptions Options, std::vector<Misplacement> &Out)
      : Code(Code), Root(Root), Usual(Usual), All(All), Options(Options),
        Out(Out) {}

  void run(StoppedReplays &Stopped) {
    for (Path &End : replay(Code, Root, All, *this, Stopped))
      checkKeptResources(End);
  }

  void select(Path &, const Position &, const Symbolic &) override {
    Selects = true;
  }

  void work(Path &P, const Position &Here,
            ArrayRef<Symbolic> Arguments) override {
    static const NamePattern OnCurrent("DeviceSynchronize$|MemGetInfo$");
    static const NamePattern Queues(
        "(Memcpy|Memset)(2D)?Async$|Memset$|SetStream");
    const Role Does = Here.At.Api.Does;
    Asks |= Does == Role::AskCurrent;
    if (P.Device == ThreadDevice && !P.FirstWork &&
        (Does == Role::Make || Does == Role::Launch ||
         OnCurrent.match(Here.At.Name))) {
      P.FirstWork = &Here.At;
      if (!isDefault(P.SpawnDevice) && !isOpaque(P.SpawnDevice))
        Out.push_back(
            {Misplacement::NewThread, {}, Here.At.Where, {}, P.Spawn->Where});
    }
    if (Does == Role::Record)
      return record(P, Here, Arguments);
    for (const auto [Index, Argument] : llvm::enumerate(Arguments)) {
      const std::optional<MadeResource> What = resource(P, Argument);
      if (!What)
        continue;
      const bool IsMemory = What->Kind == Resource::Memory;
      const bool NeedsDevice =
          Does == Role::Launch
              ? Index == 0
              : Does == Role::UseHandle && What->Kind == Resource::Handle;
      // Calls that queue work do so from any device, but show which one the
      // resource was meant for.
      if (NeedsDevice)
        compare(P, Here, *What, P.Device);
      else if ((Does == Role::Launch && IsMemory) ||
               (What->Device == EntryDevice && Queues.match(Here.At.Name) &&
                (!IsMemory || StringRef(Here.At.Name).contains("Memset"))))
        compare(P, Here, *What, P.Device,
                Options.PeerAccess ? MaybeExcuse(Excuse::PeerAccess)
                                   : std::nullopt);
    }
  }

private:
  using Excuse = Misplacement::Excuse;
  using MaybeExcuse = std::optional<Excuse>;

  void add(Misplacement Found, MaybeExcuse Why) {
    Found.Excused = Why;
    Found.Function = Root.Where;
    if (!Why || Options.WithExcused)
      Out.push_back(std::move(Found));
  }

  std::optional<MadeResource> resource(Path &P, const Symbolic &Value) {
    if (const auto It = All.Resources.find(Value); It != All.Resources.end())
      return It->second;
    const auto [Field, Owner] = lastField(Value);
    const auto Bound = Usual.Bindings.find(Field.str());
    if (Bound == Usual.Bindings.end())
      return std::nullopt;
    MadeResource What = Bound->second.First;
    What.Presumed = true;
    What.Device = Owner;
    for (const StringRef Next :
         llvm::drop_begin(llvm::split(Bound->second.Device, '.')))
      What.Device = P.Known.load(What.Device + "." + Next.str());
    return What;
  }

  void record(Path &P, const Position &Here, ArrayRef<Symbolic> Arguments) {
    const auto Event = resource(P, Arguments[0]);
    const bool IsLegacy = Arguments.size() < 2 || numberOf(Arguments[1]);
    const auto Stream = IsLegacy ? std::nullopt : resource(P, Arguments[1]);
    if (Event && Stream && P.Known.areSame(Event->Device, P.Device))
      compare(P, Here, *Stream, P.Device);
    else if (Event && (IsLegacy ||
                       (Stream && P.Known.areSame(Stream->Device, P.Device))))
      compare(P, Here, *Event, P.Device);
  }

  bool isParameter(const Symbolic &Value) const {
    return Value[0] == 'v' && Value.find_first_of(".[") == std::string::npos &&
           llvm::is_contained(Root.Parameters, All.slotOf(Value));
  }

  /// Two selections may name one device in two ways, unless they are alike in
  /// form.
  bool areDistinct(const MadeResource &What, const Symbolic &Current) const {
    const Symbolic &Own = What.Device;
    if (loopsIn(Own) != loopsIn(Current))
      return !What.Presumed ||
             (!loopsIn(Own).empty() && !loopsIn(Current).empty());
    const auto IsPlain = [&](const Symbolic &V) {
      return numberOf(V) || isParameter(V);
    };
    const auto Parent = [](StringRef V) {
      return V.take_front(V.find_last_of(".["));
    };
    return !What.Presumed &&
           ((IsPlain(Own) && IsPlain(Current)) ||
            (Parent(Own) != Own && Parent(Own) == Parent(Current)));
  }

  /// Whether the function is to blame, and not a caller that should have
  /// selected.
  bool shouldSelect(const MadeResource &What) const {
    if (!What.Presumed)
      return true;
    return !Usual.CalledUnderSelection.contains(Root.Key) &&
           Root.Is == Script::Plain &&
           (!loopsIn(What.Device).empty() ||
            (What.Device.starts_with("this.") &&
             Usual.SelectingMethods.contains(Root.Class)));
  }

  void compare(Path &P, const Position &Here, const MadeResource &What,
               const Symbolic &Current, MaybeExcuse Why = std::nullopt) {
    const Symbolic &Own = What.Device;
    if (P.Known.areSame(Own, Current) || isOpaque(Current) ||
        (isDefault(Own) && isDefault(Current)) ||
        (isOpaque(Own) && Current != ThreadDevice))
      return;
    EVERYFLAG_INVARIANT(Current != ThreadDevice || P.Spawn,
                        "only a new thread starts on the device of one");
    Misplacement Found{Misplacement::UsedUnderAnother, What, Here.At.Where,
                       Here.Outer.Where,
                       P.SelectedBy ? P.SelectedBy->Where : Place()};
    if (Current == ThreadDevice)
      Found = {Misplacement::NewThread,
               What,
               (P.FirstWork ? *P.FirstWork : Here.At).Where,
               {},
               P.Spawn->Where};
    else if (isUnselected(Own))
      Found.Is = Misplacement::MadeFirst;
    else if (Current == EntryDevice)
      Found.Is = Misplacement::UsedUnselected;
    if (Found.Is == Misplacement::MadeFirst && What.Presumed)
      return;
    if (Found.Is == Misplacement::UsedUnselected && !shouldSelect(What))
      Why = Excuse::CallerSelects;
    else if (Found.Is == Misplacement::UsedUnderAnother &&
             !areDistinct(What, Current))
      Why = Excuse::MayBeSameDevice;
    add(std::move(Found), Why);
  }

  /// Where a field that this constructor is given is selected as a device.
  std::optional<Place> givenDevice(Path &End) const {
    for (const auto &[Field, Held] : End.Known.fieldsOf("this")) {
      if (Field[0] != '.' ||
          Field.find_first_of(".[", 1) != std::string::npos ||
          !isParameter(Held.substr(0, Held.find('.'))))
        continue;
      std::vector<std::string> Slots{All.slotOf(Field.substr(1))};
      if (const auto Inner = Code.NestedFields.find(Slots[0]);
          Inner != Code.NestedFields.end())
        llvm::append_range(Slots, Inner->second);
      for (const std::string &Slot : Slots)
        if (const auto It = Usual.DeviceFields.find(Slot);
            It != Usual.DeviceFields.end())
          return It->second;
    }
    return std::nullopt;
  }

  /// Why the function may make a resource on the device that it finds current.
  MaybeExcuse whyCurrentDeviceIsRight(Path &End) const {
    if (Usual.isAlwaysSelectedFor(Root))
      return Excuse::CallerSelects;
    // A guard does not select the device that it finds current.
    if ((Asks && !Selects) ||
        llvm::any_of(End.Known.fieldsOf("this"), [&](const auto &Field) {
          return Field.second != EntryDevice &&
                 End.Known.areSame(Field.second, EntryDevice.str());
        }))
      return Excuse::AdoptsCurrentDevice;
    return std::nullopt;
  }

  /// A resource that outlives the function is used where nothing shows its
  /// device.
  void checkKeptResources(Path &End) {
    const MaybeExcuse Why = whyCurrentDeviceIsRight(End);
    if (Why && !Options.WithExcused)
      return;
    std::vector<Symbolic> Holders{"this", End.ResultOrLabel};
    for (const std::string &Parameter : Root.Parameters)
      Holders.push_back(All.intern('v', Parameter));
    for (const Symbolic &Holder : Holders) {
      std::vector<std::pair<std::string, const MadeResource *>> Kept;
      collect(End, All, Holder, 3, Kept);
      std::map<Symbolic, const MadeResource *> Selected;
      for (const auto &[Field, What] : Kept)
        if (!isUnselected(What->Device))
          Selected.try_emplace(What->Device, What);
      const bool Constructs =
          Root.Is == Script::Constructor && Holder == "this";
      const std::optional<Place> Given =
          Constructs ? givenDevice(End) : std::nullopt;
      for (const auto &[Field, What] : Kept) {
        const auto Sibling = Usual.MadeUnderSelection.find(Field.substr(1));
        if (What->Device != EntryDevice)
          continue;
        if (Selected.size() == 1 && !isDefault(Selected.begin()->first) &&
            !isOpaque(Selected.begin()->first) &&
            loopsIn(Selected.begin()->first).empty() &&
            What->Through < Selected.begin()->second->Selected)
          add({Misplacement::MadeFirst,
               *What,
               {},
               {},
               Selected.begin()->second->Selected},
              Why);
        else if (Given)
          add({Misplacement::OwnerHasDevice, *What, {}, {}, *Given}, Why);
        else if (Constructs && !Root.Parameters.empty() && !Selects &&
                 Sibling != Usual.MadeUnderSelection.end() &&
                 Sibling->second.Where != What->Where)
          add({Misplacement::SiblingSelects,
               *What,
               {},
               {},
               Sibling->second.Selected},
              Why);
      }
    }
  }

  const Program &Code;
  const Script &Root;
  const Conventions &Usual;
  SymbolTable &All;
  PlacementOptions Options;
  std::vector<Misplacement> &Out;
  bool Asks = false, Selects = false;
};

} // namespace

std::vector<Misplacement> findMisplacements(const Program &Code,
                                            PlacementOptions Options,
                                            StoppedReplays &Stopped) {
  SymbolTable All;
  Conventions Usual;
  std::vector<Misplacement> Found;
  Code.forEachRelevant([&](const Script &Function) {
    Usual.learn(Code, Function, All, Stopped);
  });
  Code.forEachRelevant([&](const Script &Function) {
    MisplacementFinder(Code, Function, Usual, All, Options, Found).run(Stopped);
  });
  return Found;
}

} // namespace everyflag
