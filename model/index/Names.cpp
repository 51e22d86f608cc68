#include "model/index/Names.h"

#include "model/index/preprocessor/Macros.h"
#include "model/packages/Api.h"
#include "clang/Tooling/Inclusions/StandardLibrary.h"

using llvm::ArrayRef;

namespace everyflag {

NameIndex::NameIndex(Tokenizer &Words, ArrayRef<const SourceFile *> Files,
                     ArrayRef<Name> CommandMacros)
    : Words(Words) {
  for (const SourceFile *File : Files)
    add(*File);
  const Declarer &Command =
      Storage.emplace_back(Declarer{nullptr, 0, 0, Scope::Namespace});
  for (const Name Macro : CommandMacros) {
    ByName[Macro].push_back(&Command);
    Conditional.insert(Macro);
  }
}

const Outline &NameIndex::outline(const SourceFile &File) {
  const auto [It, New] = Outlines.try_emplace(&File);
  if (New)
    It->second = outlineOf(File);
  return It->second;
}

void NameIndex::add(const SourceFile &File) {
  if (const uint32_t At = outline(File).TooDeep; At != NoIndex)
    Skipped.insert(
        {File.place(File.token(At).Offset),
         "brackets are nested too deeply, so the names in them are not checked",
         Limit::Nesting});
  Namespaces.insert_range(outline(File).Namespaces);
  for (const Declaration &D : outline(File).Declarations) {
    const uint32_t Offset = File.Code[D.Position].Offset;
    const uint32_t Arm = File.armAt(Offset);
    if (File.isConditional(Arm))
      Conditional.insert(D.Word);
    if (D.In != Scope::Local)
      ByName[D.Word].push_back(&Storage.emplace_back(
          Declarer{&File, Offset, Arm, D.In, D.Owner, D.Type}));
  }
  for (const Directive &D : File.Directives) {
    if (D.Kind != tok::pp_define || !D.macro())
      continue;
    MacroNames.insert(D.macro());
    const Macro M = parseMacro(D.Operands, Words);
    for (const Token &T : M.Body)
      if (T.is(tok::identifier) && !llvm::is_contained(M.Parameters, T.Word))
        InMacros.insert(T.Word);
    if (File.isConditional(D.Arm))
      Conditional.insert(D.macro());
    // After `#ifndef X` and `#define X`, X is defined either way.
    const uint32_t Arm =
        MacroSite{&File, &D}.isDefault() ? File.Arms[D.Arm].Parent : D.Arm;
    ByName[D.macro()].push_back(&Storage.emplace_back(
        Declarer{&File, D.Operands[0].Offset, Arm, Scope::Namespace, nullptr,
                 nullptr, &D}));
  }
}

static bool isBuiltinVariable(llvm::StringRef Word) {
  return Word == "threadIdx" || Word == "blockIdx" || Word == "blockDim" ||
         Word == "gridDim";
}

static bool isStandardName(llvm::StringRef Word) {
  namespace stdlib = clang::tooling::stdlib;
  return stdlib::Symbol::named("", Word, stdlib::Lang::C) ||
         stdlib::Symbol::named("", Word);
}

const Declarers *NameIndex::candidates(Name Word, Access How, Name Owner) {
  const auto [It, New] = Candidates.try_emplace({Word, How, Owner});
  Declarers &Result = It->second;
  const auto All = ByName.find(Word);
  if (!New || All == ByName.end())
    return &Result;
  const bool Owned = Owner && llvm::any_of(All->second, [&](const Declarer *D) {
                       return D->Owner == Owner;
                     });
  const bool Foreign = Owner && How != Access::Plain && !isOwnScope(Owner);
  if (Foreign ||
      (!Owned && How != Access::Member &&
       (sdkMayDeclare(Word->getName()) || isStandardName(Word->getName()))))
    return &Result;
  llvm::copy_if(
      All->second, std::back_inserter(Result), [&](const Declarer *D) {
        if (D->Define || !D->File)
          return true;
        if (D->In == Scope::Class)
          return Owned ? D->Owner == Owner : How != Access::Plain || Owner;
        return How == Access::Plain ||
               (How == Access::Qualified && (!Owned || D->Owner == Owner));
      });
  if (How == Access::Member && llvm::all_of(Result, [](const Declarer *D) {
        return D->In != Scope::Class;
      }))
    Result.clear();
  return &Result;
}

const std::vector<NameIndex::Expansion> &NameIndex::expansions(Name Word) {
  const auto [It, New] = Expansions.try_emplace(Word);
  if (!New)
    return It->second;
  std::vector<Expansion> Result;
  for (const Declarer *D : ByName.lookup(Word)) {
    if (!D->Define)
      continue;
    const Macro M = parseMacro(D->Define->Operands, Words);
    for (const auto [Index, T] : llvm::enumerate(M.Body)) {
      const Token Before = Index > 0 ? M.Body[Index - 1] : Token();
      const Token After =
          Index + 1 < M.Body.size() ? M.Body[Index + 1] : Token();
      if (!T.is(tok::identifier) || T.Word == Word ||
          llvm::is_contained(M.Parameters, T.Word) ||
          Before.is(tok::hashhash, tok::identifier) ||
          After.is(tok::hashhash) ||
          (Before.is(tok::coloncolon) && Index > 1 &&
           !isOwnScope(M.Body[Index - 2].Word)))
        continue;
      Access How =
          Before.is(tok::coloncolon) ? Access::Qualified : Access::Plain;
      if (Before.is(tok::period, tok::arrow))
        How = Access::Member;
      if (Conditional.contains(T.Word))
        Result.push_back({T.Word, How, {D}});
      if (!MacroNames.contains(T.Word))
        continue;
      for (Expansion Inner : expansions(T.Word)) {
        const bool TooDeep = Inner.Through.size() >= limit(Limit::MacroDepth);
        if (TooDeep || Result.size() >= limit(Limit::MacroNames)) {
          Skipped.insert({D->File->place(D->Offset),
                          "some names that '" + Word->getName().str() +
                              "' uses through other macros are not checked",
                          TooDeep ? Limit::MacroDepth : Limit::MacroNames});
          continue;
        }
        Inner.Through.push_back(D);
        Result.push_back(std::move(Inner));
      }
    }
  }
  return It->second = std::move(Result);
}

bool NameIndex::expandsToBlock(Name Word) {
  return MacroNames.contains(Word) &&
         llvm::all_of(declarers(Word), [&](const Declarer *D) {
           const std::vector<Token> Body =
               D->Define ? parseMacro(D->Define->Operands, Words).Body
                         : std::vector<Token>();
           return !Body.empty() && Body.front().is(tok::l_brace);
         });
}

const Declarers &NameIndex::dropping(Name Word, unsigned Position) {
  const auto [It, New] = Dropping.try_emplace({Word, Position});
  if (!New)
    return It->second;
  for (const Declarer *D : ByName.lookup(Word)) {
    const Macro M =
        D->Define ? parseMacro(D->Define->Operands, Words) : Macro();
    if (M.Parameters.empty())
      continue;
    const Name Parameter =
        M.Parameters[std::min<size_t>(Position, M.Parameters.size() - 1)];
    bool Used = false;
    for (const auto [Index, T] : llvm::enumerate(M.Body))
      Used |= T.Word == Parameter &&
              (Index == 0 || !M.Body[Index - 1].is(tok::hash));
    if (!Used)
      It->second.push_back(D);
  }
  return It->second;
}

/// Goes through the tokens of one file.
class NameIndex::Collector {
public:
  Collector(NameIndex &Index, const SourceFile &File)
      : Index(Index), File(File), Shape(Index.outline(File)) {
    for (const Declaration &D : Shape.Declarations)
      if (D.In == Scope::Local)
        Locals[D.Word].push_back({&D, nullptr});
  }

