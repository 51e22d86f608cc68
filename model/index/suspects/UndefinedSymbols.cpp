#include "model/index/suspects/UndefinedSymbols.h"

#include "model/build/Unread.h"
#include "model/index/suspects/DroppedSources.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

using llvm::StringRef;

namespace everyflag {
namespace {

using ByTarget = llvm::StringMap<Cond>;

/// Where the code of each target is there when \p B is linked.
ByTarget reachOf(const BuildModel &Build, const Binary &B) {
  ByTarget Result;
  llvm::DenseMap<const Binary *, Cond> Seen;
  for (std::vector<std::pair<const Binary *, Cond>> Work{{&B, Always}};
       !Work.empty();) {
    const auto [Next, When] = Work.back();
    Work.pop_back();
    // Shared libraries that link each other would go round for ever.
    if (Cond &Before = Seen[Next];
        std::exchange(Before, Before | When) == (Before | When) ||
        Work.size() > Build.Binaries.size())
      continue;
    for (const Element &Part : Next->Parts)
      Result[Part.Text] |= When & Part.When;
    for (const Element &Shared : Next->SharedParts)
      for (const Binary &Other : Build.Binaries)
        if (Other.Name == Shared.Text && &Other != &B)
          Work.emplace_back(&Other, When & Shared.When & Other.When);
  }
  return Result;
}

bool mentions(const SourceFile &File, Name Word) {
  return llvm::any_of(File.Code,
                      [&](const Token &T) { return T.Word == Word; });
}

bool startsWith(llvm::ArrayRef<Name> Path, llvm::ArrayRef<Name> Start) {
  return Path.take_front(Start.size()) == Start;
}

/// Whether the name at \p P may be one of the innermost of \p Namespaces.
bool mayLookIn(const SourceFile &File, const Outline &Shape, uint32_t P,
               llvm::ArrayRef<Name> Namespaces) {
  if (Namespaces.empty())
    return true;
  if (File.token(P - 1).is(tok::coloncolon))
    return File.token(P - 2).Word == Namespaces.back();
  if (startsWith(Shape.namespacesAt(P), Namespaces))
    return true;
  // As in `using namespace a::b;`, `using b::name;` and `void b::f() {`.
  const Region *Function = Shape.functionAround(P);
  for (uint32_t Q = 0; Q < P; ++Q)
    if (File.Code[Q].Word == Namespaces.back() &&
        (File.token(Q + 1).is(tok::semi) ||
         (File.token(Q + 2).Word == File.Code[P].Word &&
          File.token(Q + 3).is(tok::semi)) ||
         (Function && (Q + 2 == Function->Begin || Q + 4 == Function->Begin))))
      return true;
  return false;
}

class SymbolSearch {
public:
  SymbolSearch(Project &Subject, IndexedBuild &Build)
      : Subject(Subject), Build(Build), Index(Build.Index),
        S(Build.compiling()) {}

