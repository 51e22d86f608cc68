#include "model/index/Project.h"

#include "model/build/Machine.h"
#include "model/index/CopiedCode.h"
#include "model/index/sdk/PastedNames.h"
#include "model/logic/Witness.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace everyflag {

llvm::ArrayRef<ErrorDirective> IndexedBuild::errorDirectives() {
  if (!ErrorDirectives)
    ErrorDirectives = findErrorDirectives(Index);
  return *ErrorDirectives;
}

Cond IndexedBuild::noSwitches() {
  if (!NoSwitches)
    NoSwitches = usualValues(Index.logic(), VariableKind::Switch);
  return *NoSwitches;
}

Cond IndexedBuild::plain() {
  if (!Plain) {
    Plain = noSwitches();
    for (const VariableKind Kind :
         {VariableKind::Unknown, VariableKind::Platform, VariableKind::Version})
      *Plain &= usualValues(Index.logic(), Kind);
  }
  return *Plain;
}

const SdkUse &IndexedBuild::sdks() {
  if (!Sdks)
    Sdks.emplace(Index);
  return *Sdks;
}

Solver &IndexedBuild::valid() {
  if (!Valid) {
    std::vector<ErrorDirective> Constraints;
    llvm::copy_if(errorDirectives(), std::back_inserter(Constraints),
                  [](const ErrorDirective &S) {
                    return S.Kind == ErrorDirectiveKind::Constraint;
                  });
    Valid = std::make_unique<Solver>(Index.logic(),
                                     avoiding(Index, Constraints, false));
  }
  return *Valid;
}

Solver &IndexedBuild::compiling() {
  if (!Compiling)
    Compiling = std::make_unique<Solver>(
        Index.logic(), avoiding(Index, errorDirectives(), true));
  return *Compiling;
}

static BuildModel noBuild() {
  BuildModel None;
  None.Valid = machineExists(*None.Conditions);
  return None;
}

Project::Project(Tree &Files, std::vector<BuildModel> Models,
                 std::function<bool(StringRef)> Wanted, const Progress &Report,
                 const IndexCache *Kept)
    : Code(Files), Wanted(std::move(Wanted)) {
  markCopiedCode(Code);
  // Only the child process that walks gives up its models.
  if (const std::optional<PackedWalk> Packed =
          Kept ? Kept->obtain(
                     Code,
                     [&](const SourceFile &File) { return isWanted(File); },
                     [&] { return walkAndPack(std::move(Models), Report); })
               : std::nullopt)
    unpack(std::move(Models), *Packed);
  else
    walk(std::move(Models), Report);
  noteWrittenFiles();
}

std::vector<const SourceIndex *> Project::walk(std::vector<BuildModel> Models,
                                               const Progress &Report) {
  std::vector<const SourceIndex *> Result;
  for (const auto [Number, Model] : llvm::enumerate(Models)) {
    Report("indexing the sources of build " + llvm::Twine(Number + 1) + " of " +
           llvm::Twine(Models.size()) + ", " +
           relativePath(Code.Files.root(), Model.File));
    auto Build = std::make_unique<IndexedBuild>(Code, std::move(Model));
    // What the headers that were left out define would seem to be missing.
    if (Build->Index.isPartial()) {
      Code.Skipped.push_back({{Build->Model.File},
                              "following the includes of this build takes too "
                              "much work, so it is left out",
                              Build->Index.limitReached()});
      LeftOut.push_back(std::move(Build->Model));
      Result.push_back(nullptr);
    } else {
      Result.push_back(&Builds.emplace_back(std::move(Build))->Index);
    }
  }
  if (Builds.empty())
    Result.push_back(
        &Builds.emplace_back(std::make_unique<IndexedBuild>(Code, noBuild()))
             ->Index);
  adoptOrphans();
  return Result;
}

PackedWalk Project::walkAndPack(std::vector<BuildModel> Models,
                                const Progress &Report) {
  const size_t AskedBefore = Code.askedFor().size();
  const size_t SkippedBefore = Code.Skipped.size();
  PackedWalk Result;
  for (const SourceIndex *Index : walk(std::move(Models), Report))
    Result.Indexes.push_back(Index ? Index->pack() : "");
  Result.Loaded = Code.askedFor().drop_front(AskedBefore);
  Result.Skipped = llvm::ArrayRef(Code.Skipped).drop_front(SkippedBefore);
  // An entry under `unchecked` has a line, which any edit can move.
  std::set<std::string> WithLines;
  for (const Unchecked &U : Result.Skipped)
    WithLines.insert(U.Where.File);
  for (const auto &Build : Builds)
    for (const auto &Entry : Build->Index.visitsByFile())
      for (const Visit *V : Entry.second)
        for (const Unchecked &U : V->Skipped)
          WithLines.insert(U.Where.File);
  Result.ReadWhole.assign(WithLines.begin(), WithLines.end());
  return Result;
}

