#include "model/index/sdk/PastedNames.h"

#include "model/index/preprocessor/Macros.h"

using llvm::ArrayRef;

namespace everyflag {

/// One call, expanded with one definition of each macro.
class PastedNames::Expansion {
public:
  struct Piece {
    Token Is;
    bool IsPasted = false;
  };
  using Pieces = std::vector<Piece>;
  /// The macros in the order in which they are met, each with the index of its
  /// definition.
  using Choices = llvm::MapVector<Name, size_t>;

  Expansion(PastedNames &Owner, Choices &Chosen)
      : Owner(Owner), Chosen(Chosen) {}

  Pieces expand(ArrayRef<Piece> Text) {
    Pieces Result;
    while (!Text.empty()) {
      const Piece &First = Text.consume_front();
      const std::optional<Macro> M = meaningOf(First.Is);
      const auto Arguments =
          M && M->IsFunction ? takeArguments(*M, Text) : std::vector<Pieces>();
      if (!M || !Arguments) {
        Result.push_back(First);
        continue;
      }
      const Pieces Body = substitute(*M, *Arguments);
      Active.push_back(First.Is.Word);
      llvm::append_range(Result, expand(Body));
      Active.pop_back();
    }
    return Result;
  }

private:
  /// Macros that can have no part in a pasted name stay as they are.
  std::optional<Macro> meaningOf(const Token &T) {
    constexpr size_t MaxExpansions = 64;
    if (!(Owner.Pasting.contains(T.Word) || Owner.Prefixing.contains(T.Word)) ||
        llvm::is_contained(Active, T.Word) || ++Expanded > MaxExpansions)
      return std::nullopt;
    return parseMacro(
        Owner.Code.definitionsOf(T.Word)[Chosen[T.Word]].At->Operands,
        Owner.Code.Words);
  }

  /// Leaves \p Text as it is if no whole list of them comes next.
  static std::optional<std::vector<Pieces>>
  takeArguments(const Macro &M, ArrayRef<Piece> &Text) {
    if (Text.empty() || !Text.front().Is.is(tok::l_paren))
      return std::nullopt;
    std::vector<Pieces> Result(1);
    int Depth = 1;
    for (size_t I = 1; I < Text.size(); ++I) {
      const Token &T = Text[I].Is;
      Depth += int{T.is(tok::l_paren)} - int{T.is(tok::r_paren)};
      if (Depth == 0) {
        Text = Text.drop_front(I + 1);
        Result.resize(M.Parameters.size());
        return Result;
      }
      if (Depth == 1 && T.is(tok::comma) && Result.size() < M.Parameters.size())
        Result.emplace_back();
      else
        Result.back().push_back(Text[I]);
    }
    return std::nullopt;
  }

  Pieces substitute(const Macro &M, ArrayRef<Pieces> Arguments) {
    constexpr size_t MaxLength = 4096;
    Pieces Result;
    bool LeftIsEmpty = true;
    for (size_t I = 0; I < M.Body.size() && Result.size() < MaxLength; ++I) {
      const Token &T = M.Body[I];
      if (T.is(tok::hashhash) || (I > 0 && M.Body[I - 1].is(tok::hash)))
        continue;
      const bool Joins = I > 0 && M.Body[I - 1].is(tok::hashhash);
      const bool IsOperand =
          Joins || (I + 1 < M.Body.size() && M.Body[I + 1].is(tok::hashhash));
      Pieces Next{{T}};
      if (const size_t Index =
              llvm::find(M.Parameters, T.Word) - M.Parameters.begin();
          Index < Arguments.size())
        Next = IsOperand ? Arguments[Index] : expand(Arguments[Index]);
      ArrayRef<Piece> Rest = Next;
      if (Joins && !LeftIsEmpty && !Rest.empty() && Result.back().Is.isWord()) {
        Piece &Left = Result.back();
        Left.Is.Word = Owner.Code.Words.name(
            (Left.Is.text() + Rest.consume_front().Is.text()).str());
        Left.IsPasted = true;
      }
      llvm::append_range(Result, Rest);
      LeftIsEmpty = Next.empty() && (LeftIsEmpty || !Joins);
    }
    return Result;
  }

  PastedNames &Owner;
  Choices &Chosen;
  std::vector<Name> Active;
  size_t Expanded = 0;
};

bool PastedNames::bringsPrefix(const Token &T) const {
  return T.is(tok::identifier) &&
         (Prefixing.contains(T.Word) ||
          (T.text().size() > 1 && startsApiName(T.text()) &&
           !findApiName(T.text())));
}

PastedNames::PastedNames(Sources &Code) : Code(Code) {
  constexpr unsigned MaxDepth = 4;
  for (unsigned Round = 0; Round < MaxDepth; ++Round)
    for (const auto &[Macro, Sites] : Code.macros())
      for (const MacroSite &Site : Sites)
        for (const Token &T : llvm::drop_begin(Site.At->Operands)) {
          if (T.is(tok::hashhash) || Pasting.contains(T.Word))
            Pasting.insert(Macro);
          if (Round == 0 ? bringsPrefix(T) : Prefixing.contains(T.Word))
            Prefixing.insert(Macro);
        }
}

std::vector<Mention> PastedNames::at(const SourceFile &File,
                                     const Outline &Shape, uint32_t Position) {
  const Token &At = File.Code[Position];
  if (!Pasting.contains(At.Word))
    return {};
  const bool IsCall = File.token(Position + 1).is(tok::l_paren) &&
                      Shape.Closers[Position + 1] != NoIndex;
  const ArrayRef<Token> Call = ArrayRef(File.Code).slice(
      Position, IsCall ? Shape.Closers[Position + 1] + 1 - Position : 1);
  if (llvm::none_of(Call, [&](const Token &T) { return bringsPrefix(T); }))
    return {};
  const uint32_t Arm = File.armAt(At.Offset);
  // A macro among the arguments gives its own mentions, at its own place.
  Expansion::Pieces Text;
  for (const Token &T : Call) {
    if (File.armAt(T.Offset) != Arm)
      return {};
    const bool IsInner =
        &T != &At && Pasting.contains(T.Word) && Prefixing.contains(T.Word);
    Text.push_back({IsInner ? Token() : T});
  }

  constexpr unsigned MaxChoices = 32;
  std::vector<Mention> Result;
  Expansion::Choices Chosen;
  for (unsigned Round = 0; Round < MaxChoices; ++Round) {
    const Expansion::Pieces Made = Expansion(*this, Chosen).expand(Text);
    std::vector<MacroSite> Through;
    for (const auto &[Macro, Index] : Chosen)
      Through.push_back(Code.definitionsOf(Macro)[Index]);
    for (const auto [Index, Each] : llvm::enumerate(Made)) {
      const ApiName *Row =
          Each.IsPasted ? findApiName(Each.Is.text()) : nullptr;
      const bool IsWhole = Made.size() == 1 ||
                           (Made.size() == 2 && Made[0].Is.is(tok::coloncolon));
      if (Row &&
          (Index == 0 || !Made[Index - 1].Is.is(tok::period, tok::arrow)))
        Result.push_back({Row, &At, Arm, Each.Is.Word,
                          IsWhole ? &Call.back() : nullptr, Through});
    }
    while (!Chosen.empty() &&
           ++Chosen.back().second ==
               Code.definitionsOf(Chosen.back().first).size())
      Chosen.pop_back();
    if (Chosen.empty())
      break;
  }
  return Result;
}

} // namespace everyflag
