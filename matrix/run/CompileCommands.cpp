#include "matrix/run/CompileCommands.h"

#include "matrix/run/Log.h"
#include "matrix/run/Process.h"
#include "model/support/FilePaths.h"
#include "model/support/NamePattern.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/CommandLine.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag {

/// Older releases of nvcc cannot stop after the device's front end.
static bool stopsAfterSyntax(StringRef Nvcc) {
  static std::mutex Guard;
  static llvm::StringMap<bool> Known;
  const std::lock_guard Alone(Guard);
  const auto [It, New] = Known.try_emplace(Nvcc);
  if (New)
    It->second =
        StringRef(
            llvm::expectedToOptional(outputOf({Nvcc, "--help"})).value_or(""))
            .contains("-fdevice-syntax-only");
  return It->second;
}

std::vector<std::string> UnitCommand::syntaxOnly() const {
  std::vector<std::string> Line = Words;
  if (llvm::sys::path::filename(Words.front()) != "nvcc") {
    Line.emplace_back("-fsyntax-only");
    // Clang warns of the flags for later steps, which -Werror would make fatal.
    if (StringRef(Words.front()).contains("clang") ||
        StringRef(Words.front()).ends_with("hipcc"))
      Line.emplace_back("-Wno-unused-command-line-argument");
  } else if (fileTypeOf(File) == FileType::Cuda ||
             llvm::is_contained(Words, "cu")) {
    // With -cuda, it stops once its own front end has read the host code.
    Line.insert(Line.end(), {"-cuda", "-o", "/dev/null"});
    if (stopsAfterSyntax(Words.front()))
      Line.emplace_back("-fdevice-syntax-only");
  } else {
    Line.insert(Line.end(),
                {"-c", "-o", "/dev/null", "-Xcompiler", "-fsyntax-only"});
  }
  Line.push_back(File);
  return Line;
}

/// Adds one command for each source among \p Words.
static void addUnitCommands(ArrayRef<std::string> Words,
                            const std::string &Folder,
                            std::vector<UnitCommand> &Out) {
  static const NamePattern ForOutput(
      "^-(c|dc|M|MM|MD|MMD|MP|shared|l[^i].*|L.*|Wl,.*)$|^[^-].*\\.(o|a|so)$");
  std::vector<std::string> Kept, Sources;
  while (!Words.empty()) {
    const std::string &Word = Words.consume_front();
    const FileType Type =
        Word.starts_with("-") ? FileType::Other : fileTypeOf(Word);
    if (llvm::is_contained({"-o", "-MF", "-MT", "-MQ", "-L", "-Xlinker"}, Word))
      Words = Words.drop_front(!Words.empty());
    else if (Type != FileType::Other && Type != FileType::Header)
      Sources.push_back(joinPath(Folder, Word));
    else if (!Words.empty() && llvm::is_contained({"-D", "-U", "-I"}, Word))
      Kept.push_back(Word + Words.consume_front());
    else if (!ForOutput.match(Word))
      Kept.push_back(Word);
  }
  for (std::string &File : Sources)
    Out.push_back({std::move(File), Folder, Kept});
}

std::vector<UnitCommand> commandsInDatabase(const std::string &Folder) {
  std::string Problem;
  std::vector<UnitCommand> Result;
  if (const auto Database =
          clang::tooling::JSONCompilationDatabase::loadFromFile(
              Folder + "/compile_commands.json", Problem,
              clang::tooling::JSONCommandLineSyntax::Gnu))
    for (const auto &Entry : Database->getAllCompileCommands())
      addUnitCommands(Entry.CommandLine, Entry.Directory, Result);
  return Result;
}

std::vector<UnitCommand> commandsInDryRun(StringRef Output,
                                          const std::string &Folder) {
  static const NamePattern Compiler(
      "(^|/"
      ")(nvcc|[a-z]*cc|[a-z]*\\+\\+|mpicxx|(amd)?clang|ic(p)?x)(-[0-9.]+)?$");
  std::vector<UnitCommand> Result;
  std::vector<std::string> Entered{Folder};
  const std::string Joined =
      llvm::join(llvm::split(plainText(Output), "\\\n"), " ");
  for (const StringRef Line : llvm::split(Joined, '\n')) {
    if (const auto Inner = capture("^make.*: Entering directory '(.*)'$", Line))
      Entered.push_back(*Inner);
    else if (Line.starts_with("make") && Line.contains(": Leaving directory") &&
             Entered.size() > 1)
      Entered.pop_back();
    llvm::BumpPtrAllocator Memory;
    llvm::StringSaver Saver(Memory);
    llvm::SmallVector<const char *> Words;
    llvm::cl::TokenizeGNUCommandLine(llvm::join(llvm::split(Line, "; "), " ; "),
                                     Saver, Words);
    std::string Here = Entered.back();
    for (ArrayRef<const char *> Rest = Words; !Rest.empty();) {
      const auto One = Rest.take_until([](StringRef Word) {
        return llvm::is_contained({"&&", "||", ";", "|", ">"}, Word);
      });
      Rest = Rest.drop_front(std::min(One.size() + 1, Rest.size()));
      if (One.size() == 2 && StringRef(One[0]) == "cd")
        Here = joinPath(Here, One[1]);
      // Another command writes the object of a source whose dependencies these
      // list.
      if (One.empty() || !Compiler.match(One[0]) ||
          llvm::any_of(One, [](StringRef Word) {
            return llvm::is_contained({"-M", "-MM", "-E"}, Word);
          }))
        continue;
      if (Line.contains('`') || Line.contains("$("))
        return {};
      addUnitCommands(std::vector<std::string>(One.begin(), One.end()), Here,
                      Result);
    }
  }
  return Result;
}

} // namespace everyflag