void Project::unpack(std::vector<BuildModel> Models, const PackedWalk &Packed) {
  std::vector<Unchecked> Skipped = Code.Skipped;
  llvm::append_range(Skipped, Packed.Skipped);
  for (const std::string &Path : Packed.Loaded)
    Code.load(Path);
  if (Models.size() < Packed.Indexes.size())
    Models.push_back(noBuild());
  for (auto [Model, Bytes] : llvm::zip_equal(Models, Packed.Indexes))
    if (Bytes.empty())
      LeftOut.push_back(std::move(Model));
    else
      Builds.push_back(
          std::make_unique<IndexedBuild>(Code, std::move(Model), Bytes));
  Code.Skipped = std::move(Skipped);
}

void Project::noteWrittenFiles() {
  for (const auto &Build : Builds)
    for (const auto &Entry : Build->Model.Generated)
      Written[path::filename(Entry.first)].push_back(Entry.first);
  for (const auto &Build : Builds)
    for (const SourceFile *Copy : Build->Index.Scope.generated())
      if (Build->Index.claims(Copy) &&
          Build->Model.Generated.at(Copy->Path).Translated)
        Translated.insert(Copy->Template->File);
  llvm::StringSet<> Followed;
  for (const auto &Build : Builds)
    for (const auto &Entry : Build->Model.Generated)
      Followed.insert(Entry.second.Origin.File);
  for (const StringRef File : Code.Files.files())
    if (File.ends_with(".in") && !Followed.contains(File))
      Written[path::stem(File)].emplace_back();
}

/// Each goes to the innermost build around it, or to the first.
void Project::adoptOrphans() {
  llvm::MapVector<IndexedBuild *, std::vector<const SourceFile *>> Orphans;
  for (const SourceFile *File : Code.all()) {
    if (!isWanted(*File) || isClaimed(*File))
      continue;
    IndexedBuild *Home = Builds.front().get();
    size_t Depth = 0;
    for (const auto &Build : Builds)
      if (const StringRef Folder = path::parent_path(Build->Model.File);
          Folder.size() > Depth && isWithin(Folder, File->Path)) {
        Home = Build.get();
        Depth = Folder.size();
      }
    Orphans[Home].push_back(File);
  }
  for (auto &[Home, List] : Orphans) {
    Home->Index.adopt(List);
    if (Home->Index.isPartial())
      Code.Skipped.push_back(
          {{Code.Files.root()},
           "following the includes of files that no target builds takes too "
           "much work, so some are not followed",
           Home->Index.limitReached()});
  }
}

void Project::prepare() {
  names();
  for (const auto &Build : Builds) {
    Build->valid();
    Build->compiling();
    Build->plain();
    Build->sdks();
  }
}

/// Whether a macro is defined or removed above one of the file's includes.
static bool definesForHeaders(const SourceFile &File) {
  const auto First = llvm::find_if(File.Directives, [](const Directive &D) {
    return D.Kind == tok::pp_define || D.Kind == tok::pp_undef;
  });
  return std::any_of(First, File.Directives.end(), [](const Directive &D) {
    return D.Kind == tok::pp_include;
  });
}

void Project::focusOn(llvm::ArrayRef<std::string> Files) {
  Focused = true;
  Changed.insert_range(Files);
  Affected = Changed;
  for (const auto &Build : Builds)
    for (const auto &Entry : Build->Index.visitsByFile()) {
      // A translated copy changes with its source.
      if (!isChanged(*Entry.first))
        continue;
      for (const Compilation *Unit : Build->Index.unitsWith(*Entry.first)) {
        FocusUnits.insert(Unit->Root);
        llvm::DenseSet<const Visit *> Seen{Unit->Root};
        for (llvm::SmallVector<const Visit *> Work{Unit->Root};
             !Work.empty();) {
          const Visit *V = Work.pop_back_val();
          FocusFiles.insert(V->File);
          if (Entry.first != Unit->Root->File ||
              definesForHeaders(*Entry.first))
            Affected.insert(V->File->place(0).File);
          for (const Inclusion &I : V->Inclusions) {
            if (!I.Inner)
              continue;
            // Other headers may need one that a source has put under a guard.
            if (V->File == Entry.first && I.At &&
                V->File->isConditional(I.At->Arm))
              Affected.insert(I.Inner->File->place(0).File);
            if (Seen.insert(I.Inner).second)
              Work.push_back(I.Inner);
          }
        }
      }
    }
}

bool Project::isWanted(const SourceFile &File) {
  const auto [It, New] = WantedFiles.try_emplace(&File);
  if (New)
    It->second = Wanted(File.place(0).File);
  return It->second;
}

