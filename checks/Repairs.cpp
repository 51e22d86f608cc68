#include "checks/Repairs.h"

#include "model/build/BuildSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace everyflag {

std::optional<Edit> replaceTokens(const SourceFile &File, const Token &First,
                                  const Token &Last, std::string Text) {
  // A token may be continued over two lines.
  if (File.Template || !File.Text.substr(Last.Offset).starts_with(Last.text()))
    return std::nullopt;
  return Edit{
      File.Path, First.Offset,
      static_cast<uint32_t>(Last.Offset + Last.text().size() - First.Offset),
      std::move(Text)};
}

static const Token *operandAt(const Directive &D, const MacroTest &Test) {
  const auto It = llvm::find_if(
      D.Operands, [&](const Token &T) { return T.Offset == Test.At.Offset; });
  return It == D.Operands.end() ? nullptr : &*It;
}

std::optional<Edit> testValue(const SourceFile &File, const MacroTest &Test) {
  const Directive &D = File.opener(Test.Arm);
  const std::string Word = Test.At.text().str();
  if (D.Kind != tok::pp_if && D.Kind != tok::pp_elif) {
    const StringRef Keyword = tok::getPPKeywordSpelling(D.Kind);
    const size_t Start =
        File.Text.take_front(Test.At.Offset).find(Keyword, D.Begin);
    if (Start == StringRef::npos)
      return std::nullopt;
    return replaceTokens(File, Token{.Offset = static_cast<uint32_t>(Start)},
                         Test.At,
                         std::string(D.opensChain() ? "if " : "elif ") +
                             (File.isNegated(Test) ? "!" : "") + Word);
  }
  const Token *At = operandAt(D, Test);
  if (!At || At == &D.Operands.front())
    return std::nullopt;
  if (!At[-1].is(tok::l_paren))
    return replaceTokens(File, At[-1], *At, Word);
  if (At == &D.Operands.back())
    return std::nullopt;
  const bool Touches =
      At != &D.Operands.back() - 1 && At[2].isWord() && !At[2].AfterSpace;
  return replaceTokens(File, At[-2], At[1], Touches ? Word + " " : Word);
}

std::optional<Edit> testDefined(const SourceFile &File, const MacroTest &Test) {
  const Directive &D = File.opener(Test.Arm);
  const bool OnlyLogic = llvm::all_of(D.Operands, [&](const Token &T) {
    return T.is(tok::exclaim, tok::ampamp, tok::pipepipe, tok::l_paren,
                tok::r_paren) ||
           (T.is(tok::identifier) &&
            (&T == &D.Operands.back() || T.text() == "defined" ||
             !(&T)[1].is(tok::l_paren)));
  });
  if (!OnlyLogic)
    return std::nullopt;
  return replaceTokens(File, Test.At, Test.At,
                       ("defined(" + Test.At.text() + ")").str());
}

/// The spellings of \p Header, with their quotes or brackets; the most used
/// first.
static std::vector<std::string> spellingsOf(const SourceIndex &Index,
                                            const SourceFile &Header) {
  llvm::MapVector<StringRef, unsigned> Uses;
  for (const auto &[File, Visits] : Index.visitsByFile())
    for (const Inclusion &I : Visits.front()->Inclusions)
      if (I.At && I.Found->Path == Header.Path && !I.At->macro())
        ++Uses[File->Text.slice(I.At->Operands.front().Offset, I.At->End)];
  auto Sorted = Uses.takeVector();
  llvm::stable_sort(
      Sorted, [](const auto &A, const auto &B) { return A.second > B.second; });
  std::vector<std::string> Result;
  for (const auto &Each : Sorted)
    Result.push_back(Each.first.str());
  Result.push_back(("\"" + path::filename(Header.Path) + "\"").str());
  return Result;
}

/// Whether \p Spelling leads to \p Header wherever a target compiles \p File.
static bool alwaysFinds(IndexedBuild &Build, const SourceFile &File,
                        StringRef Spelling, const SourceFile &Header) {
  Tokenizer &Words = Build.Index.project().Words;
  const IncludeKey Key{Words.name(Spelling.trim("\"<>")),
                       Spelling.starts_with("<")
                           ? nullptr
                           : Words.name(path::parent_path(File.Path))};
  return llvm::all_of(Build.Index.routesTo(&File), [&](const Route &R) {
    return llvm::all_of(*R.Unit->Start->resolve(Key), [&](const auto &Found) {
      return Found.Path == Header.Path || !R.Unit->isClaimed() ||
             !Build.valid().possible(Found.When, R.When);
    });
  });
}

std::optional<Edit> includeAbove(IndexedBuild &Build, const SourceFile &File,
                                 const MacroTest &Test,
                                 const SourceFile &Header) {
  const std::vector<std::string> Spellings = spellingsOf(Build.Index, Header);
  const auto Spelling = llvm::find_if(Spellings, [&](StringRef Each) {
    return alwaysFinds(Build, File, Each, Header);
  });
  if (File.Template || Spelling == Spellings.end() ||
      !Build.Index.claims(&File))
    return std::nullopt;
  // The arm that comes on may need what a source that no target builds has
  // under the same macro.
  for (const SourceFile *Other : Build.Index.project().all())
    if (fileTypeOf(Other->Path) != FileType::Header &&
        !Build.Index.claims(Other) &&
        llvm::any_of(Other->Tests, [&](const MacroTest &Each) {
          return Each.At.Word == Test.At.Word;
        }))
      return std::nullopt;
  // Before the first code, which may open a namespace, and outside all arms.
  uint32_t Limit =
      std::min(Test.At.Offset,
               File.Code.empty() ? UINT32_MAX : File.Code.front().Offset);
  const Directive *LastInclude = nullptr;
  for (const Directive &D : File.Directives)
    if (D.opensChain() && D.Begin < Limit && !File.Arms[D.Arm].IsGuard) {
      Limit = D.Begin;
    } else if (D.Kind == tok::pp_include && D.Begin < Limit) {
      LastInclude = &D;
    }
  const std::string Line = "#include " + *Spelling + "\n";
  if (LastInclude)
    return Edit{File.Path,
                File.offsetOfLine(File.place(LastInclude->End).Line + 1), 0,
                Line};
  return Edit{File.Path, File.offsetOfLine(File.place(Limit).Line), 0,
              Line + "\n"};
}

/// The text of \p File from the start of \p Line.
static StringRef fromLine(StringRef Text, unsigned Line) {
  while (Line-- > 1)
    Text = Text.split('\n').second;
  return Text;
}

std::optional<Edit> linkTo(Tree &Files, const BuildModel &Build,
                           const Binary &Linked, StringRef Item) {
  const StringRef Text =
      llvm::expectedToOptional(Files.read(Linked.Where.File)).value_or("");
  const StringRef Rest = fromLine(Text, Linked.Where.Line);
  const auto Added = Build.System->addLink(Files, Build, Linked, Item, Rest);
  if (!Added)
    return std::nullopt;
  return Edit{Linked.Where.File,
              static_cast<uint32_t>(Text.size() - Rest.size() + Added->Offset),
              0, Added->Text};
}

} // namespace everyflag
