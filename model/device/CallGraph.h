// Which routines select a device, and which do work before they have.
//
//   void fill(float *p) { step<<<1, 1>>>(p); }     // works unselected
//   void Pool::clear() { fill(block); }            // so does this, by a call
//   void Pool::grow() { Guard on(id); fill(block); }
//
// It goes by the order of the tokens: a selection covers all that follows it,
// whichever branches are taken. A guard covers only the rest of its block, and
// a selection by a loop's counter the rest of that loop.

#ifndef EVERYFLAG_MODEL_DEVICE_CALLGRAPH_H
#define EVERYFLAG_MODEL_DEVICE_CALLGRAPH_H

#include "model/device/ApiRoles.h"
#include "model/device/Routines.h"

namespace everyflag {

struct DeviceChoice {
  uint32_t Position;
  /// The brackets around its arguments, and the end of what it covers.
  uint32_t Open, Close, Until;
  bool IsGuard = false;
  /// Whether it is only what a callee with another job leaves selected.
  bool IsSideEffect = false;
};

struct DeviceWork {
  uint32_t Position;
  Reliance Needs;
  /// The routine that does it unselected; null for a vendor's call or a launch.
  const Routine *Callee = nullptr;
};

struct DeviceEvents {
  std::vector<DeviceChoice> Choices;
  std::vector<DeviceWork> Work;
  /// Whether it asks which device is current.
  bool Asks = false;
};

class CallGraph {
public:
  CallGraph(Sources &Project, NameIndex &Names,
            llvm::function_ref<bool(const SourceFile &)> Wanted);

  Routines Code;

  /// The work is in the order of its positions.
  const DeviceEvents &eventsOf(const Routine &Function) const {
    return Events[&Function - Code.all().data()];
  }
  bool isSelectedAt(const Routine &Function, uint32_t Position) const;
  /// The first work that needs at least this much, and that no selection
  /// covers. Null if there is none.
  const DeviceWork *unselectedWork(const Routine &Function,
                                   Reliance Least) const;
  /// The vendor's call or the launch that \p Work of \p Function comes to.
  Place originOf(const Routine &Function, const DeviceWork &Work) const;
  /// Whether selecting a device is all that \p Function is for.
  bool isSelector(const Routine &Function) const {
    return Selectors.contains(Function.name());
  }
  /// Whether a device is selected before the call, in its function or on every
  /// way there. For a function that is passed to another, whether that selects.
  bool isSelectedFor(const Caller &Site);
  /// Whether that is so for each call of \p Function, and there is one. Tests
  /// and examples do not speak for a library's users.
  bool isSelectedFor(const Routine &Function);
  /// Whether \p Function runs only as a new thread or a forked child, or from
  /// one.
  bool runsApart(const Routine &Function, unsigned Level = 0);
  /// Whether each call of \p Function, or of its callers, comes after a test
  /// that speaks of hosts or devices.
  bool isCalledAfterKindTest(const Routine &Function, unsigned Level = 0);

private:
  struct Meaning;
  Meaning meaningOf(Name Word);
  /// Whether a function that it names makes a vendor's call.
  bool callsWork(const Routine &Function);
  std::vector<const Routine *> wrappersOfSelectors(uint32_t MaxTokens);
  void findSelectors();
  void readEvents(const Routine &Function,
                  llvm::DenseMap<Name, Meaning> &Meanings);
  void spreadChoices();
  void spreadWork();
  DeviceEvents &events(const Routine &Function) {
    return Events[&Function - Code.all().data()];
  }

  std::vector<DeviceEvents> Events;
  /// Functions and classes, of which the guards put the device back.
  llvm::DenseSet<Name> Selectors, Guards;
  /// The classes that select a device for good when they are set up.
  llvm::DenseSet<Name> Settled;
  llvm::DenseMap<const Routine *, bool> SelectedFor;
  unsigned Depth = 0;
};

} // namespace everyflag

#endif