bool Project::isWanted(const SourceFile &File, const IndexedBuild &Build) {
  const BuildModel &Own = Build.Model, &Main = Builds.front()->Model;
  const bool Borrowed = &Own != &Main && Own.System->EmbedsProjects &&
                        !isWithin(path::parent_path(Own.File), File.Path) &&
                        Own.FilesRead.contains(Main.File) &&
                        Builds.front()->Index.claims(&File);
  return !Borrowed && isWanted(File);
}

llvm::ArrayRef<Mention> Project::mentions(const SourceFile &File) {
  if (!Pasted)
    Pasted = std::make_shared<PastedNames>(Code);
  const auto [It, New] = Mentions.try_emplace(&File);
  if (New)
    It->second = findMentions(File, names(), *Pasted);
  return It->second;
}

bool Project::isClaimed(const SourceFile &File) const {
  return llvm::any_of(
      Builds, [&](const auto &Build) { return Build->Index.claims(&File); });
}

bool Project::mayHave(StringRef FileName) const {
  const auto Matches = [&](StringRef Path) {
    return path::filename(Path) == FileName;
  };
  return llvm::any_of(Code.Files.files(), Matches) ||
         llvm::any_of(Builds, [&](const auto &Build) {
           return llvm::any_of(llvm::make_first_range(Build->Model.Generated),
                               Matches);
         });
}

bool Project::isUnreadConfigHeader(const Inclusion &I) const {
  return I.Found->Kind == HeaderKind::Absent && I.Found->When.isTrue() &&
         llvm::any_of(Written.lookup(path::filename(I.Found->Path)),
                      [&](StringRef Path) {
                        return Path.empty() ||
                               Path.ends_with("/" + I.Found->Path);
                      });
}

uint64_t Project::lineCount() const {
  uint64_t Lines = 0;
  for (const SourceFile *File : Code.all())
    Lines += File->Text.count('\n');
  return Lines;
}

NameIndex &Project::names() {
  if (Names)
    return *Names;
  std::vector<const SourceFile *> Files = Code.all();
  llvm::SetVector<Name> CommandMacros;
  for (const auto &Build : Builds) {
    llvm::append_range(Files, Build->Index.Scope.generated());
    for (const StringRef Macro : Build->Index.Scope.CommandMacros.keys())
      CommandMacros.insert(Code.Words.name(Macro));
  }
  Names = std::make_unique<NameIndex>(Code.Words, Files,
                                      CommandMacros.getArrayRef());
  return *Names;
}

std::vector<Unchecked> Project::skipped() {
  std::set<Unchecked> All(Code.Skipped.begin(), Code.Skipped.end());
  for (const auto &Build : Builds) {
    for (const Unchecked &U : listedAsUnchecked(Build->Model))
      All.insert(U);
    for (const auto &[File, Visits] : Build->Index.visitsByFile())
      for (const Visit *V : Visits) {
        All.insert(V->Skipped.begin(), V->Skipped.end());
        for (const uint32_t Arm : V->NotUnderstood)
          if (Build->Index.Scope.S.possible(V->evaluated(Arm)))
            All.insert({File->place(File->opener(Arm).Begin),
                        "'" + File->spell(File->opener(Arm)) +
                            "' cannot be evaluated, so it may go either way"});
      }
  }
  for (const SourceFile *File : Code.all())
    if (!isClaimed(*File) && !Translated.contains(File->Path))
      All.insert({{File->Path},
                  "no target builds or includes this file, so it is checked "
                  "without build flags"});
  std::vector<Unchecked> Result;
  llvm::copy_if(All, std::back_inserter(Result),
                [&](const Unchecked &U) { return Wanted(U.Where.File); });
  return Result;
}

size_t Project::forEachReadArm(
    llvm::function_ref<void(const SourceFile &, uint32_t)> Read) {
  size_t Total = 0;
  for (const auto &Entry : Code.damagedArms())
    Total += Wanted(Entry.first()) ? Entry.second : 0;
  for (const SourceFile *File : Code.all()) {
    if (!isWanted(*File))
      continue;
    llvm::DenseSet<uint32_t> Unknown;
    for (const auto &Build : Builds)
      for (const Visit *V : Build->Index.visitsOf(File))
        Unknown.insert_range(V->NotUnderstood);
    const bool IsBuilt = isClaimed(*File) || Translated.contains(File->Path);
    for (uint32_t Arm = 1; Arm < File->Arms.size(); ++Arm) {
      Total += !File->Arms[Arm].IsGuard;
      if (!File->Arms[Arm].IsGuard && IsBuilt && !Unknown.contains(Arm))
        Read(*File, Arm);
    }
  }
  return Total;
}

} // namespace everyflag
