#include "model/index/SourceIndex.h"

#include "llvm/ADT/BitVector.h"

#include "model/index/preprocessor/Expression.h"
#include "model/support/Invariant.h"
#include "llvm/Support/Path.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag {

std::vector<Reached> Compilation::visits() const {
  std::vector<Reached> Result;
  std::map<uint32_t, Reached, std::greater<>> Pending{
      {Root->Id, {Root, Always}}};
  while (!Pending.empty()) {
    const Reached R =
        Result.emplace_back(Pending.extract(Pending.begin()).mapped());
    for (const Inclusion &I : R.In->Inclusions)
      if (const Cond When = I.Inner ? R.When & I.When : Never; !When.isFalse())
        Pending.try_emplace(I.Inner->Id, Reached{I.Inner, Never})
            .first->second.When |= When;
  }
  return Result;
}

Cond Compilation::whereReaching(const Visit &V) const {
  if (&V == Root)
    return When;
  for (const Reached &R : visits())
    if (R.In == &V)
      return When & R.When;
  return Never;
}

SourceIndex::SourceIndex(Sources &Project, const BuildModel &Build,
                         StringRef Packed)
    : Scope(Project, Build), Preprocessor(Scope, Visits),
      LoneWalker(Scope, LoneVisits) {
  if (Packed.empty())
    walkUnits();
  else
    unpack(Packed);
}

Environment &SourceIndex::environmentOf(const Unit &U) {
  Environment *&Known = ByCommand[{U.Command.get(), U.When.literal()}];
  if (!Known)
    Known = &Environments.emplace_back(Scope, *U.Command, U.When, true);
  return *Known;
}

void SourceIndex::walkUnits() {
  size_t Forgotten = 0;
  for (const auto [Number, U] : llvm::enumerate(build().Units)) {
    const SourceFile *Main = Scope.load(U.File);
    if (!Main || !Scope.S.possible(U.When))
      continue;
    if (!Compilations.empty() && Compilations.back().Target != U.Target)
      for (; Forgotten < Environments.size(); ++Forgotten)
        Environments[Forgotten].forget();
    Environment &Start = environmentOf(U);
    UnitNumbers.push_back(Number);
    Compilations.push_back(
        {U.Target, U.When, &Start, Preprocessor.walkUnit(*Main, Start)});
  }

  for (const Compilation &C : Compilations)
    C.Root->Built = C.When;
  for (Visit &V : Visits)
    V.Claimed = true;
  registerVisits(0);
}

ArrayRef<Route> SourceIndex::routesTo(const SourceFile *File) {
  const auto [It, New] = Routes.try_emplace(File);
  if (!New)
    return It->second;
  if (Ways.empty()) {
    Ways.resize(Visits.size());
    for (const Visit &V : Visits)
      for (const Inclusion &I : V.Inclusions)
        if (I.Inner)
          Ways[I.Inner->Id].From.emplace_back(V.Id, I.When);
    for (const Compilation &C : Compilations)
      Ways[C.Root->Id].RootOf = &C;
  }
  std::vector<Route> &Result = It->second;
  for (const Visit *V : llvm::reverse(visitsOf(File)))
    // From the inside out: where each visit around it gets to it.
    for (std::map<uint32_t, Cond> Pending{{V->Id, Always}}; !Pending.empty();) {
      const auto [Id, When] = *Pending.begin();
      Pending.erase(Pending.begin());
      if (const Compilation *Unit = Ways[Id].RootOf)
        Result.push_back({Unit, V, Unit->When & When});
      for (const auto &[Outer, Included] : Ways[Id].From)
        if (const Cond Both = Included & When; !Both.isFalse())
          Pending[Outer] |= Both;
    }
  llvm::stable_sort(
      Result, [](const Route &A, const Route &B) { return A.Unit < B.Unit; });
  return Result;
}

std::vector<const Compilation *>
SourceIndex::unitsWith(const SourceFile &File) const {
  llvm::BitVector Has(Visits.size());
  for (const Visit &V : Visits)
    Has[V.Id] =
        V.File == &File || llvm::any_of(V.Inclusions, [&](const Inclusion &I) {
          return I.Inner && Has.test(I.Inner->Id);
        });
  std::vector<const Compilation *> Result;
  for (const Compilation &C : Compilations)
    if (Has.test(C.Root->Id))
      Result.push_back(&C);
  return Result;
}

const Compilation *SourceIndex::firstUnitWith(const SourceFile &File) const {
  const ArrayRef<const Visit *> Own = visitsOf(&File);
  if (Own.empty())
    return nullptr;
  // A unit's root is the last visit that its walk makes.
  const auto First =
      llvm::partition_point(Compilations, [&](const Compilation &C) {
        return C.Root->Id < Own.front()->Id;
      });
  return First == Compilations.end() ? nullptr : &*First;
}

void SourceIndex::registerVisits(size_t From) {
  for (const Visit &V : llvm::reverse(llvm::drop_begin(Visits, From)))
    for (const Inclusion &I : V.Inclusions)
      if (I.Inner && I.Inner->Id >= From)
        I.Inner->Built |= V.Built & I.When;
  for (const Visit &V : llvm::drop_begin(Visits, From))
    ByFile[V.File].push_back(&V);
}

