#include "model/device/Routines.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag {

Routine::Routine(const SourceFile &File, const Outline &Shape,
                 const Region &Extent)
    : File(&File), Shape(&Shape), Extent(Extent), Open(Extent.Begin) {
  while (Open + 1 < Extent.End && !at(Open).is(tok::l_paren))
    ++Open;
  Close = closer(Open);
}

uint32_t Routine::closer(uint32_t Position) const {
  return Position < Shape->Closers.size() && Shape->Closers[Position] != NoIndex
             ? Shape->Closers[Position]
             : Position;
}

bool Routine::isMarked(StringRef Keyword) const {
  return llvm::any_of(File->leadUpTo(Extent.Begin),
                      [&](const Token &T) { return T.text() == Keyword; });
}

ArrayRef<Declaration> Routine::variables() const {
  const auto Before = [&](uint32_t Position) {
    return llvm::partition_point(
               Shape->Declarations,
               [&](const Declaration &D) { return D.Position < Position; }) -
           Shape->Declarations.begin();
  };
  const size_t First = Before(Open);
  return ArrayRef(Shape->Declarations)
      .slice(First, std::max<size_t>(Before(Extent.End), First) - First);
}

const Declaration *Routine::variableAt(uint32_t Position) const {
  if (at(Position - 1).is(tok::period, tok::arrow, tok::coloncolon))
    return nullptr;
  for (const Declaration &D : llvm::reverse(variables()))
    if (D.Word == at(Position).Word && D.Position <= Position &&
        Position < D.End)
      return &D;
  return nullptr;
}

uint32_t Routine::endOfStatement(uint32_t Position) const {
  while (Position < Extent.End &&
         !at(Position).is(tok::semi, tok::r_paren, tok::r_brace))
    Position = closer(Position) + 1;
  return Position;
}

bool isClientPath(StringRef Path) {
  for (const StringRef Part : llvm::split(Path, '/'))
    for (const std::string &Word : wordsOf(Part.split('.').first))
      if (llvm::is_contained({"test", "testing", "example", "benchmark",
                              "bench", "sample", "tutorial"},
                             StringRef(Word).rtrim('s')))
        return true;
  return false;
}

Routines::Routines(Sources &Project, NameIndex &Names,
                   llvm::function_ref<bool(const SourceFile &)> Wanted)
    : Project(Project), Names(Names) {
  std::vector<std::pair<const SourceFile *, size_t>> Ends;
  for (const SourceFile *File : Project.all()) {
    if (!Wanted(*File))
      continue;
    const Outline &Shape = Names.outline(*File);
    const bool IsClient =
        isClientPath(relativePath(Project.Files.root(), File->Path));
    uint32_t Reached = 0;
    for (const Region &R : Shape.Regions) {
      // A method of a local class is part of the function around it.
      if (!R.Function || R.Begin < Reached)
        continue;
      Reached = R.End;
      All.emplace_back(*File, Shape, R).IsClient = IsClient;
    }
    Ends.emplace_back(File, All.size());
  }
  for (const Routine &Each : All) {
    Sites.try_emplace(Each.name());
    if (Each.Extent.Class)
      Sites.try_emplace(Each.Extent.Class);
    if (!Each.isDestructor())
      ByName[Each.name()].push_back(&Each);
  }
  size_t Begin = 0;
  for (const auto &[File, End] : Ends) {
    addSites(*File, ByPath[File->Path] = all().slice(Begin, End - Begin));
    Begin = End;
  }
}

void Routines::addSites(const SourceFile &File, ArrayRef<Routine> Inside) {
  const Outline &Shape = Names.outline(File);
  for (uint32_t P = 0; P < File.Code.size(); ++P) {
    const Token &T = File.Code[P];
    if (!T.is(tok::identifier) || Shape.Declares.test(P))
      continue;
    while (!Inside.empty() && Inside.front().Extent.End <= P)
      Inside.consume_front();
    const Routine *In = !Inside.empty() && Inside.front().Extent.Begin <= P
                            ? Inside.data()
                            : nullptr;
    if (In && P <= In->Close)
      continue;
    if (const auto It = Sites.find(T.Word); It != Sites.end())
      It->second.push_back({&File, In, P});
    for (const Name Word : expansionOf(T.Word))
      if (const auto It = Sites.find(Word); It != Sites.end())
        It->second.push_back({&File, In, P, true});
  }
}

ArrayRef<const Routine *> Routines::named(Name Word) const {
  const auto It = ByName.find(Word);
  return It == ByName.end() ? ArrayRef<const Routine *>()
                            : ArrayRef(It->second);
}

ArrayRef<NameSite> Routines::sitesOf(Name Word) const {
  const auto It = Sites.find(Word);
  return It == Sites.end() ? ArrayRef<NameSite>() : ArrayRef(It->second);
}