  std::vector<UndefinedSuspect> run(const AffectedCode *Changed,
                                    bool IsThorough) {
    collectDefinitions();
    collectDropped();
    if (Changed)
      collectRemoved(*Changed);
    collectMismatched([&](Name Word) {
      return Changed ? Changed->changes(Word) : IsThorough;
    });
    for (const Binary &B : Build.Model.Binaries)
      if (!(B.IsProgram | B.IsShared).isFalse())
        Linkers.push_back({&B, reachOf(Build.Model, B)});
    std::ranges::stable_partition(
        Linkers, [](const auto &L) { return !L.first->IsProgram.isFalse(); });
    for (const auto &[B, Reach] : Linkers)
      if (!B->IsProgram.isFalse())
        InPrograms.insert_range(Reach.keys());
    // `#define f_generic f` makes another definition one of f.
    llvm::DenseSet<Name> Aliased;
    for (const auto &[Macro, Sites] : Subject.Code.macros())
      for (const MacroSite &Site : Sites)
        if (Site.At->Operands.size() == 2)
          Aliased.insert_range(std::array{Macro, Site.At->Operands[1].Word});
    const llvm::DenseSet<Name> Touched = affectedWords();
    for (Group &G : llvm::make_second_range(Groups)) {
      const Name Word = G.Providers.front().What.At->Word;
      if (Aliased.contains(Word) || !Touched.contains(Word) ||
          !findDeclarations(G))
        continue;
      G.Missing =
          G.Providers.front().Way ? &shortfallOf(withStubs(G)) : &Nowhere;
      if (S.possible(G.Missing->Anywhere, Build.plain()))
        Open[Word].push_back(&G);
    }
    for (const auto &Entry : Index.visitsByFile())
      if (Index.claims(Entry.first) && Subject.isWanted(*Entry.first))
        scan(*Entry.first);
    return std::move(Found);
  }

private:
  /// Where one set of providers falls short.
  struct Shortfall {
    /// In the whole build, in the binaries that have it at times, and in any.
    Cond InBuild = Never, Anywhere = Never;
    llvm::DenseMap<const Binary *, Cond> InBinary;
  };
  struct Group {
    std::vector<Provider> Providers;
    const Shortfall *Missing = nullptr;
    Declarers Declarations;
    llvm::SmallVector<Name, 4> Namespaces;
    /// Of those in the unit's own file, and of those in headers.
    std::array<unsigned, 2> Suspects{};
  };

  Group &groupOf(const Defined &D) {
    return Groups[Subject.Code.Words.name(D.key())];
  }

  static std::tuple<Name, Name, Name> memberOf(const Defined &D) {
    return {D.At->Word, D.Owner,
            D.Namespaces.empty() ? nullptr : D.Namespaces.back()};
  }

  /// A change bears only on the symbols that the files it affects spell.
  llvm::DenseSet<Name> affectedWords() {
    llvm::DenseSet<Name> Words;
    const auto Add = [&](const SourceFile *File) {
      if (Subject.isAffected(*File))
        for (const Token &T : File->Code)
          Words.insert(T.Word);
    };
    llvm::for_each(Subject.Code.all(), Add);
    llvm::for_each(llvm::make_first_range(Index.visitsByFile()), Add);
    return Words;
  }

  void collectDefinitions() {
    for (const auto &Entry : Index.visitsByFile())
      if (const SourceFile *File = Entry.first;
          Index.claims(File) && fileTypeOf(File->Path) != FileType::Header)
        for (const Defined &D : findDefinitions(*File, Subject.names()))
          for (const Route &R : Index.routesTo(File))
            if (R.Unit->isClaimed() && D.At->text() != "main") {
              groupOf(D).Providers.push_back({D, &R});
              Members[memberOf(D)].push_back({D, &R});
            }
  }

  void collectDropped() {
    for (const SourceFile *File : droppedSources(Subject, Build)) {
      const std::vector<Defined> All = findDefinitions(*File, Subject.names());
      if (llvm::none_of(
              All, [](const Defined &D) { return D.At->text() == "main"; }))
        for (const Defined &D : All)
          if (!Members.contains(memberOf(D)))
            groupOf(D).Providers.push_back({D, nullptr, Loss::NotBuilt});
    }
  }

  void addLost(const Defined &D, Loss Why) {
    if (Group &G = groupOf(D); G.Providers.empty())
      G.Providers.push_back({D, nullptr, Why});
  }

  void collectRemoved(const AffectedCode &Changed) {
    for (const SourceFile &Old : Changed.oldFiles())
      if (fileTypeOf(Old.Path) != FileType::Header)
        for (const Defined &D : findDefinitions(Old, Subject.names()))
          if (Changed.changes(D.At->Word))
            addLost(D, Loss::Removed);
  }

