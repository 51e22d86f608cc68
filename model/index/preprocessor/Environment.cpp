#include "model/index/preprocessor/Environment.h"

#include "model/index/preprocessor/GeneratedSource.h"
#include "model/index/preprocessor/Predefined.h"
#include "model/packages/Package.h"
#include "model/support/NamePattern.h"

using llvm::StringRef;

namespace everyflag {

static StringRef prefixOf(StringRef Macro) { return Macro.split('_').first; }

BuildScope::BuildScope(Sources &Project, const BuildModel &Build)
    : Project(Project), Build(Build), S(*Build.Conditions, Build.Valid),
      Quick(*Build.Conditions), Pool(Quick, Project.Words),
      Includes(Project.Files, Build, S) {
  Quick.SkipsSearch = true;
  for (const auto &Entry : Build.Generated)
    if (fileTypeOf(Entry.first) != FileType::Other)
      load(Entry.first);
  CommandMacros = Build.UnpinnedMacros;
  llvm::DenseSet<const Flags *> Seen;
  llvm::StringSet<> OfPackages;
  for (const Unit &U : Build.Units)
    if (Seen.insert(U.Command.get()).second)
      for (const Definition &D : U.Command->Definitions) {
        // A test of DEBUG is no slip for a NDEBUG that the project never names.
        if (!D.FromPackage || D.Name != "NDEBUG")
          CommandMacros.insert(D.Name);
        if (D.FromPackage)
          OfPackages.insert(D.Name);
        noteValue(*Pool.fromCommand(D.Text));
        noteRead(Pool.fromCommand(D.Text)->Body);
      }
  for (const auto &Entry : GeneratedMacros)
    for (const MacroSite &Site : Entry.second)
      noteValue(*Pool.fromSource(Site));

  // A name that the build hands out marks its prefix as the project's at once.
  constexpr unsigned FromBuild = 3;
  for (const StringRef Macro : CommandMacros.keys())
    if (!OfPackages.contains(Macro))
      Prefixes[prefixOf(Macro)] += FromBuild;
  for (const auto &Entry : GeneratedMacros)
    Prefixes[prefixOf(Entry.first->getName())] += FromBuild;
  for (const auto &Entry : Project.macros())
    ++Prefixes[prefixOf(Entry.first->getName())];
}

/// A name with an underscore in it may be a constant of another library.
void BuildScope::noteValue(const Macro &M) {
  if (!M.IsFunction && M.Body.size() == 1 && M.Body[0].is(tok::identifier) &&
      !M.Body[0].text().contains('_'))
    BareWords.insert(M.Body[0].Word);
}

void BuildScope::noteRead(llvm::ArrayRef<Token> Tokens) {
  for (std::vector<llvm::ArrayRef<Token>> Work{Tokens}; !Work.empty();) {
    const llvm::ArrayRef<Token> Next = Work.back();
    Work.pop_back();
    for (const Token &T : Next) {
      Pastes |= T.is(tok::hashhash);
      if (!T.isWord() || !Read.insert(T.Word).second)
        continue;
      for (const MacroSite &Site : Project.definitionsOf(T.Word))
        Work.emplace_back(Site.At->Operands);
    }
  }
}

void BuildScope::survey(const SourceFile &File) {
  for (const Directive &D : File.Directives)
    if (D.opensChain() || D.continuesChain() || File.Template ||
        (D.Kind == tok::pp_include && D.macro()) ||
        (D.Kind == tok::pp_define && Read.contains(D.macro())))
      noteRead(D.Operands);
}

bool BuildScope::matters(Name Macro) {
  // Files with unusual extensions are loaded only once they are included.
  for (; FilesSurveyed < Project.all().size(); ++FilesSurveyed)
    survey(*Project.all()[FilesSurveyed]);
  for (; GeneratedSurveyed < Generated.size(); ++GeneratedSurveyed)
    survey(*Generated[GeneratedSurveyed]);
  if (Read.contains(Macro) || !Pastes)
    return Read.contains(Macro);
  // A pasted name starts with one that is read.
  const auto [It, New] = MayBePasted.try_emplace(Macro);
  for (size_t Length = 3; New && Length < Macro->getLength() && !It->second;
       ++Length) {
    const StringRef Start = Macro->getName().take_front(Length);
    It->second = Project.Words.hasSeen(Start) &&
                 Read.contains(Project.Words.name(Start));
  }
  if (New && It->second)
    for (const MacroSite &Site : Project.definitionsOf(Macro))
      noteRead(Site.At->Operands);
  return It->second;
}

bool BuildScope::isBareWord(Name Word) const {
  return BareWords.contains(Word) && !CommandMacros.contains(Word->getName()) &&
         !GeneratedMacros.contains(Word) && Project.definitionsOf(Word).empty();
}

const SourceFile *BuildScope::load(StringRef Path) {
  const auto Written = Build.Generated.find(Path.str());
  if (Written == Build.Generated.end())
    return Project.load(Project.Files.locate(Path));
  const auto [It, New] = GeneratedByPath.try_emplace(Path);
  if (!New)
    return It->second.get();
  GeneratedFile Text = Written->second;
  // A scratch file that is written again and again leaves lines that no
  // configuration has. A header keeps all, as the guard checks look at them.
  if (fileTypeOf(Path) != FileType::Header) {
    for (GeneratedFile::Line &Each : Text.Lines)
      Each.When = S.simplify(Each.When, Text.When);
    llvm::erase_if(Text.Lines,
                   [](const auto &Each) { return Each.When.isFalse(); });
  }
  auto File = sourceOf(Text, Path.str(), Project.Words, Texts);
  if (const std::optional<Unchecked> &Damage = File->Damage) {
    Project.Skipped.push_back(
        {Damage->Where,
         Damage->Reached
             ? Damage->Reason
             : "the conditionals of the generated file do not balance",
         Damage->Reached});
    return nullptr;
  }
  for (const Directive &D : File->Directives)
    if ((D.Kind == tok::pp_define || D.Kind == tok::pp_undef) && D.macro())
      GeneratedMacros[D.macro()].push_back({File.get(), &D});
  Generated.push_back(File.get());
  It->second = std::move(File);
  return Generated.back();
}

std::optional<VariableKind> BuildScope::outsideOwner(Name Macro) {
  if (const auto It = Owners.find(Macro); It != Owners.end())
    return It->second;
  const StringRef Text = Macro->getName();
  if (Text == "NDEBUG")
    return VariableKind::Switch;
  const llvm::ArrayRef<MacroSite> Sites = Project.definitionsOf(Macro);
  if (CommandMacros.contains(Text) || GeneratedMacros.contains(Macro) ||
      Text.starts_with("#") || Text == "true" || Text == "false" ||
      Text.starts_with(ConditionName) || Text.contains(UnknownName) ||
      isBareWord(Macro) ||
      (!Sites.empty() &&
       llvm::none_of(Sites, std::mem_fn(&MacroSite::isDefault))))
    return std::nullopt;
  // No compiler ever sees what is there for a documentation tool.
  static const NamePattern ForDocuments(
      "DOXYGEN|(^|_)(DOCS?|DOCUMENTATION|SPHINX)(_|$)");
  if (Sites.empty() && ForDocuments.match(Text))
    return Owners[Macro] = VariableKind::Foreign;
  static const NamePattern Generic(
      "^(USE|ENABLE|DISABLE|WITH|WITHOUT|HAVE|HAS|NO)_|DEBUG|VERBOSE|TRACE");
  const bool Own =
      !Text.starts_with("_") && !vendorOfName(Text) &&
      llvm::none_of(
          Project.foreignPackages(),
          [&](const Package *Row) { return Row->Macros.match(Text); }) &&
      (Prefixes.lookup(prefixOf(Text)) >= 3 || Generic.match(Text));
  return Owners[Macro] = Own || !Sites.empty() ? VariableKind::Switch
                                               : VariableKind::Unknown;
}

Environment::Environment(BuildScope &Scope, const Flags &Original, Cond Given,
                         bool Claimed)
    : Command(Original), Scope(Scope), Given(Given), Claimed(Claimed) {
  const auto Simplify = [&](Cond &C) { C = Scope.S.simplify(C, Given); };
  for (Cond *C :
       {&Command.Nvcc, &Command.ThroughNvcc, &Command.Hipcc, &Command.OpenMP})
    Simplify(*C);
  for (Uncertainty &U : Command.Unread)
    Simplify(U.When);
  for (Value *List :
       {&Command.IncludeFolders, &Command.ForcedIncludes, &Command.Standard}) {
    for (Element &E : *List)
      Simplify(E.When);
    llvm::erase_if(*List, [](const Element &E) { return E.When.isFalse(); });
  }
  for (const Element &E : Command.IncludeFolders)
    Folders.push_back({E.When, Scope.Project.Words.name(E.Text)});
  for (Definition &D : Command.Definitions) {
    Simplify(D.When);
    Definitions[Scope.Project.Words.name(D.Name)].push_back(&D);
  }
}

const MacroState *Environment::initial(Name Macro) {
  if (const MacroState *Known = Initial.lookup(Macro))
    return Known;
  MacroPool &Pool = Scope.Pool;
  Logic &L = Scope.S.logic();
  const StringRef Text = Macro->getName();
  std::optional<OutsideMacro> Outside = findPredefined(Text, Command, L, Pool);
  if (!Outside) {
    std::optional<VariableKind> Owner = Scope.outsideOwner(Macro);
    if (!Owner && !Claimed && Scope.CommandMacros.contains(Text))
      Owner = VariableKind::Unknown;
    if (Owner)
      Outside = freeMacro(Text, *Owner, L, Pool);
  }
  const MacroState *State = Pool.undefined();
  if (Outside)
    State = Pool.assign(State, Outside->When, Outside->Meaning);
  for (const Definition *D : Definitions.lookup(Macro))
    State = Pool.assign(State, D->When,
                        D->Text.empty() ? nullptr : Pool.fromCommand(D->Text));
  return Initial[Macro] = State;
}

const Resolution *Environment::resolve(IncludeKey Key) {
  const Resolution *&Known = Resolved[Key];
  if (!Known)
    Known = Scope.Includes.resolve(Key.first, Key.second, Folders, Given);
  return Known;
}

void Environment::forget() {
  Initial = decltype(Initial)();
  Resolved = decltype(Resolved)();
}

} // namespace everyflag
