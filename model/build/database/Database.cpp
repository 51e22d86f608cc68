#include "model/build/database/Database.h"

#include "model/build/CompileFlags.h"
#include "model/build/Options.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"

using llvm::StringRef;
namespace tooling = clang::tooling;

namespace everyflag {

/// With response files read in, each `-D` as one word, and no output named.
static std::vector<std::string>
plainWords(const tooling::CompileCommand &Entry) {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  llvm::SmallVector<const char *> Words;
  for (llvm::ArrayRef<std::string> Rest = Entry.CommandLine; !Rest.empty();) {
    const StringRef Word = Rest.consume_front();
    const bool IsFile = Word == "--options-file" || Word == "-optf";
    Words.push_back(Saver
                        .save(IsFile && !Rest.empty()
                                  ? "@" + Rest.consume_front()
                                  : Word.str())
                        .begin());
  }
  llvm::consumeError(
      llvm::cl::ExpansionContext(Memory, llvm::cl::TokenizeGNUCommandLine)
          .setCurrentDir(Entry.Directory)
          .expandResponseFiles(Words));
  std::vector<std::string> Result;
  for (llvm::ArrayRef<const char *> Rest = Words; !Rest.empty();) {
    std::string Word = Rest.consume_front();
    if (!Rest.empty() && llvm::is_contained({"-o", "-MF", "-MT", "-MQ"}, Word))
      Rest.consume_front();
    else if (!Rest.empty() && (Word == "-D" || Word == "-U"))
      Result.push_back(Word + Rest.consume_front());
    else if (Word != "-MD" && Word != "-MMD" && Word != "-MP")
      Result.push_back(std::move(Word));
  }
  return Result;
}

/// The macro that \p Word defines or undefines, and its value.
static std::pair<StringRef, StringRef> macroOf(StringRef Word) {
  if (Word.consume_front("-D"))
    return Word.contains('=') ? Word.split('=')
                              : std::pair(Word, StringRef("1"));
  return {Word.consume_front("-U") ? Word : "", ""};
}

static Value
declareMacro(Reading &R, const std::string &Name,
             std::vector<std::string> Values,
             const std::map<std::string, RecordedCommand> &Commands) {
  std::string Default;
  for (const auto &[Target, Command] : Commands)
    for (const std::string &Word : Command.Words)
      if (macroOf(Word).first == Name)
        Default = macroOf(Word).second;
  // Where no command defines it, 0 says the same as nothing.
  if (Default.empty() && !llvm::is_contained(Values, "") &&
      llvm::is_contained(Values, "0"))
    Default = "0";
  llvm::erase(Values, Default);
  Values.insert(Values.begin(), Default);
  return transform(
      declareChoice(R, Name, std::move(Values)).Text,
      [&](StringRef Text) { return "-D" + Name + "=" + Text.str(); });
}

static std::string replay(const RecordedCommand &Command,
                          const Settings &Macros, StringRef Folder) {
  std::vector<std::string> Words = Command.Words;
  for (const auto &[Name, Text] : Macros) {
    // nvcc takes each -U after all -D, whatever their order.
    llvm::erase_if(Words, [&](StringRef Word) {
      return (Word.consume_front("-D") || Word.consume_front("-U")) &&
             Word.split('=').first == Name;
    });
    if (!Text.empty())
      Words.push_back("-D" + Name + "=" + Text);
  }
  return "(cd " + shellQuote("./" + relativePath(Folder, Command.Folder)) +
         " && " + llvm::join(llvm::map_range(Words, shellQuote), " ") +
         " -o /dev/null)";
}

namespace {
/// readDatabase() reads it, since it is not one of the project's files.
class DatabaseSystem : public BuildSystem {
public:
  DatabaseSystem()
      : BuildSystem(
            {.Name = "compilation database", .TargetsAreObjects = true}) {}

  std::string shellCommand(const Invocation &What,
                           StringRef Folder) const override {
    return replay(What.Recorded, What.Passed, Folder);
  }
};
} // namespace

const BuildSystem &database::buildSystem() {
  static const DatabaseSystem System;
  return System;
}

llvm::Expected<BuildModel> readDatabase(Tree &Files, StringRef File,
                                        const VariedMacros &Varied,
                                        const Pins &Pinned) {
  std::string Problem;
  const auto Database = tooling::JSONCompilationDatabase::loadFromFile(
      File, Problem, tooling::JSONCommandLineSyntax::Gnu);
  if (!Database)
    return llvm::createStringError(File +
                                   ": not a compilation database: " + Problem);
  std::map<std::string, RecordedCommand> Commands;
  for (const tooling::CompileCommand &Entry :
       Database->getAllCompileCommands()) {
    const StringRef Source =
        Files.locate(joinPath(Entry.Directory, Entry.Filename));
    if (Source.empty())
      continue;
    std::string Target = relativePath(Files.root(), Source);
    if (Commands.contains(Target))
      Target += " (entry " + std::to_string(Commands.size() + 1) + ")";
    Commands[Target] = {Entry.Directory, plainWords(Entry)};
  }
  if (Commands.empty())
    return llvm::createStringError(
        File + ": none of its files is in the project at " + Files.root());

  return readTwice(
      Files, database::buildSystem(), File, Pinned, {}, [&](Reading &R) {
        Value Macros;
        for (const auto &[Name, Values] : Varied)
          llvm::append_range(Macros, declareMacro(R, Name, Values, Commands));
        R.Model.Recorded = Commands;
        for (const auto &[Target, Command] : Commands) {
          Value Program, Arguments;
          for (const std::string &Word : Command.Words) {
            // Launchers and wrappers stand before the compiler.
            const bool Leads = Arguments.empty() && !Word.starts_with("-") &&
                               fileTypeOf(Word) == FileType::Other;
            if (!Varied.contains(macroOf(Word).first.str()))
              (Leads ? Program : Arguments).push_back({Always, Word});
          }
          llvm::append_range(Arguments, Macros);
          readCompileCommand(R, Target, Command.Folder, Program, Arguments);
        }
      });
}

} // namespace everyflag
