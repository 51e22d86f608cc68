#include "model/build/cmake/IdleSettings.h"

#include "model/build/Spelling.h"
#include "model/build/cmake/Commands.h"
#include "model/build/cmake/Presets.h"
#include "model/packages/Package.h"
#include "model/support/NamePattern.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag::cmake {
namespace {

bool isInName(char C) { return llvm::isAlnum(C) || C == '_'; }

/// The names that the CMake code of a tree spells, whether or not it runs.
class SpeltNames {
public:
  explicit SpeltNames(Tree &Files) {
    for (const StringRef Path : Files.files())
      if (Path.ends_with("/CMakeLists.txt") || Path.ends_with(".cmake")) {
        const ParsedFile File = parse(textOf(Files, Path));
        File.Error ? addText(textOf(Files, Path)) : addBlock(File.Commands);
      } else if (Path.ends_with("in") && Path.contains('.')) {
        addText(textOf(Files, Path));
      }
  }

  bool has(StringRef Name) const {
    return Words.contains(Name) || Computed.match(Name);
  }

private:
  void addBlock(llvm::ArrayRef<Command> Commands) {
    for (const Command &C : Commands) {
      addBlock(C.Body);
      if (llvm::is_contained(
              {"option", "message", "mark_as_advanced", "add_feature_info"},
              C.Name))
        continue;
      for (const Argument &Arg : C.Arguments)
        addText(Arg.Text);
    }
  }

  /// `USE_${name}` may be any name that fits `USE_*`.
  void addText(StringRef Text) {
    constexpr size_t ShortestPart = 4;
    std::vector<std::string> Open(1);
    const auto EndWord = [&] {
      const std::string Word = std::exchange(Open.back(), "");
      if (!StringRef(Word).contains('*'))
        Words.insert(Word);
      else if (Word.size() - llvm::count(Word, '*') >= ShortestPart &&
               !llvm::is_contained(Computed, Word))
        Computed.push_back(Word);
    };
    while (!Text.empty()) {
      if (Text.consume_front("${")) {
        Open.back() += '*';
        Open.emplace_back();
        continue;
      }
      if (isInName(Text.front()))
        Open.back() += Text.front();
      else
        EndWord();
      if (Text.front() == '}' && Open.size() > 1)
        Open.pop_back();
      Text = Text.drop_front();
    }
    EndWord();
  }

  llvm::StringSet<> Words;
  Globs Computed;
};

struct Passed {
  StringRef Name;
  size_t Offset;
};

/// The `-DNAME=` and `-D NAME:TYPE=` of one command, outside comments.
std::vector<Passed> settingsIn(StringRef Text, size_t Begin, size_t End) {
  std::vector<Passed> Result;
  for (size_t At = Text.find("-D", Begin); At < End;
       At = Text.find("-D", At + 2)) {
    const StringRef Before = leadUpTo(Text, At),
                    Rest = Text.drop_front(At + 2).ltrim(" \"'"),
                    Name = Rest.take_while(isInName);
    const StringRef After = Rest.drop_front(Name.size());
    if (!Name.empty() && (After.starts_with("=") || After.starts_with(":")) &&
        llvm::none_of(Before.take_back(), isInName) &&
        !Before.ltrim().starts_with("#") && !Before.ltrim().starts_with("//"))
      Result.push_back({Name, static_cast<size_t>(Name.data() - Text.data())});
  }
  return Result;
}

bool isScript(StringRef Path) {
  static const NamePattern Script(
      "[.](sh|bash|ya?ml|bat|ps1|slurm|sbatch|py|toml)$|^(Jenkins|Docker)file");
  return Script.match(llvm::sys::path::filename(Path));
}

class IdleSearch {
public:
  IdleSearch(Tree &Files, const BuildModel &Build)
      : Files(Files), Build(Build) {
    for (const Option &O : Build.Options)
      if (O.Declared && !isIdle(O)) {
        Live.insert(O.Name);
        ++LiveByPrefix[prefixOf(O.Name)];
      }
  }

  std::vector<IdleSetting> run() {
    for (const Option &O : Build.Options)
      if (O.Declared && isIdle(O))
        if (const auto At = findInCommand(Files, O.Where, O.Name))
          consider(O.Name, At->first, true, true);
    if (llvm::sys::path::parent_path(Build.File) != Files.root())
      return Found;
    for (const StringRef Path : Files.ciFiles())
      if (!Path.ends_with(".md"))
        readScript(Path);
    for (const StringRef Path : Files.files())
      if (isScript(Path) && !Files.isVendored(Path))
        readScript(Path);
    readPresetFile();
    return Found;
  }

private:
  bool isIdle(const Option &O) const {
    const auto It = Build.LoneVariables.find(O.Name);
    return It != Build.LoneVariables.end() && !It->second.IsRead;
  }