  /// A function outside a class compiles with any parameters, as an overload.
  void collectMismatched(llvm::function_ref<bool(Name)> IsCompared) {
    std::vector<Defined> Declared;
    for (const Group &G : llvm::make_second_range(Groups)) {
      Group Copy = G;
      const Defined &Own = G.Providers.front().What;
      if (!G.Providers.front().Way || !IsCompared(Own.At->Word) ||
          !Own.At[1].is(tok::l_paren) || !findDeclarations(Copy) ||
          Copy.Declarations.front()->In == Scope::Class)
        continue;
      const auto Forms =
          llvm::map_to_vector(Copy.Declarations, [&](const Declarer *D) {
            return Subject.names().outline(*D->File).formOf(
                *D->File, D->File->positionAt(D->Offset));
          });
      if (!llvm::is_contained(Forms, Own.Form))
        for (const std::string &Form : Forms)
          Declared.emplace_back(Own).Form = Form;
    }
    for (const Defined &D : Declared)
      addLost(D, Loss::OtherParameters);
  }

  /// A member's stub may spell its parameters otherwise. Were they really
  /// others, it would not compile.
  std::vector<Provider> withStubs(const Group &G) {
    std::vector<Provider> All = G.Providers;
    const Defined &Own = All.front().What;
    // So may a member whose declaration has a form for each arm.
    const bool HasForms =
        G.Declarations.size() > 1 &&
        llvm::all_of(G.Declarations, [](const Declarer *D) {
          return D->Arm != 0 && (D->File->Arms[D->Arm].Previous ||
                                 D->File->nextInChain(D->Arm));
        });
    if (G.Declarations.front()->In == Scope::Class)
      for (const Provider &Other : Members[memberOf(Own)])
        if ((HasForms || Other.What.File != Own.File) &&
            llvm::none_of(G.Providers, [&](const Provider &P) {
              return S.possible(P.when(), Other.when());
            }))
          All.push_back(Other);
    return All;
  }

  const Shortfall &shortfallOf(llvm::ArrayRef<Provider> Providers) {
    std::map<StringRef, Cond> Targets;
    for (const Provider &P : Providers)
      Targets[P.Way->Unit->Target] |= P.when();
    std::vector<std::pair<StringRef, uint32_t>> Key;
    Cond Exists = Never;
    for (const auto &[Target, When] : Targets) {
      Key.emplace_back(Target, When.literal());
      Exists |= When;
    }
    const auto [It, New] = Shortfalls.try_emplace(std::move(Key));
    Shortfall &Result = It->second;
    if (!New || !S.possible(Exists, Build.noSwitches()))
      return Result;
    Result.Anywhere = Result.InBuild = !Exists;
    // Where no program links it at all, the link may have been dropped.
    const bool IsStray = !Build.Model.System->TargetsAreObjects &&
                         llvm::none_of(Targets, [&](const auto &Each) {
                           return InPrograms.contains(Each.first);
                         });
    for (const auto &[B, Reach] : Linkers) {
      Cond Has = Never;
      for (const auto &[Target, When] : Targets)
        Has |= Reach.lookup(Target) & When;
      const bool MayLack = IsStray ? !B->IsProgram.isFalse() && Has.isFalse()
                                   : S.possible(Has, B->When);
      if (const Cond Lacks =
              MayLack ? B->When - Has -
                            whereUnread(Build.Model, Facts::Links, nullptr, B)
                      : Never;
          S.possible(Lacks, Exists))
        Result.Anywhere |= Result.InBinary[B] = Lacks;
    }
    return Result;
  }

  /// Those that tell other units of the symbol; for a constructor, its class's.
  bool findDeclarations(Group &G) {
    const Defined &D = G.Providers.front().What;
    for (const Declarer *Each : Subject.names().declarers(D.At->Word)) {
      if (!Each->File || Each->Define ||
          (Each->Owner != D.Owner && D.At->Word != D.Owner))
        continue;
      const Outline &Shape = Subject.names().outline(*Each->File);
      const uint32_t P = Each->File->positionAt(Each->Offset);
      const auto Around = Shape.namespacesAt(P);
      if (startsWith(Around, D.Namespaces) &&
          !Shape.around(
              P, [&](const Region &R) { return R.Function && R.Begin == P; }) &&
          llvm::none_of(G.Providers, [&](const Provider &One) {
            return One.What.At == &Each->File->Code[P];
          })) {
        G.Declarations.push_back(Each);
        G.Namespaces = Around;
      }
    }
    return !G.Declarations.empty();
  }

