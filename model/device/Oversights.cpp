#include "model/device/Oversights.h"
#include "model/device/RoutineFlow.h"
#include "model/device/Vocabulary.h"

namespace everyflag {
namespace {

class OversightFinder {
public:
  OversightFinder(CallGraph &Calls, const Routine &In)
      : Calls(Calls), In(In), Events(Calls.eventsOf(In)), Loops(loopsOf(In)) {}

  std::optional<Oversight> run() {
    for (const DeviceWork &Work : Events.Work)
      for (const auto Look :
           {&OversightFinder::selectsLate, &OversightFinder::eachDevice,
            &OversightFinder::peerAccess})
        // What a callee does may be for any device that it is told.
        if (const auto Found = Work.Callee ? std::nullopt : (this->*Look)(Work))
          return Found;
    return std::nullopt;
  }

private:
  bool isSelectedAt(const DeviceWork &Work) const {
    return Calls.isSelectedAt(In, Work.Position);
  }

  /// Whether a selection in the body of \p Loop, or of one around it, comes
  /// before \p Work.
  bool isSelectedIn(const CountedLoop &Loop, const DeviceWork &Work) const {
    const auto Outer = llvm::find_if(Loops, [&](const CountedLoop &Each) {
      return Each.contains(Loop.Begin);
    });
    const uint32_t Begin = Outer == Loops.end() ? Loop.Begin : Outer->Begin;
    return llvm::any_of(Events.Choices, [&](const DeviceChoice &C) {
      return Begin <= C.Position && C.Position <= Work.Position;
    });
  }

  std::optional<Oversight> eachDevice(const DeviceWork &Work) {
    // Peers are counted under one device.
    if (Work.Needs < Reliance::Device ||
        In.at(Work.Position).text().ends_with("PeerAccess") ||
        isSelectedAt(Work))
      return std::nullopt;
    for (const CountedLoop &Loop : Loops)
      if (Loop.contains(Work.Position) && !Loop.IsOverRange && Loop.Bound &&
          namesDeviceCount(Loop.Bound->getName()) && !isSelectedIn(Loop, Work))
        return Oversight{Oversight::EachDevice, &In, In.place(Work.Position),
                         In.place(Loop.Counter->Position)};
    return std::nullopt;
  }

  /// Whether \p Later is in a block that has \p Earlier too, with no more
  /// brackets around it than a macro's.
  bool followsInBlock(uint32_t Earlier, uint32_t Later) const {
    for (uint32_t P = Earlier; P < Later; ++P)
      if (In.at(P).is(tok::kw_return, tok::kw_break, tok::kw_continue,
                      tok::kw_case, tok::kw_goto) ||
          (In.at(P).is(tok::l_brace) && In.closer(P) > Later))
        return false;
    return true;
  }

  std::optional<Oversight> selectsLate(const DeviceWork &Work) {
    const DeviceChoice *Next = nullptr;
    for (const DeviceChoice &C : Events.Choices)
      if (!Next && !C.IsSideEffect && C.Position > Work.Position)
        Next = &C;
    // To wait for one device and go on to the next is usual, and so is work on
    // a device that was asked for.
    if (!Next || Events.Asks ||
        In.at(Work.Position).text().ends_with("Synchronize") ||
        !followsInBlock(Work.Position, Next->Position))
      return std::nullopt;
    const Inputs From = inputsOf(In, Next->Open, Next->Close);
    if (From.Variables.empty() && !From.UsesOuter)
      return std::nullopt;
    Oversight Found{Oversight::SelectsLate, &In, In.place(Work.Position),
                    In.place(Next->Position)};
    for (const CountedLoop &Loop : llvm::reverse(Loops))
      if (Loop.contains(Next->Position) &&
          From.Variables.contains(Loop.Counter))
        return Loop.contains(Work.Position) && !isSelectedIn(Loop, Work)
                   ? std::optional(Found)
                   : std::nullopt;
    if (isSelectedAt(Work))
      return std::nullopt;
    Found.CallersSelect = Calls.isSelectedFor(In);
    return Found;
  }

  std::optional<Oversight> peerAccess(const DeviceWork &Work) {
    if (Events.Asks || isSelectedAt(Work) ||
        !In.at(Work.Position).text().ends_with("EnablePeerAccess"))
      return std::nullopt;
    for (uint32_t P = Work.Position; P > In.Close; --P) {
      // The device is the second of three arguments. A member may well be the
      // current one.
      const uint32_t Device = In.closer(P + 1) - 3;
      if (In.at(P).text().ends_with("DeviceCanAccessPeer") &&
          In.at(Device - 1).is(tok::comma) && In.variableAt(Device))
        return Oversight{Oversight::PeerAccess, &In, In.place(Work.Position),
                         In.place(P), Calls.isSelectedFor(In)};
    }
    return std::nullopt;
  }

  CallGraph &Calls;
  const Routine &In;
  const DeviceEvents &Events;
  std::vector<CountedLoop> Loops;
};

} // namespace

std::vector<Oversight> findOversights(CallGraph &Calls) {
  std::vector<Oversight> Result;
  for (const Routine &In : Calls.Code.all())
    if (!Calls.eventsOf(In).Work.empty())
      if (const auto Found = OversightFinder(Calls, In).run())
        Result.push_back(*Found);
  return Result;
}

} // namespace everyflag