  std::vector<Use> run() {
    ArrayRef<Region> Ahead = Shape.Regions;
    for (Position = 0; Position < File.Code.size(); ++Position) {
      while (!Open.empty() && Open.back()->End <= Position)
        Open.pop_back();
      while (!Ahead.empty() && Ahead.front().Begin <= Position)
        Open.push_back(&Ahead.consume_front());
      trackCalls();
      const Token &T = File.Code[Position];
      if (!T.is(tok::identifier))
        continue;
      if (!Shape.Declares.test(Position))
        addWritten();
      if (Index.MacroNames.contains(T.Word))
        for (const Expansion &E : Index.expansions(T.Word))
          add(E.Word, E.How, E.How == Access::Plain ? currentClass() : nullptr,
              E.Through);
    }
    return std::move(Found);
  }

private:
  struct Bracket {
    /// Null unless the bracket holds a macro's arguments.
    Name Macro;
    uint32_t Closer;
    unsigned Argument = 0;
  };

  Token before(uint32_t Distance) const {
    return Position >= Distance ? File.Code[Position - Distance] : Token();
  }
  Name currentClass() const {
    return Open.empty() ? nullptr : Open.back()->Class;
  }

  void trackCalls() {
    while (!Calls.empty() && Calls.back().Closer <= Position)
      Calls.pop_back();
    const Token &T = File.Code[Position];
    if (T.is(tok::comma) && !Calls.empty())
      ++Calls.back().Argument;
    if (!T.is(tok::l_paren) || Shape.Closers[Position] == NoIndex)
      return;
    const bool IsMacro = Index.MacroNames.contains(before(1).Word) ||
                         before(1).text() == "assert";
    Calls.push_back(
        {IsMacro ? before(1).Word : nullptr, Shape.Closers[Position]});
  }