  void scan(const SourceFile &File) {
    const Outline &Shape = Subject.names().outline(File);
    std::set<std::pair<const Group *, uint32_t>> Tried;
    for (uint32_t P = 0; P < File.Code.size(); ++P) {
      const auto It = Open.find(File.Code[P].Word);
      if (It == Open.end() || Shape.Declares.test(P) ||
          File.token(P + 1).is(tok::coloncolon))
        continue;
      const Region *Function = Shape.functionAround(P);
      if (Function ? Function->Begin == P
                   : llvm::none_of(File.leadUpTo(P), [](const Token &T) {
                       return T.is(tok::equal);
                     }))
        continue;
      const uint32_t Arm = File.armAt(File.Code[P].Offset);
      for (Group *G : It->second)
        if (mayName(File, Shape, P, *G) && Tried.emplace(G, Arm).second &&
            S.possible(Index.compiled(&File, Arm), G->Missing->Anywhere))
          for (const Route &R : Index.routesTo(&File))
            consider(*G, R, File.Code[P], Arm, Function);
    }
  }

  /// Many classes, and many namespaces, have a member of one name.
  static bool mayName(const SourceFile &File, const Outline &Shape, uint32_t P,
                      const Group &G) {
    const Defined &D = G.Providers.front().What;
    const Token &Next = File.token(P + 1);
    if (D.At->Word == D.Owner)
      return Next.is(tok::l_paren, tok::l_brace, tok::identifier, tok::greater,
                     tok::comma) &&
             mayLookIn(File, Shape, P, G.Namespaces);
    const bool Selected = File.token(P - 1).is(tok::period, tok::arrow);
    if (G.Declarations.front()->In != Scope::Class)
      return !Selected && mayLookIn(File, Shape, P, G.Namespaces);
    if (File.token(P - 1).is(tok::coloncolon) &&
        File.token(P - 2).is(tok::identifier) &&
        File.token(P - 2).Word != D.Owner)
      return false;
    for (uint32_t Q = 0; Q < File.Code.size(); ++Q)
      if (File.Code[Q].Word == D.Owner &&
          mayLookIn(File, Shape, Q, G.Namespaces))
        return true;
    return false;
  }

  Cond whereDeclared(const Group &G, const Compilation &Unit) {
    Cond Result = Never;
    for (const Declarer *D : G.Declarations) {
      const llvm::ArrayRef<Route> All = Index.routesTo(D->File);
      for (const auto *It = llvm::partition_point(
               All, [&](const Route &R) { return R.Unit < &Unit; });
           It != All.end() && It->Unit == &Unit; ++It)
        Result |= It->When & It->In->Arms[D->Arm];
    }
    return Result;
  }

