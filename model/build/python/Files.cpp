#include "model/build/Generated.h"
#include "model/build/python/Library.h"
#include "model/build/python/Operators.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace everyflag::python {

static bool isPathLike(const Atom &A) { return A.isText() || A.isOpaque(); }

/// A path that starts with a symbol is taken to be absolute.
static std::string absolute(const Call &C, const Atom &Path) {
  const std::string Text = C.I.spell(Path);
  return Text.starts_with(Symbols::Open) ? Text : joinPath(C.I.Folder, Text);
}

/// Whether the project's files show all that is at the absolute \p Path.
static bool isListed(const Call &C, StringRef Path) {
  const Tree &Files = C.I.R.Files;
  return !Symbols::in(Path) && isWithin(Files.root(), Path) &&
         !Files.inAbsentSubmodule(Path);
}

/// pathlib drops `.` and trailing slashes, but keeps `..`.
static Term pathOf(StringRef Text) {
  llvm::SmallString<256> Result(Text);
  path::remove_dots(Result);
  return only({Type::Path, Result.empty() ? "." : Result.str().str()});
}

/// pathlib's methods give paths, and the functions of os.path give texts.
static Term resultOf(const Call &C, StringRef Text) {
  return C.Name.starts_with("os.") ? text(Text) : pathOf(Text);
}

static Outcome joinAll(const Call &C) {
  if (!llvm::all_of(C.Placed, isPathLike))
    return std::nullopt;
  std::string Result;
  for (const Atom &A : C.Placed)
    Result = joined(Result, C.I.spell(A));
  return resultOf(C, Result);
}

static Outcome makeAbsolute(const Call &C) {
  return resultOf(C, C.Placed.empty() ? C.I.Folder : absolute(C, C(0)));
}

static Outcome makeRelative(const Call &C) {
  const Atom Base = C(1, "start");
  if (!C(0).isPlain() || (!Base.isPlain() && Base.Is != Type::None))
    return std::nullopt;
  return resultOf(C, relativePath(StringRef(joinPath(C.I.Folder, Base.Text)),
                                  absolute(C, C(0))));
}

static Outcome takeApart(const Call &C) {
  if (!C(0).isText())
    return std::nullopt;
  const StringRef Text = C.Placed.front().Text;
  const size_t Cut = Text.rfind('/') + 1;
  const StringRef Name = Text.substr(Cut);
  const StringRef Folder = Text.take_front(Cut > 1 ? Cut - 1 : Cut);
  if (Symbols::in(Name))
    return std::nullopt;
  if (C.verb() == "dirname" || C.verb() == "basename")
    return text(C.verb() == "dirname" ? Folder : Name);
  const auto Pair = [&](StringRef A, StringRef B) {
    return C.I.listOf({{Type::Text, A.str()}, {Type::Text, B.str()}}, "tuple");
  };
  if (C.verb() == "split")
    return Pair(Folder, Name);
  const StringRef End = Name.ltrim('.').substr(Name.ltrim('.').rfind('.'));
  return Pair(Text.drop_back(End.size()), End);
}

static Outcome exists(const Call &C) {
  const std::string Path = absolute(C, C(0));
  Reading &R = C.I.R;
  if (!isListed(C, Path))
    return boolean(R.Syms.question(
        "exists", {isWithin(R.Files.root(), Path) ? R.targetName(Path) : Path},
        true));
  if (const auto It = R.Model.Generated.find(Path);
      It != R.Model.Generated.end())
    return boolean(It->second.When & Cond(!C.verb().ends_with("dir")));
  return boolean(
      Cond((!C.verb().ends_with("dir") && !R.Files.locate(Path).empty()) ||
           (!C.verb().ends_with("file") && R.Files.isFolder(Path))));
}

