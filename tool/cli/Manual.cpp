#include "tool/cli/Manual.h"

#include "checks/Check.h"
#include "model/build/Invocation.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag {

using CommandList = llvm::ArrayRef<CommandEntry>;

static bool isOperand(const FlagEntry &F) { return !F.Name.starts_with("-"); }

/// The words that complete its value, with spaces between; empty for files.
static std::string choicesOf(const FlagEntry &F) {
  if (F.Name == "CHECK" || F.Name == "--checks")
    return llvm::join(
        llvm::map_range(allChecks(), [](const Check &C) { return C.Id; }), " ");
  return llvm::join(
      llvm::split(StringRef(F.Value).split('{').second.rtrim('}'), ','), " ");
}

static std::string roff(StringRef Text) {
  return "\\&" + llvm::join(llvm::split(Text, '-'), "\\-") + "\n";
}

static void printMan(CommandList Commands, llvm::raw_ostream &Out) {
  Out << R"(.TH EVERYFLAG 1 "" "everyflag )" EVERYFLAG_VERSION R"("
.SH NAME
everyflag \- find the build configurations of a CUDA or HIP project that break
.SH SYNOPSIS
.B everyflag
.I COMMAND
.RI [ FLAG ...]
.RI [ OPERAND ...]
.SH DESCRIPTION
everyflag reads a project's CMake, Make or setup.py files and every #if arm, reasons over all
valid configurations at once, and names the flags that break.
Only
.B matrix
and
.B simulate
run a project's own commands.
.SH COMMANDS
)";
  for (const CommandEntry &C : Commands) {
    Out << ".SS " << C.Name << '\n' << roff(C.Purpose + ".");
    for (const FlagEntry &F : C.Flags) {
      const StringRef Value = isOperand(F) ? "" : StringRef(F.Value).rtrim(':');
      if (F.Name != "--help")
        Out << ".TP\n.B "
            << roff(F.Name +
                    (Value.empty()
                         ? ""
                         : " " + Value.substr(Value.find(':') + 1).str()))
            << roff(F.Purpose);
    }
  }
  Out << ".SH CHECKS\n";
  for (const Check &C : allChecks())
    Out << ".TP\n.B " << roff(C.Id) << roff(C.Finds);
  Out << R"(.SH EXIT STATUS
0 if clean, 1 for findings or failed cells, and 2 if everyflag could not do its job.
.SH FILES
.TP
.I everyflag.toml
The settings, in the project's top folder.
.TP
.I $XDG_CACHE_HOME/everyflag
The cache, which can be deleted at any time.
.TP
.I share/doc/everyflag
The whole manual, under the installation's prefix.
)";
}

static void printBash(CommandList Commands, llvm::raw_ostream &Out) {
  Out << R"(_everyflag() {
  local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]} words=
  [[ $word != = ]] || word=
  [[ $flag != = ]] || flag=${COMP_WORDS[COMP_CWORD - 2]}
  case $COMP_CWORD:${COMP_WORDS[1]}:$flag:$word in
  1:*) words=')";
  for (const CommandEntry &C : Commands)
    Out << C.Name << ' ';
  Out << "--help --version' ;;\n";
  for (const CommandEntry &C : Commands) {
    std::vector<StringRef> Names;
    for (const FlagEntry &F : C.Flags)
      if (!isOperand(F))
        Names.push_back(F.Name);
    Out << "  *:" << C.Name << ":*:-*) words='" << llvm::join(Names, " ")
        << "' ;;\n";
    for (const FlagEntry &F : C.Flags)
      if (const std::string Words = choicesOf(F); !Words.empty())
        Out << "  *:" << C.Name << ':' << (isOperand(F) ? C.Name : F.Name)
            << ":*) words='" << Words << "' ;;\n";
  }
  Out << R"(  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _everyflag everyflag
)";
}

static void printZsh(CommandList Commands, llvm::raw_ostream &Out) {
  Out << "#compdef everyflag\nif ((CURRENT == 2)); then\n  local -a list=(\n";
  for (const CommandEntry &C : Commands)
    Out << "    " << shellQuote(C.Name + ":" + C.Purpose) << '\n';
  Out << "  )\n  _describe command list\n  return\nfi\nshift "
         "words\n((CURRENT--))\ncase $words[1] in\n";
  for (const CommandEntry &C : Commands) {
    Out << C.Name << ") _arguments";
    for (const FlagEntry &F : C.Flags) {
      const std::string Words = choicesOf(F),
                        Value = ":value:" +
                                (Words.empty() ? "_files" : "(" + Words + ")");
      const char *Joiner = F.Name.starts_with("--") ? "=" : "+";
      Out << " \\\n  "
          << shellQuote(isOperand(F)      ? "*" + Value
                        : F.Value.empty() ? F.Name + "[" + F.Purpose + "]"
                                          : "*" + F.Name + Joiner + "[" +
                                                F.Purpose + "]" + Value);
    }
    Out << " ;;\n";
  }
  Out << "esac\n";
}

static void printFish(CommandList Commands, llvm::raw_ostream &Out) {
  for (const CommandEntry &C : Commands) {
    Out << "complete -c everyflag -f -n __fish_use_subcommand -a " << C.Name
        << " -d " << shellQuote(C.Purpose) << '\n';
    for (const FlagEntry &F : C.Flags) {
      const std::string Words = choicesOf(F);
      if (isOperand(F) && Words.empty())
        continue;
      Out << "complete -c everyflag -n '__fish_seen_subcommand_from " << C.Name
          << "'";
      if (!isOperand(F))
        Out << (F.Name.starts_with("--") ? " -l " : " -s ")
            << StringRef(F.Name).ltrim('-') << (F.Value.empty() ? "" : " -r")
            << " -d " << shellQuote(F.Purpose);
      Out << (Words.empty() ? "" : " -f -a " + shellQuote(Words)) << '\n';
    }
  }
}

void printManual(CommandList Commands, StringRef Form, llvm::raw_ostream &Out) {
  const std::map<StringRef, decltype(&printMan)> Printers{{"man", printMan},
                                                          {"bash", printBash},
                                                          {"zsh", printZsh},
                                                          {"fish", printFish}};
  Printers.at(Form)(Commands, Out);
}

} // namespace everyflag
