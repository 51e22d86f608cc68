#include "model/index/suspects/Clashes.h"

namespace everyflag {

static int64_t weightOf(const Token &T) {
  constexpr int64_t Brace = 1 << 20;
  return (Brace * (T.is(tok::l_brace) - T.is(tok::r_brace))) +
         T.is(tok::l_paren) - T.is(tok::r_paren);
}

BracketBalance::BracketBalance(const SourceFile &File) : File(File) {
  std::vector<int64_t> Sums(File.Arms.size());
  for (const Token &T : File.Code)
    if (const int64_t Weight = weightOf(T))
      Sums[File.armAt(T.Offset)] += Weight;
  for (const auto [Arm, Sum] : llvm::enumerate(Sums))
    if (Sum != 0)
      UnbalancedArms.emplace_back(Arm, Sum);
}

std::optional<Cond> BracketBalance::whereOff(const Visit &V) const {
  std::map<int64_t, Cond> Sums{{0, Always}};
  for (const auto &[Arm, Surplus] : UnbalancedArms) {
    std::map<int64_t, Cond> Next;
    for (const auto &[Sum, When] : Sums)
      for (const auto &[Step, If] :
           {std::pair(Surplus, When & V.Arms[Arm]), {0, When - V.Arms[Arm]}})
        if (!If.isFalse())
          Next[Sum + Step] |= If;
    Sums = std::move(Next);
    if (Sums.size() > limit(Limit::BracketSums))
      return std::nullopt;
  }
  return !Sums[0];
}

const Token *BracketBalance::stray(const Visit &V, Evaluator &Holds) const {
  std::vector<const Token *> Open;
  for (const Token &T : File.Code) {
    const int64_t Weight = weightOf(T);
    if (Weight == 0 || !Holds(V.Arms[File.armAt(T.Offset)]))
      continue;
    if (Weight > 0)
      Open.push_back(&T);
    else if (!Open.empty() && weightOf(*Open.back()) == -Weight)
      Open.pop_back();
    else
      return Open.empty() || T.is(tok::r_paren) ? &T : Open.back();
  }
  return Open.empty() ? nullptr : Open.back();
}

/// A template's head is part of what tells overloads apart.
static std::string headOf(const SourceFile &File, const Outline &Shape,
                          uint32_t Position) {
  const llvm::ArrayRef<Token> Before = File.leadUpTo(Position);
  const bool IsTemplate = llvm::any_of(
      Before, [](const Token &T) { return T.is(tok::kw_template); });
  return (IsTemplate ? spell(Before) : "") + Shape.formOf(File, Position);
}

std::vector<Redeclaration> findRedeclarations(const SourceFile &File,
                                              const Outline &Shape) {
  constexpr size_t MaxOfOneName = 16;
  std::map<std::tuple<Name, Name, uint32_t, std::string>,
           std::vector<const Token *>>
      Seen;
  std::vector<Redeclaration> Result;
  const auto Add = [&](uint32_t Position, Name Owner, uint32_t End,
                       std::string Form) {
    const Token &At = File.Code[Position];
    auto &Earlier = Seen[{At.Word, Owner, End, std::move(Form)}];
    for (const Token *Other : llvm::ArrayRef(Earlier).take_back(MaxOfOneName))
      if (File.armAt(Other->Offset) != File.armAt(At.Offset))
        Result.push_back({Other, &At});
    Earlier.push_back(&At);
  };
  for (const Declaration &D : Shape.Declarations) {
    const Token &Next = File.token(D.Position + 1);
    const bool MayRepeat =
        D.Word == D.Type
            ? Next.is(tok::semi)
            : (D.In != Scope::Local && Next.is(tok::l_paren)) ||
                  llvm::any_of(File.leadUpTo(D.Position), [](const Token &T) {
                    return T.is(tok::kw_extern, tok::kw_template);
                  });
    if (!MayRepeat && Shape.Declares.test(D.Position))
      Add(D.Position, D.Owner, D.In == Scope::Namespace ? 0 : D.End, "");
  }
  for (const Region &R : Shape.Regions)
    if (R.Function && File.Code[R.Begin].is(tok::identifier) &&
        !looksLikeMacro(R.Function)) {
      const Region *Class = Shape.around(
          R.Begin, [](const Region &Each) { return !Each.Function; });
      Add(R.Begin, R.Class ? R.Class : R.Namespace,
          Class ? Class->End : NoIndex,
          File.token(R.Begin - 1).is(tok::tilde)
              ? "~"
              : headOf(File, Shape, R.Begin));
    }
  return Result;
}

} // namespace everyflag