  bool isVisible(const Declaration &D) const {
    return D.Position < Position && Position < D.End;
  }

  /// The class of the object in `object.name`, if one declaration tells.
  Name classOfObject() {
    const Token Object = before(2);
    if (Object.is(tok::kw_this))
      return currentClass();
    if (!Object.is(tok::identifier))
      return nullptr;
    const bool Nested = before(3).is(tok::period, tok::arrow);
    if (const auto It = Locals.find(Object.Word); It != Locals.end() && !Nested)
      for (const auto &[D, Site] : llvm::reverse(It->second))
        if (isVisible(*D))
          return Locals.contains(D->Type) ? nullptr : D->Type;
    const Declarers &All =
        *Index.candidates(Object.Word, Nested ? Access::Member : Access::Plain,
                          Nested ? nullptr : currentClass());
    return !All.empty() && llvm::all_of(All,
                                        [&](const Declarer *D) {
                                          return D->Type == All[0]->Type;
                                        })
               ? All[0]->Type
               : nullptr;
  }

  void addWritten() {
    const Name Word = before(0).Word;
    if (before(1).is(tok::coloncolon))
      return add(Word, Access::Qualified,
                 before(2).is(tok::identifier) ? before(2).Word : nullptr, {});
    if (!before(1).is(tok::period, tok::arrow))
      return add(Word, Access::Plain, currentClass(), {});
    if (!Index.ByName.contains(Word) || isBuiltinVariable(before(2).text()))
      return;
    // Behind `->`, a type from elsewhere may be a smart pointer to one of ours.
    const Name Class = classOfObject();
    add(Word, Access::Member,
        before(1).is(tok::arrow) && !Index.ByName.contains(Class) ? nullptr
                                                                  : Class,
        {});
  }

  void add(Name Word, Access How, Name Owner, const Declarers &Through) {
    const auto Named = How == Access::Plain ? Locals.find(Word) : Locals.end();
    if (Named == Locals.end() && !Index.ByName.contains(Word))
      return;
    const uint32_t Offset = File.Code[Position].Offset;
    Use U{Word, File.armAt(Offset), {Offset}, {}, nullptr, Through, {}};
    if (Named != Locals.end())
      for (auto &[D, Site] : llvm::reverse(Named->second)) {
        if (!isVisible(*D))
          continue;
        const uint32_t At = File.Code[D->Position].Offset;
        if (File.encloses(File.armAt(At), U.Arm))
          return;
        if (!Site)
          Site = &Index.Storage.emplace_back(
              Declarer{&File, At, File.armAt(At), Scope::Local});
        U.Locals.push_back(Site);
      }
    U.Others = Index.candidates(Word, How, Owner);
    U.IsUnqualified = How == Access::Plain;
    U.KnowsClass = Owner && !U.Others->empty() &&
                   llvm::all_of(*U.Others, [&](const Declarer *D) {
                     return D->In == Scope::Class && D->Owner == Owner;
                   });
    if ((U.Locals.empty() && U.Others->empty()) ||
        isBuiltinVariable(Word->getName()))
      return;
    for (const Bracket &B : Calls)
      if (B.Macro) {
        U.InAssert |= B.Macro->getName() == "assert";
        llvm::append_range(U.DroppedBy, Index.dropping(B.Macro, B.Argument));
      }

    const auto [It, New] =
        Groups.try_emplace(std::tuple(U.Others, U.Arm, U.InAssert, U.Locals,
                                      U.Through, U.DroppedBy),
                           NoIndex);
    if (New && llvm::none_of(*U.Others, [&](const Declarer *D) {
          return D->File == &File && File.encloses(D->Arm, U.Arm);
        })) {
      It->second = Found.size();
      Found.push_back(std::move(U));
    } else if (It->second != NoIndex) {
      Found[It->second].Offsets.push_back(Offset);
    }
  }

  NameIndex &Index;
  const SourceFile &File;
  const Outline &Shape;
  llvm::DenseMap<Name,
                 std::vector<std::pair<const Declaration *, const Declarer *>>>
      Locals;
  uint32_t Position = 0;
  std::vector<const Region *> Open;
  std::vector<Bracket> Calls;
  std::map<std::tuple<const Declarers *, uint32_t, bool, Declarers, Declarers,
                      Declarers>,
           uint32_t>
      Groups;
  std::vector<Use> Found;
};

ArrayRef<Use> NameIndex::uses(const SourceFile &File) {
  const auto [It, New] = Uses.try_emplace(&File);
  if (New)
    It->second = Collector(*this, File).run();
  return It->second;
}

} // namespace everyflag
