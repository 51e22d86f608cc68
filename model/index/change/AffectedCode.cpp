#include "model/index/change/AffectedCode.h"

#include "clang/Tooling/Inclusions/StandardLibrary.h"
#include "llvm/Support/Path.h"

namespace everyflag {

static std::vector<const SourceFile *> filesOf(Project &Subject) {
  std::vector<const SourceFile *> Files = Subject.Code.all();
  for (const auto &Build : Subject.Builds)
    for (const SourceFile *Copy : Build->Index.Scope.generated())
      if (Build->Model.Generated.at(Copy->Path).Translated ||
          fileTypeOf(Copy->place(0).File) != FileType::Other)
        Files.push_back(Copy);
  llvm::erase_if(
      Files, [&](const SourceFile *File) { return !Subject.isWanted(*File); });
  return Files;
}

std::vector<Site>
allSites(Project &Subject,
         llvm::function_ref<bool(const SourceFile &)> Chosen) {
  std::vector<Site> Result;
  for (const SourceFile *File : filesOf(Subject))
    for (uint32_t Arm = 0; Chosen(*File) && Arm < File->Arms.size(); ++Arm)
      Result.push_back({File, Arm});
  return Result;
}

AffectedCode::AffectedCode(Project &Subject, const Change &Edit,
                           const BuildChange &Builds)
    : Edit(Edit), ChangesBuild(Builds.IsEdited), Subject(Subject),
      Files(filesOf(Subject)) {
  for (const auto &[Path, Changed] : Edit)
    readChangedFile(Path, Changed);
  llvm::DenseSet<Name> BuildMacros;
  for (const std::string &Macro : Builds.Macros)
    BuildMacros.insert(Subject.Code.Words.name(Macro));
  Names.insert_range(BuildMacros);
  followMacros();
  addUsers();
  const auto IsBuildMacro = [&](const Token &T) {
    return BuildMacros.contains(T.Word);
  };
  for (const SourceFile *File : Files)
    if (Builds.Sources.contains(File->Path)) {
      addWhole(*File);
      Rearranged.insert(File);
      Roots.insert(File->place(0).File);
    } else if (!BuildMacros.empty() &&
               (llvm::any_of(File->Code, IsBuildMacro) ||
                llvm::any_of(File->Directives, [&](const Directive &D) {
                  return llvm::any_of(D.Operands, IsBuildMacro);
                }))) {
      Roots.insert(File->place(0).File);
    }
  for (Site &Each : Sites)
    Each.MayLackInclude = LosesInclude || !Each.Names;
  Origins = Roots.takeVector();
}

bool AffectedCode::mayBreak(const SourceFile &File, uint32_t Offset) const {
  const uint32_t Position = File.positionAt(Offset);
  for (uint32_t P = Position - File.leadUpTo(Position).size();
       P < File.Code.size() &&
       (P <= Position ||
        !File.Code[P].is(tok::semi, tok::l_brace, tok::r_brace));
       ++P)
    if (Names.contains(File.Code[P].Word))
      return true;
  return false;
}

const Outline &AffectedCode::outlineOf(const SourceFile &File) {
  const auto Old = OldOutlines.find(&File);
  return Old == OldOutlines.end() ? Subject.names().outline(File) : Old->second;
}

void AffectedCode::add(const SourceFile &File, uint32_t Arm, bool AllNames) {
  if (AllNames)
    Edited.insert({&File, Arm});
  if (Added.insert({&File, Arm}).second)
    Sites.push_back({&File, Arm, AllNames ? nullptr : &Names});
}

void AffectedCode::addWhole(const SourceFile &File) {
  for (uint32_t Arm = 0; Arm < File.Arms.size(); ++Arm)
    add(File, Arm, true);
}

void AffectedCode::readChangedFile(const std::string &Path,
                                   const FileChange &Changed) {
  Lines Old, New;
  for (const Hunk &H : Changed.Hunks) {
    Old.emplace_back(H.OldLine, H.OldLine + H.OldCount);
    New.emplace_back(H.NewLine, H.NewLine + H.NewCount);
  }
  bool IsSource = fileTypeOf(Path) != FileType::Other;
  for (const SourceFile *File : Files) {
    if (File->place(0).File != Path)
      continue;
    IsSource = true;
    Roots.insert(Path);
    // A translated copy has lines of its own.
    if (File->Template)
      addWhole(*File);
    else
      noteChanges(*File, New, false);
  }
  if (!IsSource || !Changed.OldText)
    return;
  const SourceFile &Before =
      OldFiles.emplace_back(Subject.Code.Words, Path, *Changed.OldText);
  OldOutlines[&Before] = everyflag::outlineOf(Before);
  for (const Declaration &D : outlineOf(Before).Declarations)
    OldHomes[D.Word].emplace_back(Before.Path);
  for (const Directive &D : Before.Directives)
    if (D.Kind == tok::pp_define)
      OldHomes[D.macro()].emplace_back(Before.Path);
  noteChanges(Before, Old, true);
  if (!Changed.IsDeleted)
    return;
  // Whoever still includes it, or uses what it defined, is affected.
  const llvm::StringRef FileName = llvm::sys::path::filename(Path);
  for (const SourceFile *File : Files)
    for (const Directive &D : File->Directives)
      if (D.Kind == tok::pp_include &&
          llvm::sys::path::filename(
              llvm::StringRef(spell(D.Operands)).trim("\"<>")) == FileName) {
        add(*File, D.Arm, true);
        Roots.insert(File->place(0).File);
      }
}

void AffectedCode::noteChanges(const SourceFile &File, const Lines &Touched,
                               bool IsOld) {
  for (const auto &[First, After] : Touched) {
    const uint32_t Begin = File.offsetOfLine(First),
                   End = File.offsetOfLine(After);
    // Lines that are gone were in the arm before the gap.
    if (!IsOld)
      add(File, File.armAt(Begin - (Begin == End && Begin > 0)), true);
    noteDeclarations(File, File.positionAt(Begin), File.positionAt(End));
    for (const Directive &D : File.Directives)
      if (D.Begin < End && Begin <= D.End && Begin != End)
        noteDirective(File, D, IsOld);
  }
}

void AffectedCode::noteDirective(const SourceFile &File, const Directive &D,
                                 bool IsOld) {
  Rearranged.insert(&File);
  if (D.Kind == tok::pp_define || D.Kind == tok::pp_undef)
    Names.insert(D.macro());
  else if (D.Kind == tok::pp_include && IsOld)
    noteLostHeader(D);
  else if (D.Kind == tok::pp_include)
    noteNewHeader(D);
  else if (D.opensChain() || D.continuesChain())
    noteChain(File, D.Arm, IsOld);
  else if (D.Kind == tok::pp_endif)
    noteChain(File, File.armAt(D.Begin - 1), IsOld);
  if (!IsOld)
    add(File, File.armAt(D.End), true);
}

/// The test of \p Arm changed, so it and the later arms of its chain may hold
/// in other configurations than before.
void AffectedCode::noteChain(const SourceFile &File, uint32_t Arm, bool IsOld) {
  for (; Arm != 0 && NotedChains.insert({&File, Arm}).second;
       Arm = File.nextInChain(Arm)) {
    for (uint32_t Inner = Arm;
         !IsOld && Inner < File.Arms.size() && File.encloses(Arm, Inner);
         ++Inner)
      add(File, Inner, true);
    const llvm::ArrayRef<Token> Code = File.codeIn(Arm);
    const uint32_t Begin = Code.data() - File.Code.data();
    noteDeclarations(File, Begin, Begin + Code.size());
    // An include that is now under another test is as good as gone.
    for (const Directive &D : File.directivesIn(Arm))
      if (D.Kind == tok::pp_include && !IsOld) {
        noteLostHeader(D);
        noteNewHeader(D);
      } else if (D.Kind != tok::pp_endif)
        noteDirective(File, D, IsOld);
  }
}

/// The tokens from \p Begin to \p End changed.
void AffectedCode::noteDeclarations(const SourceFile &File, uint32_t Begin,
                                    uint32_t End) {
  if (Begin == End)
    return;
  const Outline &Shape = outlineOf(File);
  // A declaration changes with any part of its statement.
  const uint32_t First = Begin - File.leadUpTo(Begin).size();
  uint32_t Last = End - 1;
  while (Last + 1 < File.Code.size() &&
         !File.Code[Last].is(tok::semi, tok::l_brace, tok::r_brace))
    ++Last;
  const auto Has = [&](uint32_t Position, tok::TokenKind Kind) {
    return llvm::any_of(File.leadUpTo(Position),
                        [&](const Token &T) { return T.is(Kind); });
  };
  for (const Declaration &D : Shape.Declarations) {
    if (D.Position < First || D.Position > Last || D.In == Scope::Local)
      continue;
    Names.insert(D.Word);
    // Those who derive from the class need not spell the name.
    if (D.In == Scope::Class && Has(D.Position, tok::kw_virtual))
      Names.insert(D.Owner);
  }
  for (const Region &R : Shape.Regions) {
    if (!R.Function || R.End <= Begin || End <= R.Begin)
      continue;
    if (First <= R.Begin)
      Names.insert(R.Function);
    else if (Shape.around(R.Begin, [&](const Region &Each) {
               return Has(Each.Begin, tok::kw_template);
             }))
      Instantiated.insert(R.Function);
  }
}

std::vector<const SourceFile *>
AffectedCode::headersOf(const Directive &Include) const {
  const std::string Text = spell(Include.Operands);
  llvm::StringRef Spelling = llvm::StringRef(Text).trim("\"<>");
  while (Spelling.consume_front("../") || Spelling.consume_front("./"))
    ;
  const std::string Ending = "/" + Spelling.str();
  std::vector<const SourceFile *> Result;
  llvm::copy_if(Files, std::back_inserter(Result), [&](const SourceFile *File) {
    return File->Path.ends_with(Ending);
  });
  return Result;
}

/// It may now be compiled where it never was.
void AffectedCode::noteNewHeader(const Directive &Include) {
  for (const SourceFile *Header : headersOf(Include))
    for (uint32_t Arm = 0; Arm < Header->Arms.size(); ++Arm)
      Edited.insert({Header, Arm});
}

/// What \p Include brought may be gone.
void AffectedCode::noteLostHeader(const Directive &Include) {
  namespace stdlib = clang::tooling::stdlib;
  LosesInclude = true;
  const std::string Spelling = spell(Include.Operands);
  if (const auto Standard = stdlib::Header::named(Spelling))
    for (const stdlib::Symbol &Each : stdlib::Symbol::all())
      if (llvm::is_contained(Each.headers(), *Standard))
        Names.insert(Subject.Code.Words.name(Each.name()));
  for (const SourceFile *Header : headersOf(Include)) {
    if (!NotedChains.insert({Header, 0}).second)
      continue;
    noteDeclarations(*Header, 0, Header->Code.size());
    for (const Directive &D : Header->Directives)
      if (D.Kind == tok::pp_define)
        Names.insert(D.macro());
      else if (D.Kind == tok::pp_include)
        noteLostHeader(D);
  }
}

/// A macro changes with the names in its body, and an arm with those that it
/// tests.
void AffectedCode::followMacros() {
  Names.erase(nullptr);
  const auto IsChanged = [&](const Token &T) { return Names.contains(T.Word); };
  for (size_t Before = 0; Before != Names.size();) {
    Before = Names.size();
    for (const auto &[Macro, Definitions] : Subject.Code.macros())
      for (const MacroSite &Each : Definitions)
        if (llvm::any_of(Each.At->Operands, IsChanged))
          Names.insert(Macro);
  }
}

void AffectedCode::addUsers() {
  const llvm::DenseSet<Name> Direct = Names;
  for (const SourceFile *File : Files)
    for (const MacroTest &Test : File->Tests)
      if (Direct.contains(Test.At.Word) && !File->Arms[Test.Arm].IsGuard)
        noteChain(*File, Test.Arm, false);
  followMacros();
  // A rare name is likelier to mean the declaration that changed.
  llvm::DenseMap<Name, size_t> Counts;
  std::vector<std::tuple<Name, const SourceFile *, uint32_t>> Found;
  for (const SourceFile *File : Files)
    for (const Token &T : File->Code)
      if (T.is(tok::identifier) &&
          (Names.contains(T.Word) || Instantiated.contains(T.Word))) {
        ++Counts[T.Word];
        Found.emplace_back(T.Word, File, File->armAt(T.Offset));
      }
  llvm::stable_sort(Found, [&](const auto &A, const auto &B) {
    const auto Rank = [&](Name Word) {
      return std::pair(!Names.contains(Word), Counts.lookup(Word));
    };
    return Rank(std::get<0>(A)) < Rank(std::get<0>(B));
  });
  for (const auto &[Word, File, Arm] : Found) {
    add(*File, Arm, false);
    if (Names.contains(Word))
      Users.insert(File->place(0).File);
  }
}

} // namespace everyflag