const Routine *Routines::around(const Place &Where) const {
  for (const Routine &Each : ByPath.lookup(Where.File))
    if (Where.Line <= Each.place(Each.Extent.End - 1).Line)
      return Each.place(Each.Extent.Begin).Line <= Where.Line ? &Each : nullptr;
  return nullptr;
}

ArrayRef<Name> Routines::expansionOf(Name Macro) {
  if (Project.definitionsOf(Macro).empty())
    return {};
  const auto [It, New] = Expansions.try_emplace(Macro);
  if (!New)
    return It->second;
  // Part of the analysis: how many names of one macro are looked at.
  constexpr size_t MaxNames = 200;
  llvm::SetVector<Name> Words(llvm::from_range, ArrayRef(Macro));
  for (size_t Next = 0; Next < std::min(Words.size(), MaxNames); ++Next)
    for (const MacroSite &Site : Project.definitionsOf(Words[Next])) {
      const ArrayRef<Token> Text = ArrayRef(Site.At->Operands).drop_front();
      const bool HasParameters =
          !Text.empty() && Text[0].is(tok::l_paren) && !Text[0].AfterSpace;
      const ArrayRef<Token> Head = Text.take_while(
          [&](const Token &T) { return HasParameters && !T.is(tok::r_paren); });
      for (const Token &T : Text.drop_front(Head.size()))
        if ((T.is(tok::identifier) &&
             llvm::none_of(Head,
                           [&](const Token &P) { return P.Word == T.Word; })) ||
            (&T != &Text.back() && opensLaunch(T)))
          Words.insert(T.is(tok::identifier) ? T.Word
                                             : Project.Words.name("<<"));
    }
  It->second.assign(Words.begin() + 1, Words.end());
  return It->second;
}

bool Routines::mentions(const Routine &Function,
                        llvm::function_ref<bool(Name)> Wanted) {
  for (uint32_t P = Function.Close; P < Function.Extent.End; ++P)
    if (const Token &T = Function.at(P);
        T.is(tok::identifier) &&
        (Wanted(T.Word) || llvm::any_of(expansionOf(T.Word), Wanted)))
      return true;
  return false;
}

/// The position after the template arguments that start at \p Position, if any
/// do.
static uint32_t afterAngles(const SourceFile &File, uint32_t Position) {
  if (!File.token(Position).is(tok::less))
    return Position;
  int Depth = 0;
  for (uint32_t P = Position;
       !File.token(P).is(tok::semi, tok::l_brace, tok::eof); ++P) {
    const Token &T = File.token(P);
    Depth += T.is(tok::less) - T.is(tok::greater);
    Depth -= T.is(tok::greatergreater) ? 2 : 0;
    if (Depth <= 0)
      return P + 1;
  }
  return Position;
}

/// The least and the most items that the brackets at \p Open may list.
static std::pair<unsigned, unsigned>
itemsIn(const SourceFile &File, const Outline &Shape, uint32_t Open) {
  const uint32_t Close = Shape.Closers[Open];
  if (Close == NoIndex)
    return {0, UINT_MAX};
  unsigned Most = Close > Open + 1, Optional = 0;
  for (uint32_t P = Open + 1; P < Close; ++P) {
    const Token &T = File.Code[P];
    if (T.is(tok::ellipsis) || (T.is(tok::kw_void) && Close == Open + 2))
      return {0, UINT_MAX};
    Most += T.is(tok::comma);
    Optional += T.is(tok::equal);
    if (Shape.Closers[P] != NoIndex)
      P = Shape.Closers[P];
    else if (T.is(tok::less))
      P = std::max(afterAngles(File, P), P + 1) - 1;
  }
  return {Most - std::min(Most, Optional), Most};
}

/// Keeps those that fit, unless none does.
static bool prefer(std::vector<const Routine *> &Candidates,
                   llvm::function_ref<bool(const Routine *)> Fits) {
  if (llvm::none_of(Candidates, Fits))
    return false;
  llvm::erase_if(Candidates, [&](const Routine *R) { return !Fits(R); });
  return true;
}

bool Routines::narrowMember(const NameSite &Site,
                            std::vector<const Routine *> &Candidates,
                            bool &IsSure) {
  const Token &Object = Site.File->token(Site.Position - 2);
  const Name Own = Site.In->Extent.Class;
  Name Type = Object.is(tok::kw_this) ? Own : nullptr;
  if (const Declaration *Local = Site.In->variableAt(Site.Position - 2))
    Type = Local->Type;
  else if (Object.is(tok::identifier) && Own)
    for (const Declarer *D : Names.declarers(Object.Word))
      Type = D->Owner == Own ? D->Type : Type;
  if (Type && prefer(Candidates,
                     [&](const Routine *R) { return R->Extent.Class == Type; }))
    return true;
  if (Type && !Names.declares(Type) &&
      Site.File->token(Site.Position - 1).is(tok::period))
    return false;
  // A name of one word, such as `resize`, may be any class's.
  const StringRef Word = Site.File->token(Site.Position).text();
  IsSure = wordsOf(Word).size() > 1 && !Word.ends_with("_back");
  return prefer(Candidates,
                [](const Routine *R) { return R->Extent.Class != nullptr; });
}

