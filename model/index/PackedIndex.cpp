// Turns a SourceIndex into bytes, and back. They name a directive by its number
// in its file, so they stay right when the code between directives changes.

#include "model/index/SourceIndex.h"
#include "model/logic/PackedLogic.h"

using llvm::StringRef;

namespace everyflag {

static auto fieldsOf(Term &T) { return std::tie(T.When, T.Constant, T.Var); }
static auto fieldsOf(Header &H) { return std::tie(H.When, H.Kind, H.Path); }
/// Without the pointers.
static auto fieldsOf(Visit &V) {
  auto &[File, Id, Arms, Holds, Tested, Holes, NotUnderstood, Inclusions,
         Skipped, Built, Claimed] = V;
  return std::tie(Id, Arms, Holds, Holes, NotUnderstood, Skipped, Built,
                  Claimed);
}

namespace {

/// An object that several others point to is written where it first comes up,
/// and is a number from then on. Null is 0.
class IndexWriter : public Packer {
public:
  void putVisit(const Visit &V) {
    putFile(V.File);
    put(V);
    for (const MacroState *State : V.Tested)
      putState(State);
    put(V.Inclusions.size());
    for (const Inclusion &I : V.Inclusions) {
      put(std::tuple(numberOf(*V.File, I.At), I.When,
                     I.Inner ? I.Inner->Id : NoIndex));
      if (isNew(Headers, I.Found))
        put(*I.Found);
    }
  }

private:
  using Numbers = llvm::DenseMap<const void *, uint32_t>;

  static uint32_t numberOf(const SourceFile &File, const Directive *D) {
    return D ? D - File.Directives.data() : NoIndex;
  }
  bool isNew(Numbers &Known, const void *Object) {
    const auto [It, New] = Known.try_emplace(Object, Known.size());
    put(It->second);
    return New;
  }

  void putFile(const SourceFile *File) {
    if (isNew(Files, File))
      put(std::pair(File->Path, File->Template.has_value()));
  }

  void putState(const MacroState *State) {
    if (!isNew(States, State))
      return;
    put(std::tuple(State->Defined, State->Touched, State->Entries.size()));
    for (const auto &[When, M] : State->Entries) {
      put(When);
      if (!isNew(Macros, M))
        continue;
      put(std::tuple(M->Origin, M->Label, M->Value));
      putFile(M->Site.File);
      if (M->Site.File)
        put(numberOf(*M->Site.File, M->Site.At));
    }
  }

  Numbers Files{{nullptr, 0}}, States{{nullptr, 0}}, Macros{{nullptr, 0}},
      Headers{{nullptr, 0}};
};

class IndexReader : public LogicUnpacker {
public:
  IndexReader(StringRef Bytes, BuildScope &Scope, std::deque<Header> &Storage)
      : LogicUnpacker(Bytes, Scope.S.logic()), Scope(Scope), Storage(Storage) {}

  void addVisit(std::deque<Visit> &Visits) {
    Visit &V = Visits.emplace_back();
    V.File = nextFile();
    get(V);
    V.Tested.resize(V.File->Tests.size());
    for (const MacroState *&State : V.Tested)
      State = shared(States, [&] { return nextState(); });
    V.Inclusions.resize(next<size_t>());
    for (Inclusion &I : V.Inclusions) {
      const auto [At, When, Inner] =
          next<std::tuple<uint32_t, Cond, uint32_t>>();
      I = {At == NoIndex ? nullptr : &V.File->Directives[At], When,
           shared(Headers,
                  [&] { return &Storage.emplace_back(next<Header>()); }),
           Inner == NoIndex ? nullptr : &Visits[Inner]};
    }
  }

private:
  template <typename T, typename Reader>
  const T *shared(std::vector<const T *> &Known, Reader Read) {
    const auto Number = next<uint32_t>();
    if (Number == Known.size())
      Known.push_back(Read());
    return Known[Number];
  }

  const SourceFile *nextFile() {
    return shared(Files, [&] {
      const auto [Path, IsGenerated] = next<std::pair<std::string, bool>>();
      return IsGenerated ? Scope.load(Path) : Scope.Project.load(Path);
    });
  }

  const Macro *nextMacro() {
    const auto Origin = next<MacroOrigin>();
    const auto Label = next<std::string>();
    const auto Value = next<std::optional<Number>>();
    if (const SourceFile *File = nextFile())
      return Scope.Pool.fromSource({File, &File->Directives[next<uint32_t>()]});
    if (Origin == MacroOrigin::Command)
      return Scope.Pool.fromCommand(Label);
    return Value ? Scope.Pool.fromOutside(Label, [&] { return *Value; })
                 : Scope.Pool.marker();
  }

  const MacroState *nextState() {
    MacroState State;
    get(std::tie(State.Defined, State.Touched));
    State.Entries.resize(next<size_t>());
    for (auto &[When, M] : State.Entries) {
      get(When);
      M = shared(Macros, [&] { return nextMacro(); });
    }
    return Scope.Pool.intern(std::move(State));
  }

  BuildScope &Scope;
  std::deque<Header> &Storage;
  std::vector<const SourceFile *> Files{nullptr};
  std::vector<const MacroState *> States{nullptr};
  std::vector<const Macro *> Macros{nullptr};
  std::vector<const Header *> Headers{nullptr};
};

} // namespace

std::string SourceIndex::pack() const {
  IndexWriter Out;
  Out.put(Scope.generated().size());
  for (const SourceFile *File : Scope.generated())
    Out.put(File->Path);
  Out.put(Visits.size());
  for (const Visit &V : Visits)
    Out.putVisit(V);
  Out.put(UnitNumbers);
  Out.put(Compilations.size());
  for (const Compilation &C : Compilations)
    Out.put(C.Root->Id);
  return packWithLogic(logic(), Out);
}

void SourceIndex::unpack(StringRef Packed) {
  IndexReader In(Packed, Scope, Headers);
  for (const std::string &Path : In.next<std::vector<std::string>>())
    Scope.load(Path);
  for (auto Count = In.next<size_t>(); Count > 0; --Count)
    In.addVisit(Visits);
  for (const Visit &V : Visits)
    ByFile[V.File].push_back(&V);
  In.get(UnitNumbers);
  const auto Roots = In.next<std::vector<uint32_t>>();
  for (const auto [Number, Root] : llvm::zip(UnitNumbers, Roots)) {
    const Unit &U = build().Units[Number];
    Compilations.push_back(
        {U.Target, U.When, &environmentOf(U), &Visits[Root]});
  }
  for (const uint32_t Root : llvm::drop_begin(Roots, UnitNumbers.size()))
    Compilations.push_back({"", Always, &standalone(), &Visits[Root]});
}

} // namespace everyflag
