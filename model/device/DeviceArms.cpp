#include "model/device/DeviceArms.h"

#include "model/device/Vocabulary.h"
#include "model/logic/Witness.h"
#include "model/packages/Api.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag {
namespace {

bool isSeed(const Token &T) {
  if (T.is(tok::string_literal))
    return seedInEnvironment(T.text().trim('"')).has_value();
  return T.is(tok::identifier) &&
         (namesLocalRank(T.text()) || seedReturnedBy(T.text()) ||
          seedWrittenBy(T.text()).value_or(Seed::DeviceCount) !=
              Seed::DeviceCount);
}

class Prefilter {
public:
  Prefilter(const Sources &Project, NameIndex &Names)
      : Project(Project), Names(Names) {}

  DeviceSites run(llvm::function_ref<bool(const SourceFile &)> Wanted) {
    // Part of the analysis: how many wrappers around a set-device call are
    // still a set-device call.
    constexpr unsigned WrapperDepth = 3;
    for (const SourceFile *File : Project.all())
      findKinds(*File);
    DeviceSites Seeds;
    for (const SourceFile *File : Project.all())
      for (const Token &T : File->Code)
        if (isSeed(T) && Wanted(*File))
          Seeds.insert({File, T.Offset});
    HasSeeds = !Seeds.empty();
    for (const SourceFile *File : Project.all())
      findHolders(*File);
    for (unsigned Round = 0; Round < WrapperDepth; ++Round) {
      for (const auto &[Macro, Sites] : Project.macros())
        for (const MacroSite &Site : Sites)
          if (llvm::any_of(Site.At->Operands,
                           [&](const Token &T) { return selects(T); }))
            Wrappers.insert(Macro);
      for (const SourceFile *File : Project.all())
        if (Wanted(*File))
          findCalls(*File);
    }
    if (NeedsFlows)
      Found.insert_range(Seeds);
    if (!Found.empty())
      Found.insert_range(InWrappers);
    return std::move(Found);
  }

private:
  bool selects(const Token &T) const {
    return T.is(tok::identifier) &&
           (selectsDevice(T.text()) || Wrappers.contains(T.Word));
  }

  void findKinds(const SourceFile &File) {
    llvm::DenseMap<Name, std::vector<Name>> Enumerations;
    for (const Declaration &D : Names.outline(File).Declarations)
      if (D.IsEnumerator)
        Enumerations[D.Type].push_back(D.Word);
    for (const auto &[Enumeration, Values] : Enumerations) {
      const auto Has = [&](Side Wanted) {
        return llvm::any_of(
            Values, [&](Name V) { return sideOf(V->getName()) == Wanted; });
      };
      if (!Has(Side::Host) || !Has(Side::Device))
        continue;
      KindWords.insert_range(Values);
      if (Enumeration)
        Kinds.insert(Enumeration);
    }
  }

  /// Notes the kinds' variables, and the other members of classes that have
  /// one.
  void findHolders(const SourceFile &File) {
    const ArrayRef<Token> Code = File.Code;
    for (size_t I = 1; I + 1 < Code.size(); ++I)
      if (Code[I - 1].is(tok::kw_bool) && !Code[I + 1].is(tok::l_paren) &&
          sideOf(Code[I].text()) != Side::Neither)
        KindWords.insert(Code[I].Word);
    llvm::DenseSet<Name> Classes;
    for (const Declaration &D : Names.outline(File).Declarations)
      if (Kinds.contains(D.Type) && D.In == Scope::Class && !D.IsEnumerator &&
          !File.Code[std::min<size_t>(D.Position + 1, File.Code.size() - 1)].is(
              tok::l_paren))
        Classes.insert(D.Owner);
    for (const Declaration &D : Names.outline(File).Declarations)
      if (D.In == Scope::Class && Classes.contains(D.Owner))
        Members.insert(D.Word);
  }

  bool suggestsFlow(const Token &T) const {
    if (isSeed(T) || (T.is(tok::identifier) &&
                      (numaArgumentOf(T.text()) || namesNumaNode(T.text()))))
      return true;
    return HasSeeds && T.is(tok::identifier) &&
           llvm::any_of(wordsOf(T.text()), [](StringRef Word) {
             return Word == "rank" || Word == "numa" || Word == "node" ||
                    Word == "socket" || Word == "pe";
           });
  }