bool Routines::isValue(const NameSite &Site, Name Word) {
  const SourceFile &File = *Site.File;
  const uint32_t P = Site.Position;
  return File.token(afterAngles(File, P + 1))
             .is(tok::comma, tok::r_paren, tok::r_brace, tok::semi) &&
         !File.token(P - 1).is(tok::period, tok::arrow) &&
         !(Site.In && Site.In->variableAt(P)) &&
         (File.token(P - 1).is(tok::coloncolon) ||
          llvm::any_of(named(Word),
                       [](const Routine *R) { return !R->Extent.Class; }));
}

void Routines::resolve(const NameSite &Site, Name Word) {
  const SourceFile &File = *Site.File;
  const uint32_t P = Site.Position;
  std::vector<const Routine *> Candidates = named(Word);
  Caller Found{Site};
  uint32_t Open = afterAngles(File, P + 1);
  // As in `Lane lane(1)` and `make_unique<Lane>(1)`.
  const bool Constructs = Candidates.front()->isConstructor();
  if (Constructs && File.token(Open).is(tok::identifier, tok::greater))
    ++Open;
  const bool HasArguments =
      !Site.IsInMacro && (File.token(Open).is(tok::l_paren) ||
                          (Constructs && File.token(Open).is(tok::l_brace)));
  if (!Site.IsInMacro && !HasArguments &&
      !(Constructs && File.token(Open).is(tok::semi))) {
    if (Constructs || !isValue(Site, Word))
      return;
    Found.IsCall = false;
  } else if (!Site.In) {
    return;
  }
  const Token &Before = Site.IsInMacro ? Token() : File.token(P - 1);
  if (Before.is(tok::period, tok::arrow)) {
    if (!narrowMember(Site, Candidates, Found.IsSure))
      return;
  } else if (Before.is(tok::coloncolon) && !Constructs) {
    const Name Scope = File.token(P - 2).Word;
    if (Scope && Scope->getName() == "std")
      return;
    Found.IsSure = prefer(Candidates,
                          [&](const Routine *R) {
                            return R->Extent.Class == Scope ||
                                   R->Extent.Namespace == Scope;
                          }) ||
                   wordsOf(Word->getName()).size() > 1;
  } else if (!Constructs && !(Site.In && Site.In->Extent.Class &&
                              prefer(Candidates, [&](const Routine *R) {
                                return R->Extent.Class == Site.In->Extent.Class;
                              }))) {
    Found.IsSure =
        prefer(Candidates, [](const Routine *R) { return !R->Extent.Class; });
  }
  if (HasArguments || (Constructs && !Site.IsInMacro)) {
    const unsigned Given =
        HasArguments ? itemsIn(File, Names.outline(File), Open).second : 0;
    const auto Takes = [&](const Routine *R) {
      return itemsIn(*R->File, *R->Shape, R->Open);
    };
    // The defaults may be in a declaration, so fewer arguments can do.
    if (!prefer(Candidates, [&](const Routine *R) {
          return Takes(R).first <= Given && Given <= Takes(R).second;
        }))
      Found.IsSure &= !Constructs && prefer(Candidates, [&](const Routine *R) {
        return Given <= Takes(R).second;
      });
  }
  prefer(Candidates,
         [&](const Routine *R) { return R->File == &File && R != Site.In; });
  Found.IsSure &= llvm::all_of(Candidates, [&](const Routine *R) {
    return R->Extent.Class == Candidates.front()->Extent.Class;
  });
  for (const Routine *Each : Candidates)
    if (Each != Site.In && (!Each->IsClient || !Site.In || Site.In->IsClient))
      Callers[Each].push_back(Found);
}

ArrayRef<Caller> Routines::callersOf(const Routine &Callee) {
  // Part of the analysis: the calls of a name that more functions share are
  // not told apart.
  constexpr size_t MaxNamesakes = 200;
  const Name Word = Callee.name();
  if (Resolved.insert(Word).second && !named(Word).empty() &&
      named(Word).size() <= MaxNamesakes)
    for (const NameSite &Site : sitesOf(Word))
      resolve(Site, Word);
  return Callers[&Callee];
}

} // namespace everyflag
