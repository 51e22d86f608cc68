#include "model/verify/slice/Slice.h"

#include "model/verify/slice/Pieces.h"
#include "clang/Lex/Preprocessor.h"

using llvm::ArrayRef;

namespace everyflag {
namespace {

/// One reading of a file.
struct Origin {
  std::string Path;
  bool IsSystem, IsWanted, HasHelpers, HasFocus;
};

class Slicer {
public:
  Slicer(ArrayRef<clang::Token> Tokens, std::vector<Piece> Pieces,
         const ParseInput &Input, clang::Preprocessor &Lexer)
      : Tokens(Tokens), Pieces(std::move(Pieces)), Input(Input), Lexer(Lexer),
        Owners(Tokens.size(), NoIndex), Needs(this->Pieces.size()) {}

  Slice run() {
    locateTokens();
    for (const auto [Index, Each] : llvm::enumerate(Pieces)) {
      std::fill(&Owners[Each.Begin], Owners.data() + Each.End, Index);
      for (const Name Word : Each.Names)
        Waiting[Word].push_back(Index);
    }
    keepWhatIsAskedFor();
    for (uint32_t Index = 0; Index < Pieces.size(); Index = Pieces[Index].Next)
      offer(Index);
    // A range-based `for` and a structured binding call these.
    for (const char *Word : {"begin", "end", "get"})
      spell(Lexer.getIdentifierInfo(Word));
    for (uint32_t P = 0; P < Tokens.size(); ++P)
      if (Owners[P] == NoIndex)
        spellAt(P);
    while (!Work.empty())
      for (const uint32_t Index :
           std::exchange(Waiting[Work.pop_back_val()], {}))
        callIfInReach(Index);
    return result();
  }

private:
  enum class Need : uint8_t { None, Declaration, Call, Body };

  void locateTokens() {
    const clang::SourceManager &Sources = Lexer.getSourceManager();
    clang::FileID Last;
    const Origin *From = nullptr;
    Places.reserve(Tokens.size());
    for (const clang::Token &T : Tokens) {
      const auto [File, Offset] =
          Sources.getDecomposedLoc(Sources.getFileLoc(T.getLocation()));
      if (std::exchange(Last, File) != File || !From)
        From = &originOf(File);
      Places.emplace_back(From, Offset);
    }
  }

  const Origin &originOf(clang::FileID File) {
    if (const auto It = Origins.find(File); It != Origins.end())
      return It->second;
    const clang::SourceManager &Sources = Lexer.getSourceManager();
    const std::string Path =
        Input.realPath(pathOf(Sources, Sources.getLocForStartOfFile(File)));
    // A pragma on its first lines can make it a system header.
    const bool IsSystem =
        Sources.isInSystemHeader(Sources.getLocForEndOfFile(File));
    const auto Focused = Input.Focus.lower_bound({Path, 0});
    return Origins[File] = {
               Path, IsSystem, !IsSystem && Input.WithBodies.contains(Path),
               !IsSystem && Input.WithCalledBodies.contains(Path),
               Focused != Input.Focus.end() && Focused->first.first == Path};
  }
  const Origin &originOf(const Piece &Each) const {
    return *Places[Each.Begin].first;
  }

  Name wordAt(uint32_t P) const {
    return Tokens[P].is(tok::identifier) ? Tokens[P].getIdentifierInfo()
                                         : nullptr;
  }

  void keepWhatIsAskedFor() {
    llvm::DenseMap<Name, Reach> Sought;
    for (const auto &[Word, How] : Input.Sought)
      Sought[Lexer.getIdentifierInfo(Word)] = How;
    for (uint32_t P = 0; P < Tokens.size(); ++P) {
      const auto [From, Offset] = Places[P];
      const uint32_t Index = Owners[P];
      if (Index == NoIndex)
        continue;
      if (From->IsWanted)
        keep(Index, Need::Body);
      else if (P == 0 || (Input.KeepsAll && !From->IsSystem))
        keep(Index, Need::Call);
      if (const auto It = From->HasFocus
                              ? Input.Focus.find({From->Path, Offset})
                              : Input.Focus.end();
          It != Input.Focus.end())
        keepWithUsers(Index, It->second, *From);
      if (const auto It = Sought.find(wordAt(P));
          It != Sought.end() && !From->IsSystem)
        keepWithUsers(Index, It->second, *From);
    }
  }

