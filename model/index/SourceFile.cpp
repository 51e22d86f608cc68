#include "model/index/SourceFile.h"

#include "llvm/ADT/STLExtras.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag {

bool Directive::opensChain() const {
  return Kind == tok::pp_if || Kind == tok::pp_ifdef || Kind == tok::pp_ifndef;
}

bool Directive::continuesChain() const {
  return Kind == tok::pp_elif || Kind == tok::pp_elifdef ||
         Kind == tok::pp_elifndef || Kind == tok::pp_else;
}

SourceFile::SourceFile(Tokenizer &Words, std::string FilePath, StringRef Text)
    : Path(std::move(FilePath)), Text(Text), Arms(1) {
  const std::vector<Token> All = Words.split(Text);
  const uint64_t MaxNesting = limit(Limit::Nesting);
  std::vector<unsigned> Depths{0};
  uint32_t Current = 0;
  for (ArrayRef<Token> Rest = All; !Rest.empty();) {
    const size_t Length =
        1 + Rest.drop_front()
                .take_until([](const Token &T) { return T.StartsLine; })
                .size();
    if (Rest.front().is(tok::hash)) {
      Current = addDirective(Rest.take_front(Length), Current);
      if (Arms.size() > Depths.size())
        Depths.push_back(Depths[Arms.back().Parent] + 1);
      if (Depths.back() > MaxNesting && !Damage)
        Damage = {place(Directives.back().Begin),
                  "conditionals are nested more than " +
                      std::to_string(MaxNesting) + " deep",
                  Limit::Nesting};
    } else {
      llvm::append_range(Code, Rest.take_front(Length));
      Arms[Current].HasCode = true;
    }
    Rest = Rest.drop_front(Length);
  }
  Code.shrink_to_fit();
  if (Current != 0 && !Damage)
    Damage = {place(opener(Current).Begin), "this conditional has no #endif"};
  if (Damage)
    return;
  findGuards();
  if (PragmaOnce)
    Guard = Words.name("#pragma once " + Path);
}

/// Returns the arm that the text after the directive is in.
uint32_t SourceFile::addDirective(ArrayRef<Token> Line, uint32_t Current) {
  if (Line.size() < 2)
    return Current;
  const auto Index = static_cast<uint32_t>(Directives.size());
  Directive &D = Directives.emplace_back(Directive{
      Line[1].Word->getPPKeywordID(), Line.front().Offset,
      Line.back().Offset + static_cast<uint32_t>(Line.back().text().size()),
      Current, Line.drop_front(2)});
  PragmaOnce |= D.Kind == tok::pp_pragma && Line.back().text() == "once";

  const bool Closes = D.continuesChain() || D.Kind == tok::pp_endif;
  if (Closes && Current == 0) {
    if (!Damage)
      Damage = {place(D.Begin), "#" + Line[1].text().str() + " has no #if"};
    return Current;
  }
  Arm Next{.Parent = Current, .Opener = Index};
  if (Closes) {
    Arms[Current].Closer = Index;
    Next.Previous = Current;
    D.Arm = Next.Parent = Arms[Current].Parent;
  }
  if (!D.opensChain() && !D.continuesChain())
    return D.Arm;
  D.Arm = Arms.size();
  Next.FirstTest = Tests.size();
  addTests(D);
  Next.EndTest = Tests.size();
  Arms.push_back(Next);
  return D.Arm;
}

void SourceFile::addTests(const Directive &D) {
  if (D.Kind != tok::pp_if && D.Kind != tok::pp_elif) {
    if (D.Kind != tok::pp_else && D.macro())
      Tests.push_back({D.Operands[0], D.Arm, true});
    return;
  }
  bool AfterDefined = false, InQuery = false;
  for (const Token &T : D.Operands) {
    // The operand of __has_include and its kin is not a macro.
    InQuery = (InQuery && !T.is(tok::r_paren)) ||
              (!AfterDefined && T.text().starts_with("__has_"));
    if (InQuery || !T.isWord() || T.is(tok::kw_true, tok::kw_false))
      continue;
    if (T.text() != "defined")
      Tests.push_back({T, D.Arm, AfterDefined});
    AfterDefined = T.text() == "defined";
  }
}

