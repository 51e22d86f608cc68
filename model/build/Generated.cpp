#include "model/build/Generated.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag {

llvm::Expected<GeneratedFile> readTemplate(Reading &R,
                                           const std::string &Path) {
  if (const auto It = R.Model.Generated.find(Path);
      It != R.Model.Generated.end())
    return It->second;
  auto Text = R.Files.read(Path);
  if (!Text)
    return Text.takeError();
  R.Model.FilesRead.insert(Path);
  GeneratedFile Result{Always, {Path}, {}};
  unsigned Number = 0;
  for (const llvm::StringRef Line : llvm::split(*Text, '\n'))
    Result.Lines.push_back({Always, Line.rtrim('\r').str(), ++Number});
  return Result;
}

/// How many splices \p Text has; nothing if it may hold a line break.
static std::optional<size_t> splicesInLine(Reading &R, StringRef Text) {
  std::optional<size_t> Count = 0;
  R.Syms.scan(Text, [&](StringRef Piece, const Symbols::Symbol *Sym) {
    if (!Sym && Piece.contains('\n'))
      Count.reset();
    for (const Element &E : Sym && Sym->Splice ? *Sym->Splice : Value())
      if (const auto Inner = Count ? splicesInLine(R, E.Text) : std::nullopt)
        Count = *Count + *Inner + 1;
      else
        Count.reset();
  });
  return Count;
}

/// Splitting would also end a line at each splice. One with many of those keeps
/// them, as unknowns.
static Value linesOf(Reading &R, const Value &Text) {
  constexpr size_t Few = 4;
  Value Result;
  for (const Element &E : Text) {
    const std::optional<size_t> Splices = splicesInLine(R, E.Text);
    if (Splices > Few)
      Result.push_back(E);
    else
      llvm::append_range(
          Result, R.split(Splices > 0U ? R.strings({E}) : Value{E}, "\n"));
  }
  return Result;
}

void addLines(Reading &R, Lines &Out, const Value &Text, Cond When,
              unsigned Origin) {
  for (const Element &E : linesOf(R, Text)) {
    const Cond Both = E.When & When;
    std::string Line = R.forCompiler(E.Text);
    if (!Out.empty() && Out.back().Text == Line &&
        !R.S.possible(Out.back().When, Both))
      Out.back().When |= Both;
    else if (!Both.isFalse())
      Out.push_back({Both, std::move(Line), Origin});
  }
}

// A file's lines are right only where the file exists, so the first write needs
// no path condition.
void store(Reading &R, const std::string &Path, const Lines &New,
           const Place &Origin, bool Append) {
  GeneratedFile &File = R.Model.Generated[Path];
  if (File.When.isFalse())
    File.Origin = Origin;
  const Cond If = R.S.simplify(R.Path, File.When | R.Path);
  // As two copies, the same lines would each be under a condition.
  if (!Append && llvm::equal(File.Lines, New, [](auto &Old, auto &Line) {
        return Old.Text == Line.Text && Old.Origin == Line.Origin;
      })) {
    for (auto [Old, Line] : llvm::zip(File.Lines, New))
      Old.When = choose(If, Line.When, Old.When);
    File.When |= R.Path;
    return;
  }
  for (GeneratedFile::Line &Old : File.Lines)
    Old.When &= Append ? R.S.simplify(File.When, File.When | R.Path) : !If;
  llvm::erase_if(File.Lines,
                 [&](auto &Old) { return !R.S.possible(Old.When); });
  for (const GeneratedFile::Line &Line : New)
    File.Lines.push_back({Line.When & If, Line.Text, Line.Origin});
  File.When |= R.Path;
}

} // namespace everyflag
