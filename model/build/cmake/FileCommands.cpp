// Commands that look at files and take paths apart.

#include "model/build/Generated.h"
#include "model/build/cmake/Commands.h"
#include "model/build/cmake/Regex.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace everyflag::cmake {

static bool inBuildFolder(Interpreter &I, StringRef Path) {
  return isWithin(I.Project.Folders.front().Binary, Path);
}

Cond pathExists(Interpreter &I, StringRef Text, bool AsFolder) {
  Reading &R = I.R;
  if (Text.empty())
    return Never;
  R.Syms.noteUse(Text, [](Usage &U) { U.Pasted = true; });
  const std::string Path = Interpreter::absolute(Text, I.sourceFolder());
  if (Symbols::in(Path) || !isWithin(R.Files.root(), Path) ||
      R.Files.inAbsentSubmodule(Path) || path::filename(Path) == ".git")
    return R.Syms.question("exists", Path, true);
  if (const auto It = R.Model.Generated.find(Path);
      It != R.Model.Generated.end())
    return AsFolder ? Never : It->second.When;
  if (inBuildFolder(I, Path))
    return R.Syms.question("exists", relativePath(R.Files.root(), Path));
  return Cond(R.Files.isFolder(Path) ||
              (!AsFolder && !R.Files.locate(Path).empty()));
}

static void glob(Interpreter &I, Operands Args, bool Recursive) {
  Reading &R = I.R;
  const Sections Parts(R, flatten(Args.drop_front()),
                       {"CONFIGURE_DEPENDS", "FOLLOW_SYMLINKS"},
                       {"RELATIVE", "LIST_DIRECTORIES"}, {});
  Value Found;
  for (const Element &E : Parts[""]) {
    const std::string Pattern = Interpreter::absolute(E.Text, I.sourceFolder());
    if (Symbols::in(Pattern) || !isWithin(R.Files.root(), Pattern) ||
        R.Files.inAbsentSubmodule(Pattern))
      Found.push_back({E.When, R.Syms.unknown(Pattern)});
    else if (inBuildFolder(I, Pattern))
      Found.push_back({E.When & I.Project.ToolRan,
                       R.Syms.unknown(relativePath(R.Files.root(), Pattern))});
    else
      for (std::string &Path : R.Files.glob(Pattern, Recursive))
        Found.push_back({E.When, std::move(Path)});
  }
  for (const Element &Base : Parts["RELATIVE"])
    Found = transform(Found, [&](StringRef Path) {
      return Symbols::in(Path) ? Path.str()
                               : relativePath(joinPath("/", Base.Text), Path);
    });
  I.Vars.set(constant(Args, 0), R.narrow(Found));
}

static void readFile(Interpreter &I, Words Args) {
  Reading &R = I.R;
  const std::string Path = Interpreter::absolute(Args[1], I.sourceFolder());
  const auto Text = llvm::expectedToOptional(R.Files.read(Path));
  if (const auto Reached = Text ? std::nullopt : R.Files.limitOn(Path))
    R.skip("the file " + Args[1] + " is too large, so its text is unknown",
           Facts::None, Reached);
  if (!Text || (Args[0] == "READ" && Args.size() > 3))
    return I.Vars.set(Args[2], R.Syms.derived("read", Path));
  const std::string Clean = llvm::join(llvm::split(*Text, "\r\n"), "\n");
  if (Args[0] == "READ")
    return I.Vars.set(Args[2], Interpreter::toList(Clean));
  const Regex Wanted(after(Args, "REGEX"));
  size_t Most = SIZE_MAX;
  after(Args, "LIMIT_COUNT").getAsInteger(10, Most);
  Value Lines;
  for (const StringRef Line : llvm::split(Clean, '\n'))
    if (!Line.empty() && Lines.size() < Most && !Wanted.find(Line).empty())
      Lines.push_back({Always, Line.str()});
  I.Vars.set(Args[2], Lines);
}

