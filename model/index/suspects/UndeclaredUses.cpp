#include "model/index/suspects/UndeclaredUses.h"
#include "model/index/InclusionSearch.h"
#include "model/index/Presence.h"
#include "llvm/Support/Path.h"

namespace everyflag {
namespace {

class UseSearch {
public:
  UseSearch(SourceIndex &Index, NameIndex &Names, Solver &S, Cond Preferred,
            llvm::function_ref<bool(const SourceFile &)> Wanted,
            ExcuseListener Excused)
      : Index(Index), Names(Names), S(S), Preferred(Preferred), Wanted(Wanted),
        Excused(Excused), InUnit(Index) {
    for (const SourceFile *File : Index.project().all())
      for (const Directive &D : File->Directives)
        if (D.Kind == tok::pp_include && File->isConditional(D.Arm))
          Includers[llvm::sys::path::filename(
                        llvm::StringRef(spell(D.Operands)).trim("\"<>"))]
              .push_back(File);
  }

  void run(const Compilation &C) {
    Unit = &C;
    InUnit.enter(C);
    // Most units differ from an earlier one only in their own files.
    auto &Examined = Seen[{C.When.literal(), InUnit.shape()}];
    for (const auto &[File, Entry] : InUnit.files())
      if (Examined.insert(Entry.Visits[0]).second &&
          Entry.Visits[0]->Claimed == C.isClaimed() &&
          !Entry.Visits[0]->Built.isFalse() && Wanted(*File))
        examine(*Entry.Visits[0]);
  }

  llvm::MapVector<const Use *, std::pair<UndeclaredUse, bool>> Found;

private:
  using ArmKey = std::pair<const SourceFile *, uint32_t>;
  /// In any unit that compiles these arms under these conditions, only the Open
  /// uses of a file can lack a declaration.
  struct Verdict {
    llvm::DenseMap<ArmKey, Cond> Needs;
    std::vector<const Use *> Open;
  };

  void examine(const Visit &V) {
    Verdict New;

    constexpr size_t MaxVerdicts = 24;
    for (const Verdict &Earlier :
         llvm::reverse(llvm::ArrayRef(Known[V.File]).take_back(MaxVerdicts)))
      if (llvm::all_of(Earlier.Needs, [&](const auto &Need) {
            return whereOn(Need.first) == Need.second;
          })) {
        for (const Use *U : Earlier.Open)
          if (!isSettled(U))
            isServed(V, *U, New);
        return;
      }
    for (const Use &U : Names.uses(*V.File))
      if (!isSettled(&U) && !isServed(V, U, New))
        New.Open.push_back(&U);
    Known[V.File].push_back(std::move(New));
  }

  bool isSettled(const Use *U) const {
    const auto *It = Found.find(U);
    return It != Found.end() && It->second.second;
  }

  Cond whereOn(ArmKey Key) { return InUnit.ofArm(Key.first, Key.second); }

  Cond whereOn(const Declarer &D, llvm::SmallVectorImpl<ArmKey> &Needs) {
    if (InUnit.has(D.File))
      Needs.emplace_back(D.File, D.Arm);
    return whereOn({D.File, D.Arm});
  }

  /// Whether the unit names its file in an `#include` that it never gets to.
  bool isLeftOut(const Declarer &D) const {
    if (!D.File || D.In != Scope::Namespace || !Wanted(*D.File))
      return false;
    const auto It = Includers.find(llvm::sys::path::filename(D.File->Path));
    return It != Includers.end() &&
           llvm::any_of(It->second, [&](const SourceFile *File) {
             return InUnit.has(File);
           });
  }