/// The files that match, where `**` stands for any number of folders.
static std::vector<std::string> matches(Tree &Files, StringRef Pattern,
                                        bool Recursive) {
  const size_t Stars = Recursive ? Pattern.find("/**") : StringRef::npos;
  if (Stars == StringRef::npos)
    return Files.glob(Pattern, false);
  const StringRef Start = Pattern.take_front(Stars),
                  End = Pattern.substr(Stars + 3);
  if (End.empty())
    return Files.glob((Start + "/*").str(), true);
  if (!End.starts_with("/"))
    return matches(Files, (Start + "/*" + End).str(), true);
  std::set<std::string> Folders{Start.str()}, Found;
  for (const std::string &File : Files.glob((Start + "/*").str(), true))
    for (StringRef Up = path::parent_path(File); Up.size() > Start.size();
         Up = path::parent_path(Up))
      Folders.insert(Up.str());
  for (const std::string &Folder : Folders)
    for (std::string &Each : matches(Files, Folder + End.str(), true))
      Found.insert(std::move(Each));
  return {Found.begin(), Found.end()};
}

static Outcome glob(const Call &C) {
  const bool IsMethod = !C.Name.contains('.');
  std::string Pattern = C.I.spell(C(0, "pathname"));
  if (C.verb() == "iterdir" || C.verb() == "listdir")
    Pattern = joined(C.Placed.empty() ? "" : Pattern, "*");
  else if (IsMethod)
    Pattern =
        joined(Pattern, (C.Name == "rglob" ? "**/" : "") + C.I.spell(C(1)));
  const std::string Whole = absolute(C, {Type::Text, Pattern});
  if (!isListed(C, Whole) || C.Named.contains("root_dir") ||
      StringRef(Whole).count("**") > 2)
    return std::nullopt;
  std::vector<std::string> Found =
      matches(C.I.R.Files, Whole, IsMethod || C(SIZE_MAX, "recursive").Number);
  // A match starts as the pattern does.
  const size_t Wild = Pattern.find_first_of("*?[");
  const std::string Start = Pattern.substr(0, Pattern.rfind('/', Wild) + 1);
  for (std::string &Each : Found)
    Each = (C.verb() == "listdir" || (IsMethod && Start == "./") ? "" : Start) +
           relativePath(joinPath(C.I.Folder, Start), Each);
  Term Result = C.I.listOfTexts(Found, IsMethod ? Type::Path : Type::Text);
  const StringRef End = path::extension(Pattern);
  for (const auto &[File, Written] : C.I.R.Model.Generated)
    if (isWithin(joinPath(C.I.Folder, Start), File) &&
        (End.contains('*') || StringRef(File).ends_with(End))) {
      C.I.when(Written.When, [&] { C.I.spoil(Result, "the script's copies"); });
      break;
    }
  return Result;
}

static Outcome walk(const Call &C) {
  const std::string Top = absolute(C, C(0));
  if (!isListed(C, Top))
    return std::nullopt;
  std::map<std::string, std::vector<std::string>> Folders;
  for (const std::string &File : C.I.R.Files.glob(Top + "/*", true))
    Folders[relativePath(Top, path::parent_path(File))].push_back(
        path::filename(File).str());
  Term All;
  for (const auto &[Folder, Names] : Folders) {
    Term Entry = text(Folder == "." ? C(0).Text : joined(C(0).Text, Folder));
    llvm::append_range(Entry, C.I.unknown("the folders in " + Folder));
    llvm::append_range(Entry, C.I.listOfTexts(Names));
    llvm::append_range(All, C.I.list(Entry, "tuple"));
  }
  return C.I.list(All);
}

static Outcome matchName(const Call &C) {
  auto Pattern = llvm::expectedToOptional(llvm::GlobPattern::create(
      C.Placed.size() == 2 ? StringRef(C.Placed[1].Text) : ""));
  if (!Pattern || !C(0).isPlain() || !C(1).isPlain())
    return std::nullopt;
  return boolean(Cond(Pattern->match(C(0).Text)));
}

static bool mayBeSource(StringRef Path) {
  const StringRef End = path::extension(Path);
  return fileTypeOf(Path) != FileType::Other || End == ".inc" ||
         Symbols::in(End.empty() ? path::filename(Path) : End);
}

static void noteWritten(const Call &C, const Atom &Path) {
  C.I.R.skip("the script writes " + C.I.R.targetName(absolute(C, Path)) +
                 ", which is not followed",
             Facts::Sources | Facts::SourceText);
}