  void findCalls(const SourceFile &File) {
    const Outline &Shape = Names.outline(File);
    const ArrayRef<Token> Code = File.Code;
    for (uint32_t Position = 0; Position < Code.size(); ++Position) {
      const Region *Function =
          selects(Code[Position]) ? Shape.functionAround(Position) : nullptr;
      if (!Function || Function->Begin == Position)
        continue;
      const ArrayRef<Token> Body =
          Code.slice(Function->Begin, Function->End - Function->Begin);
      const ArrayRef<Token> Statement = Code.drop_front(Position).take_until(
          [](const Token &T) { return T.is(tok::semi); });
      const std::pair Site(&File, Code[Position].Offset);
      if (passesParameter(Shape, *Function, Statement)) {
        Wrappers.insert(Function->Function);
        InWrappers.insert(Site);
      }
      const bool Flows =
          llvm::any_of(Body, [&](const Token &T) { return suggestsFlow(T); });
      NeedsFlows |= Flows;
      if (Flows || llvm::any_of(Body, [&](const Token &T) {
            return Kinds.contains(T.Word) || KindWords.contains(T.Word) ||
                   Members.contains(T.Word);
          })) {
        Found.insert(Site);
        addCallers(Function->Function);
      }
    }
  }

  static bool passesParameter(const Outline &Shape, const Region &Function,
                              ArrayRef<Token> Statement) {
    const uint32_t End = Shape.Closers[Function.Begin + 1];
    return llvm::any_of(Shape.Declarations, [&](const Declaration &D) {
      if (End == NoIndex || D.Position <= Function.Begin || D.Position >= End)
        return false;
      for (size_t I = 1; I + 1 < Statement.size(); ++I)
        if (Statement[I].Word == D.Word &&
            Statement[I - 1].is(tok::l_paren, tok::l_brace) &&
            Statement[I + 1].is(tok::r_paren, tok::r_brace))
          return true;
      return false;
    });
  }

  /// A caller may test the kind for the function, so a few are read too.
  void addCallers(Name Function) {
    // Part of the analysis: a function that is called from more arms is judged
    // without its callers.
    constexpr size_t MaxCallers = 8;
    if (KindWords.empty() || Function->getName() == "main" ||
        !Called.insert(Function).second)
      return;
    DeviceSites Callers;
    for (const SourceFile *File : Project.all())
      for (const auto [Position, T] : llvm::enumerate(File->Code))
        if (T.Word == Function && !Names.outline(*File).Declares.test(Position))
          Callers.insert({File, T.Offset});
    if (armsOf(Callers).size() <= MaxCallers)
      Found.insert_range(Callers);
  }

  const Sources &Project;
  NameIndex &Names;
  llvm::DenseSet<Name> Kinds, KindWords, Members, Wrappers, Called;
  bool HasSeeds = false, NeedsFlows = false;
  DeviceSites Found, InWrappers;
};

} // namespace

DeviceSites
findDeviceSites(const Sources &Project, NameIndex &Names,
                llvm::function_ref<bool(const SourceFile &)> Wanted) {
  return Prefilter(Project, Names).run(Wanted);
}

DeviceArms armsOf(const DeviceSites &Sites) {
  DeviceArms Arms;
  for (const auto &[File, Offset] : Sites)
    Arms.insert({File, File->armAt(Offset)});
  return Arms;
}

std::vector<ArmCover> coverArms(const SourceIndex &Index, Solver &S,
                                DeviceArms &Arms) {
  std::vector<ArmCover> Result;
  // Sources first: parsing them covers headers too.
  std::vector<std::pair<const SourceFile *, uint32_t>> Order(Arms.begin(),
                                                             Arms.end());
  llvm::stable_sort(Order, [](const auto &A, const auto &B) {
    return (fileTypeOf(A.first->Path) == FileType::Header) <
           (fileTypeOf(B.first->Path) == FileType::Header);
  });
  for (const auto &[File, Arm] : Order)
    for (const Visit *V : Index.visitsOf(File)) {
      if (!Arms.contains({File, Arm}))
        break;
      const auto First = findWitness(S, V->compiled(Arm));
      Evaluator Holds(Index.logic(), First ? First->Values : Configuration());
      const Compilation *Unit = First ? Index.compilationOf(V, Holds) : nullptr;
      if (!Unit)
        continue;
      const std::vector<Reached> Inside = Unit->visits();
      const Reached &Own =
          *llvm::find_if(Inside, [&](const Reached &R) { return R.In == V; });
      Cond Goal = Unit->When & Own.When & V->Arms[Arm];
      Arms.remove({File, Arm});
      ArmCover Step{Unit, Configuration(), {{File, Arm}}};
      const llvm::DenseSet<const SourceFile *> WithArms(
          llvm::from_range, llvm::make_first_range(Arms));
      for (const Reached &Other :
           llvm::make_filter_range(Inside, [&](const Reached &R) {
             return WithArms.contains(R.In->File);
           }))
        Arms.remove_if([&](const auto &Wanted) {
          const Cond There = Wanted.first == Other.In->File
                                 ? Other.When & Other.In->Arms[Wanted.second]
                                 : Never;
          const bool Fits = S.possible(Goal, There);
          if (Fits) {
            Goal &= There;
            Step.Arms.push_back(Wanted);
          }
          return Fits;
        });
      if (auto All = findWitness(S, Goal)) {
        Step.Values = std::move(All->Values);
        Result.push_back(std::move(Step));
      }
    }
  return Result;
}

} // namespace everyflag
