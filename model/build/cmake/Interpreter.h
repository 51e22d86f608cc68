// Runs CMake code in all configurations at once, executing nothing.

#ifndef EVERYFLAG_MODEL_BUILD_CMAKE_INTERPRETER_H
#define EVERYFLAG_MODEL_BUILD_CMAKE_INTERPRETER_H

#include "model/build/Allowance.h"
#include "model/build/cmake/Scopes.h"
#include "model/build/cmake/Syntax.h"
#include "model/build/cmake/Targets.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace everyflag::cmake {

/// Reads the build into R.Model.
void read(Reading &R);

/// An argument with its variables replaced. A quoted one is one argument even
/// if it is empty or a list; an unquoted one is an argument for each element.
struct Operand {
  Value Text;
  bool Quoted = false;
  /// Whether the source has it as it is, with no variable reference in it.
  bool Spelled = false;
};

using Operands = llvm::ArrayRef<Operand>;
using Words = llvm::ArrayRef<std::string>;

/// The elements of all the operands.
Value flatten(Operands Args);
/// The text of an operand that is the same in every configuration, or "".
llvm::StringRef constant(Operands Args, size_t Index);
bool isFalseConstant(llvm::StringRef Text);

class Interpreter {
public:
  explicit Interpreter(Reading &R);

  Reading &R;
  Scopes Vars;
  Allowance ForFindModules;
  Targets Project;
  /// The command being run.
  const Command *Current = nullptr;
  /// The call of the function or macro that it is in, if any.
  Place Caller;

  void runFolder(const std::string &Source, const std::string &Binary);
  void runFile(llvm::StringRef Path, bool EndsFolder = false);
  void runText(llvm::StringRef Code);
  void runBlock(llvm::ArrayRef<Command> Commands);
  /// Runs a command by name, as `cmake_language(CALL)` does.
  void invoke(llvm::StringRef Name, Operands Args);
  /// Runs \p Body in the configurations where \p If holds, if there are any.
  void when(Cond If, llvm::function_ref<void()> Body);
  /// Runs \p Body on each list of arguments that \p Args can be.
  void forEachCase(Operands Args, llvm::function_ref<void(Words)> Body);
  /// Where the project defines a function or macro of this name.
  Cond defines(llvm::StringRef Name) const;
  /// Leaves the current file or function where the path condition holds.
  void leave() { Exits.Returned |= Vars.local(); }

  /// Replaces variable references and escapes.
  Value expand(llvm::StringRef Text);
  std::vector<Operand> expand(llvm::ArrayRef<Argument> Arguments);
  /// A variable's value. \p Spelled says that the source names it literally.
  Value lookUp(llvm::StringRef Name, bool Spelled);
  /// Splits \p Text at the semicolons that separate list elements.
  static Value toList(llvm::StringRef Text);

  Cond evaluate(Operands Args);
  /// Whether a variable with this value is true.
  Cond isTrue(const Value &V);

  const std::string &sourceFolder() const { return Project.Folder->Source; }
  const std::string &binaryFolder() const { return Project.Folder->Binary; }
  /// A path that starts with a symbol is taken to be absolute.
  static std::string absolute(llvm::StringRef Path, llvm::StringRef Base);

private:
  struct Routine {
    Cond When;
    const Command *Definition;
    std::string File;
    std::vector<std::string> Parameters;
  };
  /// Where, relative to the scope, the rest of a block is skipped.
  struct ExitConditions {
    Cond Returned, Broken, Continued;
    Cond any() const { return Returned | Broken | Continued; }
  };
  using Arguments = llvm::StringMap<Value>;
  struct DeferredCall {
    Cond When;
    std::string Id, File;
    Command Call;
    /// Those of the macro that deferred it, which are text and not variables.
    std::optional<Arguments> OfMacro;
  };

  bool isTooDeep() const;
  void run(const Command &C);
  void runIf(const Command &C);
  void setString(const Command &C);
  void runForeach(const Command &C);
  void runZipped(const Command &C, const Value &Variables, const Value &Lists);
  void runWhile(const Command &C);
  void runScopedBlock(const Command &C);
  void runIteration(const Command &Loop, Cond If,
                    llvm::function_ref<void()> Bind);
  void runParsed(const ParsedFile &File, llvm::StringRef Path);
  void define(const Command &C);
  void call(const Routine &Callee, Operands Args);
  void runBody(const Routine &Callee, Operands Args);
  /// Runs a routine's or a loop's body. False if that only sets variables, and
  /// was cut short for taking too much work.
  bool runUnlessCostly(const Command &Block, llvm::function_ref<void()> Run);
  bool isInCostlyPart();
  bool onlySetsVariables(const Command &Block,
                         llvm::SmallPtrSetImpl<const Command *> &Seen) const;
  Arguments bind(const Routine &Callee, Operands Args);
  /// `cmake_language(DEFER ...)`, whose arguments are not yet expanded.
  void defer(const Command &C);
  /// Runs what was deferred to the end of the current folder.
  void runDeferred();
  Value loopItems(Operands Args);
  Value expandUntilBrace(llvm::StringRef &Text, bool Nested);
  Value reference(llvm::StringRef &Text);

  llvm::StringMap<ParsedFile> Parsed;
  llvm::StringMap<std::vector<Routine>> Routines;
  /// The arguments of the macro whose body is running, which are not variables.
  const Arguments *MacroArguments = nullptr;
  ExitConditions Exits;
  /// How many calls and files are under way, and how many blocks of any kind.
  unsigned Depth = 0, OpenBlocks = 0;
  /// For each folder that is being read, innermost last.
  std::deque<std::pair<const Directory *, std::deque<DeferredCall>>> Deferred;
  unsigned GeneratedIds = 0;
  /// The routines under way whose arguments are all unknown.
  llvm::SmallPtrSet<const Command *, 4> CalledWithUnknowns;
  /// The innermost routine or loop under way, and the work on each.
  const Command *Part = nullptr;
  std::map<const Command *, Allowance> Allowances;
  /// For each variable that is set to one quoted string.
  llvm::StringMap<Allowance> ForStrings;
};

} // namespace everyflag::cmake

#endif