  void keepWithUsers(uint32_t Start, Reach How, const Origin &Home) {
    if (How == Reach::Declaration)
      return keep(Start, Need::Call);
    for (llvm::SmallVector<uint32_t> Open{Start}; !Open.empty();) {
      const uint32_t Index = Open.pop_back_val();
      if (!Followed.insert({Index, How}).second)
        continue;
      keep(Index, Need::Body);
      if (!needsUsers(Pieces[Index], How))
        continue;
      for (const Name Word : namesThatRun(Index))
        for (const uint32_t User : usersOf(Word))
          if (const Origin &From = originOf(Pieces[User]);
              How == Reach::Emitters ||
              (How == Reach::Callers
                   ? From.HasHelpers
                   : From.Path == Home.Path || From.Path == Input.Main))
            Open.push_back(User);
    }
  }

  static bool needsUsers(const Piece &Each, Reach How) {
    return (How == Reach::Instantiators && Each.IsTemplated) ||
           (How == Reach::Emitters && !Each.IsAlwaysEmitted) ||
           (How == Reach::Callers && Each.IsFunction);
  }

  /// A member with no name of its own runs for those who spell its class's.
  ArrayRef<Name> namesThatRun(uint32_t Index) const {
    while (Pieces[Index].Names.empty() && Pieces[Index].Parent != NoIndex)
      Index = Pieces[Index].Parent;
    return Pieces[Index].Names;
  }

  ArrayRef<uint32_t> usersOf(Name Word) {
    if (Users.empty())
      for (uint32_t P = 0; P < Tokens.size(); ++P) {
        const uint32_t Index = Owners[P];
        if (Index == NoIndex || !wordAt(P) || Places[P].first->IsSystem ||
            (Pieces[Index].IsFunction && !Pieces[Index].hasBody()))
          continue;
        if (auto &List = Users[wordAt(P)]; List.empty() || List.back() != Index)
          List.push_back(Index);
      }
    const auto It = Users.find(Word);
    return It == Users.end() ? ArrayRef<uint32_t>() : It->second;
  }

  /// Keeps a piece whose surroundings are kept, if it needs no more than that.
  void offer(uint32_t Index) {
    const Piece &Each = Pieces[Index];
    const auto IsSpelt = [&](Name Word) { return Spelt.contains(Word); };
    // Only a parse that just looks names up can do without some fields.
    if (Each.Names.empty() || llvm::any_of(Each.Names, IsSpelt) ||
        (Each.IsField &&
         (!Input.Extractors.empty() || !Input.WithBodies.empty())))
      callIfInReach(Index);
    else if (!Each.Qualifier &&
             (Each.Parent != NoIndex || Each.IsFunction ||
              originOf(Each).IsSystem) &&
             llvm::any_of(Each.Names,
                          [](Name Word) { return Word->isFromAST(); }))
      keep(Index, Need::Declaration);
  }

  /// Many classes have a member of one name.
  void callIfInReach(uint32_t Index) {
    const Piece &Each = Pieces[Index];
    if (Each.Qualifier && !Spelt.contains(Each.Qualifier))
      Waiting[Each.Qualifier].push_back(Index);
    else if (Each.Parent == NoIndex || Needs[Each.Parent] != Need::None)
      keep(Index, Need::Call);
  }