void copySource(Interpreter &I, const std::string &From,
                const std::string &To) {
  const bool WasRead = I.R.Model.FilesRead.contains(From);
  if (auto Text = llvm::expectedToOptional(readTemplate(I.R, From));
      Text && From != To)
    store(I.R, To, Text->Lines, Text->Origin, false);
  // It is a source, and no part of the build's own text.
  if (!WasRead)
    I.R.Model.FilesRead.erase(From);
}

/// Of what is copied, only sources and headers matter.
static void copyFiles(Interpreter &I, Words Args) {
  const std::string To =
      Interpreter::absolute(after(Args, "DESTINATION"), I.binaryFolder());
  for (const std::string &Name : Args.drop_front().take_until(
           [](StringRef Word) { return Word == "DESTINATION"; })) {
    const std::string From = Interpreter::absolute(Name, I.sourceFolder());
    // With a slash at its end, a folder stands for what is in it.
    const StringRef Base = StringRef(Name).ends_with("/")
                               ? StringRef(From)
                               : path::parent_path(From);
    for (const std::string &File : I.R.Files.files())
      if (isWithin(From, File) && fileTypeOf(File) != FileType::Other &&
          !Symbols::in(To))
        copySource(I, File, joinPath(To, relativePath(Base, File)));
  }
}

static void fileByCase(Interpreter &I, Words Args) {
  static constexpr std::array WithoutResult{
      "MAKE_DIRECTORY", "REMOVE",          "REMOVE_RECURSE", "TOUCH",
      "LOCK",           "ARCHIVE_EXTRACT", "CHMOD",          "DOWNLOAD",
      "INSTALL",        "CREATE_LINK",     "RENAME"};
  const StringRef Mode = Args[0];
  if (llvm::is_contained(WithoutResult, Mode) || Args.size() < 3)
    return;
  if (Mode == "READ" || Mode == "STRINGS")
    readFile(I, Args);
  else if (Mode == "TO_CMAKE_PATH" || Mode == "TO_NATIVE_PATH")
    I.Vars.set(Args[2], Args[1]);
  else if (Mode == "REAL_PATH")
    I.Vars.set(Args[2], Interpreter::absolute(Args[1], I.sourceFolder()));
  else if (Mode == "COPY")
    copyFiles(I, Args);
  else if (Mode == "COPY_FILE")
    I.invoke("configure_file",
             {{literal(Args[1])}, {literal(Args[2])}, {literal("COPYONLY")}});
  else if (Mode != "RELATIVE_PATH" || Args.size() < 4)
    I.Vars.set(Args[2], I.R.Syms.derived("file", Args.take_front(2)));
  else if (llvm::any_of(Args, Symbols::in))
    I.Vars.set(Args[1], I.R.Syms.derived("relative", Args.slice(2)));
  else
    I.Vars.set(Args[1], joinPath("/", Args[2]) == joinPath("/", Args[3])
                            ? ""
                            : relativePath(joinPath("/", Args[2]), Args[3]));
}

static void file(Interpreter &I, Operands Args) {
  const StringRef Mode = constant(Args, 0);
  if (Mode.starts_with("GLOB") && Args.size() > 1)
    glob(I, Args.drop_front(), Mode == "GLOB_RECURSE");
  else if (!writeWithFileCommand(I, Args))
    eachCase(1, fileByCase)(I, Args);
}

/// \p Part is a mode of get_filename_component().
static std::string component(Interpreter &I, StringRef Path, StringRef Part,
                             StringRef Base) {
  const StringRef Name = path::filename(Path);
  if (Part == "ABSOLUTE" || Part == "REALPATH")
    return Interpreter::absolute(Path, Base.empty() ? I.sourceFolder() : Base);
  if (!Symbols::in(Name)) {
    if (Part == "DIRECTORY" || Part == "PATH")
      return path::parent_path(Path).str();
    if (Part == "NAME")
      return Name.str();
    const size_t Dot =
        Part == "EXT" || Part == "NAME_WE" ? Name.find('.') : Name.rfind('.');
    if (Part.ends_with("EXT"))
      return Name.substr(Dot).str();
    if (Part.starts_with("NAME_W"))
      return Name.take_front(Dot).str();
  }
  return I.R.Syms.derived(Part.lower(), Path.str());
}

