#include "model/device/Restoration.h"
#include "model/support/Invariant.h"

namespace everyflag {
namespace {

class RestorationObserver : public ReplayObserver {
public:
  Restoration Seen;
  bool Selects = false;
  std::set<const Script *> Callees, Threads;
  /// The variable that the function itself saves into.
  std::string Saved;

  explicit RestorationObserver(const Script &Function) : Seen{&Function} {}

  void select(Path &P, const Position &Here, const Symbolic &Device) override {
    if (P.Spawn)
      return;
    Selects |= Device != EntryDevice;
    const bool OfSaved = &Here.At == &Here.Outer &&
                         Here.At.Operands.size() > 2 && !Saved.empty() &&
                         Here.At.Operands[2].Text == Saved;
    if (Here.Outer.Is == Step::Call &&
        (OfSaved || (Device == EntryDevice && P.SelectedBy != &Here.Outer)))
      Seen.PutsBack = Here.Outer.Where;
  }

  void work(Path &P, const Position &Here, llvm::ArrayRef<Symbolic>) override {
    if (Here.At.Api.Does != Role::AskCurrent || P.Spawn || Seen.Saves.Line != 0)
      return;
    Seen.Saves = Here.Outer.Where;
    const std::vector<ScriptExpression> &Given = Here.At.Operands;
    if (&Here.At == &Here.Outer && Given.size() > 2 &&
        Given[2].Is == ScriptExpression::Address &&
        Given[2].Parts[0].Is == ScriptExpression::Variable)
      Saved = Given[2].Parts[0].Text;
  }

  void enter(Path &P, const Script &Callee) override {
    (P.Spawn ? Threads : Callees).insert(&Callee);
  }
};

size_t mentions(const ScriptExpression &T, const std::string &Variable) {
  size_t Count = T.Is == ScriptExpression::Variable && T.Text == Variable;
  for (const ScriptExpression &Part : T.Parts)
    Count += mentions(Part, Variable);
  return Count;
}

/// Whether the local is only declared and written.
bool isNeverRead(const Script &Function, const std::string &Variable) {
  size_t Count = 0;
  forEachStep(Function.Body, [&](const Step &S) {
    for (const ScriptExpression &T :
         llvm::drop_begin(S.Operands, S.Is == Step::Assign ? 1 : 0))
      Count += mentions(T, Variable);
  });
  return Count == 1 && llvm::StringRef(Variable).contains('@');
}

} // namespace

std::vector<Restoration> findRestorations(const Program &Code,
                                          StoppedReplays &Stopped) {
  std::vector<Restoration> Result;
  std::set<const Script *> Covered, Exposed;
  Code.forEachSelecting([&](const Script &Function) {
    SymbolTable All;
    RestorationObserver Observer(Function);
    Restoration &Seen = Observer.Seen;
    const std::vector<Path> Ends =
        replay(Code, Function, All, Observer, Stopped);
    Seen.Restores = Observer.Selects && llvm::any_of(Ends, [](const Path &End) {
                      return !End.HasFailed;
                    });
    for (const Path &End : Ends) {
      if (End.HasFailed || End.Known.areSame(End.Device, EntryDevice.str()))
        continue;
      // A path that goes past the restoring has failed a test such as
      // `if (before != None)`, whose tie to the selection the replay cannot
      // see.
      if (Seen.PutsBack.Line != 0 &&
          (End.State != Path::Returned || Seen.PutsBack < End.LeftAt))
        continue;
      Seen.Restores = false;
      EVERYFLAG_INVARIANT(!End.OnlySelected || End.SelectedBy,
                          "a path knows the step that only selected");
      if (End.SelectedBy && End.SelectedBy->Is == Step::Call &&
          (End.OnlySelected || Seen.Left.Line == 0) &&
          !llvm::StringRef(End.Device).starts_with("?")) {
        Seen.IsLeftByHelper = !End.OnlySelected;
        Seen.Helper = End.SelectedBy->Callee;
        Seen.Left = End.SelectedBy->Where;
        Seen.Exit = End.State == Path::Returned ? End.LeftAt : Place();
        Seen.UsesDevice |= End.UsedAny;
        Seen.LeavesDeviceZero = numberOf(End.Device) == 0;
      }
    }
    Seen.ForgetsSaved = isNeverRead(Function, Observer.Saved);
    Covered.merge(Observer.Threads);
    if (Seen.Restores || !Code.Called.contains(Function.Key))
      (Seen.Restores ? Covered : Exposed).merge(Observer.Callees);
    if (Observer.Selects)
      Result.push_back(Seen);
  });
  for (Restoration &Each : Result)
    Each.IsRestoredByCallers =
        Covered.contains(Each.Function) && !Exposed.contains(Each.Function);
  return Result;
}

} // namespace everyflag
