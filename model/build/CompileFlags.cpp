#include "model/build/CompileFlags.h"

#include "model/packages/Releases.h"
#include "model/support/NamePattern.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using llvm::StringRef;

namespace everyflag {

std::string withoutShellQuotes(StringRef Word) {
  if (Word.find_first_of("\"'\\") == StringRef::npos)
    return Word.str();
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  llvm::SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine(Word, Saver, Words);
  return Words.empty() ? "" : Words.front();
}

void addDefinition(Reading &R, Cond When, StringRef Text, Flags &Out) {
  const StringRef Name = Text.take_front(Text.find_first_of("=("));
  if (Symbols::in(Name)) {
    R.Syms.noteUse(Name, [](Usage &U) { U.Pasted = true; });
    addUncertainty(Out.Unread, R.uncertain("the name of the macro " + Name +
                                               " is not known",
                                           Facts::Macros, When));
  } else if (!Name.empty()) {
    Out.Definitions.push_back(
        {When, Name.str(),
         R.forCompiler(Text) + (Text.contains('=') ? "" : "=1")});
  }
}

void addIncludeFolder(Reading &R, Cond When, StringRef Path, StringRef Base,
                      Flags &Out) {
  R.Syms.noteUse(Path, [](Usage &U) { U.Pasted = true; });
  // Only the project's own folders matter: other headers are left out.
  if (!Symbols::in(Path))
    Out.IncludeFolders.push_back({When, joinPath(Base, Path)});
}

void noteCompiler(Cond When, StringRef Program, Flags &Out) {
  const StringRef Name = llvm::sys::path::filename(Program);
  if (Name.starts_with("nvcc"))
    Out.Nvcc |= When;
  else if (Name.starts_with("hipcc"))
    Out.Hipcc |= When;
}

namespace {

enum class Argument : uint8_t {
  Define,
  Undefine,
  Folder,
  Include,
  Standard,
  Language,
  Architecture,
  Ignored
};

struct FlagWithArgument {
  StringRef Spelling;
  Argument Takes;
  bool Joinable = true;
};

constexpr std::array<FlagWithArgument, 26> FlagsWithArguments{{
    {"-D", Argument::Define},
    {"/D", Argument::Define, false},
    {"-U", Argument::Undefine},
    {"-I", Argument::Folder},
    {"-isystem", Argument::Folder},
    {"-iquote", Argument::Folder},
    {"-idirafter", Argument::Folder},
    {"-include", Argument::Include},
    {"--pre-include", Argument::Include},
    {"-std", Argument::Standard},
    {"--std", Argument::Standard},
    {"-x", Argument::Language},
    {"-o", Argument::Ignored, false},
    {"-L", Argument::Ignored},
    {"-l", Argument::Ignored},
    {"-MF", Argument::Ignored},
    {"-MT", Argument::Ignored},
    {"-ccbin", Argument::Ignored},
    {"-arch", Argument::Architecture},
    {"-gencode", Argument::Architecture},
    {"--generate-code", Argument::Architecture},
    {"--gpu-architecture", Argument::Architecture},
    {"-cudart", Argument::Ignored},
    {"-Xlinker", Argument::Ignored},
    {"-Xptxas", Argument::Ignored},
    {"-Xcudafe", Argument::Ignored},
}};

} // namespace

static void take(Reading &R, Argument Takes, Cond When, StringRef Text,
                 StringRef Folder, Flags &Out) {
  switch (Takes) {
  case Argument::Define:
    addDefinition(R, When, Text, Out);
    break;
  case Argument::Undefine:
    Out.Definitions.push_back({When, Text.str(), ""});
    break;
  case Argument::Folder:
    addIncludeFolder(R, When, Text, Folder, Out);
    break;
  case Argument::Include:
    Out.ForcedIncludes.push_back({When, joinPath(Folder, Text)});
    break;
  case Argument::Standard:
    if (Text.contains("++") && !Symbols::in(Text))
      Out.Standard.push_back({When, Text.rsplit('+').second.str()});
    break;
  case Argument::Language:
    if (Text == "cu" || Text == "cuda" || Text == "hip")
      (Text == "hip" ? Out.Hipcc : Out.Nvcc) |= When;
    else if (Text == "c" || Text == "c++")
      Out.IsC = Text == "c" ? Out.IsC || !R.possible(!When) : false;
    break;
  case Argument::Architecture:
  case Argument::Ignored:
    R.Syms.noteUse(Text, [](Usage &U) { U.Pasted = true; });
    break;
  }
}

static bool isNvccOnly(StringRef Flag) {
  static const NamePattern Pattern(
      "^--?(cudart|gencode|generate-code|gpu-architecture|arch=(sm|compute)_|"
      "expt-|extended-lambda|X(compiler|ptxas|cudafe|fatbin)|compiler-options|"
      "ptxas-options|rdc|relocatable-device-code|maxrregcount|ccbin|"
      "default-stream|forward-unknown-to-host|use_fast_math)");
  return Flag.starts_with("-") && Pattern.match(Flag);
}

/// Keeps the word after `-arch` or `-gencode` as if it were joined to the flag.
static void noteArchitecture(Cond When, StringRef Word, Flags &Out) {
  const std::string Joined =
      (Word.starts_with("arch=") ? "-gencode=" : "-arch=") + Word.str();
  if (isNvccOnly(Joined))
    Out.NvccOnly.push_back({When, Joined});
}

/// nvcc's `-Werror` takes the kind of warning as the next word.
static void noteWarnings(Cond When, StringRef Word, Value &Warnings) {
  static const NamePattern Relevant(
      "^(-w|--?W(error=.*|no-error=.*|[-a-z]{3,}))$");
  static const NamePattern Kind(
      "^(all-warnings|cross-execution-space-call|reorder|default-stream-launch|"
      "deprecated-declarations|ext-lambda-captures-this|missing-launch-"
      "bounds)");
  if (!Warnings.empty() && Warnings.back().Text.ends_with("-Werror") &&
      Kind.match(Word))
    Warnings.back().Text = "-Werror=" + Word.str();
  else if (Word.contains("-W") || Word == "-w")
    for (const StringRef Flag : llvm::split(Word.trim('"'), ','))
      if (Relevant.match(Flag))
        Warnings.push_back(
            {When, Flag.drop_front(Flag.starts_with("--")).str()});
}

/// nvcc splits what it passes on to the host compiler at each comma.
static Value withHostFlagsApart(const Value &Words) {
  Value Result;
  bool IsForHost = false;
  for (const auto &[When, Word] : Words) {
    const bool Starts = Word.starts_with("-Xcompiler") ||
                        Word.starts_with("--compiler-options");
    if ((Starts || IsForHost) && !Word.starts_with("-Wl,"))
      for (const StringRef Flag : llvm::split(Word, ','))
        Result.push_back({When, Flag.str()});
    else
      Result.push_back({When, Word});
    IsForHost = Starts && !StringRef(Word).contains('=');
  }
  return Result;
}

Value readFlags(Reading &R, const Value &Words, StringRef Folder, Flags &Out) {
  Value Inputs;
  // Where the last word was a flag that still needs its argument.
  llvm::SmallVector<std::pair<Argument, Cond>> Waiting;
  for (const auto &[When, Word] : withHostFlagsApart(Words)) {
    Cond Free = When;
    for (auto &[Takes, Since] : Waiting) {
      if (R.possible(When & Since)) {
        take(R, Takes, When & Since, Word, Folder, Out);
        if (Takes == Argument::Architecture)
          noteArchitecture(When & Since, Word, Out);
      }
      Free = Free - Since;
      Since = Since - When;
    }
    llvm::erase_if(Waiting, [&](auto &W) { return !R.possible(W.second); });
    if (!R.possible(Free))
      continue;
    if (isNvccOnly(Word))
      Out.NvccOnly.push_back({Free, Word});
    else if (const Cond ToNvcc = Free & Out.Nvcc; !ToNvcc.isFalse() &&
                                                  Word.starts_with("-") &&
                                                  !droppedIn(Word).empty())
      Out.NvccOnly.push_back({ToNvcc, Word});
    StringRef Text = Word;
    if (Text.consume_front("-Xcompiler") ||
        Text.consume_front("--compiler-options"))
      Text.consume_front("=");
    noteWarnings(Free, Text, Out.Warnings);
    const auto *Flag =
        llvm::find_if(FlagsWithArguments, [&](const FlagWithArgument &F) {
          return F.Joinable ? Text.starts_with(F.Spelling) : Text == F.Spelling;
        });
    if (Flag != FlagsWithArguments.end()) {
      if (Text = Text.drop_front(Flag->Spelling.size()); Text.empty())
        Waiting.emplace_back(Flag->Takes, Free);
      else
        take(R, Flag->Takes, Free, Text.ltrim('='), Folder, Out);
      continue;
    }
    R.Syms.noteUse(Text, [](Usage &U) { U.Pasted = true; });
    if (Text.starts_with("-fopenmp") || Text == "-qopenmp")
      Out.OpenMP |= Free;
    else if (const auto *Sym = R.Syms.lone(Text))
      addUncertainty(
          Out.Unread,
          R.uncertain("the flags in " + Text + " are not known",
                      Facts::CompileCommand,
                      Sym->Kind == VariableKind::Unknown ? Free : Never));
    else if (!Text.empty() && !Text.starts_with("-"))
      Inputs.push_back({Free, Word});
  }
  return Inputs;
}

void readCompileCommand(Reading &R, StringRef Target, StringRef Folder,
                        const Value &Program, const Value &Arguments,
                        llvm::ArrayRef<Uncertainty> Unread) {
  Flags Command;
  passOn(Command.Unread, Unread, Facts::CompileCommand);
  for (const Element &E : Program) {
    noteCompiler(E.When, E.Text, Command);
    if (R.Syms.lone(E.Text) && StringRef(R.Syms.display(E.Text)).contains("cc"))
      noteCompiler(E.When,
                   StringRef(R.Syms.display(E.Text)).contains("hipcc") ? "hipcc"
                                                                       : "nvcc",
                   Command);
  }
  // Lines that only write dependencies would add each source a second time.
  const Cond Compiles = !anyElement(Arguments, [](StringRef Word) {
    return Cond(Word == "-M" || Word == "-MM" || Word == "-E");
  });
  const auto WhereLanguage = [&](StringRef Name) {
    Cond Result = Never;
    for (const auto [At, E] : llvm::enumerate(Arguments))
      if (E.Text == "-x" + Name.str() ||
          (E.Text == Name && At > 0 && Arguments[At - 1].Text == "-x"))
        Result |= E.When;
    return Result;
  };
  const Cond AsCxx = WhereLanguage("c++"), AsC = WhereLanguage("c");
  // These take a .c file for C++.
  const Cond ByCxxDriver = anyElement(
      Program, [](StringRef Name) { return Cond(Name.contains("++")); });
  for (const Element &Input : readFlags(R, Arguments, Folder, Command)) {
    const FileType Type = fileTypeOf(Input.Text);
    if (Type == FileType::Other || Type == FileType::Header ||
        !R.possible(Input.When & Compiles))
      continue;
    auto Own = std::make_shared<Flags>(Command);
    Own->IsC =
        !R.possible(!AsC) ||
        (Type == FileType::C &&
         !R.possible(Command.Nvcc | Command.Hipcc | AsCxx | ByCxxDriver));
    Own->ThroughNvcc = Own->Nvcc;
    // nvcc hands a .cpp file to the host compiler unless told `-x cu`.
    if (Type != FileType::Cuda)
      Own->Nvcc &= anyElement(Arguments,
                              [](StringRef Word) {
                                return Cond(Word == "cu" || Word == "-x=cu" ||
                                            Word == "-xcu" || Word == "cuda");
                              }) |
                   anyElement(Program, [](StringRef Word) {
                     return Cond(Word.contains("wrapper"));
                   });
    else
      Own->Nvcc = (Own->Nvcc | !Own->Hipcc) - (AsCxx | AsC);
    R.addUnit(Input.Text.front() == Symbols::Open
                  ? Input.Text
                  : joinPath(Folder, Input.Text),
              Target, R.Path & Input.When & Compiles, std::move(Own));
  }
}

} // namespace everyflag