  static std::string prefixOf(StringRef Name) {
    return Name.split('_').first.upper();
  }

  static bool isGeneric(StringRef Name) {
    return llvm::is_contained({"USE", "ENABLE", "DISABLE", "WITH", "BUILD"},
                              prefixOf(Name));
  }

  /// CMake's own modules and those of packages read these.
  bool isForOthers(StringRef Name) const {
    static const NamePattern Known(
        "^(CMAKE|CTEST|CPACK|FETCHCONTENT)_|^BUILD_(SHARED_LIBS|TESTING)$|"
        "_(ROOT|DIRS?|PATH|HOME|LIBRAR(Y|IES)|EXECUTABLE)$");
    const Package *Owner = packageOfLinkItem(Name);
    return Known.match(Name) ||
           llvm::any_of(Build.Dependencies, [&](const Dependency &D) {
             return Name.starts_with_insensitive(D.Name + "_") ||
                    (Owner && Owner->isNamed(D.Name));
           });
  }

  /// Then a -D may be for a compiler.
  bool isInSources(StringRef Name) {
    return llvm::any_of(Files.files(), [&](StringRef Path) {
      return fileTypeOf(Path) != FileType::Other &&
             !placesOf(textOf(Files, Path), Name).empty();
    });
  }

  /// \p IsForBuild says that its company shows which build it is for.
  void consider(StringRef Name, Place Where, bool IsDeclared, bool IsForBuild) {
    const bool HasOwnPrefix =
        !isGeneric(Name) && LiveByPrefix.lookup(prefixOf(Name)) >= 2;
    if (!(HasOwnPrefix || (IsForBuild && isGeneric(Name))) || isForOthers(Name))
      return;
    if (!Spelt)
      Spelt.emplace(Files);
    if (Spelt->has(Name) || (!IsDeclared && isInSources(Name)))
      return;
    Found.push_back(
        {Name.str(), std::move(Where), IsDeclared,
         Build.UnreadCodeReads >
             (HasOwnPrefix ? VariablesRead::ItsOwn : VariablesRead::None)});
  }

  bool isUnknown(StringRef Name) const {
    return !Live.contains(Name) && !Build.Variables.contains(Name) &&
           !Build.LoneVariables.contains(Name.str());
  }

  void readScript(StringRef Path) {
    const StringRef Text = textOf(Files, Path);
    for (size_t Begin = Text.find("-D"); Begin < Text.size();) {
      size_t End = Text.find('\n', Begin);
      while (End != StringRef::npos &&
             Text.take_front(End).rtrim('\r').ends_with("\\"))
        End = Text.find('\n', End + 1);
      const std::vector<Passed> All = settingsIn(Text, Begin, End);
      const bool IsForBuild = llvm::count_if(All, [&](const Passed &P) {
                                return Live.contains(P.Name);
                              }) >= 2;
      for (const Passed &P : All)
        if (isUnknown(P.Name))
          consider(P.Name, placeAt(Path, Text, P.Offset), false, IsForBuild);
      Begin = Text.find("-D", End);
    }
  }

  void readPresetFile() {
    const std::string Path = joinPath(Files.root(), "CMakePresets.json");
    const StringRef Text = textOf(Files, Path);
    std::set<std::string> Names;
    if (const auto Presets =
            llvm::expectedToOptional(readPresets(Files, Files.root())))
      for (const Pins &Each : llvm::make_second_range(*Presets))
        llvm::copy(llvm::make_first_range(Each),
                   std::inserter(Names, Names.end()));
    for (const std::string &Name : Names)
      if (const size_t At = Text.find('"' + Name + '"');
          At != StringRef::npos && isUnknown(Name))
        consider(Name, placeAt(Path, Text, At + 1), false, true);
  }

  Tree &Files;
  const BuildModel &Build;
  /// The declared options that the build reads.
  llvm::StringSet<> Live;
  llvm::StringMap<unsigned> LiveByPrefix;
  std::optional<SpeltNames> Spelt;
  std::vector<IdleSetting> Found;
};

} // namespace

std::vector<IdleSetting> findIdleSettings(Tree &Files,
                                          const BuildModel &Build) {
  return IdleSearch(Files, Build).run();
}

} // namespace everyflag::cmake
