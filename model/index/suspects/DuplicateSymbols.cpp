#include "model/index/suspects/DuplicateSymbols.h"

#include "model/build/BuildSystem.h"

namespace everyflag {

/// A macro may stand for `inline`, `static` or `weak`. Clang can tell in a
/// source, but a header has too many such functions to ask about.
static bool isPlainlyStrong(const Defined &D, NameIndex &Names) {
  const bool InHeader = fileTypeOf(D.File->Path) == FileType::Header;
  return (!InHeader || D.At[1].is(tok::l_paren, tok::equal)) &&
         llvm::none_of(
             D.File->leadUpTo(D.At - D.File->Code.data()), [&](const Token &T) {
               if (T.is(tok::kw_const))
                 return D.Form.empty();
               return T.is(tok::identifier) &&
                      (looksLikeMacro(T.Word) || T.text().starts_with("__")) &&
                      (InHeader || Names.declarers(T.Word).empty());
             });
}

static std::optional<DuplicateSuspect>
clashOf(IndexedBuild &Build, const Provider &First, const Provider &Second) {
  const Compilation &A = *First.Way->Unit, &B = *Second.Way->Unit;
  Solver &S = Build.compiling();
  // A program may replace a function of an archive with its own.
  if (A.Root->File == B.Root->File ||
      (A.Target != B.Target && !Build.Model.System->TargetsAreObjects) ||
      S.possible(Second.when() - First.when(), Build.plain()))
    return std::nullopt;
  for (const Binary &Each : Build.Model.Binaries) {
    const auto Has = [&](const Compilation &Unit) {
      return anyElement(Each.Parts, [&](llvm::StringRef Part) {
        return Cond(Part == Unit.Target);
      });
    };
    if (Each.Name != A.Target && !Build.Model.System->TargetsAreObjects)
      continue;
    if (const Cond When =
            First.when() & Second.when() & Each.When & Has(A) & Has(B);
        S.possible(When, Build.plain()))
      return DuplicateSuspect{First, Second, &Each, When};
  }
  return std::nullopt;
}

std::vector<DuplicateSuspect> findDuplicateSuspects(Project &Subject,
                                                    IndexedBuild &Build) {
  llvm::MapVector<Name, std::vector<Provider>> BySymbol;
  for (const SourceFile *File :
       llvm::make_first_range(Build.Index.visitsByFile()))
    if (Build.Index.claims(File) && Subject.isWanted(*File, Build))
      for (const Defined &D : findDefinitions(*File, Subject.names()))
        if (D.At->text() != "main" && isPlainlyStrong(D, Subject.names()))
          for (const Route &R : Build.Index.routesTo(File))
            if (R.Unit->isClaimed())
              BySymbol[Subject.Code.Words.name(
                           D.key() + (Build.Model.System->TargetsAreObjects
                                          ? ""
                                          : " in " + R.Unit->Target))]
                  .push_back({D, &R});
  const auto FirstClash = [&](llvm::ArrayRef<Provider> All) {
    std::optional<DuplicateSuspect> Clash;
    for (const Provider &A : All.take_front(limit(Limit::OtherDefiners)))
      for (const Provider &B : All)
        if (!Clash && (Subject.isAffected(*A.What.File) ||
                       Subject.isAffected(*B.What.File)))
          Clash = clashOf(Build, A, B);
    return Clash;
  };
  std::vector<DuplicateSuspect> Found;
  for (const auto &All : llvm::make_second_range(BySymbol))
    if (std::optional<DuplicateSuspect> Clash = FirstClash(All))
      Found.push_back(std::move(*Clash));
  return Found;
}

} // namespace everyflag