static Outcome copyFiles(const Call &C) {
  const std::string From = absolute(C, C(0, "src"));
  const std::string To = absolute(C, C(1, "dst"));
  if (C.verb().starts_with("copy") && fileTypeOf(To) != FileType::Other &&
      !Symbols::in(To) && C.I.R.Files.locate(To).empty())
    if (const auto Text = llvm::expectedToOptional(readTemplate(C.I.R, From))) {
      store(C.I.R, To, Text->Lines, {Text->Origin.File, 1}, false);
      return only(C(1, "dst"));
    }
  if (mayBeSource(From) || mayBeSource(To) ||
      llvm::any_of(C.I.R.Files.glob(From + "/*", true), mayBeSource))
    noteWritten(C, C(1, "dst"));
  return std::nullopt;
}

static Outcome openFile(const Call &C) {
  if ((C.Name.starts_with("write_") ||
       C(1, "mode").Text.find_first_of("wax") != std::string::npos) &&
      mayBeSource(C.I.spell(C(0, "file"))))
    noteWritten(C, C(0, "file"));
  return std::nullopt;
}

Term fieldOfPath(Interpreter &I, const Atom &Path, StringRef Name) {
  const StringRef Text = Path.Text, Last = path::filename(Text);
  if (Symbols::in(Last))
    return {};
  if (Name == "parent")
    return pathOf(Text == "/" ? Text : path::parent_path(Text));
  if (Name == "name")
    return text(Last);
  if (Name == "stem" || Name == "suffix")
    return text(Name == "stem" ? path::stem(Last) : path::extension(Last));
  if (Symbols::in(Text) || (Name != "parents" && Name != "parts"))
    return {};
  std::vector<std::string> Parts;
  if (Name == "parts")
    return I.listOfTexts(
        std::vector<std::string>(path::begin(Text), path::end(Text)));
  for (StringRef Up = Text; Up != "/" && !Up.empty();) {
    Up = path::parent_path(Up);
    Parts.push_back(Up.empty() ? "." : Up.str());
  }
  return I.listOfTexts(Parts, Type::Path);
}

Handlers fileFunctions() {
  using C = const Call &;
  static const std::array Table{
      Handler{"os.path.join os.fspath pathlib.Path pathlib.PurePath", joinAll},
      Handler{"os.path.abspath os.path.realpath os.getcwd pathlib.Path.cwd",
              makeAbsolute},
      Handler{"os.path.normpath",
              [](C X) -> Outcome {
                const std::string Path = joinPath("", X.I.spell(X(0)));
                return text(Path.empty() ? "." : Path);
              }},
      Handler{"os.path.relpath", makeRelative},
      Handler{"os.path.dirname os.path.basename os.path.split os.path.splitext",
              takeApart},
      Handler{"os.path.exists os.path.isfile os.path.isdir", exists},
      Handler{"glob.glob glob.iglob os.listdir", glob},
      Handler{"os.walk", walk},
      Handler{"fnmatch.fnmatch", matchName},
      Handler{"open io.open", openFile},
      Handler{"shutil.copy shutil.copy2 shutil.copyfile shutil.copytree "
              "shutil.move os.rename os.symlink",
              copyFiles},
      Handler{"os.chdir",
              [](C X) -> Outcome {
                if (absolute(X, X(0)) != X.I.Folder)
                  X.I.R.skip("the script changes its working folder",
                             Facts::BuildCode);
                return none();
              }},
  };
  return Table;
}

Handlers pathMethods() {
  static const std::array Table{
      Handler{"joinpath", joinAll},
      Handler{"resolve absolute", makeAbsolute},
      Handler{"relative_to", makeRelative},
      Handler{"exists is_file is_dir", exists},
      Handler{"glob rglob iterdir", glob},
      Handler{"open write_text write_bytes", openFile},
      Handler{"as_posix",
              [](const Call &C) -> Outcome { return text(C(0).Text); }},
  };
  return Table;
}

} // namespace everyflag::python