  bool isServed(const Visit &V, const Use &U, Verdict &Out) {
    // Where a vendored copy is off, an installed one usually takes its place.
    for (const Declarer *D : *U.Others)
      if (const Cond On = whereOn({D->File, D->Arm});
          On.isTrue() || (!On.isFalse() && !Wanted(*D->File))) {
        if (On.isTrue())
          Out.Needs[{D->File, D->Arm}] = Always;
        else if (Excused.Wants(*V.File))
          Excused.Hear(*V.File, U, UseExcuse::VendoredDeclaration);
        return true;
      }
    const Cond Here = Out.Needs[{V.File, U.Arm}] = whereOn({V.File, U.Arm});
    if (Here.isFalse())
      return true;

    llvm::SmallVector<ArmKey> Needs;
    UndeclaredUse G{Unit, &V, &U, Here, Never, U.Locals};
    bool ByCommand = U.InAssert;
    for (const Declarer *D : U.Through)
      G.Used &= whereOn(*D, Needs);
    for (const Declarer *D : U.DroppedBy)
      G.Used &= !whereOn(*D, Needs);
    if (U.InAssert)
      G.Used &=
          !Unit->Start->initial(Index.project().Words.name("NDEBUG"))->Defined;
    for (const Declarer *D : U.Locals)
      G.Declared |= whereOn(*D, Needs);
    for (const Declarer *D : *U.Others) {
      ByCommand |= !D->File;
      const Cond On =
          D->File ? whereOn(*D, Needs) : Unit->Start->initial(U.Word)->Defined;
      G.Declared |= On;
      if (!On.isFalse() || InUnit.has(D->File))
        G.Nearby.push_back(D);
    }
    if (G.Nearby.empty())
      llvm::copy_if(*U.Others, std::back_inserter(G.Nearby),
                    [&](const Declarer *D) { return isLeftOut(*D); });
    const auto IsEverCompiled = [&](const Declarer *D) {
      return D->File && (!Index.build().Pinned.empty() ||
                         S.possible(Index.compiled(D->File, D->Arm)));
    };
    const bool NeverDeclared =
        G.Declared.isFalse() && llvm::none_of(G.Nearby, IsEverCompiled);
    if (NeverDeclared || !S.possible(G.Used, !G.Declared)) {
      if (Excused.Wants(*V.File) && !G.Nearby.empty() &&
          Index.Scope.S.possible(G.Used, !G.Declared))
        Excused.Hear(*V.File, U,
                     NeverDeclared ? UseExcuse::NeverDeclared
                                   : UseExcuse::RefusedConfiguration);
      for (const ArmKey &Key : Needs)
        Out.Needs[Key] = whereOn(Key);
      return !ByCommand;
    }
    G.Used &= Unit->When;
    record(std::move(G));
    return false;
  }

  void record(UndeclaredUse G) {
    const auto *Old = Found.find(G.What);
    if (!S.possible(G.Used, !G.Declared))
      return;
    Cond Lacked = NotFound.in(*Unit->Root).When;
    for (const Declarer *D : G.Nearby)
      Lacked &= D->File ? !whereOn({D->File, 0}) : Never;
    G.Used &= !Lacked;
    if (!S.possible(G.Used, !G.Declared)) {
      if (Excused.Wants(*G.At->File))
        Excused.Hear(*G.At->File, *G.What, UseExcuse::HeaderNotFound);
      return;
    }
    const bool Better = S.possible(G.Used - G.Declared, Preferred);
    const Use *Key = G.What;
    if (Better || Old == Found.end())
      Found.insert_or_assign(Key, std::pair(std::move(G), Better));
  }

  SourceIndex &Index;
  NameIndex &Names;
  Solver &S;
  Cond Preferred;
  llvm::function_ref<bool(const SourceFile &)> Wanted;
  ExcuseListener Excused;
  llvm::DenseMap<const SourceFile *, std::vector<Verdict>> Known;
  const Compilation *Unit = nullptr;
  /// By a header's file name, the files that include it under a condition.
  llvm::StringMap<std::vector<const SourceFile *>> Includers;
  /// By a unit's condition and its shape.
  std::map<std::pair<uint32_t, uint32_t>, llvm::DenseSet<const Visit *>> Seen;
  /// The project's headers, where the unit's folders do not lead to them.
  InclusionSearch NotFound{[](const Inclusion &I) {
    return I.Found->Kind == HeaderKind::Absent && !I.Found->When.isTrue();
  }};
  Presence InUnit;
};

} // namespace

std::vector<UndeclaredUse>
findUndeclaredUses(SourceIndex &Index, NameIndex &Names, Solver &S,
                   Cond Preferred,
                   llvm::function_ref<bool(const SourceFile &)> Wanted,
                   llvm::function_ref<bool(const Compilation &)> InFocus,
                   ExcuseListener Excused) {
  UseSearch Uses(Index, Names, S, Preferred, Wanted, Excused);
  for (const Compilation &C : Index.compilations())
    if (InFocus(C))
      Uses.run(C);
  std::vector<UndeclaredUse> Result;
  for (auto &Entry : Uses.Found)
    Result.push_back(std::move(Entry.second.first));
  return Result;
}

} // namespace everyflag