Environment &SourceIndex::standalone() {
  if (Standalone)
    return *Standalone;
  Flags Command;
  llvm::StringSet<> Seen;
  const auto Add = [&](StringRef Folder) {
    if (Seen.insert(Folder).second)
      Command.IncludeFolders.push_back({Always, Folder.str()});
  };
  for (const Environment &E : Environments)
    for (const Element &Folder : E.Command.IncludeFolders)
      Add(Folder.Text);
  for (const auto &Entry : build().Generated)
    for (StringRef Folder = llvm::sys::path::parent_path(Entry.first);
         isWithin(project().Files.root(), Folder);
         Folder = llvm::sys::path::parent_path(Folder))
      Add(Folder);
  for (const char *Usual : {".", "include", "src"})
    Add(joinPath(project().Files.root(), Usual));
  Command.Nvcc = logic().flag("nvcc compiles it", VariableKind::Unknown);
  Command.Hipcc =
      logic().flag("hipcc compiles it", VariableKind::Unknown) - Command.Nvcc;
  Standalone = &Environments.emplace_back(Scope, Command, Always, false);
  return *Standalone;
}

void SourceIndex::adopt(ArrayRef<const SourceFile *> Files) {
  EVERYFLAG_INVARIANT(
      Routes.empty(),
      "routes are asked for only after the last file is adopted");
  const llvm::DenseSet<const SourceFile *> Unclaimed(Files.begin(),
                                                     Files.end());
  // Sources first: a header is best seen the way that they include it.
  for (const bool IsHeader : {false, true})
    for (const SourceFile *File : Files) {
      if ((fileTypeOf(File->Path) == FileType::Header) != IsHeader ||
          ByFile.contains(File))
        continue;
      const size_t From = Visits.size();
      Environment &Start = standalone();
      Compilations.push_back(
          {"", Always, &Start, Preprocessor.walkUnit(*File, Start)});
      Compilations.back().Root->Built = Always;
      registerVisits(From);
      for (Visit &V : llvm::drop_begin(Visits, From))
        V.Built &= Cond(Unclaimed.contains(V.File));
    }
}

ArrayRef<const Visit *> SourceIndex::visitsOf(const SourceFile *File) const {
  const auto *It = ByFile.find(File);
  return It == ByFile.end() ? ArrayRef<const Visit *>() : ArrayRef(It->second);
}

bool SourceIndex::claims(const SourceFile *File) const {
  const ArrayRef<const Visit *> All = visitsOf(File);
  return !All.empty() && All.front()->Claimed;
}

Cond SourceIndex::compiled(const SourceFile *File, uint32_t Arm) const {
  // Most visits agree on the arm, and together they are built nearly always.
  llvm::SmallMapVector<uint32_t, std::pair<Cond, Cond>, 4> ByArm;
  for (const Visit *V : visitsOf(File))
    if (const Cond Taken = V->Arms[Arm]; !Taken.isFalse())
      ByArm.try_emplace(Taken.literal(), Taken, Never).first->second.second |=
          V->Built;
  Cond Result = Never;
  for (const auto &[Taken, Built] : llvm::make_second_range(ByArm))
    Result |= Taken & Built;
  return Result;
}

const Compilation *SourceIndex::compilationOf(const Visit *V,
                                              Evaluator &Holds) const {
  llvm::BitVector Has(Visits.size());
  Has.set(V->Id);
  for (const Visit &Outer : llvm::drop_begin(Visits, V->Id + 1))
    Has[Outer.Id] = llvm::any_of(Outer.Inclusions, [&](const Inclusion &I) {
      return I.Inner && Has.test(I.Inner->Id) && Holds(I.When);
    });
  for (const Compilation &C : Compilations)
    if (Has.test(C.Root->Id) && C.isClaimed() == V->Claimed && Holds(C.When))
      return &C;
  return nullptr;
}

Cond SourceIndex::holdsAfter(const SourceFile &Header, const Visit &V,
                             uint32_t Arm) {
  const SourceFile &File = *V.File;
  const auto Lookup = [&](Name Word) {
    const MacroState *Given = after(Header, Word);
    for (const MacroTest &Test : File.testsOf(Arm))
      if (Test.At.Word == Word)
        return Scope.Pool.overlay(
            V.Tested[&Test - File.Tests.data()],
            Given->where([](const Macro &M) { return M.isGenerated(); }),
            Given);
    const ArrayRef<MacroSite> Sites = project().definitionsOf(Word);
    return Sites.size() == 1
               ? Scope.Pool.assign(Given, !Given->Touched,
                                   Scope.Pool.fromSource(Sites[0]))
               : Given;
  };
  const Directive &D = File.opener(Arm);
  if (D.Kind != tok::pp_if && D.Kind != tok::pp_elif)
    return File.isNegated(File.testsOf(Arm)[0]) ? !Lookup(D.macro())->Defined
                                                : Lookup(D.macro())->Defined;
  return evaluate(D.Operands, {Scope.Quick, project().Words, Lookup,
                               [](StringRef) { return Always; }})
      .Holds;
}

const MacroState *SourceIndex::after(const SourceFile &File, Name Macro) {
  if (std::exchange(WalkedAlone, &File) != &File)
    LoneWalker.walkUnit(File, standalone());
  return LoneWalker.current(Macro);
}

} // namespace everyflag
