#include "model/device/SelectingCode.h"
#include "model/device/Routines.h"
#include "model/packages/Api.h"

using llvm::ArrayRef;

namespace everyflag {
namespace {

struct Function {
  const SourceFile *File;
  Region Extent;
  ArrayRef<Token> Code;

  Name name() const { return Extent.Function; }
  bool isOfClass() const { return Extent.Function == Extent.Class; }
};

using NameSet = llvm::DenseSet<Name>;

class Scan {
public:
  Scan(Sources &Project, NameIndex &Names,
       llvm::function_ref<bool(const SourceFile &)> Wanted, DeviceSites &Sites)
      : Project(Project), Names(Names), Sites(Sites) {
    for (const SourceFile *File : Project.all()) {
      if (!Wanted(*File))
        continue;
      Files.push_back(File);
      for (const Region &R : Names.outline(*File).Regions)
        if (R.Function) {
          All.push_back({File, R,
                         ArrayRef(File->Code)
                             .slice(R.Begin, R.End - R.Begin)
                             .drop_front()});
          ++Definitions[R.Function];
        }
    }
  }

  void run(Program &Code) {
    // Part of the analysis: with no more sources, all functions are parsed, and
    // not only those that the tokens pick.
    constexpr long FewSources = 12;
    const NameSet Selectors = withWrappers(
        spelling([](ApiRole R) { return R.Does == Role::Select; }));
    std::vector<const Function *> Selecting;
    for (const Function &F : All)
      if (add(F, [&](const Token &T) { return Selectors.contains(T.Word); }))
        Selecting.push_back(&F);
    if (Selecting.empty())
      return;
    for (const Name Word : Selectors)
      Code.MaySelect.insert(Word->getName());
    const NameSet Counters = withWrappers(
        spelling([](ApiRole R) { return R.Does == Role::AskCount; }), SIZE_MAX);
    for (const Name Word : Counters)
      Code.MayCount.insert(Word->getName());
    findLaunchers(Code);

    if (llvm::count_if(Files, [](const SourceFile *File) {
          return fileTypeOf(File->Path) != FileType::Header;
        }) <= FewSources) {
      for (const Function &F : All)
        Sites.insert(siteOf(F, F.Extent.Begin));
      return;
    }
    addMakers();
    addIndexedLaunches(Code);
    addOrdinals(Selecting, Selectors);
    addCallers(Selecting);
  }

private:
  static std::pair<const SourceFile *, uint32_t> siteOf(const Function &F,
                                                        uint32_t Position) {
    return {F.File, F.File->Code[Position].Offset};
  }

  /// Adds each such token of \p F, and says whether there is one.
  bool add(const Function &F, llvm::function_ref<bool(const Token &)> Matches) {
    bool Found = false;
    for (const Token &T : F.Code)
      if (Matches(T)) {
        Sites.insert({F.File, T.Offset});
        Found = true;
      }
    return Found;
  }

  /// The vendors' calls of a kind, and the macros that stand for them.
  NameSet spelling(llvm::function_ref<bool(ApiRole)> Is) {
    NameSet Words;
    for (const ApiName &Row : apiNames())
      if (Row.Kind == "function" && Project.Words.hasSeen(Row.Name) &&
          Is(roleOf(Row.Name)))
        Words.insert(Project.Words.name(Row.Name));
    addMacros(Words);
    return Words;
  }

  void addMacros(NameSet &Words) {
    for (const auto &[Macro, Defines] : Project.macros())
      for (const MacroSite &Site : Defines)
        if (llvm::any_of(Site.At->Operands, [&](const Token &T) {
              return Words.contains(T.Word);
            }))
          Words.insert(Macro);
  }

  /// Adds the short functions, and the guards, that use one of \p Words. A name
  /// counts only if most functions of that name do.
  NameSet withWrappers(NameSet Words, size_t MaxTokens = 120) {
    // Part of the analysis: how deep wrappers nest. Each level may be half as
    // long as the one that it calls.
    constexpr unsigned Depth = 3;
    for (unsigned Round = 0; Round < Depth; ++Round, MaxTokens /= 2) {
      llvm::DenseMap<Name, unsigned> Using;
      for (const Function &F : All)
        if ((F.Code.size() <= MaxTokens || (Round == 0 && F.isOfClass())) &&
            llvm::any_of(
                F.Code, [&](const Token &T) { return Words.contains(T.Word); }))
          ++Using[F.name()];
      for (const auto &[Word, Count] : Using)
        if (3 * Count >= Definitions[Word] && Word->getName() != "main" &&
            Word->getName() != "operator" && !looksLikeMacro(Word))
          Words.insert(Word);
      addMacros(Words);
    }
    return Words;
  }

  /// If a launch starts at \p At, the name that is its stream.
  static Name streamOfLaunch(ArrayRef<Token> Code, size_t At) {
    if (At + 1 == Code.size() || !opensLaunch(Code[At]))
      return nullptr;
    while (At < Code.size() && !Code[At].is(tok::greatergreater))
      ++At;
    return At < Code.size() && Code[At - 2].is(tok::comma) ? Code[At - 1].Word
                                                           : nullptr;
  }

