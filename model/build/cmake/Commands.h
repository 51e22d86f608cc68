// CMake's built-in commands and modules, and what they share.

#ifndef EVERYFLAG_MODEL_BUILD_CMAKE_COMMANDS_H
#define EVERYFLAG_MODEL_BUILD_CMAKE_COMMANDS_H

#include "model/build/cmake/Interpreter.h"
#include <functional>

namespace everyflag::cmake {

class Regex;

using Handler = std::function<void(Interpreter &, Operands)>;
using CommandTable = llvm::StringMap<Handler>;

/// A handler that runs \p Body once for each list of arguments possible, unless
/// there are fewer than \p Least.
Handler eachCase(size_t Least, void (*Body)(Interpreter &, Words));

/// Records what a compiler run for the cache entry \p Entry depends on.
void noteProbeInputs(Interpreter &I, llvm::StringRef Entry, Operands Args);

void addVariableCommands(CommandTable &Table);
void addListCommands(CommandTable &Table);
void addStringCommands(CommandTable &Table);
void addFileCommands(CommandTable &Table);
void addTemplateCommands(CommandTable &Table);
void addProjectCommands(CommandTable &Table);
void addProbeCommands(CommandTable &Table);
void addTargetCommands(CommandTable &Table);
void addPropertyCommands(CommandTable &Table);
void addPackageCommands(CommandTable &Table);
void addModuleCommands(CommandTable &Table);
void addRocmCommands(CommandTable &Table);

/// False if there is no such command.
bool runBuiltin(Interpreter &I, llvm::StringRef Name, Operands Args);
bool isBuiltin(llvm::StringRef Name);
/// Whether the command has no bearing on how anything is compiled.
bool isIgnored(const Command &C);
/// Whether \p Word occurs in the arguments of \p C or of a command inside it.
bool mentions(const Command &C, llvm::StringRef Word);

/// Arguments sorted under the keywords that they follow.
class Sections {
public:
  /// \p Single keywords take one argument, \p Multiple any number.
  Sections(Reading &R, const Value &Args, llvm::ArrayRef<llvm::StringRef> Flags,
           llvm::ArrayRef<llvm::StringRef> Single,
           llvm::ArrayRef<llvm::StringRef> Multiple);

  Cond has(llvm::StringRef Keyword) const { return Seen.lookup(Keyword); }
  /// What follows \p Keyword; for "", the arguments that follow none.
  Value operator[](llvm::StringRef Keyword) const {
    return Values.lookup(Keyword);
  }

private:
  llvm::StringMap<Cond> Seen;
  llvm::StringMap<Value> Values;
};

Value join(Reading &R, const Value &List, const Value &Glue);

/// The word after \p Keyword, or "".
llvm::StringRef after(Words Args, llvm::StringRef Keyword);

/// A comparison of if(), such as VERSION_LESS.
Cond compare(Symbols &Syms, llvm::StringRef A, llvm::StringRef Operator,
             llvm::StringRef B);
Cond pathExists(Interpreter &I, llvm::StringRef Path, bool AsFolder);
void setMatchVariables(Interpreter &I, const Regex &Compiled,
                       llvm::StringRef Pattern, llvm::StringRef Text);
/// \p Text with `@VAR@`, `#cmakedefine` and, unless \p AtOnly, `${VAR}`
/// replaced.
Value configureLine(Interpreter &I, llvm::StringRef Text, bool AtOnly);
/// Runs file(WRITE), APPEND, GENERATE or CONFIGURE; false for another mode.
bool writeWithFileCommand(Interpreter &I, Operands Args);

/// Before policy CMP0126, writing a cache entry removes the normal variable of
/// its name.
void uncoverCacheEntry(Interpreter &I, llvm::StringRef Name);
void findPackage(Interpreter &I, Words Args);
/// Where `if(TARGET Name)` holds.
Cond targetExists(Interpreter &I, llvm::StringRef Name);
/// Notes where \p Args spell the name of another package's target.
void noteImportedNames(Interpreter &I, llvm::ArrayRef<Argument> Args);

/// The compilers that a build may know by the name of CXX's program.
inline constexpr std::array<llvm::StringLiteral, 4> OtherDrivers{
    "hipcc", "nvcc_wrapper", "icpx", "dpcpp"};
void setPlatformVariables(Interpreter &I);
/// Sets \p Name and its _MAJOR, _MINOR and _PATCH to the SDK's version.
void setSdkVersion(Interpreter &I, llvm::StringRef Name, bool IsCuda);
/// Sets `Prefix_VERSION` and its parts, as project() does.
void setProjectVersion(Interpreter &I, const std::string &Prefix,
                       llvm::StringRef Version);
/// Runs the module \p Name if the project has it, and says where it does.
Cond runModule(Interpreter &I, llvm::StringRef Name);

void copySource(Interpreter &I, const std::string &From, const std::string &To);
/// Follows execute_process() or add_custom_command(), if it copies a source or
/// runs hipify.
void followTranslation(Interpreter &I, Operands Args);
/// Notes what the file \p From does, if \p To is named like a package config.
void readPackageConfig(Interpreter &I, const std::string &From,
                       llvm::StringRef To);

/// Turns the targets into the model's units.
void generate(Interpreter &I);
/// Adds the model's binaries, once it has its units.
void generateLinks(Interpreter &I);
/// Looks for what defines each `Pkg::name` that generateLinks() met.
void findUndefinedTargets(Interpreter &I);
/// Compares the installed targets with the package configs.
void findUnfoundImports(Interpreter &I);

} // namespace everyflag::cmake

#endif