  void consider(Group &G, const Route &R, const Token &Use, uint32_t Arm,
                const Region *Function) {
    constexpr unsigned MaxForSymbol = 3;
    const SourceFile &Main = *R.Unit->Root->File;
    const bool InHeader = R.In->File != &Main;
    if (G.Suspects[InHeader] >= MaxForSymbol || !R.Unit->isClaimed())
      return;
    const Cond Used = R.When & R.In->Arms[Arm] & whereDeclared(G, *R.Unit);
    if (!S.possible(Used & G.Missing->Anywhere, Build.plain()) ||
        (InHeader && Function && !mentions(Main, Function->Function)))
      return;
    const auto Add = [&](const Binary *B, Cond When) {
      if (!S.possible(When, Build.plain()))
        return false;
      Found.push_back({G.Providers, &R, &Use, B, When, G.Declarations.front()});
      ++G.Suspects[InHeader];
      return true;
    };
    // The binary that the unit is written for shows the fault most surely.
    for (const bool Own : {true, false})
      for (const auto &[B, Reach] : Linkers) {
        const Cond Has = anyElement(B->Parts, [&](StringRef Part) {
          return Cond(Part == R.Unit->Target);
        });
        if (Own == (B->Name == R.Unit->Target && !B->IsProgram.isFalse()) &&
            !Has.isFalse() &&
            Add(B, Used & Has & B->When & (B->IsProgram | B->IsShared) &
                       (G.Missing->InBuild |
                        (G.Missing->InBinary.lookup(B) & B->IsProgram))))
          return;
      }
    // A goal that only compiles an object leaves nothing undefined.
    Cond Links(Linkers.empty() || !Build.Model.System->TargetsAreObjects);
    for (const Binary *B : llvm::make_first_range(Linkers))
      Links |= B->When;
    Add(nullptr, Used & Links & G.Missing->InBuild);
  }

  Project &Subject;
  IndexedBuild &Build;
  SourceIndex &Index;
  Solver &S;
  llvm::MapVector<Name, Group> Groups;
  std::vector<std::pair<const Binary *, ByTarget>> Linkers;
  llvm::StringSet<> InPrograms;
  /// By name, owner and namespace.
  llvm::DenseMap<std::tuple<Name, Name, Name>, std::vector<Provider>> Members;
  const Shortfall Nowhere{Always, Always,
                          llvm::DenseMap<const Binary *, Cond>()};
  std::map<std::vector<std::pair<StringRef, uint32_t>>, Shortfall> Shortfalls;
  /// By name, the groups that can fall short.
  llvm::DenseMap<Name, std::vector<Group *>> Open;
  std::vector<UndefinedSuspect> Found;
};

} // namespace

std::vector<UndefinedSuspect> findUndefinedSuspects(Project &Subject,
                                                    IndexedBuild &Build,
                                                    const AffectedCode *Changed,
                                                    bool IsThorough) {
  return SymbolSearch(Subject, Build).run(Changed, IsThorough);
}

std::vector<const Compilation *> otherDefiners(Project &Subject,
                                               IndexedBuild &Build,
                                               const UndefinedSuspect &S,
                                               const Configuration &Values) {
  llvm::DenseSet<Name> Words{S.Use->Word};
  for (const auto &[Macro, Sites] : Subject.Code.macros())
    for (const MacroSite &Site : Sites)
      if (llvm::any_of(Site.At->Operands,
                       [&](const Token &T) { return T.Word == S.Use->Word; }))
        Words.insert(Macro);
  Evaluator Holds(Build.Index.logic(), Values);
  const ByTarget Reach =
      S.Linked ? reachOf(Build.Model, *S.Linked) : ByTarget();
  llvm::SetVector<const Compilation *> Result;
  for (const auto &Entry : Build.Index.visitsByFile()) {
    const SourceFile &File = *Entry.first;
    const Outline &Shape = Subject.names().outline(File);
    const bool IsHeader = fileTypeOf(File.Path) == FileType::Header;
    for (uint32_t P = 0; P < File.Code.size(); ++P) {
      if (!Words.contains(File.Code[P].Word) ||
          File.token(P + 1).is(tok::coloncolon))
        continue;
      const Region *Around =
          Shape.around(P, [](const Region &) { return true; });
      if (Around ? Around->Begin != P : IsHeader)
        continue;
      for (const Route &R : Build.Index.routesTo(&File))
        if (R.Unit->isClaimed() &&
            Holds(R.When & R.In->Arms[File.armAt(File.Code[P].Offset)]) &&
            (!S.Linked || Holds(Reach.lookup(R.Unit->Target)))) {
          Result.insert(R.Unit);
          break;
        }
    }
  }
  return {Result.begin(), Result.end()};
}

} // namespace everyflag