void SourceFile::findGuards() {
  for (uint32_t Index = 1; Index < Arms.size(); ++Index) {
    Arm &A = Arms[Index];
    const Name Macro = undefinedIn(Index);
    const ArrayRef<Directive> Inside = directivesIn(Index);
    if (!Macro || Inside.empty() || Directives[A.Closer].Kind != tok::pp_endif)
      continue;
    const bool WholeFile =
        A.Opener == 0 && A.Closer + 1 == Directives.size() && !Arms[0].HasCode;
    const auto SetsMacro = [&](const Directive &D) {
      return D.Kind == tok::pp_define && D.Arm == Index && D.macro() == Macro &&
             (D.Operands.size() == 1 ||
              (D.Operands.size() == 2 && D.Operands[1].text() == "1"));
    };
    A.IsGuard = (A.HasCode || Inside.size() > 1) &&
                (WholeFile ? llvm::any_of(Inside, SetsMacro)
                           : SetsMacro(Inside.front()) &&
                                 (A.HasCode || Inside.size() > 2));
    if (A.IsGuard && WholeFile)
      Guard = Macro;
  }
}

const std::vector<uint32_t> &SourceFile::lineStarts() const {
  if (LineStarts.empty()) {
    size_t Start = 0;
    do {
      LineStarts.push_back(Start);
      Start = Text.find('\n', Start) + 1;
    } while (Start != 0);
  }
  return LineStarts;
}

Place SourceFile::place(uint32_t Offset) const {
  const auto After = llvm::upper_bound(lineStarts(), Offset);
  const auto Line = static_cast<unsigned>(After - lineStarts().begin());
  if (!Template)
    return {Path, Line, Offset - *std::prev(After) + 1};
  const unsigned Origin =
      Line <= TemplateLines.size() ? TemplateLines[Line - 1] : 0;
  return {Template->File, Origin ? Origin : Template->Line, 0};
}

uint32_t SourceFile::offsetOfLine(unsigned Line) const {
  return Line >= 1 && Line <= lineStarts().size() ? lineStarts()[Line - 1]
                                                  : NoIndex;
}

uint32_t SourceFile::armAt(uint32_t Offset) const {
  const auto After = llvm::partition_point(
      Directives, [&](const Directive &D) { return D.Begin <= Offset; });
  return After == Directives.begin() ? 0 : std::prev(After)->Arm;
}

bool SourceFile::encloses(uint32_t Outer, uint32_t Inner) const {
  while (Inner > Outer)
    Inner = Arms[Inner].Parent;
  return Inner == Outer;
}

const Token &SourceFile::token(uint32_t Position) const {
  static const Token Nothing;
  return Position < Code.size() ? Code[Position] : Nothing;
}

ArrayRef<Token> SourceFile::leadUpTo(uint32_t Position) const {
  constexpr uint32_t MaxTokens = 200;
  uint32_t Start = Position;
  while (Start > 0 && Position - Start < MaxTokens &&
         !Code[Start - 1].is(tok::semi, tok::l_brace, tok::r_brace))
    --Start;
  return ArrayRef(Code).slice(Start, Position - Start);
}

ArrayRef<MacroTest> SourceFile::testsOf(uint32_t Index) const {
  const Arm &A = Arms[Index];
  return ArrayRef(Tests).slice(A.FirstTest, A.EndTest - A.FirstTest);
}

ArrayRef<Directive> SourceFile::directivesIn(uint32_t Index) const {
  if (Index == 0)
    return Directives;
  const Arm &A = Arms[Index];
  return ArrayRef(Directives).slice(A.Opener + 1, A.Closer - A.Opener - 1);
}

ArrayRef<Token> SourceFile::codeIn(uint32_t Index) const {
  const auto At = [&](uint32_t Boundary) {
    return Code.data() + positionAt(Directives[Boundary].Begin);
  };
  return Index == 0 ? ArrayRef(Code)
                    : ArrayRef(At(Arms[Index].Opener), At(Arms[Index].Closer));
}