static void filenameComponent(Interpreter &I, Words Args) {
  I.Vars.set(Args[0], component(I, Args[1], Args[2], after(Args, "BASE_DIR")));
}

/// The modes of cmake_path() that change the end of a path.
static std::optional<std::string> withOtherEnd(StringRef Path, Words Args) {
  const StringRef Mode = Args[0], Name = path::filename(Path);
  const bool LastOnly = llvm::is_contained(Args, "LAST_ONLY");
  if (Symbols::in(Name) ||
      (!Mode.starts_with("REPLACE_") && !Mode.starts_with("REMOVE_")))
    return std::nullopt;
  const size_t At = LastOnly ? 3 : 2;
  const StringRef New = Mode.starts_with("REPLACE_") && At < Args.size()
                            ? StringRef(Args[At])
                            : "";
  const std::string Folder = Path.drop_back(Name.size()).str();
  if (Mode.ends_with("_FILENAME"))
    return Folder + New.str();
  const size_t Dot = LastOnly ? Name.rfind('.') : Name.find('.', 1);
  return Folder + Name.take_front(Dot).str() +
         (New.empty() || New.starts_with(".") ? "" : ".") + New.str();
}

static void cmakePath(Interpreter &I, Words Args) {
  const StringRef Mode = Args[0], Out = after(Args, "OUTPUT_VARIABLE");
  if (Mode == "SET")
    return I.Vars.set(Args[1], Args.back());
  const bool LastOnly = llvm::is_contained(Args, "LAST_ONLY");
  const bool Modifies = Mode != "GET" && !Mode.starts_with("IS_") &&
                        !Mode.starts_with("HAS_") && Mode != "COMPARE" &&
                        Mode != "NATIVE_PATH";
  const StringRef Changed = Out.empty() ? StringRef(Args[1]) : Out;
  I.Vars.set(
      Modifies ? Changed : Args.back(),
      I.R.apply(I.Vars.get(Args[1]), [&](Words Path) {
        if (Mode == "ABSOLUTE_PATH")
          return literal(
              component(I, Path[0], "ABSOLUTE", after(Args, "BASE_DIRECTORY")));
        if (const StringRef Base = after(Args, "BASE_DIRECTORY");
            Mode == "RELATIVE_PATH" && !Symbols::in(Path[0] + Base.str()) &&
            StringRef(Path[0]).starts_with("/"))
          return literal(relativePath(
              Base.empty() ? StringRef(I.sourceFolder()) : Base, Path[0]));
        if (Mode == "APPEND")
          return literal(
              Path[0] + "/" +
              llvm::join(Args.drop_front(2).drop_back(Out.empty() ? 0 : 2),
                         "/"));
        if (const auto Other = withOtherEnd(Path[0], Args))
          return literal(*Other);
        if (Mode != "GET" || Args.size() < 4)
          return literal(I.R.Syms.derived(Mode.lower(), Path));
        const llvm::StringMap<StringRef> Parts{
            {"FILENAME", "NAME"},
            {"PARENT_PATH", "DIRECTORY"},
            {"STEM", LastOnly ? "NAME_WLE" : "NAME_WE"},
            {"EXTENSION", LastOnly ? "LAST_EXT" : "EXT"}};
        return literal(component(I, Path[0], Parts.lookup(Args[2]), ""));
      }));
}

static void sourcesInFolder(Interpreter &I, Words Args) {
  for (const std::string &Path :
       I.R.Files.glob(joinPath(I.sourceFolder(), Args[0]) + "/*", false))
    if (fileTypeOf(Path) != FileType::Other &&
        fileTypeOf(Path) != FileType::Header)
      I.Vars.append(Args[1],
                    literal(Args[0] + "/" + path::filename(Path).str()));
}

void addFileCommands(CommandTable &Table) {
  Table["file"] = file;
  Table["get_filename_component"] = eachCase(3, filenameComponent);
  Table["cmake_path"] = eachCase(2, cmakePath);
  Table["aux_source_directory"] = eachCase(2, sourcesInFolder);
}

} // namespace everyflag::cmake
