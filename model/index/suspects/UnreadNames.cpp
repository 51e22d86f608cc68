#include "model/index/suspects/UnreadNames.h"

#include "model/index/preprocessor/Predefined.h"

namespace everyflag {
namespace {

class ReadScan {
public:
  ReadScan(const SourceFile &File, NameIndex &Names)
      : File(File), Names(Names), Shape(Names.outline(File)),
        Arguments(File.Code.size()) {
    std::vector<Argument> Open;
    for (uint32_t P = 0; P < File.Code.size(); ++P) {
      while (!Open.empty() && Shape.Closers[Open.back().Bracket] <= P)
        Open.pop_back();
      if (!Open.empty()) {
        Open.back().Number += at(P).is(tok::comma);
        Arguments[P] = Open.back();
      }
      if (at(P).is(tok::l_paren) && Shape.Closers[P] != NoIndex)
        Open.push_back({P, 0});
      if (at(P).is(tok::identifier) && !Shape.Declares.test(P) &&
          !at(P - 1).is(tok::period, tok::arrow))
        Positions[at(P).Word].push_back(P);
    }
  }

  std::optional<UnreadName> examine(const Declaration &D) {
    const bool IsLocal = D.In == Scope::Local;
    const Region *Function = Shape.functionAround(D.Position);
    const bool IsFunction = Function && Function->Begin == D.Position;
    if (D.IsEnumerator || D.Word == D.Type ||
        (IsLocal ? !Function
                 : D.In == Scope::Class ||
                       fileTypeOf(File.Path) == FileType::Header ||
                       !mayBePrivate(D)))
      return std::nullopt;
    UnreadName S{&File, &at(D.Position), armOf(D.Position),
                 D.IsParameter ? "unused-parameter"
                 : IsFunction  ? "unused-function"
                               : "unused-variable"};
    const std::vector<uint32_t> &All = Positions[D.Word];
    for (auto It = llvm::upper_bound(All, D.Position);
         It != All.end() && (!IsLocal || *It < D.End); ++It) {
      if (!D.IsParameter && at(*It + 1).is(tok::equal) &&
          at(*It - 1).is(tok::semi, tok::l_brace, tok::r_brace))
        continue;
      UnreadName::Read R = readAt(*It);
      if (R.DroppedBy.empty() && !R.InAssert && File.encloses(R.Arm, S.Arm))
        return std::nullopt;
      S.Reads.push_back(std::move(R));
    }
    S.IsPlain =
        D.IsParameter && !Names.isInMacro(D.Word) && !hasAttribute(D.Position);
    return S.Reads.empty() ? std::nullopt : std::optional(std::move(S));
  }

private:
  struct Argument {
    uint32_t Bracket = NoIndex;
    unsigned Number = 0;
  };

  const Token &at(uint32_t P) const { return File.token(P); }
  uint32_t armOf(uint32_t P) const { return File.armAt(at(P).Offset); }

  /// Static, or after the start of a namespace with no name.
  bool mayBePrivate(const Declaration &D) const {
    return llvm::is_contained(Shape.namespacesAt(D.Position), nullptr) ||
           llvm::any_of(File.leadUpTo(D.Position),
                        [](const Token &T) { return T.is(tok::kw_static); });
  }

  /// Or a macro that may stand for one.
  bool hasAttribute(uint32_t Position) const {
    if (!at(Position + 1).is(tok::comma, tok::r_paren, tok::equal))
      return true;
    for (uint32_t P = Position - 1;
         P > Arguments[Position].Bracket && !at(P).is(tok::comma); --P)
      if (at(P).is(tok::r_square, tok::r_paren) ||
          (at(P).is(tok::identifier) && looksLikeMacro(at(P).Word)))
        return true;
    return false;
  }

  UnreadName::Read readAt(uint32_t Position) {
    UnreadName::Read R{&at(Position), armOf(Position), {}};
    for (Argument A = Arguments[Position]; A.Bracket != NoIndex;
         A = Arguments[A.Bracket])
      if (const Token &Callee = at(A.Bracket - 1); Callee.is(tok::identifier)) {
        R.InAssert |= Callee.text() == "assert";
        llvm::append_range(R.DroppedBy, Names.dropping(Callee.Word, A.Number));
      }
    return R;
  }

  const SourceFile &File;
  NameIndex &Names;
  const Outline &Shape;
  /// For each token, the innermost parentheses around it.
  std::vector<Argument> Arguments;
  llvm::DenseMap<Name, std::vector<uint32_t>> Positions;
};

} // namespace

std::vector<UnreadName> findUnreadNames(const SourceFile &File,
                                        NameIndex &Names) {
  std::vector<UnreadName> Result;
  ReadScan Tokens(File, Names);
  for (const Declaration &D : Names.outline(File).Declarations)
    if (auto S = Tokens.examine(D))
      Result.push_back(std::move(*S));
  return Result;
}

Cond UnreadName::whereUnread(IndexedBuild &Build, const Visit &V) const {
  SourceIndex &Index = Build.Index;
  Cond IsRead = Never;
  for (const Read &R : Reads) {
    Cond Here = V.Arms[R.Arm];
    for (const Declarer *D : R.DroppedBy)
      Here &= !Index.compiled(D->File, D->Arm);
    if (R.InAssert)
      Here &= !whereAliased(Index, Index.project().Words.name("NDEBUG")) &
              !freeMacro("NDEBUG", VariableKind::Switch, Index.logic(),
                         Index.Scope.Pool)
                   .When;
    IsRead |= Here;
  }
  return Build.compiling().possible(IsRead & V.Arms[Arm], V.Built)
             ? V.Arms[Arm] - IsRead
             : Never;
}

} // namespace everyflag