llvm::SmallVector<SourceFile::Step> SourceFile::stepsTo(uint32_t Index) const {
  llvm::SmallVector<Step> Result;
  for (; Index != 0; Index = Arms[Index].Parent)
    for (uint32_t Link = Index; Link != 0; Link = Arms[Link].Previous)
      Result.push_back({Link, Link == Index});
  return Result;
}

uint32_t SourceFile::nextInChain(uint32_t Index) const {
  const Directive &Closer = Directives[Arms[Index].Closer];
  return Closer.continuesChain() ? Closer.Arm : 0;
}

bool SourceFile::isNegated(const MacroTest &Test) const {
  const Directive &D = opener(Test.Arm);
  bool Negated = D.Kind == tok::pp_ifndef || D.Kind == tok::pp_elifndef;
  for (const Token &T : D.Operands) {
    if (T.Offset == Test.At.Offset)
      break;
    if (!T.is(tok::l_paren) && T.text() != "defined")
      Negated = T.is(tok::exclaim);
  }
  return Negated;
}

static std::string spellTest(const Directive &D, bool Holds, bool Alone) {
  const std::string Text = spell(D.Operands);
  if (D.Kind != tok::pp_if && D.Kind != tok::pp_elif)
    return ((D.Kind == tok::pp_ifdef || D.Kind == tok::pp_elifdef) == Holds
                ? "defined("
                : "!defined(") +
           Text + ")";
  if (Holds)
    return Alone || !StringRef(Text).contains("||") ? Text : "(" + Text + ")";
  const auto IsOperator = [](const Token &T) {
    return !T.isWord() && !T.is(tok::l_paren, tok::r_paren);
  };
  if (llvm::none_of(D.Operands, IsOperator))
    return "!" + Text;
  if (D.Operands[0].is(tok::exclaim) &&
      llvm::count_if(D.Operands, IsOperator) == 1)
    return StringRef(Text).drop_front().ltrim().str();
  return "!(" + Text + ")";
}

std::string SourceFile::spellCondition(uint32_t Index) const {
  llvm::SmallVector<Step> Steps = stepsTo(Index);
  llvm::erase_if(Steps, [&](const Step &S) {
    return Arms[S.Arm].IsGuard || opener(S.Arm).Kind == tok::pp_else;
  });
  std::string Result;
  for (const auto [Link, Taken] : llvm::reverse(Steps))
    Result += (Result.empty() ? "" : " && ") +
              spellTest(opener(Link), Taken, Steps.size() == 1);
  return Result;
}

Name SourceFile::undefinedIn(uint32_t Index) const {
  if (Index == 0)
    return nullptr;
  const Directive &D = opener(Index);
  if (D.Kind == tok::pp_ifndef)
    return D.macro();
  const ArrayRef<MacroTest> Tested = testsOf(Index);
  const auto Operators = llvm::count_if(D.Operands, [](const Token &T) {
    return !T.isWord() && !T.is(tok::l_paren, tok::r_paren);
  });
  const bool Negated =
      Operators == 1 && llvm::any_of(D.Operands, [](const Token &T) {
        return T.is(tok::exclaim);
      });
  return D.Kind == tok::pp_if && Negated && Tested.size() == 1 &&
                 Tested[0].ByDefined
             ? Tested[0].At.Word
             : nullptr;
}

bool SourceFile::isConditional(uint32_t Index) const {
  for (; Index != 0; Index = Arms[Index].Parent)
    if (!Arms[Index].IsGuard)
      return true;
  return false;
}

std::string SourceFile::spell(const Directive &D) const {
  const std::string Keyword =
      std::string("#") + tok::getPPKeywordSpelling(D.Kind);
  return D.Operands.empty() ? Keyword
                            : Keyword + " " + everyflag::spell(D.Operands);
}

std::string spell(ArrayRef<Token> Tokens) {
  std::string Result;
  for (const Token &T : Tokens) {
    if (T.AfterSpace && !Result.empty())
      Result += ' ';
    Result += T.text();
  }
  return Result;
}

} // namespace everyflag