  /// Whether the input asks for the body of a function that is called.
  bool wantsBody(const Piece &Each) const {
    // As an accessor is.
    constexpr uint32_t ShortBody = 40;
    const Origin &From = originOf(Each);
    if (From.IsSystem || (Input.WithHelpers && Each.RunsOnlyOnGpu))
      return false;
    if (From.HasHelpers || (Input.WithTemplates && Each.IsTemplated))
      return true;
    if (!Input.WithHelpers)
      return false;
    for (uint32_t P = Each.Begin;
         P < Each.Body && Tokens[P].isNot(tok::l_paren); ++P)
      if (Tokens[P].isOneOf(tok::kw_bool, tok::kw__Bool))
        return true;
    return Each.End - Each.Body <= ShortBody &&
           llvm::count_if(
               Tokens.slice(Each.Body, Each.End - Each.Body),
               [](const clang::Token &T) { return T.is(tok::l_brace); }) == 1;
  }

  void keep(uint32_t Index, Need New) {
    const Piece &Each = Pieces[Index];
    if (Needs[Index] >= New)
      return;
    if (New == Need::Call && Each.hasBody() && wantsBody(Each))
      New = Need::Body;
    const Need Old = std::exchange(Needs[Index], New);
    const uint32_t End =
        New == Need::Body || Each.HasVitalBody ? Each.End : Each.Body;
    for (uint32_t P = Each.Begin; P < End; ++P)
      if (Owners[P] == Index && (New != Need::Declaration ||
                                 !llvm::is_contained(Each.Names, wordAt(P))))
        spellAt(P);
    if (Old != Need::None)
      return;
    if (Each.Parent != NoIndex)
      keep(Each.Parent, Need::Call);
    for (uint32_t Inner = Index + 1; Inner < Each.Next;
         Inner = Pieces[Inner].Next)
      offer(Inner);
  }

  void spellAt(uint32_t P) {
    if (const Name Word = wordAt(P))
      spell(Word);
  }
  void spell(Name Word) {
    if (Spelt.insert(Word).second)
      Work.push_back(Word);
  }

  Slice result() const {
    Slice Result;
    const Origin *LeftFrom = nullptr;
    LeftOutText::mapped_type *Ranges = nullptr;
    for (uint32_t P = 0; P < Tokens.size(); ++P) {
      const uint32_t Index = Owners[P];
      const auto [From, Offset] = Places[P];
      if (Index == NoIndex || Needs[Index] != Need::None) {
        Result.Kept.push_back(Tokens[P]);
        if (Index != NoIndex && Needs[Index] != Need::Body &&
            Pieces[Index].hasBody() && P < Pieces[Index].Body)
          Result.WithoutBody.insert(Tokens[P].getLocation());
        LeftFrom = nullptr;
      } else if (From->IsSystem) {
        continue;
      } else if (std::exchange(LeftFrom, From) == From) {
        Ranges->back().second = std::max(Ranges->back().second, Offset);
      } else {
        Ranges = &Result.LeftOut[From->Path];
        Ranges->emplace_back(Offset, Offset);
      }
    }
    return Result;
  }

  ArrayRef<clang::Token> Tokens;
  std::vector<Piece> Pieces;
  const ParseInput &Input;
  clang::Preprocessor &Lexer;
  std::map<clang::FileID, Origin> Origins;
  /// For each token: its file and offset, and the innermost piece that has it.
  std::vector<std::pair<const Origin *, uint32_t>> Places;
  std::vector<uint32_t> Owners;
  std::vector<Need> Needs;
  /// The names that kept code spells. Those in Work have not been looked up.
  llvm::DenseSet<Name> Spelt;
  llvm::SmallVector<Name> Work;
  /// The pieces that wait for a name to be spelt, and those that spell it.
  llvm::DenseMap<Name, llvm::SmallVector<uint32_t, 2>> Waiting, Users;
  std::set<std::pair<uint32_t, Reach>> Followed;
};

} // namespace

std::optional<Slice> sliceOf(ArrayRef<clang::Token> Tokens,
                             const ParseInput &Input,
                             clang::Preprocessor &Lexer) {
  auto Pieces = piecesOf(Tokens, !Lexer.getLangOpts().CPlusPlus);
  if (!Pieces)
    return std::nullopt;
  return Slicer(Tokens, std::move(*Pieces), Input, Lexer).run();
}

} // namespace everyflag