  void findLaunchers(Program &Code) {
    for (const Function &F : All)
      for (size_t At = 0; At < F.Code.size(); ++At) {
        const Name Stream = streamOfLaunch(F.Code, At);
        unsigned Position = 0;
        for (const Token &T : Stream ? F.Code.take_until([](const Token &T) {
               return T.is(tok::r_paren);
             })
                                     : ArrayRef<Token>()) {
          Position += T.is(tok::comma);
          if (T.Word == Stream && Definitions[F.name()] == 1)
            Code.Launchers[F.name()->getName()] = Position;
        }
      }
  }

  /// What makes a stream, an event or a handle, and each constructor that has
  /// one made for a member.
  void addMakers() {
    const NameSet Makes = spelling([](ApiRole R) {
      return R.Does == Role::Make && R.Makes != Resource::Memory;
    });
    NameSet Owners, Holders;
    for (const Function &F : All)
      if (F.isOfClass() &&
          add(F, [&](const Token &T) { return Makes.contains(T.Word); }))
        Owners.insert(F.name());
    for (const SourceFile *File : Files)
      for (const Declaration &D : Names.outline(*File).Declarations)
        if (D.In == Scope::Class && Owners.contains(D.Type) && D.Owner &&
            D.Position > 0 && File->Code[D.Position - 1].Word == D.Type)
          Holders.insert(D.Owner);
    for (const Function &F : All)
      if (F.isOfClass() && Holders.contains(F.name()))
        Sites.insert(siteOf(F, F.Extent.Begin));
  }

  /// A launch into one of several streams.
  void addIndexedLaunches(const Program &Code) {
    for (const Function &F : All)
      add(F, [&](const Token &T) {
        if ((&T == &F.Code.back() || !opensLaunch(T)) &&
            !(T.is(tok::identifier) && Code.Launchers.contains(T.text())))
          return false;
        for (const Token *Next = &T;
             Next + 1 < F.Code.end() && !Next->is(tok::semi); ++Next)
          if (Next[1].is(tok::l_square) &&
              Next->text().contains_insensitive("stream"))
            return true;
        return false;
      });
  }

  /// A number above 0 in an object whose field is selected.
  void addOrdinals(ArrayRef<const Function *> Selecting,
                   const NameSet &Selectors) {
    NameSet Fields, Classes;
    for (const Function *F : Selecting)
      for (const Token &T : F->Code)
        if (Selectors.contains(T.Word))
          for (const Token *Next = &T;
               Next + 1 < F->Code.end() && !Next->is(tok::semi, tok::r_paren);
               ++Next)
            if (Next[1].is(tok::r_paren, tok::r_brace))
              Fields.insert(Next->Word);
    for (const SourceFile *File : Files)
      for (const Declaration &D : Names.outline(*File).Declarations)
        if (D.In == Scope::Class && D.Owner && Fields.contains(D.Word))
          Classes.insert(D.Owner);
    for (const Function &F : All)
      add(F, [&](const Token &T) {
        if (!Classes.contains(T.Word) || &T + 4 >= F.Code.end())
          return false;
        const Token *Open = &T + ((&T)[1].is(tok::identifier) ? 2 : 1);
        return Open->is(tok::l_paren, tok::l_brace) &&
               Open[1].is(tok::numeric_constant) && Open[1].text() != "0";
      });
  }

  /// A caller may count, select or restore for a function, so a few are read
  /// too.
  void addCallers(ArrayRef<const Function *> Selecting) {
    // Part of the analysis: a function that is called from more files is judged
    // without its callers.
    constexpr size_t MaxFiles = 3;
    llvm::MapVector<Name, DeviceSites> Callers;
    for (const Function *F : Selecting)
      if (Definitions[F->name()] <= 2 && F->name()->getName() != "main")
        Callers[F->name()];
    for (const Function &F : All)
      for (const Token &T : F.Code)
        if (const auto It = Callers.find(T.Word); It != Callers.end())
          It->second.insert({F.File, T.Offset});
    for (const auto &[Word, Found] : Callers)
      if (llvm::DenseSet<const SourceFile *>(llvm::from_range,
                                             llvm::make_first_range(Found))
              .size() <= MaxFiles)
        Sites.insert_range(Found);
  }

  Sources &Project;
  NameIndex &Names;
  DeviceSites &Sites;
  std::vector<const SourceFile *> Files;
  std::vector<Function> All;
  llvm::DenseMap<Name, unsigned> Definitions;
};

} // namespace

void findSelectingSites(Sources &Project, NameIndex &Names,
                        llvm::function_ref<bool(const SourceFile &)> Wanted,
                        DeviceSites &Sites, Program &Code) {
  if (selectsAnyDevice(Project))
    Scan(Project, Names, Wanted, Sites).run(Code);
}

} // namespace everyflag
