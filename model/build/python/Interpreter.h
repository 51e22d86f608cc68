// Runs a setup script in all configurations at once, executing nothing.
//
// What it does not understand is an unknown value. A test of one is a variable
// of the logic, and one that gets into an extension is an uncertainty.

#ifndef EVERYFLAG_MODEL_BUILD_PYTHON_INTERPRETER_H
#define EVERYFLAG_MODEL_BUILD_PYTHON_INTERPRETER_H

#include "model/build/python/Objects.h"

namespace everyflag::python {

struct Arguments {
  std::vector<Term> Placed = {};
  std::map<std::string, Term> Named = {};
  /// Where a `*` or a `**` may pass others, which are not known.
  Cond Open = Never;
};

class Interpreter : public Heap {
public:
  explicit Interpreter(Reading &R);

  /// The script's folder, which is also the working folder.
  const std::string Folder;
  /// What the script has put into os.environ, and sys.path.
  Object &Environment;
  const Term ImportFolders;
  /// Whether it has got to setup() anywhere.
  bool CallsSetup = false;

  /// The module in \p File. Its code runs where it has not yet.
  Term runModule(const std::string &File, llvm::StringRef Name);
  Term call(const Term &Callee, const Arguments &Args);
  /// Has no choice where a class of the project, with its bases, lacks it.
  Term inClass(const Object &Class, const std::string &Name, Object *Self);
  Term attribute(const Term &Owner, const std::string &Name);

  /// Raises an exception where \p If holds. Outside of any `try`, those
  /// configurations are not valid.
  void raise(Cond If, const llvm::Twine &Message);
  /// \p T, and an exception where it has no choice.
  Term orRaise(const Term &T, const llvm::Twine &Message);
  /// Inside a `try`, lets the current operation fail or succeed.
  void mayRaise(const llvm::Twine &What, VariableKind Kind);
  /// The result of a function that is not read, and may change its arguments.
  Term callUnread(const llvm::Twine &Name, const Arguments &Args);

private:
  /// The state of one call, or of one module's code.
  struct Frame {
    Object *Scope = nullptr;
    const Object *Function = nullptr;
    Object *Self = nullptr;
    /// Where the rest of a block is skipped.
    Cond Returned = Never, Broken = Never, Continued = Never;
    Term Result = {};
    Object *Yielded = nullptr;
    /// The scopes of the names that are declared global or nonlocal.
    std::map<std::string, Object *> Shared = {};
  };
  struct Module {
    Node Code;
    Object *Scope = nullptr;
    Cond Ran = Never;
  };

  // Statements.cpp
  Cond running() const;
  bool isTooDeep();
  void runBlock(const Node &Statements);
  void run(const Node &S);
  void runAugmented(const Node &S);
  void runLoop(const Node &S);
  void runTurns(const Node &S);
  void runTry(const Node &S);
  void runRaise(const Node &S);
  void share(const Node &S);
  void bind(const std::string &Name, const Term &New);
  /// Without any choice, \p New deletes the target.
  void assign(const Node &Target, const Term &New);
  void unpack(const Node &Targets, const Term &New);

  // Expressions.cpp
  Term evaluate(const Node &E);
  Term constant(const Node &Plain);
  Term lookUp(const std::string &Name);
  Term logical(const Node &E);
  Term comparison(const Node &E);
  Term arithmetic(const Node &E);
  Term unary(const Node &E);
  Term formatted(const Node &E);
  Term indexed(const Node &E);
  Term elements(const Node &List);
  Term dictionary(const Node &E);
  Term comprehension(const Node &E);
  void comprehend(const Node &E, llvm::ArrayRef<Node> Loops, Object &Into);
  /// Runs \p Body with \p Target bound to each of \p Items.
  void forEachItem(const Term &Items, const Node &Target,
                   llvm::function_ref<void()> Body);

  // Calls.cpp
  Term defineFunction(const Node &Code);
  Term defineClass(const Node &Code);
  Term decorated(const Node &Code, Term Plain);
  Term evaluateCall(const Node &E);
  void passAll(const Term &Dict, Arguments &Args);
  Term callFunction(const Atom &Callee, Arguments Args);
  void bindParameters(const Object &Function, Arguments Args);
  Term instantiate(Object &Class, const Arguments &Args);
  Term inBases(const Object &Class, const std::string &Name, Object *Self);
  Term attributeOf(const Atom &Owner, const std::string &Name);

  // Imports.cpp
  Object &moduleScope() const;
  /// The project's module or package at \p Stem, which has no extension.
  std::optional<Term> moduleAt(const std::string &Stem);
  Term import(llvm::StringRef Name, int64_t Level);
  void runImport(const Node &S);
  void runImportFrom(const Node &S);

  Frame *Current = nullptr;
  std::map<std::string, Module> Modules;
  /// Where an exception is on its way to a `try`, of which there are Tries.
  Cond Raised = Never;
  unsigned Tries = 0;
  /// Blocks and expressions under way, in all calls together.
  unsigned Depth = 0;
  std::vector<const Node *> Active;
};

} // namespace everyflag::python

#endif
